from argparse import ArgumentTypeError
from collections.abc import Iterator
from decimal import Decimal, InvalidOperation
from fractions import Fraction

from django.core.management import CommandParser
from django.utils.translation import gettext as _

from laurels.management.base import LaurelsCommand, league_named
from leagues import text
from leagues.errors import Refused
from leagues.files.spreadsheet import csv_chunks
from leagues.models import Action, Event, League
from leagues.names.search import likeliest
from leagues.placings.method import TIE_BREAKS, USUAL_POINTS, Method, tidied
from leagues.placings.placing import place
from leagues.placings.standings import Number, Standings
from leagues.services.editing import COMMAND_LINE, editing
from ratings.engine.recompute import catch_up

MOST_OFFERED = 10


class Command(LaurelsCommand):
    help = (
        "Save an event's placings from its games, and print them as CSV. They then follow any change to those games. "
        "With no options, an event that is already placed this way keeps its choices."
    )

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("slug")
        parser.add_argument("event", help="its name, or the last part of its address")
        parser.add_argument("--points", metavar="scores|W,D,L", help=f"what a game earns (default {USUAL_POINTS})")
        parser.add_argument(
            "--bye", type=number, metavar="N", help="what a bye earns (default: a win's points, or its own score)"
        )
        parser.add_argument("--ties", metavar="NAME,…", help=f"in order, from: {', '.join(TIE_BREAKS)}")

    def handle(
        self, *args: str, slug: str, event: str, points: str | None, bye: Decimal | None, ties: str | None, **_: object
    ) -> None:
        league = league_named(slug)
        with editing(league, COMMAND_LINE, Action.EDIT) as edit:
            found = event_named(league, event)
            method = Method(USUAL_POINTS if points is None else tidied(points), bye, tidied(ties or ""))
            keeps_choices = found.game_points and (points, bye, ties) == (None, None, None)
            standings = place(edit, found.pk, Method.of(found) if keeps_choices else method)
            rows = list(rows_of(league, standings))
        catch_up(league)
        for chunk in csv_chunks(rows):
            self.stdout.write(chunk, ending="")


def number(typed: str) -> Decimal:
    try:
        return Decimal(typed)
    except InvalidOperation:
        raise ArgumentTypeError(_("“%(value)s” is not a number.") % {"value": typed}) from None


def event_named(league: League, typed: str) -> Event:
    typed = text.tidy(typed)
    alike = league.events.filter(plain_name=text.plain(typed)).order_by("-date")
    found = list(league.events.filter(slug=typed)) or [
        e for e in alike if text.name_key(e.name) == text.name_key(typed)
    ]
    if len(found) == 1:
        return found[0]
    if found:
        message = _("More than one event is called “%(name)s”. Give its address: %(events)s.")
        offered = [f"{each.slug} ({each.date})" for each in found]
    else:
        offered = [each.slug for each in likeliest(league, league.events.all(), typed, MOST_OFFERED)]
        message = _("There is no event “%(name)s”.") + (" " + _("Events like it: %(events)s.") if offered else "")
    raise Refused(message % {"name": typed, "events": text.first_few(offered, MOST_OFFERED)})


def rows_of(league: League, standings: Standings) -> Iterator[list[object]]:
    names = dict(league.players.filter(id__among=standings.by_player).values_list("id", "name"))
    yield ["rank", "player", "value", *standings.method.ties]
    for player in sorted(names, key=lambda pk: (standings.by_player[pk].rank, text.plain(names[pk]))):
        entrant = standings.by_player[player]
        yield [entrant.rank, names[player], *map(six_places, [entrant.points, *entrant.tie_breaks])]


def six_places(value: Number) -> Decimal:
    """Half up, on the exact value."""
    return Decimal(f"{(value * 10**6 + Fraction(1, 2)) // 1}e-6")
