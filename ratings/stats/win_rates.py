"""How much boards and factions are played, and how often factions win, from the tallies of the whole history.

Every seat counts, so a faction that meets itself has played twice.
"""

import datetime as dt
from collections import Counter
from typing import NamedTuple

import numpy as np
from django.db.models import Count

from leagues.db import whole_numbers
from leagues.models import Board, Faction, Game
from ratings.engine import tallies
from ratings.engine.reading import Ratings
from ratings.engine.records import Array
from ratings.engine.tallies import WHOLE_LEAGUE, month_start, months_of
from ratings.moments import ROUNDS_IN_A_SECOND, Seconds

MOST_MONTHS = 60


class WinRate(NamedTuple):
    games: int = 0
    wins: int = 0
    draws: int = 0
    par_parts: int = 0  # Its wins, had each game's winners been drawn from a hat.

    @property
    def rate(self) -> float:
        return 100 * self.wins / self.games

    @property
    def par(self) -> float:
        return 100 * self.par_parts / (self.games * tallies.PARTS_OF_A_WIN)


class Periods(NamedTuple):
    is_by_year: bool  # Where there would be too many months.
    games: dict[dt.date, int]  # By the first day of each month or year.


def first_few(records: Array, most: int | None, by_wins: bool = False) -> dict[int, WinRate]:
    """By id, in order: of most games, or else of most wins in the fewest games."""
    games, wins = records["games"], records["wins"]
    order = np.lexsort((games, -wins) if by_wins else (-wins, -games))
    return {key: WinRate(*counts) for _owner, key, *counts in records.take(order[:most]).tolist()}


def of_factions(ratings: Ratings, board: Board | None = None) -> dict[int, WinRate]:
    return first_few(ratings.store.read(tallies.FACTIONS_ON, [board.pk if board else WHOLE_LEAGUE]), None)


def players_of(ratings: Ratings, faction: Faction, most: int) -> dict[int, WinRate]:
    return first_few(ratings.store.read(tallies.PLAYERS_OF, [faction.pk]), most, by_wins=True)


def boards_of(ratings: Ratings, faction: Faction, most: int) -> dict[int, WinRate]:
    return first_few(ratings.store.read(tallies.BOARDS_OF, [faction.pk]), most)


def match_ups(ratings: Ratings, faction: Faction, most: int) -> dict[int, WinRate]:
    """Its two-player games, by the other faction."""
    return first_few(ratings.store.read(tallies.MATCH_UPS, [faction.pk]), most)


def games_by_board(ratings: Ratings) -> Counter[int]:
    """Public games, whether they count or not."""
    games = Counter(dict(ratings.store.read(tallies.GAMES_ON, [WHOLE_LEAGUE])[["board", "games"]].tolist()))
    others = Game.objects.uncounted().filter(league=ratings.league, board__isnull=False)
    return games + Counter(dict(others.values_list("board").annotate(Count("board"))))


def activity_on(ratings: Ratings, board: Board) -> Periods:
    """Of all its public games."""
    (seconds,) = whole_numbers(ratings.league.games.uncounted().filter(board=board), Seconds("played_at"))
    others = Counter(months_of(ratings.league, seconds * ROUNDS_IN_A_SECOND).tolist())
    return periods(by_month(ratings.store.read(tallies.MONTHS_ON, [board.pk])) + others)


def activity_of(ratings: Ratings, faction: Faction) -> Periods:
    return periods(by_month(ratings.store.read(tallies.MONTHS_OF, [faction.pk])))


def by_month(records: Array) -> Counter[int]:
    return Counter(dict(records[["month", "games"]].tolist()))


def periods(games: Counter[int]) -> Periods:
    months = range(min(games, default=0), max(games, default=-1) + 1)
    is_by_year, found = len(months) > MOST_MONTHS, Counter[dt.date]()
    for month in months:
        found[month_start(month - month % 12 * is_by_year)] += games[month]
    return Periods(is_by_year, dict(found))
