from collections.abc import Iterable
from pathlib import Path

from django.core.management import CommandParser
from django.utils.text import get_text_list

from laurels.management.base import LaurelsCommand, league_named, progress_bar
from leagues.db import snapshot
from leagues.errors import Refused
from leagues.files.export import Export, files_of
from leagues.files.spreadsheet import csv_file


class Command(LaurelsCommand):
    help = (
        "Write games.csv and events.csv, which import back to the same tables. Drafts and private games are included."
    )

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("slug")
        parser.add_argument("folder", type=Path, help="made if need be")

    def handle(self, *args: str, slug: str, folder: Path, **options: object) -> None:
        league = league_named(slug)
        try:
            folder.mkdir(parents=True, exist_ok=True)
            with snapshot():
                export, files = Export(league), files_of(league)
                for name, rows in files.items():
                    write(folder / name, csv_file(rows(export)))
        except OSError as error:
            raise Refused(f"“{error.filename or folder}” cannot be written: {error.strerror}.") from None
        self.stderr.write(f"Wrote {get_text_list(list(files), 'and')} in {folder}")


def write(path: Path, chunks: Iterable[str]) -> None:
    """An earlier export stays whole until the new one is."""
    partial = path.with_suffix(".partial")
    try:
        with partial.open("w", encoding="utf-8", newline="") as file, progress_bar(path.name, "lines") as progress:
            lines = 0
            for chunk in chunks:
                file.write(chunk)
                progress(lines := lines + chunk.count("\n"), 0)
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)
