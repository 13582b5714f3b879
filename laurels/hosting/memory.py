"""What keeps the processes that never end small."""

from django.db import connection


def use_small_database_caches() -> None:
    """Before threads connect. SQLite has a cache for each connection, and only large writes gain from a large one."""
    if connection.vendor == "sqlite":
        connection.settings_dict["OPTIONS"]["init_command"] += "; PRAGMA cache_size=-1000"
