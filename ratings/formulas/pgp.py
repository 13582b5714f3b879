"""Planetsserver's PGP and its fifteen ranks. All in whole numbers, so that halves round as they should."""

from math import prod
from typing import NamedTuple, TypeAlias

import numpy as np

from ratings.formulas.numbers import Numbers, half_up

POINTS = (20, 14, 10, 8, 6, 4, 3, 2, 1)
FULL_LENGTH = 50
RATE_BASE = 110
MOST_SEATS = 255  # A game's size is stored in one byte.


class Rank(NamedTuple):
    level: int
    pgp: int
    turn_rate: int
    turns: int


RANKS = (
    Rank(1, 0, 0, 0),
    Rank(2, 100, 50, 20),
    Rank(3, 250, 50, 40),
    Rank(4, 500, 60, 60),
    Rank(5, 800, 60, 80),
    Rank(6, 1200, 60, 100),
    Rank(7, 1750, 70, 100),
    Rank(8, 2500, 70, 150),
    Rank(9, 4000, 70, 200),
    Rank(10, 6500, 80, 200),
    Rank(11, 9000, 80, 250),
    Rank(12, 12000, 80, 300),
    Rank(13, 16000, 90, 300),
    Rank(14, 25000, 90, 400),
    Rank(15, 50000, 90, 500),
)
# Rounding adds up five of a stake's parts, each times a term of the player rate.
LARGEST_STAKE = 2**63 // (5 * (len(RANKS) * MOST_SEATS + RATE_BASE))

Ratio: TypeAlias = tuple[Numbers, Numbers]  # Numerator and denominator.


class Factors(NamedTuple):
    """Those that do not depend on anyone's rank."""

    position: Ratio
    difficulty: Ratio
    reliability: Ratio
    turn_factor: Ratio


def place_points(place: Numbers) -> Numbers:
    return np.take(POINTS, place - 1, mode="clip")


def factors(place: Numbers, size: Numbers, difficulty: Numbers, turns: Numbers, submitted: Numbers) -> Factors:
    return Factors(
        position=(place_points(place) * size, 11),
        difficulty=(difficulty, 100),
        reliability=(submitted**2, turns**2),
        turn_factor=(np.minimum(turns, FULL_LENGTH), FULL_LENGTH),
    )


class Stake(NamedTuple):
    """A seat earns (worth × player rate + bonus) / denominator."""

    worth: Numbers
    bonus: Numbers
    denominator: Numbers


def stake(fixed: Factors, finished: Numbers, turn_hundredths: Numbers, is_old: Numbers) -> Stake:
    """The limits on a game keep each part within 64 bits, but not `earned`'s sums. A large one is in Python's ints."""
    denominator = prod(below for _, below in fixed)
    worth, bonus = 100 * prod(above for above, _ in fixed), turn_hundredths * (denominator // 100)
    parts = np.array(np.broadcast_arrays(finished * worth, finished * bonus, denominator * (1 + is_old)))
    return Stake(*(parts if parts.max(initial=0) <= LARGEST_STAKE else parts.astype(object)))


def player_rate(beaten_levels: Numbers, level: Numbers, size: Numbers) -> Ratio:
    return beaten_levels + RATE_BASE, level * (size - 1) + RATE_BASE


def earned(stake: Stake, rate: Ratio) -> Numbers:
    above, below = rate
    return half_up(stake.worth * above + stake.bonus * below, stake.denominator * below).astype(np.int64, copy=False)


def turn_rate(submitted: Numbers, due: Numbers) -> Numbers:
    """In hundredths of a per cent, rounded down: 89.999 does not meet 90."""
    return np.where(due > 0, np.int64(10_000) * submitted // np.maximum(due, 1), 10_000)


def level_allowed(played_turns: Numbers, rate: Numbers) -> Numbers:
    """The highest level whose minimums for played turns and turn rate are both met."""
    by_turns = np.searchsorted([rank.turns for rank in RANKS], played_turns, side="right")
    return np.minimum(by_turns, np.searchsorted([100 * rank.turn_rate for rank in RANKS], rate, side="right"))


def level_reached(total: Numbers, allowed: Numbers) -> Numbers:
    """The highest level whose minimums are all met."""
    return np.minimum(allowed, np.searchsorted([rank.pgp for rank in RANKS], total, side="right"))
