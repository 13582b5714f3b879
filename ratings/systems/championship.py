"""WarGear's Championship Points, held by each board's top ten by score."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

import numpy as np
from django.contrib.humanize.templatetags.humanize import ordinal
from django.db.models import Model, QuerySet

from leagues.models import League
from leagues.words import gettext as _
from leagues.words import gettext_lazy
from ratings.engine.store import published_pages
from ratings.explanations import Grid, Passage
from ratings.formulas.championship import POINTS, SCORES
from ratings.ranking import Ranking
from ratings.systems.base import WITHOUT_TEAMS, System
from ratings.systems.contenders import HOLDERS, ContenderHistory
from ratings.systems.score import SCORE
from ratings.tables import Choice, column

if TYPE_CHECKING:
    from ratings.engine.reading import Ratings


class Championship(System):
    name, label = "championship", gettext_lazy("Championship")
    scopes = ()
    counted = WITHOUT_TEAMS
    needs = (SCORE,)
    summary, history = HOLDERS, ContenderHistory
    called = topic = gettext_lazy("Championship Points")
    unlisted = gettext_lazy("They hold no Championship Points.")
    columns = (
        column("value", gettext_lazy("Points")),
        column("boards", gettext_lazy("Boards")),
        column("boards_led", gettext_lazy("Boards led")),
    )

    def results(self, league_id: int) -> QuerySet[Model]:
        return published_pages(league_id, HOLDERS).order_by("owner")

    def rank(self, ratings: "Ratings", choice: Choice) -> Ranking:
        held = ratings.summary(HOLDERS)
        players, rows = np.unique(held["player"], return_inverse=True)
        columns = {
            "player": players,
            "value": np.bincount(rows, held["points"]).astype(int),
            "boards": np.bincount(rows),
            "boards_led": np.bincount(rows, held["rank"] == 1).astype(int),
        }
        return Ranking(ratings, columns, self.order)

    def how(self, league: League) -> Iterator[Passage]:
        words = _(
            "Each board’s top ten by score hold points, and the Championship table adds them up over all boards. You "
            "get the lower of the points for your rank and the points for your score. They are yours only while you "
            "keep the position."
        )
        rows = [(str(ordinal(rank)), *row) for rank, row in enumerate(zip(SCORES, POINTS, strict=True), 1)]
        yield Passage(words, grid=Grid([_("Rank on the board"), _("Score at least"), _("Points")], rows, stressed=2))


CHAMPIONSHIP = Championship()
