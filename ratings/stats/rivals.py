"""Two players' record against each other."""

from typing import NamedTuple

import numpy as np

from leagues.db import whole_numbers
from ratings.engine.arrays import pick
from ratings.engine.reading import Ratings
from ratings.engine.records import Array


class Tally(NamedTuple):
    games: int
    first_ahead: int
    level: int
    second_ahead: int


class Meetings(NamedTuple):
    """The two players' CAREER records for the games that they both sat in, oldest first."""

    first: Array
    second: Array

    def where(self, wanted: Array) -> "Meetings":
        return Meetings(pick(self.first, wanted), pick(self.second, wanted))

    def tally(self) -> Tally:
        ahead, behind = self.first["place"] < self.second["place"], self.first["place"] > self.second["place"]
        return Tally(len(ahead), int(ahead.sum()), int((ahead == behind).sum()), int(behind.sum()))


def meetings(ratings: Ratings, first_id: int, second_id: int) -> Meetings:
    first, second = ratings.career(first_id), ratings.career(second_id)
    shared = np.intersect1d(first["game"], second["game"], assume_unique=True)
    if ratings.is_updating:  # The careers may still hold a game that has just been hidden.
        (shared,) = whole_numbers(ratings.league.games.counted().filter(id__among=shared), "id")
    return Meetings(*(pick(career, np.isin(career["game"], shared)) for career in (first, second)))
