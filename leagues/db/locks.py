"""Locks between processes that go when their holder does, even if it is killed."""

import fcntl
import hashlib
import os
import time
from collections.abc import Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager
from contextvars import ContextVar
from pathlib import Path

from django.db import Error, connection

holds_a_lock = ContextVar("holds_a_lock", default=False)


@contextmanager
def exclusive(name: str, wait: bool = True) -> Iterator[bool]:
    """Gives whether the lock was got, which it always is with `wait`."""
    with ExitStack() as held:
        yield (holds_a_lock.get() or enter_site(held, wait)) and held.enter_context(lock(name, wait))


@contextmanager
def whole_site() -> Iterator[None]:
    """As good as holding every lock at once, however many leagues and jobs there are."""
    with ExitStack() as held:
        enter_site(held, wait=True, shared=False)
        yield


def enter_site(held: ExitStack, wait: bool, shared: bool = True) -> bool:
    # Whoever waits for the whole site keeps the gate shut, or busy workers could keep them waiting for ever.
    with lock("gate", wait, shared) as is_open:
        if not (is_open and held.enter_context(lock("site", wait, shared))):
            return False
    held.callback(holds_a_lock.reset, holds_a_lock.set(True))
    return True


def lock(name: str, wait: bool, shared: bool = False) -> AbstractContextManager[bool]:
    return (beside_the_file if connection.vendor == "sqlite" else advisory)(name, wait, shared)


@contextmanager
def beside_the_file(name: str, wait: bool, shared: bool) -> Iterator[bool]:
    path = Path(f"{connection.settings_dict['NAME']}-locks") / name
    path.parent.mkdir(exist_ok=True)
    while True:
        with path.open("a+b") as file:
            try:
                fcntl.flock(file, (fcntl.LOCK_SH if shared else fcntl.LOCK_EX) | (0 if wait else fcntl.LOCK_NB))
            except BlockingIOError:
                break
            if os.fstat(file.fileno()).st_nlink:  # Otherwise its last holder has removed it, and there is a new one.
                try:
                    yield True
                finally:
                    if not shared:
                        path.unlink(missing_ok=True)
                return
    yield False


@contextmanager
def advisory(name: str, wait: bool, shared: bool) -> Iterator[bool]:
    key = int.from_bytes(hashlib.sha256(name.encode()).digest()[:8], signed=True)
    kind = "_shared" if shared else ""
    with connection.cursor() as cursor:
        take = f"true, pg_advisory_lock{kind}" if wait else f"pg_try_advisory_lock{kind}"
        cursor.execute(f"SELECT {take}(%s)", [key])
        held = cursor.fetchone()[0]
    try:
        yield held
    finally:
        if held:
            try:
                with connection.cursor() as cursor:
                    cursor.execute(f"SELECT pg_advisory_unlock{kind}(%s)", [key])
            except Error:
                connection.close()  # Which frees the lock too.


@contextmanager
def giving_way() -> Iterator[None]:
    """Around each of many writes in a row. SQLite has no queue: a waiting save must find its lock free."""
    began = time.monotonic()
    yield
    if connection.vendor == "sqlite":
        time.sleep((time.monotonic() - began) / 2)
