"""Whole commands and the other long jobs, each with its start-up."""

import csv
import os
from collections.abc import Callable, Iterator
from pathlib import Path

from django.conf import settings
from django.db import connection

from benchmarks.timing import ROOT, Bench, Figure, Run, command
from leagues.db import fetch
from leagues.history.undo import undo
from leagues.models import Action, League, Player
from leagues.names import matching
from leagues.names.merging import merge
from leagues.progress import collector_paused
from leagues.services.editing import COMMAND_LINE, editing
from ratings.engine.reading import Ratings
from ratings.seasons.rollover import relabel_closed

PLAIN_COLUMNS = ("game", "date", "board", "player", "place", "faction", "turns")
REAL_FILES = ("f1-games.csv", "f1-events.csv", "football-results.csv")
MOST_KILOBYTES = {"site": 1.5, "huge": 1.5}  # A club's database is mostly empty tables.


def figures(bench: Bench, league: League) -> Iterator[Figure]:
    folder, count, slug = settings.DATA / "export", league.games.count(), league.slug
    yield from both("Standings by command", command("standings", slug, "score"))
    yield from both("Export", command("export_results", slug, folder))
    yield from both("Backup", command("backup", folder / "backup"))
    yield from both("Rollover", command("rollover", slug, "--season", league.seasons.all()[0].name))
    yield from both("Merging the busiest player", called(merge_the_busiest, slug))
    yield from both("Undoing that merge", called(undo_the_latest, slug))
    yield from both("Restore", command("restore", folder / "backup", "--overwrite"))
    run = imported(as_a_club_keeps_it(folder / "games.csv"), count)
    yield bench.rate("Import by command", count, run.seconds, site=10)
    yield Figure("Import by command, peak memory", run.megabytes, "MB", 800 if bench.size == "huge" else None)
    yield from both("Undoing that import", called(undo_the_latest, "plain"))
    assert not League.objects.get(slug="plain").games.exists()
    if bench.size == "site":
        run = imported(twice_over(folder / "plain.csv"), 2 * count)
        yield Figure("Import of 200,000 games, peak memory", run.megabytes, "MB", 400)
    if bench.size != "huge":
        yield bench.rate("Import of an export, with its ids", count, imported(folder / "games.csv", count).seconds)


def both(work: str, run: Run) -> Iterator[Figure]:
    yield Figure(work, run.seconds, "s")
    yield Figure(f"{work}, peak memory", run.megabytes, "MB")


def called(work: Callable[..., object], *arguments: str) -> Run:
    """Work that has no command of its own, in a process of its own."""
    code = f"from {work.__module__} import {work.__name__} as work; work(*{arguments!r})"
    return command("shell", "--no-imports", "--command", code)


def database_size(bench: Bench, league: League) -> Figure:
    """All of it, as it lies on disk: with its indexes, its free space and the database's own tables."""
    if connection.vendor == "sqlite":
        connection.close()  # Which empties the write-ahead log into the file.
        size = sum(file.stat().st_size for file in settings.DATA.glob("*.sqlite3*") if file.is_file())
    else:
        ((size,),) = fetch("SELECT pg_database_size(current_database())", [])
    return Figure("Database, for each game", size / 1000 / league.games.count(), "KB", MOST_KILOBYTES.get(bench.size))


def imported(file: Path, games: int) -> Run:
    command("create_league", file.stem)
    run = command("import_results", file.stem, file)
    assert League.objects.get(slug=file.stem).games.count() == games
    return run


def as_a_club_keeps_it(export: Path) -> Path:
    plain = export.with_name("plain.csv")
    with export.open(encoding="utf-8-sig", newline="") as source, plain.open("w", encoding="utf-8", newline="") as out:
        writer = csv.DictWriter(out, PLAIN_COLUMNS, extrasaction="ignore")
        writer.writeheader()
        writer.writerows(row | {"game": row["entry_order"]} for row in csv.DictReader(source))
    return plain


def twice_over(plain: Path) -> Path:
    """Each game again under another reference, which is its first column."""
    twice, (header, *rows) = plain.with_name("twice.csv"), plain.read_bytes().splitlines(keepends=True)
    twice.write_bytes(b"".join([header, *rows, *(b"0" + row for row in rows)]))
    return twice


def undo_the_latest(slug: str) -> None:
    with editing(League.objects.get(slug=slug), COMMAND_LINE, Action.UNDO) as edit, collector_paused():
        undo(edit, edit.league.changes.latest("id").pk, relabel_closed)


def merge_the_busiest(slug: str) -> None:
    league = League.objects.get(slug=slug)
    standings = Ratings(league).overall
    busiest = Player.objects.get(pk=standings["player"][standings["games"].argmax()])
    with editing(league, COMMAND_LINE, Action.MERGE) as edit, collector_paused():
        merge(edit, busiest, matching.add_all(edit, [Player(name="Kept")])[0], relabel_closed)


def real_files() -> Iterator[Figure]:
    """Published results, which are not part of the project. Those that are absent are left out."""
    folder = Path(os.environ.get("LAURELS_TEST_DATA") or ROOT.parent / "shared" / "data")
    for file in filter(Path.exists, (folder / name for name in REAL_FILES)):
        command("create_league", file.stem, "--season-start", "01-01")
        yield Figure(f"Import of {file.name}", command("import_results", file.stem, file).seconds, "s")
        yield Figure(f"Recompute of {file.name}", command("recompute", file.stem).seconds, "s")
