"""What keeps the processes that never end small."""

from django.db import connection

LARGE_MESSAGE = 2**20


def use_small_database_caches() -> None:
    """Before threads connect. SQLite has a cache for each connection, and only large writes gain from a large one."""
    if connection.vendor == "sqlite":
        connection.settings_dict["OPTIONS"]["init_command"] += "; PRAGMA cache_size=-1000"


def let_go_after(size: float) -> None:
    """A connection keeps room for the most that it ever carried, so every thread would come to hold an upload."""
    if size > LARGE_MESSAGE and not connection.in_atomic_block:
        connection.close()
