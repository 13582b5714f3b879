"""How much boards and factions are played, and how often factions win.

Every seat counts, so a faction that meets itself has played twice.
"""

import datetime as dt
from typing import Literal, NamedTuple

import numpy as np
from dateutil.relativedelta import relativedelta

from leagues.db import whole_numbers
from leagues.models import Board, Faction, Game, League, Seat
from leagues.models.games import GameQuerySet
from ratings.engine.arrays import pick, run_starts
from ratings.engine.records import SEAT, Array
from ratings.engine.seats import read_seats
from ratings.moments import ROUNDS_IN_A_SECOND, Seconds, day_at, moment_of
from ratings.outcomes import Outcome, outcome_of

MOST_MONTHS = 60
# The figures come from at most this many games, so that their cost has a limit whatever the length of the history.
MOST_GAMES = 5_000


class WinRate(NamedTuple):
    games: int = 0
    wins: int = 0
    draws: int = 0
    par_wins: float = 0  # Had each game's winners been drawn from a hat.

    @property
    def rate(self) -> float:
        return 100 * self.wins / self.games

    @property
    def par(self) -> float:
        return 100 * self.par_wins / self.games


class Periods(NamedTuple):
    is_by_year: bool  # Where there would be too many months.
    games: dict[dt.date, int]  # By the first day of each month or year.


class Sample(NamedTuple):
    seats: Array
    is_partial: bool

    def of_faction(self, faction: Faction) -> "Sample":
        return self._replace(seats=pick(self.seats, self.seats["faction"] == faction.pk))

    def rates_by(self, fact: Literal["player", "board", "faction"]) -> dict[int, WinRate]:
        return win_rates(self.seats, self.seats[fact])

    def match_ups(self, faction: Faction) -> dict[int, WinRate]:
        """Its two-player games, by the other faction."""
        pairs = self.seats[self.seats["size"] == 2].reshape(-1, 2)
        others = pairs["faction"][:, ::-1]
        own = (pairs["faction"] == faction.pk) & (others != faction.pk)
        return win_rates(pairs[own], others[own])

    def activity(self, league: League) -> Periods:
        return activity(league, self.seats["moment"][run_starts(self.seats["game"])])

    def latest(self, count: int) -> tuple[list[int], set[int]]:
        """The last few games, and the players in their seats."""
        games = self.seats["game"]
        latest = games[run_starts(games)][-count:]
        return latest.tolist(), set(self.seats["player"][np.isin(games, latest)].tolist()) - {0}


def sample(game_ids: list[int]) -> Sample:
    """From up to one more id than is used, which shows whether any were left out."""
    batches = read_seats(Game.objects.filter(id__among=game_ids[:MOST_GAMES]))
    return Sample(np.concatenate([np.zeros(0, SEAT), *batches]), len(game_ids) > MOST_GAMES)


def latest_of(games: GameQuerySet) -> Sample:
    return sample(list(games.counted().newest_first().values_list("id", flat=True)[: MOST_GAMES + 1]))


def latest_with(faction: Faction) -> Sample:
    """The latest entered: finding the latest played would mean reading them all."""
    seats = Seat.objects.filter(faction=faction, game__counts=True).order_by("-id")
    return sample(list(seats.values_list("game_id", flat=True)[: MOST_GAMES + 1]))


def win_rates(seats: Array, keys: Array) -> dict[int, WinRate]:
    """By key, such as each seat's faction, leaving out 0."""
    ids, rows = np.unique(keys, return_inverse=True)
    outcome = outcome_of(seats)
    drawn = outcome == Outcome.DRAW
    counts = [np.bincount(rows, each).astype(int).tolist() for each in (None, outcome == Outcome.WIN, drawn)]
    par = np.bincount(rows, ~drawn * seats["winners"] / seats["size"]).tolist()
    return {key: WinRate(*figures) for key, *figures in zip(ids.tolist(), *counts, par, strict=True) if key}


def activity_on(league: League, board: Board) -> Periods:
    """Of all its public games."""
    (seconds,) = whole_numbers(board.games.not_hidden(), Seconds("played_at"))
    return activity(league, seconds * ROUNDS_IN_A_SECOND)


def activity(league: League, moments: Array) -> Periods:
    if not len(moments):
        return Periods(False, {})
    first, last = day_at(league, moments.min()), day_at(league, moments.max())
    months = 12 * (last.year - first.year) + last.month - first.month + 1
    if months <= MOST_MONTHS:
        starts = [first + relativedelta(day=1, months=month) for month in range(months)]
    else:
        starts = [dt.date(year, 1, 1) for year in range(first.year, last.year + 1)]
    periods = np.searchsorted([moment_of(league.start_of(day)) for day in starts], moments, side="right") - 1
    return Periods(months > MOST_MONTHS, dict(zip(starts, np.bincount(periods).tolist(), strict=True)))
