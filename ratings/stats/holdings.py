"""Who holds Championship Points, and those that a player is nearest to winning."""

from typing import NamedTuple

import numpy as np

from ratings.engine.arrays import first_of_run, pick
from ratings.engine.reading import Ratings
from ratings.engine.records import Array
from ratings.formulas import championship
from ratings.stats.career import Career
from ratings.systems.contenders import HOLDERS

PLACES = len(championship.POINTS)


class Holding(NamedTuple):
    board: int
    player: int
    rank: int
    score: int
    points: int


class Reach(NamedTuple):
    board: int
    score: int
    needed: int  # The lowest score that is sure to earn more, whatever the tie-breaks.
    gain: int


def as_holdings(holders: Array) -> list[Holding]:
    return list(map(Holding._make, holders[list(Holding._fields)].tolist()))


def holdings_on(ratings: Ratings, board_ids: list[int]) -> list[Holding]:
    """By board and then rank."""
    return as_holdings(ratings.summary(HOLDERS, board_ids))


def prospects(ratings: Ratings, career: Career, player_id: int) -> tuple[list[Holding], Reach | None]:
    """What a player holds, most first, and what they are nearest to winning."""
    boards = career.records["board"]
    if not boards.any():
        return [], None
    holders = ratings.summary(HOLDERS)
    held = as_holdings(pick(holders, (holders["player"] == player_id) & np.isin(holders["board"], boards)))
    return sorted(held, key=lambda each: (-each.points, -each.score)), nearest_points(
        holders, career.records, player_id
    )


def nearest_points(holders: Array, career: Array, player_id: int) -> Reach | None:
    """Among the boards that the player has a score on. None where there is nothing more to win on any."""
    played = pick(career, career["scored"] & (career["board"] > 0))[::-1]
    boards, latest = np.unique(played["board"], return_index=True)
    scores, held = played["board_score"][latest], np.zeros(len(boards), int)
    holders = pick(holders, np.isin(holders["board"], boards))
    rows, is_own = np.searchsorted(boards, holders["board"]), holders["player"] == player_id
    held[rows[is_own]] = holders["points"][is_own]

    # A row for each board: the others' scores, best first. Anyone else is too low to stand in the way.
    rows, rivals = rows[~is_own], np.zeros((len(boards), PLACES), int)
    position = np.arange(len(rows)) - first_of_run(rows)
    rivals[rows[position < PLACES], position[position < PLACES]] = holders["score"][~is_own][position < PLACES]
    needed = np.maximum(championship.SCORES, rivals + 1)
    ranks = 1 + (rivals[:, None, :] >= needed[:, :, None]).sum(axis=2)
    gains = championship.points(ranks, needed) - held[:, None]
    if not (gains > 0).any():
        return None
    gaps = np.where(gains > 0, needed - scores[:, None], np.iinfo(int).max)
    row, place = divmod(int(gaps.argmin()), PLACES)
    return Reach(int(boards[row]), int(scores[row]), int(needed[row, place]), int(gains[row, place]))
