from django.core.management import CommandParser
from django.utils.text import get_text_list

from laurels.management.base import LaurelsCommand, league_named
from leagues.files.spreadsheet import csv_chunks
from ratings.choosing import choose, past_day
from ratings.engine.recompute import current_ratings
from ratings.systems import SYSTEMS


class Command(LaurelsCommand):
    help = "Print a whole table as CSV."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("slug")
        parser.add_argument("table", choices=SYSTEMS)
        by_board = [name for name, system in SYSTEMS.items() if system.by_board]
        parser.add_argument("--board", default="", help=f"for {get_text_list(by_board, 'and')}")
        parser.add_argument(
            "--season", default="", help="for a table kept by season (default: all time, or else the current one)"
        )
        parser.add_argument("--faction", default="", help="for season")
        parser.add_argument("--as-of", default="", metavar="YYYY-MM-DD", help="at the end of that day")

    def handle(self, *args: str, slug: str, as_of: str, **options: str) -> None:
        league, table, day = league_named(slug), SYSTEMS[options["table"]], past_day(as_of)
        with current_ratings(league, SYSTEMS.get(table.name), day) as ratings:
            choice = choose(league, table, options["board"], options["season"], options["faction"], day)
            lines = table.rank(ratings, choice).lines()
        for chunk in csv_chunks([table.header, *map(table.row, lines)]):
            self.stdout.write(chunk, ending="")
