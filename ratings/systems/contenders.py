"""Who holds Championship Points on each board, and a history from which one page gives who did around any game.

That page has a record for each seat that entered, moved among or left the contenders. It opens with those who led the
board when it began: enough of them that the top ten are still there however the page's games fall out.
"""

from collections import defaultdict
from collections.abc import Collection, Iterator
from itertools import pairwise

import numpy as np

from leagues import limits
from ratings.engine.arrays import opaque, pick, ranks_within, run_bounds, run_starts, stable_order
from ratings.engine.packing import unpack
from ratings.engine.records import WHEN, Array, PageKind
from ratings.engine.scopes import BY_BOARD
from ratings.engine.store import Follower, Packed, Summary
from ratings.formulas import championship
from ratings.moments import Point
from ratings.systems.score import score_order

HOLDER = np.dtype([("board", "<i4"), ("player", "<i4"), ("rank", "u1"), ("score", "<i4"), ("points", "u1")])
# What a board's score table is ordered by, as a game left it.
ORDER = [("score", "<i4"), ("h_rating", "<i2"), ("last_scored", "<i8")]
CONTENDER = np.dtype([*WHEN, ("board", "<i4"), ("player", "<i4"), *ORDER, ("is_carried_over", "?")])
CONTENDERS = PageKind(7, "Championship history", CONTENDER, 256)  # Owned by a board.

# A page ends with a whole game, so this many players at most can move within it.
MOST_MOVED = CONTENDERS.per_page + limits.SEATS
CARRIED_OVER = len(championship.POINTS) + MOST_MOVED


def joined(*parts: Array) -> Array:
    return np.concatenate([opaque(part) for part in parts]).view(CONTENDER)


class ContenderHistory(Follower):
    kind, scope = CONTENDERS, BY_BOARD

    def __init__(self) -> None:
        super().__init__()
        self.moves: dict[int, int] = defaultdict(int)  # In each board's unfinished page.

    def rewind(self, pages: Collection[Packed], since: Point) -> Array:
        dropped = super().rewind(pages, since)
        for board, data in self.unfinished.items():
            self.moves[board] = int(np.count_nonzero(~unpack(CONTENDERS, [bytes(data)])["is_carried_over"]))
        return dropped

    def play(self, seats: Array, before: Array, after: Array, standings: Array) -> Iterator[Packed]:
        wanted = seats["scored"] & (seats["player"] > 0)
        rows = np.flatnonzero(wanted & (in_contention(before) | in_contention(after)))
        rows = rows[stable_order(seats["board"][rows])]
        old, new = as_contenders(before.take(rows)), as_contenders(after.take(rows))
        new["moment"], new["game"] = seats["moment"][rows], seats["game"][rows]
        bounds, boards = run_bounds(new["board"]).tolist(), np.ascontiguousarray(standings["group"])
        for start, stop in pairwise(bounds):
            board = int(new["board"][start])
            while (end := self.end_of_page(board, new["game"][start:stop])) is not None:
                self.unfinished[board] += new[start : start + end].tobytes()
                start += end
                own = standings[slice(*np.searchsorted(boards, [board, board + 1]))]
                # Those who led before the later seats were played, from the standings after them.
                then = joined(as_contenders(pick(own, in_contention(own))), old[start:stop][::-1])
                yield self.turn_page(board, leading(latest_of_each(then), CARRIED_OVER))
            self.unfinished[board] += new[start:stop].tobytes()
            self.moves[board] += stop - start

    def end_of_page(self, board: int, games: Array) -> int | None:
        """How many of these records, given by their games, finish the board's page. None if they do not fill it."""
        room = CONTENDERS.per_page - self.moves[board]
        if len(games) < room:
            return None
        return room + int(np.count_nonzero(games[room : room + limits.SEATS] == games[room - 1]))

    def turn_page(self, board: int, carried: Array) -> Packed:
        data = bytes(self.unfinished[board])
        ((moment, game),) = unpack(CONTENDERS, [data])[-1:][["moment", "game"]].tolist()
        # Dated with the full page's last game, so that a rewind to that game drops them with it.
        carried["moment"], carried["game"], carried["is_carried_over"] = moment, game, True
        self.unfinished[board], self.moves[board] = bytearray(carried.tobytes()), 0
        return Packed(CONTENDERS.number, board, moment, game, data)


def leading(records: Array, places: int) -> Array:
    return ranked(records, places)[0]


def ranked(records: Array, places: int) -> tuple[Array, Array]:
    """The contenders in each board's first so many places, and their ranks."""
    contenders = pick(records, in_contention(records))
    contenders = pick(contenders, within_reach(contenders["board"], contenders["score"], places))
    order, ranks = ranks_within(contenders["board"], [contenders[field] for field, _ in ORDER])
    return contenders.take(order[ranks <= places]), ranks[ranks <= places]


def within_reach(boards: Array, scores: Array, places: int) -> Array:
    """Those whose score alone does not keep them out of their board's first places. It spares a far slower sort."""
    keys = boards.astype(np.int64) << 32 | scores
    best = np.sort(keys)
    bounds = run_bounds(best >> 32)
    lowest = best[np.maximum(bounds[1:] - places, bounds[:-1])]
    by_board = np.zeros(boards.max(initial=0) + 1, np.int64)
    by_board[lowest >> 32] = lowest
    return np.asarray(keys >= by_board[boards])


def in_contention(standings: Array) -> Array:
    """Nobody below the lowest threshold can hold Championship Points, or outrank someone who does."""
    return np.asarray(standings["score"] >= championship.SCORES[-1])


def as_contenders(standings: Array) -> Array:
    records = np.zeros(len(standings), CONTENDER)
    records["board"], records["player"] = standings["group"], standings["player"]
    records["score"], records["h_rating"], records["last_scored"] = score_order(standings)
    return records


def latest_rows(boards: Array, players: Array) -> Array:
    """Of each player's last record on each board, in order of player. A board's records come together."""
    order = stable_order(players)
    return np.asarray(order[np.roll(run_starts(players[order], boards[order]), -1)])


def latest_of_each(records: Array) -> Array:
    return records.take(latest_rows(records["board"], records["player"]))


def holders_before(history: Array, point: Point) -> Array:
    """Most records are outdated or out of reach, and three columns say which."""
    rows = np.flatnonzero(~point.reached(history))
    boards, players, scores = (np.ascontiguousarray(history[name])[rows] for name in ("board", "player", "score"))
    latest = latest_rows(boards, players)
    near = latest[within_reach(boards[latest], scores[latest], len(championship.POINTS))]
    return holders_among(history.take(rows[near]))


def holders(board_standings: Array) -> Array:
    """Everyone who holds Championship Points, by board and then rank."""
    return holders_among(as_contenders(pick(board_standings, in_contention(board_standings))))


def holders_among(records: Array) -> Array:
    top, ranks = ranked(records, len(championship.POINTS))
    held = np.empty(len(top), HOLDER)
    held["board"], held["player"], held["score"] = top["board"], top["player"], top["score"]
    held["rank"], held["points"] = ranks, championship.points(ranks, top["score"])
    return held


HOLDERS = Summary(
    3,
    "Championship Points",
    HOLDER,
    scope=BY_BOARD,
    of=holders,
    history=CONTENDERS,
    of_history=holders_before,
)
