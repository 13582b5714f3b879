from django.core.management import CommandParser

from laurels.configuring.presets import PRESETS, settings_of
from laurels.management.base import LaurelsCommand
from leagues.errors import Refused
from leagues.models import Scheme
from leagues.services.editing import COMMAND_LINE
from leagues.services.league import create_league

OPTIONS = {
    "visibility": "--visibility",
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
        parser.add_argument("--preset", choices=PRESETS, help="tables, words and a minimum of games to suit")
        parser.add_argument("--visibility", metavar="public|members", help="default: members for a club, else public")
        parser.add_argument("--name")
        parser.add_argument("--time-zone", metavar="TZ", help="such as Europe/London (default UTC)")
        parser.add_argument("--season-start", metavar="MM-DD", help="default 11-01")
        parser.add_argument("--best", dest="best_overall", type=int, metavar="N", help="results that count (default 4)")
        parser.add_argument("--points", dest="points_table", metavar="9,6,4", help="in place of the Masters formula")

    def handle(self, *args: str, slug: str, preset: str | None, **options: object) -> None:
        settings = settings_of(preset) | {name: options[name] for name in OPTIONS if options[name] is not None}
        if "points_table" in settings:
            settings["scheme"] = Scheme.TABLE
        try:
            league = create_league(COMMAND_LINE, slug, **settings)
        except Refused as refusal:
            raise Refused(*(f"{OPTIONS.get(each.field, slug)}: {each.message}" for each in refusal.faults)) from None
        self.stderr.write(f"Made {league.name}, at /leagues/{league.slug}/")
        if league.visibility == "members":
            self.stderr.write(f"Only its members can see it. To open it to all: configure {slug} visibility=public")
