"""Two players' record against each other, and whom a player has met most."""

from collections.abc import Iterable
from decimal import Decimal
from typing import NamedTuple

import numpy as np

from leagues.models import Player
from ratings.choosing import current_season
from ratings.engine.arrays import pick
from ratings.engine.reading import Ratings
from ratings.engine.records import Array
from ratings.engine.scopes import BY_SEASON, OVERALL
from ratings.engine.seasons import lines_for
from ratings.engine.tallies import RIVALS, UNTALLIED_GAMES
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
        boards = self.first.wins_by("board", most)
        return {board.id: self.tally(self.first.records["board"] == board.id) for board in boards}


def meetings(ratings: Ratings, first: Player, second: Player) -> Meetings:
    careers = Career.of(ratings, first), Career.of(ratings, second)
    shared = np.intersect1d(careers[0].records["game"], careers[1].records["game"], assume_unique=True)
    return Meetings(*(career.where(np.isin(career.records["game"], shared)) for career in careers))


def untallied(career: Career) -> Career:
    """The games whose opponents `most_met` must be told."""
    return career[:UNTALLIED_GAMES]


def most_met(
    ratings: Ratings, player: Player, career: Career, faced: Iterable[tuple[int, int, int]], most: int
) -> list[tuple[int, int, int, int]]:
    """Each one's id, games, and how often the player finished ahead and behind.

    `faced` has the player's place, an opponent's place and their id, for each opponent in the untallied games.
    """
    own, theirs, ids = np.array(list(faced), int).reshape(-1, 3).T
    parts = [RIVALS.of(player.pk, ids, 1, own < theirs, own > theirs)]
    if len(career) > UNTALLIED_GAMES:
        tallied = ratings.store.read(RIVALS, [player.pk])
        # Anyone else is behind the tally's leaders already, and has nothing to add.
        enough = min(np.sort(tallied["games"])[-most:], default=0)
        parts.append(pick(tallied, (tallied["games"] >= enough) | np.isin(tallied["rival"], ids)))
    rivals = RIVALS.added_up(*parts)
    return [row[1:] for row in rivals.take(np.argsort(-rivals["games"], kind="stable")[:most]).tolist()]


def side_by_side(ratings: Ratings, systems: list[System], ids: list[int]) -> dict[System, list[int | Decimal | None]]:
    """Each player's value in those systems that games move. None before a game that counts for it."""
    overall, found = ratings.standings_of(OVERALL, 0, ids), {}
    for system in systems:
        if system in ratings.kept_in(OVERALL):
            standings = overall
        elif system in ratings.kept_in(BY_SEASON) and (season := current_season(ratings.league, table=system)):
            table = ratings.table_of(system, BY_SEASON, season.pk, ratings.standings)
            standings = lines_for(table, season.pk, np.array(ids))
        else:
            continue
        found[system] = np.where(standings[system.counted.games], system.values(standings), np.array(None)).tolist()
    return found
