"""What can be wrong with a game or an event. Every fault is reported, not just the first."""

import datetime as dt
import re
from collections.abc import Iterator, Sequence
from decimal import Decimal
from math import isfinite

from django.core.exceptions import ValidationError
from django.core.validators import URLValidator
from django.db.models import Exists, OuterRef, QuerySet
from django.utils.formats import date_format
from django.utils.translation import gettext as _

from leagues import limits
from leagues.errors import Fault
from leagues.models import Bye, Cooperative, Event, Game, League, Placing, Status
from leagues.placings.method import Method
from leagues.results.entries import EventEntry, GameEntry, PlacingEntry, SeatEntry

STATUSES = frozenset(Status.values)
BARE_RETURN = re.compile("\r(?!\n)")


def game_faults(game: GameEntry) -> Iterator[Fault]:
    if not 1 <= len(game.seats) <= limits.SEATS:
        message = _("A game needs between 1 and %(most)s seats; this one has %(count)s.")
        yield Fault(message % {"most": limits.SEATS, "count": len(game.seats)}, "seats")
        return
    yield from date_faults(game.played_at)
    yield from range_faults("round", game.round, 0, limits.ROUNDS)
    yield from range_faults("turns", game.turns, 1, limits.TURNS)
    yield from range_faults("difficulty", game.difficulty, 1, limits.DIFFICULTY)
    yield from line_faults("reference", game.reference)
    if game.cooperative or game.minutes is not None or game.location:
        yield from play_faults(game)
    yield from text_faults("note", game.note, limits.NOTE_LENGTH)
    yield from identity_faults(game)
    yield from entrant_faults(game.seats)
    if game.bye and (game.bye not in Bye.values or game.sides > 1):
        yield Fault(_("A bye or a walkover names only whoever is given it. Leave the other side out."), "bye")
    team_places: dict[str, float | None] = {}
    for row, seat in enumerate(game.seats):
        if seat.status not in STATUSES:
            yield Fault(_("The status must be finished, eliminated, surrendered or left."), "status", row)
        if seat.turns_submitted is not None:
            yield from submitted_faults(seat.turns_submitted, game.turns, row)
        if seat.team or seat.guest_name:
            yield from line_faults("team", seat.team, row=row)
            yield from line_faults("guest", seat.guest_name, row=row)
        if seat.team and team_places.setdefault(seat.team, seat.place) != seat.place:
            yield Fault(_("Team-mates must share a place."), "team", row)


def play_faults(game: GameEntry) -> Iterator[Fault]:
    yield from range_faults("minutes", game.minutes, 1, limits.MINUTES)
    yield from line_faults("location", game.location)
    if game.cooperative and game.cooperative not in Cooperative.values:
        yield Fault(_("A co-operative or solo game is either won or lost."), "cooperative")
    elif game.cooperative and game.bye:
        yield Fault(_("A bye or a walkover was not played, so it cannot be co-operative or solo."), "cooperative")
    elif game.cooperative and len(set(game.places)) > 1:
        yield Fault(_("Everyone wins or loses a co-operative game, so their places cannot differ."), "cooperative")


def submitted_faults(submitted: int, turns: int | None, row: int) -> Iterator[Fault]:
    if turns is None and submitted > limits.USUAL_TURNS:
        message = _("Give the game's turns too: without them it is taken to be %(turns)s turns long.")
        yield Fault(message % {"turns": limits.USUAL_TURNS}, "turns_submitted", row)
    else:
        yield from range_faults("turns_submitted", submitted, 0, turns or limits.USUAL_TURNS, row)


def event_faults(event: EventEntry) -> Iterator[Fault]:
    if len(event.placings) > limits.ENTRANTS:
        message = _("An event can have at most %(most)s entrants; this one has %(count)s.")
        yield Fault(message % {"most": limits.ENTRANTS, "count": len(event.placings)}, "placings")
        return
    if not event.name.strip():
        yield Fault(_("An event needs a name."), "name")
    yield from date_faults(event.date)
    yield from text_faults("name", event.name)
    yield from line_faults("venue", event.venue)
    yield from text_faults("note", event.note, limits.NOTE_LENGTH)
    yield from link_faults(event.link)
    yield from identity_faults(event)
    yield from range_faults("days", event.days, 1, limits.DAYS)
    yield from range_faults("rounds", event.rounds, 1, limits.ROUNDS)
    yield from range_faults(
        "attendance", event.attendance, max(event.teams or len(event.placings), 1), limits.ATTENDANCE
    )
    yield from decimal_faults("weight", event.weight, limits.WEIGHT, 3)
    yield from Method.of(event).faults() if event.game_points else ()
    faults = [*placing_faults(event.placings), *entrant_faults(event.placings)]
    yield from faults
    if not any(fault.field == "place" for fault in faults):
        yield from attendance_faults(event)


def placing_faults(placings: Sequence[PlacingEntry]) -> Iterator[Fault]:
    team_places: dict[str, float | None] = {}
    for row, placing in enumerate(placings):
        yield from decimal_faults("season_points", placing.season_points, limits.SEASON_POINTS, 2, row)
        yield from line_faults("award", placing.award, row=row)
        yield from line_faults("team", placing.team, row=row)
        yield from link_faults(placing.list_link, "list_link", row)
        for name in "wins", "draws", "losses":
            yield from range_faults(name, getattr(placing, name), 0, limits.RESULTS, row)
        if placing.team and team_places.setdefault(placing.team, placing.place) != placing.place:
            yield Fault(_("Team-mates must share a place."), "place", row)


def attendance_faults(event: EventEntry) -> Iterator[Fault]:
    entrants, has_teams = event.entrants, bool(event.teams)
    for row, place in enumerate(event.settled_places()):
        if place and place > entrants:
            message = _("Place %(place)s is beyond the %(count)s entrants. If more played, give the attendance.")
            if has_teams:
                message = _("Place %(place)s is beyond the %(count)s teams. If more played, give the attendance.")
            yield Fault(message % {"place": place, "count": entrants}, "place", row)


def entrant_faults(entrants: Sequence[SeatEntry | PlacingEntry]) -> Iterator[Fault]:
    seen = set()
    for row, entrant in enumerate(entrants):
        if entrant.player_id is not None and entrant.player_id in seen:
            yield Fault(_("The same player is listed twice."), "player", row)
        seen.add(entrant.player_id)
        if entrant.place is not None and not 1 <= entrant.place <= limits.ATTENDANCE:
            yield Fault(_("A place must be a number from 1 up."), "place", row)
        if entrant.score is not None and not isfinite(entrant.score):
            yield Fault(_("A score must be a number."), "score", row)
        if entrant.second_score is not None and not isfinite(entrant.second_score):
            yield Fault(_("A score must be a number."), "second_score", row)


def identity_faults(result: GameEntry | EventEntry) -> Iterator[Fault]:
    yield from line_faults("id", result.uid, 64)
    yield from text_faults("reference", result.import_key, 255)


def date_faults(date: dt.date) -> Iterator[Fault]:
    if not limits.FIRST_YEAR <= date.year <= limits.LAST_YEAR:
        message = _("The year must be between %(first)s and %(last)s.")
        yield Fault(message % {"first": limits.FIRST_YEAR, "last": limits.LAST_YEAR}, "date")


class DateCheck:
    """Which days a league's results may have, as of now. Make one for a whole file."""

    def __init__(self, league: League) -> None:
        self.league = league
        self.last_day = league.today() + dt.timedelta(days=1)  # Where the players are, it may be tomorrow.
        self.start = league.start_of(dt.date(limits.FIRST_YEAR, 1, 1))
        self.end = league.start_of(self.last_day + dt.timedelta(days=1))

    def allows(self, time: dt.datetime) -> bool:
        return self.start <= time < self.end

    def faults(self, result: GameEntry | EventEntry, before: GameEntry | EventEntry | None = None) -> list[Fault]:
        """One that is stored with such a date (`before`) can keep it through a correction, but not start to count."""
        if isinstance(result, GameEntry) and self.allows(result.played_at):
            return []
        if isinstance(result, EventEntry) and not result.placings:  # An upcoming event.
            return []
        if not (faults := self.day_faults(self.day_of(result))) or before is None:
            return faults
        was_so = self.faults(before) and self.day_of(before) == self.day_of(result)
        return [] if was_so and (counts(before) or not counts(result)) else faults

    def day_faults(self, day: dt.date) -> list[Fault]:
        if day <= self.last_day or day.year > limits.LAST_YEAR:
            return list(date_faults(day))
        message = _("%(day)s has not come yet. A result cannot be dated after tomorrow.")
        return [Fault(message % {"day": date_format(day, "j F Y")}, "date")]

    def future_games(self) -> QuerySet[Game]:
        """Those that were stored before such dates were refused."""
        return self.league.games.filter(played_at__gte=self.end)

    def future_events(self) -> QuerySet[Event]:
        return self.league.events.filter(Exists(Placing.objects.filter(event=OuterRef("pk"))), date__gt=self.last_day)

    def day_of(self, result: GameEntry | EventEntry) -> dt.date:
        if isinstance(result, EventEntry):
            return result.date
        can_move = dt.MINYEAR < result.played_at.year < dt.MAXYEAR  # Or another zone could overflow.
        return self.league.day_of(result.played_at) if can_move else result.played_at.date()


def counts(result: GameEntry | EventEntry) -> bool:
    return not (result.why_uncounted() if isinstance(result, GameEntry) else result.is_draft)


def range_faults(
    field: str, value: float | Decimal | None, least: int, most: int, row: int | None = None
) -> list[Fault]:
    if value is None or (isfinite(value) and least <= value <= most):
        return []
    message = _("“%(field)s” must be between %(least)s and %(most)s, not %(value)s.")
    return [
        Fault(message % {"field": field.replace("_", " "), "least": least, "most": most, "value": value}, field, row)
    ]


def decimal_faults(field: str, value: Decimal | None, most: int, places: int, row: int | None = None) -> list[Fault]:
    faults = range_faults(field, value, 0, most, row)
    if value is None or faults or value == round(value, places):
        return faults
    message = _("“%(field)s” can have at most %(places)s decimal places.")
    return [Fault(message % {"field": field.replace("_", " "), "places": places}, field, row)]


def text_faults(field: str, text: str, most: int = limits.NAME_LENGTH, row: int | None = None) -> list[Fault]:
    if len(text) > most:
        return [
            Fault(_("“%(field)s” can be at most %(most)s characters.") % {"field": field, "most": most}, field, row)
        ]
    if not text.isprintable() and any(letter == "\0" or "\ud800" <= letter <= "\udfff" for letter in text):
        return [Fault(_("“%(field)s” holds a character that is not text.") % {"field": field}, field, row)]
    return []


def line_faults(field: str, text: str, most: int = limits.NAME_LENGTH, row: int | None = None) -> list[Fault]:
    """For short text. Spreadsheets and other programs that read an export take a bare return for the end of a row."""
    if "\r" in text and BARE_RETURN.search(text):
        return [Fault(_("“%(field)s” cannot hold a bare carriage return.") % {"field": field}, field, row)]
    return text_faults(field, text, most, row)


def link_faults(link: str, field: str = "link", row: int | None = None) -> list[Fault]:
    try:
        if link:
            URLValidator(["http", "https"])(link)
    except ValidationError:
        return [Fault(_("The link must be a web address that starts with https:// or http://."), field, row)]
    return text_faults(field, link, limits.LINK_LENGTH, row)
