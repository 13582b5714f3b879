import numpy as np
from django.utils.translation import gettext_lazy

from ratings.engine.batch import Batch, wide
from ratings.engine.records import Array
from ratings.formulas import h_rating
from ratings.formulas.numbers import two_places
from ratings.outcomes import Outcome
from ratings.systems.base import WITHOUT_TEAMS, Field, System


class HRating(System):
    name, label = "h-rating", gettext_lazy("H rating")
    fields = (Field("wins", "<i4"), Field("won", "<i8"), Field("lost", "<i8"))
    counted = WITHOUT_TEAMS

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


H_RATING = HRating()
