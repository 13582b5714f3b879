"""Who wins and loses Championship Points in one game, real or imagined: those who played, and those they pass."""

from typing import NamedTuple

import numpy as np

from leagues.database import raw_rows
from ratings.arrays import pick
from ratings.books import Books
from ratings.contenders import joined
from ratings.pages import unpack
from ratings.records import CONTENDERS, Array, Point
from ratings.standings import as_contenders, holders_among, latest_of_each


class Holding(NamedTuple):
    points: int = 0
    rank: int | None = None  # Both are unknown for someone who holds none.
    score: int | None = None


class Swing(NamedTuple):
    player: int
    before: Holding
    after: Holding

    @property
    def change(self) -> int:
        return self.after.points - self.before.points


class Contest:
    """A board's contenders just before a point. It reads one page, however long the board's history."""

    def __init__(self, books: Books, board_id: int, point: Point) -> None:
        page = books.shelf.pages(CONTENDERS, [board_id], point).values_list("data")[:1]
        records = unpack(CONTENDERS, (data for (data,) in raw_rows(page)))
        self.contenders = latest_of_each(pick(records, ~point.reached(records)))
        self.before = holdings(self.contenders)

    def after(self, standings: Array) -> dict[int, Holding]:
        """Who holds what once a game has left its seats with these BOARD_STANDING records."""
        moved = as_contenders(pick(standings, standings["player"] > 0))
        return holdings(joined(pick(self.contenders, ~np.isin(self.contenders["player"], moved["player"])), moved))

    def swings(self, standings: Array) -> list[Swing]:
        """For everyone whose points that game changes, the greatest gain first."""
        before, after = self.before, self.after(standings)
        every = (Swing(pk, before.get(pk, Holding()), after.get(pk, Holding())) for pk in before | after)
        return sorted((swing for swing in every if swing.change), key=lambda swing: -swing.change)


def holdings(contenders: Array) -> dict[int, Holding]:
    held = holders_among(contenders)[["player", "points", "rank", "score"]].tolist()
    return {player: Holding(*holding) for player, *holding in held}
