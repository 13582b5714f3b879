"""Two players' record against each other."""

from decimal import Decimal
from typing import NamedTuple

import numpy as np

from leagues.models import Player
from ratings.choosing import current_season
from ratings.engine.reading import Ratings
from ratings.engine.records import Array
from ratings.engine.scopes import BY_SEASON, OVERALL
from ratings.engine.seasons import lines_for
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


def meetings(ratings: Ratings, first: Player, second: Player) -> Meetings:
    careers = Career.of(ratings, first), Career.of(ratings, second)
    shared = np.intersect1d(careers[0].records["game"], careers[1].records["game"], assume_unique=True)
    return Meetings(*(career.where(np.isin(career.records["game"], shared)) for career in careers))


def side_by_side(ratings: Ratings, systems: list[System], ids: list[int]) -> dict[System, list[int | Decimal | None]]:
    """Each player's value in those systems that games move. None before a game that counts for it."""
    overall, found = ratings.standings_of(OVERALL, 0, ids), {}
    for system in systems:
        if system in ratings.kept_in(OVERALL):
            standings = overall
        elif system in ratings.kept_in(BY_SEASON) and (season := current_season(ratings.league, table=system)):
            standings = lines_for(ratings.table_of(system, BY_SEASON, season.pk), season.pk, np.array(ids))
        else:
            continue
        found[system] = np.where(standings[system.counted.games], system.values(standings), np.array(None)).tolist()
    return found
