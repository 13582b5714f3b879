"""Whole commands and the other long jobs, each with its start-up."""

import csv
import os
from collections.abc import Iterator
from pathlib import Path

from django.conf import settings

from benchmarks.timing import ROOT, Bench, Figure, Run, command, median_time
from leagues.history.undo import undo
from leagues.models import Action, League, Player
from leagues.names import matching
from leagues.names.merging import merge
from leagues.services.editing import COMMAND_LINE, editing
from ratings.engine.reading import Ratings
from ratings.seasons.rollover import carry_over

PLAIN_COLUMNS = ("game", "date", "board", "player", "place", "faction", "turns")
REAL_FILES = ("f1-games.csv", "f1-events.csv", "football-results.csv")


def figures(bench: Bench, league: League) -> Iterator[Figure]:
    folder, count = settings.DATA / "export", league.games.count()
    yield Figure("Standings by command", command("standings", league.slug, "score").seconds, "s")
    yield Figure("Export", command("export_results", league.slug, folder).seconds, "s")
    yield Figure("Backup", command("backup", folder / "backup").seconds, "s")
    yield Figure("Rollover", command("rollover", league.slug, "--season", league.seasons.all()[0].name).seconds, "s")
    yield Figure("Merging the busiest player", merge_the_busiest(league), "s")
    yield Figure("Undoing that merge", undo_the_latest(league), "s")
    yield Figure("Restore", command("restore", folder / "backup", "--overwrite").seconds, "s")
    run = imported(as_a_club_keeps_it(folder / "games.csv"), count)
    yield bench.rate("Import by command", count, run.seconds, site=10)
    yield Figure("Import by command, peak memory", run.megabytes, "MB", 800 if bench.size == "huge" else None)
    yield Figure("Undoing that import", undo_the_latest(League.objects.get(slug="plain")), "s")
    if bench.size == "site":
        run = imported(twice_over(folder / "plain.csv"), 2 * count)
        yield Figure("Import of 200,000 games, peak memory", run.megabytes, "MB", 400)
    if bench.size != "huge":
        yield bench.rate("Import of an export, with its ids", count, imported(folder / "games.csv", count).seconds)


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


def undo_the_latest(league: League) -> float:
    def take_back() -> None:
        with editing(league, COMMAND_LINE, Action.UNDO) as edit:
            undo(edit, league.changes.latest("id").pk, carry_over)

    return median_time(take_back)


def merge_the_busiest(league: League) -> float:
    standings = Ratings(league).overall
    busiest = Player.objects.get(pk=standings["player"][standings["games"].argmax()])

    def into_a_newcomer() -> None:
        with editing(league, COMMAND_LINE, Action.MERGE) as edit:
            merge(edit, busiest, matching.add_all(edit, [Player(name="Kept")])[0], carry_over)

    return median_time(into_a_newcomer)


def real_files() -> Iterator[Figure]:
    """Published results, which are not part of the project. Those that are absent are left out."""
    folder = Path(os.environ.get("LAURELS_TEST_DATA") or ROOT.parent / "shared" / "data")
    for file in filter(Path.exists, (folder / name for name in REAL_FILES)):
        command("create_league", file.stem, "--season-start", "01-01")
        yield Figure(f"Import of {file.name}", command("import_results", file.stem, file).seconds, "s")
        yield Figure(f"Recompute of {file.name}", command("recompute", file.stem).seconds, "s")
