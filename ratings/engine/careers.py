"""Each player's games, with their figures before and after in every scope."""

from collections.abc import Iterator

import numpy as np

from ratings.engine.arrays import as_one_field, pick, stable_order
from ratings.engine.layout import Layout, Shape
from ratings.engine.records import AT_THE_TABLE, SEAT, WHEN, Array
from ratings.engine.seats import Batches
from ratings.engine.spool import Spool
from ratings.engine.standings import distinct
from ratings.engine.store import History, Packed, Taken


class Careers:
    """The scopes are played one after another, so their figures wait here to be put side by side."""

    def __init__(self, layout: Layout, batches: Batches) -> None:
        self.kind, self.shares = layout.careers, batches.shares
        self.seats = batches.shared_out("player", self.shares)
        self.figures = {
            shape: Spool(np.dtype([("number", SEAT["number"]), *shape.career_fields]), self.shares)
            for shape in layout.shapes.values()
            if shape.in_careers
        }

    def add(self, shape: Shape, seats: Array, before: Array, after: Array) -> None:
        if spool := self.figures.get(shape):
            figures = np.empty(len(seats), spool.record)
            figures["number"] = seats["number"]
            for field in (field.name for field in shape.in_careers):
                name = shape.scope.prefix + field
                figures[f"{name}_before"], figures[name] = before[field], after[field]
            is_player = seats["player"] > 0
            spool.add(seats["player"][is_player], pick(figures, is_player))

    def pages(self, taken: Taken | None, undone: Array) -> Iterator[Packed]:
        """`undone` are the players whose seats a rewind took back."""
        for share, batches in enumerate(self.seats):
            history, seats = History(self.kind), batches.whole()
            if taken is not None:
                players = distinct(np.append(undone[undone % self.shares == share], seats["player"]))
                history.rewind(taken.take(self.kind, players, taken.since), taken.since)
            by_player = stable_order(seats["player"])
            yield from history.add(seats["player"][by_player], self.records(share, seats, by_player))
            yield from history.finish()

    def records(self, share: int, seats: Array, order: Array) -> Array:
        records, at_the_table = np.zeros(len(seats), self.kind.record), [name for name, _ in (*WHEN, *AT_THE_TABLE)]
        as_one_field(records, at_the_table)[:] = as_one_field(seats, at_the_table)[order]
        rows = np.empty(seats["number"].max(initial=0) + 1, np.int32)  # By each seat's number.
        rows[seats["number"][order]] = np.arange(len(order))
        for shape, spool in self.figures.items():
            figures, names = spool.whole(share), [name for name, _ in shape.career_fields]
            as_one_field(records, names)[rows[figures["number"]]] = as_one_field(figures, names)
        return records
