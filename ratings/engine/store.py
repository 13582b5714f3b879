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
from django.db.models import Case, OuterRef, Q, QuerySet, Subquery, When

from leagues.db import insert_rows, raw_rows
from leagues.db.planning import Unmeasured
from leagues.db.prepared import prepared
from leagues.progress import batches
from ratings.engine.arrays import packed_runs, pick
from ratings.engine.packing import pack, plain, unpack
from ratings.engine.records import Array, PageKind
from ratings.engine.scopes import Scope
from ratings.models import PackedPage, TableStatus
from ratings.moments import END, START, Point

Owners = Collection[int] | Array | None  # None for all.

POINT = struct.Struct("<qi")  # How every record of a history begins.

Key = tuple[int, int]  # A stored page's id and stamp.
MOST_BYTES_IN_MEMORY = 24 << 20
PAGES_IN_A_BATCH = 100  # Few enough for the processor's cache.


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
        wanted = Q(league_id=self.league_id, generation=Unmeasured(self.generation), kind=kind.number)
        if not kind.has_owners:
            wanted &= Q(owner=0)  # Saying so lets the index give the order.
        elif owners is not None:
            wanted &= Q(owner__among=owners)
        if parts is not None:
            wanted &= Q(game__among=parts)
        if since is not START:  # A prepared query's placeholders cannot be compared.
            wanted &= Q(moment__gte=since.moment) & (Q(moment__gt=since.moment) | Q(game__gte=since.game))
        if until != END:
            wanted &= Q(moment__lte=until.moment) & (Q(moment__lt=until.moment) | Q(game__lt=until.game))
        return PackedPage.objects.filter(wanted).order_by("owner", "moment", "game")

    def read(self, kind: PageKind, owners: Owners = None, parts: Owners = None) -> Array:
        return unpack(kind, self.data(kind, owners, parts))

    def data(self, kind: PageKind, owners: Owners = None, parts: Owners = None) -> list[bytes]:
        where = (self.league_id, self.generation, owners, parts)
        if kind.is_common:
            listing = (self.league_id, kind.number)
            return memory.read_listed(listing, sorted(page_list(*where, memory.newest.get(listing, 0), kind=kind)))
        return [data for (data,) in page_data(*where, kind=kind)]

    def read_at(self, kind: PageKind, point: Point, owned: PageKind) -> Iterator[Array]:
        """For each owner of a page of the kind `owned`, the page of their history that holds this point, in batches."""
        holding = self.pages(kind, since=point).filter(owner=OuterRef("owner")).values("id")[:1]
        ids = [pk for (pk,) in raw_rows(self.pages(owned).values_list(Subquery(holding))) if pk]
        stamp_of = dict(stamps(ids))
        pages = memory.read([(pk, stamp_of[pk]) for pk in ids])
        return (unpack(kind, batch) for batch in batches(pages, PAGES_IN_A_BATCH))

    def write(self, pages: Iterable[Packed]) -> None:
        shared = (self.league_id, self.generation, secrets.randbits(63))
        rows = ((*shared, *page) for page in pages)
        insert_rows(PackedPage, ["league_id", "generation", "stamp", *Packed._fields], rows, binary=True)


class Taken(dict[Packed, int]):
    """The stored pages that a replay from a point has taken up, and so must replace, with their ids."""

    def __init__(self, store: Store, since: Point) -> None:
        self.store, self.since = store, since

    def take(self, kind: PageKind, owners: Owners, since: Point = START, parts: Owners = None) -> list[Packed]:
        rows = whole_pages(*self.store, owners, parts, *since, kind=kind)
        self.update(pages := {Packed._make(row[1:]): row[0] for row in rows})
        return list(pages)


@prepared
def whole_pages(
    league_id: int, generation: int, owners: Owners, parts: Owners, moment: int, game: int, *, kind: PageKind
) -> QuerySet[PackedPage, object]:
    pages = Store(league_id, generation).pages(kind, owners, Point(moment, game), parts)
    return pages.values_list("id", *Packed._fields)


@prepared
def page_data(
    league_id: int, generation: int, owners: Owners, parts: Owners, *, kind: PageKind
) -> QuerySet[PackedPage, object]:
    return Store(league_id, generation).pages(kind, owners, parts=parts).values_list("data")


@prepared
def page_list(
    league_id: int, generation: int, owners: Owners, parts: Owners, newest: int, *, kind: PageKind
) -> QuerySet[PackedPage, object]:
    """Of a table, with the data of only those that have a higher id than `newest`."""
    pages = Store(league_id, generation).pages(kind, owners, parts=parts)
    # Django cannot put it in order, as it would compare the placeholder.
    with_data = pages.order_by().annotate(sent=Case(When(id__gt=newest, then="data")))
    return with_data.values_list("owner", "game", "id", "stamp", "sent")


@prepared
def stored(ids: list[int]) -> QuerySet[PackedPage, object]:
    return PackedPage.objects.filter(id__among=ids).values_list("id", "stamp", "data")


@prepared
def stamps(ids: list[int]) -> QuerySet[PackedPage, object]:
    return PackedPage.objects.filter(id__among=ids).values_list("id", "stamp")


class Memory:
    """The pages that this process read last. A stored page never changes, so a copy cannot be stale."""

    def __init__(self) -> None:
        self.pages: OrderedDict[Key, bytes] = OrderedDict()
        self.size, self.lock = 0, threading.Lock()
        self.newest: dict[tuple[int, int], int] = {}  # The highest id seen, by league and kind. Only a hint.

    def read_listed(self, listing: tuple[int, int], rows: list[tuple[int, int, int, int, bytes | None]]) -> list[bytes]:
        """From a `page_list`. A page that is newer than any yet seen comes with its row, which spares a query."""
        sent = {(pk, stamp): data for _, _, pk, stamp, data in rows if data is not None}
        if sent:
            self.newest[listing] = max(sent)[0]
        return self.read([row[2:4] for row in rows], sent)

    def read(self, keys: Sequence[Key], sent: dict[Key, bytes] | None = None) -> list[bytes]:
        """Each page's data. Only those that are neither here nor just sent are fetched."""
        with self.lock:
            found = {key: self.pages[key] for key in keys if key in self.pages} | (sent or {})
        if missing := [key[0] for key in keys if key not in found]:
            found |= {(pk, stamp): data for pk, stamp, data in stored(missing)}
        with self.lock:
            for key, data in found.items():
                self.size += len(data) - len(self.pages.pop(key, b""))
                self.pages[key] = data
            while self.size > MOST_BYTES_IN_MEMORY:
                self.size -= len(self.pages.popitem(last=False)[1])
        return [found[key] for key in keys]

    def clear(self) -> None:
        with self.lock:
            self.pages.clear()
            self.newest.clear()
            self.size = 0


memory = Memory()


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
    of_history: Callable[[Array, Point], Array]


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
