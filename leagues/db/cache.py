"""SQLite's cache of pages, which for a very large write must hold the indexes that its rows are scattered over."""

from collections.abc import Iterator
from contextlib import contextmanager

from django.db import connection

from leagues.db import fetch, run_directly

GAMES_TO_A_KILOBYTE, MOST_KILOBYTES = 5, 200_000


@contextmanager
def cache_for(games: int) -> Iterator[None]:
    """Without it, each batch of a million games reads those indexes and writes them out again: 25 GB in all."""
    if connection.vendor != "sqlite":
        yield
        return
    ((usual,),) = fetch("PRAGMA cache_size", [])  # Negative, which means kilobytes.
    run_directly(f"PRAGMA cache_size = {min(usual, -min(games // GAMES_TO_A_KILOBYTE, MOST_KILOBYTES))}")
    try:
        yield
    finally:
        run_directly(f"PRAGMA cache_size = {usual}")
