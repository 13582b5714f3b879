"""Keeping packed records in the database."""

import secrets
import struct
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from django.db.models import Q, QuerySet

from leagues.db import insert_rows, raw_rows
from leagues.db.prepared import prepared
from ratings.engine.arrays import packed_runs, pick
from ratings.engine.memory import remembered
from ratings.engine.records import BOARD_LOG, END, OVERALL, OVERALL_LOG, START, Array, Kind, Point
from ratings.models import Page

POINT = struct.Struct("<qi")  # How every record of a history begins.


class Packed(NamedTuple):
    kind: int
    owner: int
    moment: int
    game: int
    data: bytes

    def __hash__(self) -> int:
        return hash(self[:4])  # No two stored pages share these, and the data can be megabytes.


def unpack(kind: Kind, pages: Iterable[bytes]) -> Array:
    return np.frombuffer(b"".join(pages), kind.record)


@dataclass(frozen=True)
class Store:
    """One generation of one league's pages."""

    league_id: int
    generation: int

    def pages(self, kind: Kind, owners: Any = None, since: Point = START) -> QuerySet[Page]:
        """In order. A page that is not full counts as ending at END, so `since` always finds it."""
        wanted = Q(league_id=self.league_id, generation=self.generation, kind=kind.number)
        if kind in (OVERALL_LOG, BOARD_LOG):
            wanted &= Q(owner=0)  # A log has no owner. Saying so lets the index give the order.
        elif owners is not None:
            wanted &= Q(owner__among=owners)
        if since != START:
            wanted &= Q(moment__gte=since.moment) & (Q(moment__gt=since.moment) | Q(game__gte=since.game))
        return Page.objects.filter(wanted).order_by("owner", "moment", "game")

    def read(self, kind: Kind, owners: Any = None) -> Array:
        where = (self.league_id, self.generation, owners)
        if kind is OVERALL:  # Most pages of the site need all of it, and a game changes little of it.
            return unpack(kind, remembered(page_columns(*where, kind=kind, columns=("id", "stamp"))))
        return unpack(kind, (data for (data,) in page_columns(*where, kind=kind, columns=("data",))))

    def pages_to_replace(self, kind: Kind, owners: Any, since: Point = START) -> dict[Packed, int]:
        """Pages that a replay is about to replace, with their ids."""
        rows = raw_rows(self.pages(kind, owners, since).values_list("id", *Packed._fields))
        return {Packed._make(row[1:]): row[0] for row in rows}

    def write(self, pages: Iterable[Packed]) -> None:
        shared = (self.league_id, self.generation, secrets.randbits(63))
        rows = ((*shared, *page) for page in pages)
        insert_rows(Page, ["league_id", "generation", "stamp", *Packed._fields], rows, binary=True)


@prepared
def page_columns(
    league_id: int, generation: int, owners: Any, *, kind: Kind, columns: tuple[str, ...]
) -> QuerySet[Any, Any]:
    return Store(league_id, generation).pages(kind, owners).values_list(*columns)


def table_pages(kind: Kind, owners: Array, records: Array) -> Iterator[Packed]:
    return (Packed(kind.number, owner, *END, data) for owner, data in packed_runs(owners, records))


class History:
    """Adds records to the end of each owner's history. The pages come out the same however the records are batched."""

    def __init__(self, kind: Kind) -> None:
        self.kind = kind
        self.unfinished: dict[int, bytearray] = defaultdict(bytearray)

    def rewind(self, pages: Collection[Packed], since: Point) -> Array:
        """Take up the last pages of each history, less their records from `since` on, which are returned."""
        records = unpack(self.kind, (page.data for page in pages))
        dropped, size = since.reached(records), records.itemsize
        bounds = np.cumsum([0, *(len(page.data) // size for page in pages)])
        kept = np.diff(np.append(0, np.cumsum(~dropped))[bounds])
        for page, count in zip(pages, kept.tolist(), strict=True):
            self.unfinished[page.owner] += page.data[: count * size]
        return pick(records, dropped)

    def add(self, owners: Array, records: Array) -> Iterator[Packed]:
        """Yields the pages that these records fill. Each owner's come together, in game order."""
        record_size = self.kind.record.itemsize
        page_size = self.kind.per_page * record_size
        for owner, data in packed_runs(owners, records):
            pending = self.unfinished[owner]
            pending += data
            while len(pending) >= page_size:
                last = POINT.unpack_from(pending, page_size - record_size)
                yield Packed(self.kind.number, owner, last[0], last[1], bytes(pending[:page_size]))
                del pending[:page_size]

    def finish(self) -> Iterator[Packed]:
        for owner in sorted(self.unfinished):
            if data := self.unfinished.pop(owner):
                yield Packed(self.kind.number, owner, *END, bytes(data))
