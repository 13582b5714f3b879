"""Two players' record against each other."""

from decimal import Decimal
from typing import NamedTuple

import numpy as np

from leagues.db import whole_numbers
from ratings.engine.reading import Ratings
from ratings.engine.records import Array
from ratings.engine.scopes import OVERALL
from ratings.stats.career import Career
from ratings.systems.base import WITHOUT_TEAMS, System


class Tally(NamedTuple):
    games: int
    first_ahead: int
    level: int
    second_ahead: int


class Meetings(NamedTuple):
    """The games that two players both sat in, from each one's career."""

    first: Career
    second: Career

    @property
    def has_teams(self) -> bool:
        return not WITHOUT_TEAMS.among(self.first.records).all()

    def tally(self, wanted: Array | slice = slice(None)) -> Tally:
        first, second = (career.records["place"][wanted] for career in self)
        return Tally(len(first), int((first < second).sum()), int((first == second).sum()), int((first > second).sum()))

    def by_size(self) -> tuple[Tally, Tally]:
        """In two-player games, and in larger ones."""
        is_duel = self.first.records["size"] == 2
        return self.tally(is_duel), self.tally(~is_duel)

    def by_board(self, most: int) -> dict[int, Tally]:
        """On those where they have met most."""
        boards = self.first.wins_by("board")[:most]
        return {board.id: self.tally(self.first.records["board"] == board.id) for board in boards}


def meetings(ratings: Ratings, first_id: int, second_id: int) -> Meetings:
    first, second = ratings.career(first_id), ratings.career(second_id)
    shared = np.intersect1d(first["game"], second["game"], assume_unique=True)
    if ratings.is_updating:  # The careers may still hold a game that has just been hidden.
        (shared,) = whole_numbers(ratings.league.games.counted().filter(id__among=shared), "id")
    return Meetings(*(Career(records).where(np.isin(records["game"], shared)) for records in (first, second)))


def side_by_side(
    ratings: Ratings, systems: list[System], player_ids: list[int]
) -> dict[System, list[int | Decimal | None]]:
    """Each one's overall value in those systems that games move. None before a game that counts for it."""
    standings = ratings.standings_of(OVERALL, 0, player_ids)
    return {
        system: [
            value if games else None
            for value, games in zip(system.values(standings), standings[system.counted.games], strict=True)
        ]
        for system in systems
        if system.is_played and ratings.has(system)
    }
