from pathlib import Path

from django.core.management import CommandParser

from laurels.hosting.backup.taking import back_up
from laurels.management.base import LaurelsCommand, progress_bar


class Command(LaurelsCommand):
    help = "Copy the whole site to one file. The site can keep running."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("file", type=Path, help="such as laurels.jsonl.gz")

    def prepare_database(self) -> None:
        """The database is copied as it stands, whichever release it is from."""

    def handle(self, *args: str, file: Path, **options: object) -> None:
        with progress_bar("Backing up", "rows") as progress:
            header = back_up(file, progress)
        self.stderr.write(f"Backed up {header.rows:,} rows to {file} ({file.stat().st_size / 1e6:,.1f} MB).")
