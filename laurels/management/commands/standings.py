from collections.abc import Iterable, Sequence

from django.core.management import CommandParser
from django.utils.text import get_text_list
from django.utils.translation import gettext as _

from laurels.management.base import LaurelsCommand, league_named
from leagues.errors import Refused
from leagues.files.spreadsheet import csv_chunks
from ratings.choosing import choose, past_day
from ratings.engine.recompute import current_ratings
from ratings.seasons import clubs
from ratings.systems import SYSTEMS
from ratings.systems.season import SEASON


class Command(LaurelsCommand):
    help = "Print a whole table as CSV."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("slug")
        parser.add_argument("table", choices=[*SYSTEMS, "clubs"])
        by_board = [name for name, system in SYSTEMS.items() if system.by_board]
        parser.add_argument("--board", default="", help=f"for {get_text_list(by_board, 'and')}")
        parser.add_argument(
            "--season", default="", help="for a table kept by season (default: all time, or else the current one)"
        )
        parser.add_argument("--faction", default="", help="for season")
        parser.add_argument("--region", default="", help="for season")
        parser.add_argument("--as-of", default="", metavar="YYYY-MM-DD", help="at the end of that day")

    def handle(self, *args: str, slug: str, as_of: str, **options: str) -> None:
        league, day = league_named(slug), past_day(as_of)
        is_clubs = options["table"] == "clubs"
        table = SEASON if is_clubs else SYSTEMS[options["table"]]
        for name in ("board", "faction", "region") if is_clubs else ():
            if options[name]:
                raise Refused(_("The %(table)s table is not kept by %(field)s.") % {"table": "clubs", "field": name})
        with current_ratings(league, table, day) as ratings:
            board, season, faction, region = (options[name] for name in ("board", "season", "faction", "region"))
            choice = choose(league, table, board, season, faction, day, region)
            ranking = table.rank(ratings, choice)
            if is_clubs and choice.season:
                rows: Iterable[Sequence[object]] = [
                    clubs.HEADER,
                    *(line.row for line in clubs.club_table(choice.season, ranking)),
                ]
            else:
                rows = table.sheet(ratings, choice, ranking)
        for chunk in csv_chunks(rows):
            self.stdout.write(chunk, ending="")
