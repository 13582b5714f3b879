from django.core.management import CommandParser

from laurels.configuring.by_name import configure, lines_of, pairs_in
from laurels.management.base import LaurelsCommand, league_named, progress_bar
from leagues.progress import collector_paused
from leagues.services.editing import COMMAND_LINE, editing
from ratings.engine.recompute import catch_up


class Command(LaurelsCommand):
    help = "Change a league's settings, or print them all."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("slug")
        parser.add_argument("pairs", nargs="*", metavar="NAME=VALUE", help="such as tables=elo,season")

    def handle(self, *args: str, slug: str, pairs: list[str], **options: object) -> None:
        league, typed = league_named(slug), pairs_in(pairs)
        if not typed:
            self.stdout.write("\n".join(lines_of(league)))
            return
        with editing(league, COMMAND_LINE) as edit, collector_paused():
            done = configure(edit, typed)
        with progress_bar("Ranking") as progress:
            catch_up(edit.league, progress)
        self.stderr.write("\n".join(done))
