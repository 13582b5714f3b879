from django.core.management import CommandParser

from laurels.management.base import LaurelsCommand
from leagues.errors import Refused
from leagues.models import Scheme
from leagues.services.editing import COMMAND_LINE
from leagues.services.league import create_league

OPTIONS = {
    "name": "--name",
    "time_zone": "--time-zone",
    "season_start": "--season-start",
    "best_overall": "--best",
    "points_table": "--points",
}


class Command(LaurelsCommand):
    help = "Make a league."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("slug", help="the league's part of every address, such as north")
        parser.add_argument("--name")
        parser.add_argument("--time-zone", metavar="TZ", help="such as Europe/London (default UTC)")
        parser.add_argument("--season-start", metavar="MM-DD", help="default 11-01")
        parser.add_argument("--best", dest="best_overall", type=int, metavar="N", help="results that count (default 4)")
        parser.add_argument("--points", dest="points_table", metavar="9,6,4", help="in place of the Masters formula")

    def handle(self, *args: str, slug: str, **options: object) -> None:
        settings = {name: options[name] for name in OPTIONS if options[name] is not None}
        if "points_table" in settings:
            settings["scheme"] = Scheme.TABLE
        try:
            league = create_league(COMMAND_LINE, slug, **settings)
        except Refused as refusal:
            raise Refused(*(f"{OPTIONS.get(each.field, slug)}: {each.message}" for each in refusal.faults)) from None
        self.stderr.write(f"Made {league.name}, at /leagues/{league.slug}/")
