"""Saves that wait for the database may hold only some of a web process's threads, so readers never wait for them.

A request needs a place in line from its first write until it commits or, on SQLite, has the lock. When the places are
taken it waits for one, but only while the line moves: a burst of short saves all get through, and behind a long write
the rest get a 503.

Watching the statements, rather than the views, covers sessions and signing in, and spares a form that saves nothing.
"""

import mmap
import threading
import time
import zlib
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from functools import partial

from django.conf import settings
from django.db import Error, OperationalError, connection
from django.http import HttpRequest

from laurels.hosting.later import Busy
from leagues.db import is_lock_timeout, set_lock_timeout, waits_for_writers

# A line that has not moved for this long is behind a long write. Until then, a flood of saves can hold up readers.
SECONDS_UNTIL_STUCK = 0.75
# How long a save that has a place waits for the lock.
SECONDS_OF_PATIENCE = 15
# SQLite has no queue, and looks for the lock less and less often. Starting afresh keeps new saves from overtaking.
SECONDS_A_TRY_ON_SQLITE = 0.02
# A save that shares its process with many readers is slow, and yet it is no long write until it has run for this long.
SECONDS_OF_A_SHORT_SAVE = 3
# When a short save last ran a statement, for each league's slot. Web processes are forked, so they share the memory.
SLOTS = 1024
worked_at = memoryview(mmap.mmap(-1, 8 * SLOTS)).cast("d")


class Line:
    def __init__(self, places: int) -> None:
        self.free = threading.Semaphore(places)
        self.moved_at = 0.0

    @contextmanager
    def place(self, slot: int) -> Iterator[None]:
        while not self.free.acquire(timeout=max(self.time_left(slot), 0)):
            if self.time_left(slot) <= 0:
                raise Busy
        self.moved_at = time.monotonic()
        try:
            yield
        finally:
            self.moved_at = time.monotonic()
            self.free.release()

    def time_left(self, slot: int) -> float:
        return max(self.moved_at, worked_at[slot]) + SECONDS_UNTIL_STUCK - time.monotonic()


all_saves = Line(settings.WEB_THREADS * 3 // 4)
lines: dict[int, Line] = {}


def slot_for(request: HttpRequest) -> int:
    """SQLite has one writer for the whole site; PostgreSQL, one for each league."""
    arguments = request.resolver_match.kwargs if request.resolver_match and connection.vendor != "sqlite" else {}
    league = arguments.get("league") or arguments.get("slug", "")
    return zlib.crc32(league.encode()) % SLOTS


class Writer:
    """One request's wrapper for `connection.execute_wrapper`."""

    def __init__(self, request: HttpRequest) -> None:
        self.request, self.places = request, ExitStack()
        self.has_written = self.is_in_line = False
        self.slot, self.is_short_until = 0, 0.0

    def __call__(self, execute: Callable[..., object], sql: str, *arguments: object) -> object:
        run = partial(execute, sql, *arguments)
        result = self.in_turn(run) if waits_for_writers(sql) and not has_the_lock() else run()
        if (now := time.monotonic()) < self.is_short_until:
            worked_at[self.slot] = now
        return result

    def in_turn(self, write: Callable[[], object]) -> object:
        self.has_written = True
        if not (was_in_line := self.is_in_line):
            self.join()
        set_lock_timeout(SECONDS_A_TRY_ON_SQLITE if connection.vendor == "sqlite" else SECONDS_OF_PATIENCE)
        result = patiently(write)
        if not was_in_line:
            self.is_short_until = time.monotonic() + SECONDS_OF_A_SHORT_SAVE
            connection.on_commit(self.leave)  # At once, outside a transaction.
        return result

    def join(self) -> None:
        self.slot = slot_for(self.request)
        with ExitStack() as places:
            for line in (lines.setdefault(self.slot, Line(settings.WEB_THREADS // 2)), all_saves):
                places.enter_context(line.place(self.slot))
            self.places, self.is_in_line = places.pop_all(), True

    def leave(self) -> None:
        self.is_in_line = False
        self.places.close()


def has_the_lock() -> bool:
    """On SQLite, a transaction has it from its beginning."""
    return connection.vendor == "sqlite" and connection.in_atomic_block


def patiently(write: Callable[[], object]) -> object:
    deadline = time.monotonic() + SECONDS_OF_PATIENCE
    while True:
        try:
            return write()
        except OperationalError as error:
            if not is_lock_timeout(error):
                raise
            if connection.vendor != "sqlite" or time.monotonic() > deadline:
                raise Busy from None


@contextmanager
def taking_turns(request: HttpRequest) -> Iterator[None]:
    writer = Writer(request)
    try:
        with connection.execute_wrapper(writer):
            yield
    finally:
        writer.leave()
        if writer.has_written and connection.connection:
            with suppress(Error):  # The connection is lost, and the setting with it.
                set_lock_timeout(None)


def keep_readers_from_waiting() -> None:
    """For a web process, before it connects. On PostgreSQL a restore or a migration locks even readers out."""
    if connection.vendor == "postgresql":
        connection.settings_dict["OPTIONS"]["options"] += " -c lock_timeout=250ms"
