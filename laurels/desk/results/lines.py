"""Games and events in a line each, for lists."""

import datetime as dt
from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import groupby
from typing import NamedTuple

from django.db.models import Count, F
from django.utils.formats import date_format

from leagues.db.planning import is_in_any
from leagues.models import Event, Game, League, Seat
from leagues.results.cooperative import sentence_of
from leagues.seasons.games import locking_seasons
from leagues.services.basis import Basis
from leagues.words import gettext as _
from leagues.words import ngettext

MOST_NAMED = 6


class Line(NamedTuple):
    id: int
    version: int
    day: dt.date
    title: str
    detail: str
    state: str
    owners: tuple[int | None, int | None]  # For Actor.may_change.
    is_closed: bool = False  # In a closed season.
    offer: str = ""  # The words of an event's link to its placings from games.

    def __str__(self) -> str:
        return " · ".join(filter(None, [self.title, date_format(self.day, "j M Y"), self.detail, self.state]))


def game_lines(league: League, ids: Sequence[int]) -> dict[int, Line]:
    seats = defaultdict(list)
    in_order = Seat.objects.filter(game__id__among=ids).order_by(F("place").asc(nulls_last=True), "pk")
    for game_id, place, name, guest in in_order.values_list("game", "place", "player__name", "guest_name"):
        seats[game_id].append((place, name or guest or _("Guest")))
    games = Game.objects.filter(id__among=ids).annotate(board_name=F("board__name"), event_name=F("event__name"))
    closed = list(locking_seasons(league))
    return {
        game.pk: Line(
            game.pk,
            game.version,
            league.day_of(game.played_at),
            finishers(seats[game.pk], game.cooperative),
            " · ".join(filter(None, [game.board_name, game.event_name])),
            state_of(game),
            (game.entered_by_id, game.event_id),
            not game.is_draft and any(season.holds(league.day_of(game.played_at)) for season in closed),
        )
        for game in games
    }


def finishers(seats: Sequence[tuple[int | None, str]], cooperative: str = "") -> str:
    """“Ann, Bob = Cy, Di”, or “Ann & Bob won together”."""
    places, tie = groupby(seats[:MOST_NAMED], key=lambda seat: seat[0]), " & " if cooperative else " = "
    named = ", ".join(tie.join(name for _place, name in level) for _place, level in places)
    if (more := len(seats) - MOST_NAMED) > 0:
        named = _("%(names)s and %(more)s more") % {"names": named, "more": more}
    return sentence_of(cooperative, named, len(seats)) if cooperative else named


def state_of(game: Game) -> str:
    if game.is_draft:
        return _("Draft")
    if game.is_private:
        return _("Private")
    if game.bye:
        return game.get_bye_display()
    return "" if game.counts or game.cooperative else _("Not counted")


def event_lines(league: League, ids: Sequence[int]) -> dict[int, Line]:
    events = Event.objects.filter(id__among=ids).annotate(entrants=Count("placings"), season_name=F("season__name"))
    played = Event.objects.filter(is_in_any(Game.objects.counted(), "event"), id__among=ids, season__closed_at=None)
    lines, placeable = {}, set(played.values_list("id", flat=True))
    for event in events.annotate(closed_at=F("season__closed_at")):
        entrants = ngettext("%(count)s entrant", "%(count)s entrants", event.entrants) % {"count": event.entrants}
        if event.teams:
            entrants = ngettext("%(count)s team", "%(count)s teams", event.teams) % {"count": event.teams}
        facts = [entrants if event.entrants else "", event.venue, _("season %(name)s") % {"name": event.season_name}]
        no_results = _("Upcoming") if event.date >= league.today() else _("No results")
        offer = offer_for(event, event.entrants) if event.pk in placeable else ""
        state = _("Draft") if event.is_draft else "" if event.entrants or offer else no_results
        detail = " · ".join(filter(None, facts))
        lines[event.pk] = Line(
            event.pk,
            event.version,
            event.date,
            event.name,
            detail,
            state,
            (event.entered_by_id, event.pk),
            bool(event.closed_at),
            offer,
        )
    return lines


def offer_for(event: Event, entrants: int) -> str:
    if event.game_points:
        return _("Follows its games")
    return "" if entrants else _("Place it from its games")


LINES = {"game": game_lines, "event": event_lines}


def lines_of(league: League, kind: str, ids: Sequence[int]) -> list[Line]:
    """In the order given."""
    lines = LINES[kind](league, ids)
    return [lines[pk] for pk in ids]


def basis_of(lines: Iterable[Line]) -> Basis:
    """For a button that acts on these results as they are shown."""
    basis = Basis()
    for line in lines:
        label = _("The result of %(day)s") % {"day": date_format(line.day, "j M Y")}
        basis.add(str(line.id), label, line.version, line)
    return basis


def require_as_shown(league: League, kind: str, ids: Sequence[int], carried: str | None) -> None:
    basis_of(LINES[kind](league, ids).values()).require(carried)
