"""WarGear's H rating: a win rate that allows for the size of the table."""

from collections.abc import Iterator
from fractions import Fraction

import numpy as np
from django.utils.translation import pgettext_lazy

from leagues.models import League
from leagues.words import gettext as _
from leagues.words import gettext_lazy, ngettext
from ratings.engine.batch import Batch, wide
from ratings.engine.records import Array, Fields
from ratings.explanations import Explanation, Passage, Step, digits
from ratings.formulas import h_rating
from ratings.formulas.numbers import two_places
from ratings.outcomes import Outcome
from ratings.systems.base import WITHOUT_TEAMS, Field, Played, System
from ratings.tables import GAMES, WINS, Measures, hundredths


class HRating(System):
    name, label = "h-rating", gettext_lazy("H rating")
    fields = (Field("wins", "<i4"), Field("won", "<i8"), Field("lost", "<i8"))
    counted = WITHOUT_TEAMS
    short_label, unit = pgettext_lazy("short for H rating", "H"), "%"
    has_minimum = True
    columns = (hundredths("value", label), GAMES, WINS)

    def step(self, batch: Batch) -> None:
        counted = self.counted.among(batch.seats)
        won, lost = h_rating.credit(*wide(batch.seats, "place", "size", "winners"))
        batch.add("won", won * counted)
        batch.add("lost", lost * counted)
        batch.add("wins", (batch.outcomes == Outcome.WIN) & counted)

    def values(self, standings: Array) -> Array:
        """There is no H rating before a first game, whereas the others have a starting value."""
        values: Array = np.vectorize(two_places, [object])(h_rating.hundredths(standings["won"], standings["lost"]))
        values[standings[self.counted.games] == 0] = None
        return values

    def merits(self, standings: Fields) -> Measures:
        return {"value": h_rating.hundredths(standings["won"], standings["lost"])}

    def measures(self, standings: Fields) -> Measures:
        return {**self.merits(standings), "wins": standings["wins"]}

    def explain(self, played: Played, seat: int) -> Explanation:
        place, size, winners = (int(played.seats[field][seat]) for field in ("place", "size", "winners"))
        won_before, lost_before, won, lost = (
            digits(Fraction(int(standings[field][seat]), h_rating.WHOLE), 4)
            for standings in (played.before, played.after)
            for field in ("won", "lost")
        )
        if place > 1:
            steps = [Step(_("A loss adds 1 to “lost”"), f"{lost_before} + 1", lost)]
        elif winners == 1:
            words = ngettext(
                "A win over %(count)s opponent adds %(count)s to “won”",
                "A win over %(count)s opponents adds %(count)s to “won”",
                size - 1,
            )
            steps = [Step(words % {"count": size - 1}, f"{won_before} + {size - 1}", won)]
        else:
            words = _("A win shared by %(count)s adds that share of the opponents to “won”") % {"count": winners}
            steps = [
                Step(words, f"{won_before} + {size - 1} ÷ {winners}", won),
                Step(_("The rest of it counts as “lost”"), f"{lost_before} + {winners - 1} ÷ {winners}", lost),
            ]
        rating = two_places(h_rating.hundredths(played.after["won"][seat], played.after["lost"][seat]))
        words = _("New H rating: “won” as a percentage of both")
        return Explanation([*steps, Step(words, f"100 × {won} ÷ ({won} + {lost})", str(rating))])

    def how(self, league: League) -> Iterator[Passage]:
        opening = _(
            "A win rate that allows for the size of the table. Winning one game in four at four-player tables gives "
            "50, just as one in two does at two-player tables."
        )
        yield Passage(opening, formulas=[_("H = 100 × won ÷ (won + lost)")])
        details = _(
            "A win adds the number of opponents to “won”, and a loss adds 1 to “lost”. A win shared by two is half a "
            "win and half a loss, and so on. Team games are left out."
        )
        yield Passage(details)


H_RATING = HRating()
