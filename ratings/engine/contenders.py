"""Each board's history of contenders, from which one page gives who held Championship Points around any game.

A page has a record for each seat that entered, moved among or left the contenders. It opens with those who led the
board when it began: enough of them that the top ten are still there however the page's games fall out.
"""

from collections import defaultdict
from collections.abc import Collection, Iterator
from itertools import pairwise

import numpy as np

from leagues import limits
from ratings.engine.arrays import opaque, pick, ranks_within, run_bounds, stable_order
from ratings.engine.records import CONTENDER, CONTENDERS, Array, Point
from ratings.engine.standings import as_contenders, contender_order, in_contention, latest_of_each
from ratings.engine.store import History, Packed, unpack
from ratings.formulas import championship

# A page ends with a whole game, so this many players at most can move within it.
MOST_MOVED = CONTENDERS.per_page + limits.SEATS
CARRIED_OVER = len(championship.POINTS) + MOST_MOVED


def joined(*parts: Array) -> Array:
    return np.concatenate([opaque(part) for part in parts]).view(CONTENDER)


class ContenderHistory(History):
    def __init__(self) -> None:
        super().__init__(CONTENDERS)
        self.moves: dict[int, int] = defaultdict(int)  # In each board's unfinished page.

    def rewind(self, pages: Collection[Packed], since: Point) -> Array:
        dropped = super().rewind(pages, since)
        for board, data in self.unfinished.items():
            self.moves[board] = int(np.count_nonzero(~unpack(CONTENDERS, [bytes(data)])["is_carried_over"]))
        return dropped

    def play(self, seats: Array, before: Array, after: Array, standings: Array) -> Iterator[Packed]:
        """`standings` are every board's, from after these seats."""
        wanted = seats["scored"] & (seats["player"] > 0)
        rows = np.flatnonzero(wanted & (in_contention(before) | in_contention(after)))
        rows = rows[stable_order(seats["board"][rows])]
        old, new = as_contenders(before.take(rows)), as_contenders(after.take(rows))
        new["moment"], new["game"] = seats["moment"][rows], seats["game"][rows]
        bounds, boards = run_bounds(new["board"]).tolist(), np.ascontiguousarray(standings["board"])
        for start, stop in pairwise(bounds):
            board = int(new["board"][start])
            while (end := self.end_of_page(board, new["game"][start:stop])) is not None:
                self.unfinished[board] += new[start : start + end].tobytes()
                start += end
                own = standings[slice(*np.searchsorted(boards, [board, board + 1]))]
                yield self.turn_page(board, leaders_before(own, old[start:stop]))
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


def leaders_before(standings: Array, before_later_seats: Array) -> Array:
    """Those who led a board before some later seats were played, from its standings after them."""
    now = as_contenders(pick(standings, in_contention(standings)))
    return leading(latest_of_each(joined(now, before_later_seats[::-1])), CARRIED_OVER)


def leading(records: Array, places: int) -> Array:
    """The contenders in a board's first so many places."""
    contenders = pick(records, in_contention(records))
    order, ranks = ranks_within(contenders["board"], contender_order(contenders))
    return contenders.take(order[ranks <= places])
