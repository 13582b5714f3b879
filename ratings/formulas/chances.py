"""Each seat's chance of winning, from Elo: in proportion to exp(rating / scale).

Ratings come as one array, a table after another; `starts` says where each table begins.
"""

import numpy as np

from ratings.formulas import elo
from ratings.formulas.numbers import Numbers

# Two players whose ratings have settled d apart win ½ ± d / (4 × SPREAD) of their games, which is this curve's slope.
USUAL_SCALE = float(elo.SPREAD)
# The fit works in sharpness, the usual scale / the scale, and stays within these.
FLATTEST, SHARPEST = 0.01, 20.0
MOST_STEPS = 40


def per_seat(per_table: Numbers, starts: Numbers, seats: int) -> Numbers:
    return np.repeat(per_table, np.diff(starts, append=seats))


def behind_the_best(ratings: Numbers, starts: Numbers) -> Numbers:
    """Only differences matter, and these cannot overflow."""
    return ratings - per_seat(np.maximum.reduceat(ratings, starts), starts, len(ratings))


def weights_of(behind: Numbers, scale: float) -> Numbers:
    return np.exp(behind / scale)


def of_winning(ratings: Numbers, starts: Numbers, scale: float) -> Numbers:
    weights = weights_of(behind_the_best(ratings, starts), scale)
    return weights / per_seat(np.add.reduceat(weights, starts), starts, len(ratings))


def fitted_scale(ratings: Numbers, starts: Numbers, usual: float = USUAL_SCALE) -> float:
    """The scale under which these results are likeliest, where each table's winner comes first.

    It leans towards the usual one, so that a few games which all went one way cannot make anyone a certainty.
    """
    if not len(starts):
        return usual
    behind = behind_the_best(ratings, starts) / usual
    actual, sharpness, low, high = behind[starts].sum(), 1.0, FLATTEST, SHARPEST
    for _ in range(MOST_STEPS):
        # Under these chances, how far behind each table's winner is expected to be, and the square of that.
        weights = weights_of(behind, 1 / sharpness)
        totals = np.add.reduceat(weights, starts)
        weights *= behind
        expected = np.add.reduceat(weights, starts) / totals
        weights *= behind
        squared = np.add.reduceat(weights, starts) / totals
        step = (1 - sharpness + actual - expected.sum()) / (1 + (squared - expected**2).sum())
        if min(abs(step), high - low) < 1e-4:
            break
        # Newton's method, falling back on halving where it would overshoot.
        low, high = (sharpness, high) if step > 0 else (low, sharpness)
        sharpness = sharpness + step if low < sharpness + step < high else (low + high) / 2
    return float(usual / sharpness)
