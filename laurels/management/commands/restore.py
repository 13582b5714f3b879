from pathlib import Path

from django.core.management import CommandParser

from laurels.hosting.backup.restoring import restore
from laurels.management.base import LaurelsCommand, progress_bar


class Command(LaurelsCommand):
    help = "Bring back the whole site from a backup, on either database: all of it, or nothing."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("file", type=Path)
        parser.add_argument("--overwrite", "--force", action="store_true", help="replace a site that has data")

    def prepare_database(self) -> None:
        """Restoring makes the tables itself."""

    def handle(self, *args: str, file: Path, overwrite: bool, **options: object) -> None:
        with progress_bar("Restoring", "rows") as progress:
            header = restore(file, overwrite, progress)
        self.stderr.write(f"Restored {header.rows:,} rows, as of {header.taken_at:%Y-%m-%d %H:%M} UTC.")
