"""Running totals for boards' records and players' achievements. They are replayed in every league, and rank nobody."""

import numpy as np

from ratings.engine.arrays import highest_so_far, run_bounds, so_far
from ratings.engine.batch import Batch
from ratings.engine.records import Array
from ratings.engine.scopes import BY_BOARD, OVERALL
from ratings.outcomes import Outcome
from ratings.systems.base import Field, System

# An upset is a win over someone whose win rate is so many points higher, once both have played so many games.
UPSET_GAP, UPSET_GAMES = 20, 10


class BoardFeats(System):
    name, scopes = "board-feats", (BY_BOARD,)
    fields = tuple(
        Field(name, "<i4") for name in ("victories", "last_win", "streak", "best_streak", "best_streak_game")
    )

    def step(self, batch: Batch) -> None:
        after, first, index = batch.after, batch.first, batch.index
        won, games = (batch.outcomes == Outcome.WIN)[batch.order], batch.seats["game"][batch.order]
        batch.add("victories", batch.outcomes == Outcome.WIN)
        after["last_win"] = latest(won, games, after["last_win"], batch)
        broken = np.maximum.accumulate(np.where(won, -1, index))
        streak = np.where(broken >= first, index - broken, after["streak"] + index - first + 1)
        best = np.maximum(highest_so_far(streak, first), after["best_streak"])
        best_before = np.where(index == first, after["best_streak"], np.roll(best, 1))
        after["best_streak_game"] = latest(best > best_before, games, after["best_streak_game"], batch)
        after["streak"], after["best_streak"] = streak, best


class Upsets(System):
    name, scopes = "upsets", (OVERALL,)
    fields = (Field("victories", "<i4"), Field("first_upset", "<i4"))

    def step(self, batch: Batch) -> None:
        after, won = batch.after, batch.outcomes == Outcome.WIN
        games = after["games"][batch.game_order].astype(np.int64) - 1
        batch.add("victories", won)
        is_upset = upsets(batch.seats, won, after["victories"][batch.game_order] - won, games)[batch.order]
        is_first = is_upset & (so_far(is_upset, batch.first) == 1) & (after["first_upset"] == 0)
        after["first_upset"] = latest(is_first, batch.seats["game"][batch.order], after["first_upset"], batch)


def latest(wanted: Array, values: Array, otherwise: Array, batch: Batch) -> Array:
    """For each row of `batch.after`, the value at the player's latest wanted row so far."""
    rows = np.maximum.accumulate(np.where(wanted, batch.index, -1))
    return np.where(rows >= batch.first, values[rows], otherwise)


def upsets(seats: Array, won: Array, wins: Array, games: Array) -> Array:
    """Which seats made one, given each one's wins and games beforehand."""
    bounds, is_seasoned = run_bounds(seats["game"]), games >= UPSET_GAMES
    rates = np.where(is_seasoned & (seats["place"] > 1), wins / np.maximum(games, 1), -1)
    is_best = rates == np.repeat(np.maximum.reduceat(rates, bounds[:-1]), np.diff(bounds))
    rival = np.repeat(np.maximum.reduceat(np.arange(len(seats)) * is_best, bounds[:-1]), np.diff(bounds))
    # In whole numbers, so that a gap of exactly so many points is not lost to rounding.
    is_far_ahead = 100 * (wins[rival] * games - wins * games[rival]) >= UPSET_GAP * games * games[rival]
    return np.asarray(won & is_seasoned & (rates[rival] >= 0) & is_far_ahead)


FEATS = BoardFeats(), Upsets()
