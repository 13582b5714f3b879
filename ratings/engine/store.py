"""Keeping packed records in the database."""

import secrets
import struct
import threading
from abc import ABC, abstractmethod
from collections import OrderedDict, defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from django.db.models import OuterRef, Q, QuerySet, Subquery

from leagues.db import insert_rows, raw_rows
from leagues.db.prepared import prepared
from ratings.engine.arrays import packed_runs, pick
from ratings.engine.packing import pack, plain, unpack
from ratings.engine.records import Array, PageKind
from ratings.engine.scopes import Scope
from ratings.models import PackedPage, TableStatus
from ratings.moments import END, START, Point

Owners = Collection[int] | Array | None  # None for all.

POINT = struct.Struct("<qi")  # How every record of a history begins.

# The pages that this process read last. A stored page never changes, so a copy cannot be stale.
MOST_IN_MEMORY = 500  # About 25 MB.
memory: OrderedDict[tuple[int, int], bytes] = OrderedDict()
lock = threading.Lock()


class Packed(NamedTuple):
    kind: int
    owner: int
    moment: int
    game: int
    data: bytes

    def __hash__(self) -> int:
        return hash(self[:4])  # No two stored pages share these, and the data can be megabytes.


class Store(NamedTuple):
    """One generation of one league's pages."""

    league_id: int
    generation: int

    def pages(
        self, kind: PageKind, owners: Owners = None, since: Point = START, parts: Owners = None, until: Point = END
    ) -> QuerySet[PackedPage]:
        """In order. A page that is not full counts as ending at END, so `since` always finds it."""
        wanted = Q(league_id=self.league_id, generation=self.generation, kind=kind.number)
        if not kind.has_owners:
            wanted &= Q(owner=0)  # Saying so lets the index give the order.
        elif owners is not None:
            wanted &= Q(owner__among=owners)
        if parts is not None:
            wanted &= Q(game__among=parts)
        if since != START:
            wanted &= Q(moment__gte=since.moment) & (Q(moment__gt=since.moment) | Q(game__gte=since.game))
        if until != END:
            wanted &= Q(moment__lte=until.moment) & (Q(moment__lt=until.moment) | Q(game__lt=until.game))
        return PackedPage.objects.filter(wanted).order_by("owner", "moment", "game")

    def read(self, kind: PageKind, owners: Owners = None, parts: Owners = None) -> Array:
        where = (self.league_id, self.generation, owners, parts)
        if kind.is_remembered:
            return unpack(kind, remembered(page_columns(*where, kind=kind, columns=("id", "stamp"))))
        return unpack(kind, (data for (data,) in page_columns(*where, kind=kind, columns=("data",))))

    def read_at(self, kind: PageKind, point: Point, owned: PageKind) -> Array:
        """For each owner of a page of the kind `owned`, the page of their history that holds this point."""
        holding = self.pages(kind, since=point).filter(owner=OuterRef("owner")).values("id")[:1]
        ids = self.pages(owned).values_list(Subquery(holding))
        return unpack(kind, (data for *_, data in stored([pk for (pk,) in raw_rows(ids) if pk])))

    def write(self, pages: Iterable[Packed]) -> None:
        shared = (self.league_id, self.generation, secrets.randbits(63))
        rows = ((*shared, *page) for page in pages)
        insert_rows(PackedPage, ["league_id", "generation", "stamp", *Packed._fields], rows, binary=True)


class Taken(dict[Packed, int]):
    """The stored pages that a replay from a point has taken up, and so must replace, with their ids."""

    def __init__(self, store: Store, since: Point) -> None:
        self.store, self.since = store, since

    def take(self, kind: PageKind, owners: Owners, since: Point = START, parts: Owners = None) -> list[Packed]:
        rows = raw_rows(self.store.pages(kind, owners, since, parts).values_list("id", *Packed._fields))
        self.update(pages := {Packed._make(row[1:]): row[0] for row in rows})
        return list(pages)


@prepared
def page_columns(
    league_id: int, generation: int, owners: Owners, parts: Owners, *, kind: PageKind, columns: tuple[str, ...]
) -> QuerySet[PackedPage, object]:
    return Store(league_id, generation).pages(kind, owners, parts=parts).values_list(*columns)


@prepared
def stored(ids: list[int]) -> QuerySet[PackedPage, object]:
    return PackedPage.objects.filter(id__among=ids).values_list("id", "stamp", "data")


def remembered(keys: Sequence[tuple[int, int]]) -> list[bytes]:
    """The data of the pages with these ids and stamps. Only those that are not in memory are fetched."""
    with lock:
        found = {key: memory[key] for key in keys if key in memory}
    if missing := [key[0] for key in keys if key not in found]:
        found |= {(pk, stamp): data for pk, stamp, data in stored(missing)}
    with lock:
        for key, data in found.items():
            memory[key] = data
            memory.move_to_end(key)
        while len(memory) > MOST_IN_MEMORY:
            memory.popitem(last=False)
    return [found[key] for key in keys]


def published_pages(league_id: int, kind: PageKind) -> QuerySet[PackedPage]:
    generation = Subquery(TableStatus.objects.filter(league=league_id).values("generation"))
    return PackedPage.objects.filter(league=league_id, generation=generation, kind=kind.number)


@dataclass(eq=False, kw_only=True)
class Summary(PageKind):
    """A table that a system draws from a scope's standings, with a page for each group."""

    scope: Scope
    of: Callable[[Array], Array]  # Its records come by group, which they give in a field named after the scope.
    # For an earlier point: a history of each group, and the same table from its page's records before that point.
    history: PageKind
    of_history: Callable[[Array], Array]


def table_pages(kind: PageKind, owners: Array, records: Array, parts: Array | None = None) -> Iterator[Packed]:
    """An owner's parts are numbered where a history's pages have their last game, so they too come in order."""
    runs = packed_runs(owners.astype(np.int64) << 32 | (0 if parts is None else parts), records)
    return (Packed(kind.number, key >> 32, END.moment, key & 0xFFFFFFFF, pack(kind, data)) for key, data in runs)


class History:
    """Adds records to the end of each owner's history. The pages come out the same however the records are batched."""

    def __init__(self, kind: PageKind) -> None:
        self.kind = kind
        self.unfinished: dict[int, bytearray] = defaultdict(bytearray)

    def rewind(self, pages: Collection[Packed], since: Point) -> Array:
        """Take up the last pages of each history, less their records from `since` on, which are returned."""
        datas = [plain(self.kind, page.data) for page in pages]
        records = np.frombuffer(b"".join(datas), self.kind.record)
        dropped, size = since.reached(records), records.itemsize
        bounds = np.cumsum([0, *(len(data) // size for data in datas)])
        kept = np.diff(np.append(0, np.cumsum(~dropped))[bounds])
        for page, data, count in zip(pages, datas, kept.tolist(), strict=True):
            self.unfinished[page.owner] += data[: count * size]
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
                yield Packed(self.kind.number, owner, last[0], last[1], pack(self.kind, pending[:page_size]))
                del pending[:page_size]

    def finish(self) -> Iterator[Packed]:
        for owner in sorted(self.unfinished):
            if data := self.unfinished.pop(owner):
                yield Packed(self.kind.number, owner, *END, pack(self.kind, data))


class Follower(History, ABC):
    """A history that a system keeps for each group of a scope, by watching its standings change."""

    kind: PageKind
    scope: Scope

    def __init__(self) -> None:
        super().__init__(self.kind)

    @abstractmethod
    def play(self, seats: Array, before: Array, after: Array, standings: Array) -> Iterator[Packed]:
        """Yields the pages that these seats fill. `standings` are every group's, from after them."""
