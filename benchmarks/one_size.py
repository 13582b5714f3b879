"""Times one size on the set-up in the environment. Prints a line of JSON for each figure."""

import json
import sys
from collections.abc import Iterator

import django
from django.db import connection

from benchmarks.timing import Bench, Figure, bench_for


def settle() -> None:
    """After bulk work. PostgreSQL would do this by itself within minutes, in the middle of the next timings."""
    if connection.vendor == "postgresql":
        with connection.cursor() as cursor:
            cursor.execute("VACUUM ANALYZE")
            cursor.execute("CHECKPOINT")


def figures(bench: Bench, seed: int, megabytes: float, parts: list[str]) -> Iterator[Figure]:
    from django.core.management import call_command

    from benchmarks import commands, desk, generate, importing, live, pages, placings, recomputing

    call_command("migrate", verbosity=0)
    league = generate.generate("timed", bench.size, seed)
    settle()
    yield commands.database_size(bench, league)
    if "recomputing" in parts:
        yield from recomputing.figures(bench, league)
        settle()
    if "pages" in parts:
        yield from pages.figures(bench, league, visitor := pages.Visitor(league))
        yield from desk.figures(bench, league, visitor)
        for address, seconds in visitor.each.items():
            print(f"  {seconds / bench.usual('P'):7.2f} P  {address}", file=sys.stderr)
    if "live" in parts:
        settle()
        yield from live.figures(bench, league)
    if "commands" in parts:
        yield from commands.figures(bench, league)
        if bench.size == "club":
            yield from commands.real_files()
    if "placings" in parts:
        yield from placings.figures(bench, league)
    if "importing" in parts and bench.size == "site":  # Last, because the league keeps what is imported.
        yield from importing.figures(league, seed, megabytes)
    yield Figure("R, games a second, median", bench.usual("R"), "")
    yield Figure("P, median", bench.usual("P"), "s")


if __name__ == "__main__":
    django.setup()
    with bench_for(sys.argv[1]) as bench:
        for figure in figures(bench, int(sys.argv[2]), float(sys.argv[3]), sys.argv[4:]):
            print(json.dumps(figure), flush=True)
