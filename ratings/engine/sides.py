"""What follows for each seat from the sides in its game. The SEAT records must have been read with their sides."""

import numpy as np

from ratings.engine.arrays import first_of_run
from ratings.engine.records import NO_SCORE, Array


def side_rows(seats: Array) -> tuple[Array, Array, Array]:
    """For each seat: the rows at which its game and its side start, and whether it starts its side."""
    game = first_of_run(seats["game"])
    side = game + seats["side"]
    return game, side, side == np.arange(len(seats))


def side_places(seats: Array) -> Array:
    """The losers of two against two are second, though their seats are third."""
    game, _side, is_first = side_rows(seats)
    sides_so_far = np.cumsum(is_first)
    return np.asarray(sides_so_far[game + seats["place"] - 1] - sides_so_far[game] + 1)


def scores_for_and_against(seats: Array) -> tuple[Array, Array]:
    """Both are 0 unless the game has two sides and the highest score wins. Team-mates share their best score."""
    game, side, is_first = side_rows(seats)
    best, both = np.full(len(seats), NO_SCORE), np.zeros(len(seats), np.int64)
    np.maximum.at(best, side, seats["score"])
    # With no board, all that shows an import's "lowest wins" is a higher score that was placed lower.
    lost_with_more = seats["by_scores"] & seats["finished"] & (seats["place"] > 1) & (best[side] > best[game])
    best[best == NO_SCORE] = 0
    np.add.at(both, game, best)
    counts = ((np.bincount(game, is_first) == 2) & (np.bincount(game, lost_with_more) == 0))[game]
    return best[side] * counts, (both[game] - best[side]) * counts
