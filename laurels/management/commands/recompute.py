from django.core.management import CommandError, CommandParser

from laurels.management.base import LaurelsCommand, league_named, progress_bar
from leagues.models import League
from ratings.engine.check import differences
from ratings.engine.recompute import rebuild

MOST_DIFFERENCES = 50


class Command(LaurelsCommand):
    help = "Rebuild the tables from the results. Closed seasons are left as they are."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("slug", nargs="?", help="default: every league")
        parser.add_argument("--check", action="store_true", help="only compare, and fail on a difference")

    def handle(self, *args: str, slug: str | None, check: bool, **options: object) -> None:
        leagues = [league_named(slug)] if slug else list(League.objects.all())
        if not check:
            for league in leagues:
                with progress_bar(league.slug) as progress:
                    rebuild(league, progress)
                self.stderr.write(f"{league.slug}: rebuilt.")
        elif wrong := [league.slug for league in leagues if self.differs(league)]:
            raise CommandError(f"The tables of {', '.join(wrong)} differ from the results. `recompute` rebuilds them.")

    def differs(self, league: League) -> bool:
        was_pending, count = league.pending.exists(), 0
        with progress_bar(league.slug) as progress:
            for count, difference in enumerate(differences(league, progress), 1):
                self.stdout.write(f"{league.slug}: {difference}")
                if count == MOST_DIFFERENCES:
                    self.stderr.write(f"{league.slug}: stopped after {count} differences.")
                    break
        if not count:
            self.stderr.write(f"{league.slug}: the tables match the results.")
        elif was_pending:
            self.stderr.write(f"{league.slug}: some changes are still waiting for a worker.")
        return count > 0
