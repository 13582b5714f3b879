"""What keeps the processes that never end small."""

import gc
import os

from django.db import connection

LARGE_MESSAGE = 2**20
SMALL_MACHINE = 768 * 2**20


def usual_web_processes() -> int:
    """On a small machine, a rebuild has more need of the memory that a second would take."""
    return 1 if os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE") < SMALL_MACHINE else 2


def use_small_database_caches() -> None:
    """Before threads connect. SQLite has a cache for each connection, and only large writes gain from a large one."""
    if connection.vendor == "sqlite":
        connection.settings_dict["OPTIONS"]["init_command"] += "; PRAGMA cache_size=-1000"


def collect_cycles_often() -> None:
    """A page leaves a few objects in a cycle, but they hold whole standings, and Python counts only the objects.

    A full collection is quick, since all that was loaded before forking is frozen.
    """
    gc.set_threshold(700, 2, 2)


def let_go_after(size: float) -> None:
    """A connection keeps room for the most that it ever carried, so every thread would come to hold an upload."""
    if size > LARGE_MESSAGE and not connection.in_atomic_block:
        connection.close()
