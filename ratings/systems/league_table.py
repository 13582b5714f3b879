"""A season's table of wins, draws and losses, or of points by place."""

from collections.abc import Iterator
from decimal import Decimal
from typing import TYPE_CHECKING

import numpy as np
from django.contrib.humanize.templatetags.humanize import ordinal

from leagues.models import League
from leagues.models.game_rules import points_in
from leagues.words import gettext as _
from leagues.words import gettext_lazy
from ratings.engine.batch import Batch
from ratings.engine.records import Array, Fields
from ratings.engine.scopes import BY_SEASON
from ratings.engine.sides import scores_for_and_against, side_places
from ratings.explanations import Explanation, Grid, Passage, Step, plainly
from ratings.outcomes import Outcome, outcome_of
from ratings.systems.base import Field, Played, System
from ratings.tables import Column, Measures, column

if TYPE_CHECKING:
    from django_stubs_ext import StrOrPromise


def amount(hundredths: int) -> int | Decimal:
    """Most leagues have only whole points and goals, and 93 should not read 93.00."""
    return int(hundredths) // 100 if hundredths % 100 == 0 else Decimal(int(hundredths)) / 100


def amounts(name: str, label: "StrOrPromise") -> Column:
    return column(name, label, amount)


def earned(league: League, seats: Array) -> Array:
    """Each seat's points, in hundredths."""
    listed = [int(100 * points) for points in points_in(league.place_points or league.table_points)]
    rows = side_places(seats) - 1 if league.place_points else Outcome.WIN - outcome_of(seats)
    return np.take([*listed, 0], rows, mode="clip")


class LeagueTable(System):
    name, label = "league-table", gettext_lazy("League table")
    # Points and scores are in hundredths.
    fields = (
        Field("table_points", "<i8"),
        Field("table_wins", "<i4"),
        Field("table_draws", "<i4"),
        Field("table_for", "<i8"),
        Field("table_against", "<i8"),
    )
    scopes, by_season = (BY_SEASON,), True
    reads = ("side", "score", "by_scores")
    settings = ("table_points", "place_points")
    called, short_label = gettext_lazy("the league table"), gettext_lazy("Points")
    has_peak = False
    columns = (
        amounts("value", gettext_lazy("Points")),
        column("played", gettext_lazy("Played")),
        column("won", gettext_lazy("Won")),
        column("drawn", gettext_lazy("Drawn")),
        column("lost", gettext_lazy("Lost")),
        amounts("for", gettext_lazy("For")),
        amounts("against", gettext_lazy("Against")),
    )
    page_columns = (column("difference", gettext_lazy("Difference"), lambda figure: plainly(amount(figure))),)
    order = ("value", "difference", "for")

    def step(self, batch: Batch) -> None:
        scored, conceded = scores_for_and_against(batch.seats)
        batch.add("table_points", earned(batch.league, batch.seats))
        batch.add("table_wins", batch.outcomes == Outcome.WIN)
        batch.add("table_draws", batch.outcomes == Outcome.DRAW)
        batch.add("table_for", scored)
        batch.add("table_against", conceded)

    def values(self, standings: Array) -> Array:
        return np.asarray(np.vectorize(amount, [object])(standings["table_points"]))

    def merits(self, standings: Fields) -> Measures:
        points, _won, _drawn, scored, conceded = (standings[field.name] for field in self.fields)
        return {"value": points, "difference": scored - conceded, "for": scored}

    def measures(self, standings: Fields) -> Measures:
        _points, won, drawn, _scored, conceded = (standings[field.name] for field in self.fields)
        played = standings[self.counted.games]
        results = {"played": played, "won": won, "drawn": drawn, "lost": played - won - drawn}
        return {**self.merits(standings), **results, "against": conceded}

    def explain(self, played: Played, seat: int) -> Explanation:
        def running(words: str, field: str) -> Step:
            old, new = (int(standings[field][seat]) for standings in (played.before, played.after))
            change = f"{'−' if new < old else '+'} {amount(abs(new - old))}"
            return Step(words, f"{plainly(amount(old))} {change}", plainly(amount(new)))

        if played.league.place_points:
            words = _("Points for %(place)s place") % {"place": ordinal(int(side_places(played.seats)[seat]))}
        else:
            results = {Outcome.WIN: _("Points for a win"), Outcome.DRAW: _("Points for a draw")}
            words = results.get(outcome_of(played.seats)[seat], _("Points for a loss"))
        has_scores = any(each.any() for each in scores_for_and_against(played.seats))
        scores = [running(_("For"), "table_for"), running(_("Against"), "table_against")] if has_scores else []
        return Explanation([*scores, running(words, "table_points")])

    def how(self, league: League) -> Iterator[Passage]:
        opening = _("The league table starts again each season. A win is a first place that not every side shares.")
        points = list(map(plainly, points_in(league.place_points or league.table_points)))
        if league.place_points:
            opening += " " + _("A shared place earns that place’s points, and later places than these earn 0.")
            heading, names = _("Place"), [str(ordinal(place)) for place in range(1, len(points) + 1)]
        else:
            heading, names = _("Result"), [_("Win"), _("Draw"), _("Loss")]
        yield Passage(opening, grid=Grid([heading, _("Points")], list(zip(names, points, strict=True)), stressed=1))
        details = _(
            "Team-mates each get their side’s result. For and against add up the scores of two-sided games in which "
            "the highest score wins; a team’s score is the best that any of it has. Level points are split by for "
            "minus against, and then by for."
        )
        yield Passage(details)


LEAGUE_TABLE = LeagueTable()
