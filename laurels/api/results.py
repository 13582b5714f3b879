"""Reading games and events."""

import datetime as dt
from collections.abc import Callable
from typing import Annotated

from django.db.models import Q
from django.http import HttpRequest
from django.utils.translation import gettext as _
from ninja import Query

from laurels.api import schemas
from laurels.api.entries import posted_as
from laurels.api.reading import (
    USUAL,
    Before,
    Drafts,
    Limit,
    Search,
    Text,
    only,
    page,
    player_at,
    readable,
    reads,
)
from laurels.api.showing import Shown, events_shown, games_shown, with_placings
from laurels.web.finding import league_at
from leagues.errors import Fault, Refused
from leagues.models import Board, Game
from leagues.names.search import containing
from ratings.choosing import named
from ratings.moments import ROUNDS_IN_A_SECOND, moment_of, time_of

MIDNIGHT = dt.time(tzinfo=dt.UTC)


@reads("/leagues/{slug:league}/games", schemas.Page[schemas.Game], "Games")
def list_games(
    request: HttpRequest,
    league: str,
    board: Text = "",
    event: Annotated[int, Query(ge=0, lt=2**31, description="An event's id.")] = 0,
    reference: Text = "",
    byes: Annotated[bool, Query(description="Whether to list an event's byes and walkovers too.")] = False,
    drafts: Drafts = False,
    before: Before = "",
    limit: Limit = USUAL,
) -> Shown:
    """Newest first. With `drafts`, only those. `reference` finds the game that was posted with it."""
    found = league_at(league)
    # Each of these is in the league, and leaving the league out lets the database use their index.
    narrowed: dict[str, object] = {"board": named(found, Board, board)} if board else {}
    if event:
        narrowed["event"] = only(list(readable(found.events.all(), drafts).filter(pk=event)))
    if reference:
        narrowed["id__among"] = list(found.games.filter(posted_as(reference)).values_list("id", flat=True))
    games = Game.objects.filter(is_draft=drafts, is_private=False)
    if not (reference or (byes and event)):
        games = games.filter(bye="")
    games = games.filter(**narrowed or {"league": found}).newest_first()
    if before:
        games = games.beyond("lt", *point_in(before))
    shown = games_shown(found, games[: limit + 1], drafts)
    return newest_first(request, shown, limit, lambda game: moment_of(game["played_at"], game["round"]))


@reads("/leagues/{slug:league}/games/{int:id}", schemas.Game, "Games")
def get_game(request: HttpRequest, league: str, id: int, drafts: Drafts = False) -> Shown:
    found = league_at(league)
    return only(games_shown(found, readable(found.games.filter(pk=id), drafts), drafts))


@reads("/leagues/{slug:league}/events", schemas.Page[schemas.EventSummary], "Events")
def list_events(
    request: HttpRequest,
    league: str,
    player: Text = "",
    search: Search = "",
    reference: Text = "",
    drafts: Drafts = False,
    before: Before = "",
    limit: Limit = USUAL,
) -> Shown:
    """Latest first, upcoming ones included. With `drafts`, only those.

    `player` is a slug; `reference` finds the event that was posted with it.
    """
    found = league_at(league)
    events = found.events.filter(containing(search), is_draft=drafts).order_by("-date", "-id")
    if player:
        events = events.filter(placings__player=player_at(found, player))
    if reference:
        events = events.filter(posted_as(reference))
    if before:
        time, _round, pk = point_in(before)
        events = events.filter(Q(date__lt=time.date()) | Q(id__lt=pk), date__lte=time.date())
    shown = events_shown(events[: limit + 1])
    return newest_first(request, shown, limit, lambda each: moment_of(dt.datetime.combine(each["date"], MIDNIGHT)))


@reads("/leagues/{slug:league}/events/{int:id}", schemas.Event, "Events")
def get_event(request: HttpRequest, league: str, id: int, drafts: Drafts = False) -> Shown:
    """With all its placings."""
    return with_placings(only(events_shown(readable(league_at(league).events.filter(pk=id), drafts))))


def newest_first(request: HttpRequest, found: list[Shown], limit: int, moment: Callable[[Shown], int]) -> Shown:
    shown = found[:limit]
    return page(request, shown, len(found) > limit, before=shown and f"{moment(shown[-1])}_{shown[-1]['id']}")


def point_in(cursor: str) -> tuple[dt.datetime, int, int]:
    moment, pk = map(int, cursor.split("_"))
    try:
        return time_of(moment), moment % ROUNDS_IN_A_SECOND, pk
    except OverflowError:
        raise Refused(Fault(_("That is not a page's address. Follow “next”."), "before")) from None
