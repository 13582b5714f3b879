"""Times one size on the set-up in the environment. Prints a line of JSON for each figure."""

import json
import subprocess
import sys
from collections.abc import Iterator

import django
from django.db import connection

from benchmarks.timing import Bench, Figure


def settle() -> None:
    """After bulk work. PostgreSQL would do this by itself within minutes, in the middle of the next timings."""
    if connection.vendor == "postgresql":
        with connection.cursor() as cursor:
            cursor.execute("VACUUM ANALYZE")
            cursor.execute("CHECKPOINT")


def figures(size: str, seed: int, megabytes: float, parts: list[str]) -> Iterator[Figure]:
    from django.core.management import call_command

    from benchmarks import commands, desk, generate, importing, live, pages, placings, recomputing

    call_command("migrate", verbosity=0)
    league = generate.generate("timed", size, seed)
    settle()
    bench = Bench(size, **json.loads(subprocess.check_output([sys.executable, "-m", "benchmarks.baselines"])))
    yield Figure("R, games a second", bench.R, "")
    yield Figure("P", bench.P, "s")
    yield commands.database_size(bench, league)
    if "recomputing" in parts:
        yield from recomputing.figures(bench, league)
        settle()
    if "pages" in parts:
        yield from pages.figures(bench, league, visitor := pages.Visitor(league))
        yield from desk.figures(bench, league, visitor)
        for address, seconds in visitor.each.items():
            print(f"  {seconds / bench.P:7.2f} P  {address}", file=sys.stderr)
    if "live" in parts:
        yield from live.figures(bench, league)
    if "commands" in parts:
        yield from commands.figures(bench, league)
        if size == "club":
            yield from commands.real_files()
    if "placings" in parts:
        yield from placings.figures(bench, league)
    if "importing" in parts and size == "site":  # Last, because the league keeps what is imported.
        yield from importing.figures(league, seed, megabytes)


if __name__ == "__main__":
    django.setup()
    for figure in figures(sys.argv[1], int(sys.argv[2]), float(sys.argv[3]), sys.argv[4:]):
        print(json.dumps(figure), flush=True)
