"""Each group's log of standings, with the checkpoints that keep every rewind short.

A checkpoint is the group's whole standings before the last game of a page of its log, and is filed as that page is.
"""

from bisect import bisect_left
from collections import Counter
from collections.abc import Iterator

import numpy as np
from django.db.models import Count

from leagues.db import raw_rows
from ratings.engine.arrays import opaque, pick, stable_order
from ratings.engine.layout import LOGGED, Shape
from ratings.engine.packing import pack, unpack
from ratings.engine.records import Array
from ratings.engine.standings import rewound
from ratings.engine.store import History, Packed, Store, Taken
from ratings.moments import END, Point


class Log:
    def __init__(self, shape: Shape) -> None:
        self.shape, self.scope, self.history = shape, shape.scope, History(shape.log)
        self.full_pages: Counter[int] = Counter()  # By group. After a rewind, only of those that will fill another.

    def rewind(self, taken: Taken, since: Point, groups: Array) -> Array:
        """Returns the records that are taken back."""
        dropped = self.history.rewind(taken.take(self.shape.log, groups, since), since)
        if len(dropped):
            taken.take(self.shape.checkpoints, groups, since)
        return dropped

    def expect(self, store: Store, since: Point, groups: Array) -> bool:
        """After a rewind, from the group of each seat to come: whether a checkpoint may fall among them."""
        kind, every = self.shape.log, self.shape.pages_to_a_checkpoint
        kept = {group: len(data) // kind.record.itemsize for group, data in self.history.unfinished.items()}
        coming = zip(*(each.tolist() for each in np.unique(groups, return_counts=True)), strict=True)
        filling = {group: pages for group, seats in coming if (pages := (kept.get(group, 0) + seats) // kind.per_page)}
        if filling:
            counts = store.pages(kind, list(filling), until=since).order_by().values_list("owner").annotate(Count("id"))
            self.full_pages.update(dict(raw_rows(counts)))
        return any(self.full_pages[group] % every + pages >= every for group, pages in filling.items())

    def add(self, seats: Array, before: Array, standings: Array) -> Iterator[Packed]:
        """`standings` are from after these seats. They must be whole for any group that reaches a checkpoint."""
        log = np.empty(len(seats), self.shape.log.record)
        for field in LOGGED:
            log[field] = seats[field]
        opaque(log["before"])[:] = opaque(before)
        log = pick(log, seats["player"] > 0)
        if self.scope.model:
            log = log.take(stable_order(self.scope.groups(log)))
        for page in self.history.add(self.scope.groups(log), log):
            yield page
            self.full_pages[page.owner] += 1
            if self.full_pages[page.owner] % self.shape.pages_to_a_checkpoint == 0:
                yield from self.checkpoint(page, log, standings)

    def checkpoint(self, page: Packed, log: Array, standings: Array) -> Iterator[Packed]:
        since = Point(page.moment, page.game).reached(log) & (self.scope.groups(log) == page.owner)
        own = standings[slice(*(bisect_left(standings["group"], group) for group in (page.owner, page.owner + 1)))]
        players = np.count_nonzero(own["games"]) - np.count_nonzero(since & (log["before"]["games"] == 0))
        # A large group has fewer, so that they never take more room than the log between them.
        spacing = 1 << int(players // (self.shape.pages_to_a_checkpoint * self.shape.log.per_page)).bit_length()
        if self.full_pages[page.owner] % (spacing * self.shape.pages_to_a_checkpoint) == 0:
            then, kind = rewound(own, pick(log, since)), self.shape.checkpoints
            yield page._replace(kind=kind.number, data=pack(kind, opaque(then).tobytes()))


def standings_before(store: Store, shape: Shape, group: int, point: Point) -> Array:
    """Rewound from the group's next checkpoint, or from its standings of today."""
    later = store.pages(shape.checkpoints, [group], point).values_list("moment", "game", "data")
    if found := raw_rows(later[:1]):
        ((moment, game, data),) = found
        standings, stop = unpack(shape.checkpoints, [data]), Point(moment, game)
    else:
        standings, stop = store.read(shape.table, [group] if shape.scope.model else None), END
    pages = store.pages(shape.log, [group], point, until=Point(stop.moment, stop.game + 1))
    log = unpack(shape.log, (data for (data,) in raw_rows(pages.values_list("data"))))
    return rewound(standings, between(log, point, stop))


def between(log: Array, since: Point, until: Point) -> Array:
    """The part of one group's log from `since`, and before `until`."""
    start, stop = (len(log) - np.count_nonzero(point.reached(log)) for point in (since, until))
    return log[start:stop]
