from django.core.management import CommandParser

from laurels.hosting.backup.automatic import automatic_backups
from laurels.hosting.deleting import delete_league
from laurels.management.base import LaurelsCommand, league_named
from leagues.db import freed_space
from leagues.errors import Refused


class Command(LaurelsCommand):
    help = "Delete a league and all that belongs to it, for good."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("slug")
        parser.add_argument("--yes", action="store_true", help="without it, nothing is deleted")

    def handle(self, *args: str, slug: str, yes: bool, **options: object) -> None:
        league = league_named(slug)
        held = (
            f"games: {league.games.count():,}, events: {league.events.count():,}, players: {league.players.count():,}"
        )
        if not yes:
            raise Refused(f"This would delete {league.name} ({held}), and cannot be undone. To go ahead, add --yes.")
        delete_league(league)
        self.stderr.write(f"Deleted {league.name} ({held}).")
        if not freed_space.overwrite():
            self.stderr.write("The worker will overwrite the space that it took in the database.")
        for path in automatic_backups():
            self.stderr.write(f"This backup may still hold it: {path}")
