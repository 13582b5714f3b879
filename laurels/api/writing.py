"""Posting, correcting and withdrawing results. `editing` lines up a league's writers, so a repeat finds the first.

A posted result may only look like one that the league has. A program cannot be asked, and two real games can be alike.
So it is stored, the answer links to its like, and the organisers are told where a retry is the likely cause.
"""

from collections.abc import Callable, Sequence

from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404
from django.utils.translation import gettext as _
from ninja import Status

from laurels.api import schemas
from laurels.api.base import api, problems
from laurels.api.entries import event_entry, game_entry, posted_as, require_points_used, require_winner_meant
from laurels.api.reading import View, only
from laurels.api.showing import Shown, events_shown, games_shown, with_placings
from laurels.api.tokens import LeagueToken, editing_by_token
from leagues import limits
from leagues.errors import Fault, Stale
from leagues.history.labels import event_label, game_label
from leagues.models import Action, Event, Game
from leagues.results.entries import EventEntry, GameEntry, event_entries, game_entries
from leagues.results.repeats import is_same_event, same_games, similar_events
from leagues.services import events, games
from leagues.services.editing import Edit
from leagues.services.guards import keep_identity
from leagues.text import name_key

MOST_LINKED = 5


def writes(method: str, path: str, responses: dict[int, type | None], tag: str) -> Callable[[View], View]:
    return lambda view: api.api_operation(
        [method],
        f"/leagues/{{slug:league}}/{path}",
        auth=LeagueToken(),
        response=responses | problems(400, 401, 403, 404, 409, 413, 422, 429, 503),
        tags=[tag],
        operation_id=view.__name__,
    )(view)


@writes("POST", "games", {200: schemas.Game, 201: schemas.Game}, "Games")
def post_game(request: HttpRequest, response: HttpResponse, league: str, game: schemas.GameIn) -> Status[Shown]:
    """201 for a new game. The same reference again is 200 with the first game, or 409 if the two differ."""
    with editing_by_token(request, league, Action.ADD) as edit:
        entry = game_entry(edit, game)
        for pk, earlier in game_entries(edit.league.games.filter(posted_as(game.reference))).items():
            games.prepare(edit, [entry])
            require_same(entry, earlier, f"{request.path}/{pk}")
            return Status(200, saved_game(edit, pk))
        require_winner_meant(game, entry)
        (pk,) = games.add_games(edit, [entry])
        link_to(response, request.path, games_like(edit, pk, entry))
        return Status(201, saved_game(edit, pk))


@writes("PUT", "games/{int:id}", {200: schemas.Game}, "Games")
def correct_game(request: HttpRequest, league: str, id: int, game: schemas.GameIn) -> Shown:
    """Replaces the whole game: a field that is left out goes back to its default."""
    with editing_by_token(request, league, Action.EDIT) as edit:
        before = only(list(game_entries(edit.league.games.filter(pk=id)).values()))
        entry = game_entry(edit, game, before)
        require_winner_meant(game, entry, before)
        games.change_game(edit, id, entry, game.version)
        return saved_game(edit, id)


@writes("DELETE", "games/{int:id}", {204: None}, "Games")
def withdraw_game(request: HttpRequest, league: str, id: int) -> Status[None]:
    with editing_by_token(request, league, Action.DELETE) as edit:
        games.delete_games(edit, [get_object_or_404(edit.league.games, pk=id).pk])
    return Status(204, None)


@writes("POST", "events", {200: schemas.Event, 201: schemas.Event}, "Events")
def post_event(request: HttpRequest, response: HttpResponse, league: str, event: schemas.EventIn) -> Status[Shown]:
    """As for a game. Without a reference, an event is known by its name and date."""
    with editing_by_token(request, league, Action.ADD) as edit:
        entry = event_entry(edit, event)
        for pk, earlier in event_entries(same_events(edit, entry, event.reference)).items():
            events.prepare(edit, [(entry, earlier)])
            entry.slug = earlier.slug
            if entry.game_points and not entry.placings:  # Its games have given it some since.
                entry.placings = earlier.placings
            require_same(entry, earlier, f"{request.path}/{pk}")
            return Status(200, saved_event(pk))
        pk = events.add_event(edit, entry).pk
        link_to(response, request.path, events_like(edit, pk, entry, request.path))
        require_points_used(edit, entry)
        return Status(201, saved_event(pk))


@writes("PUT", "events/{int:id}", {200: schemas.Event}, "Events")
def correct_event(request: HttpRequest, league: str, id: int, event: schemas.EventIn) -> Shown:
    """Replaces the whole event, placings included."""
    with editing_by_token(request, league, Action.EDIT) as edit:
        before = only(list(event_entries(edit.league.events.filter(pk=id)).values()))
        entry = event_entry(edit, event, before)
        events.change_event(edit, id, entry, event.version)
        require_points_used(edit, entry, before)
        return saved_event(id)


@writes("DELETE", "events/{int:id}", {204: None}, "Events")
def withdraw_event(request: HttpRequest, league: str, id: int) -> Status[None]:
    """Its games stay, as games of no event."""
    with editing_by_token(request, league, Action.DELETE) as edit:
        events.delete_events(edit, [get_object_or_404(edit.league.events, pk=id).pk])
    return Status(204, None)


def same_events(edit: Edit, event: EventEntry, reference: str) -> QuerySet[Event]:
    if reference:
        return edit.league.events.filter(posted_as(reference))
    that_day = edit.league.events.filter(date=event.date).values_list("id", "name")
    return Event.objects.filter(id__among=[pk for pk, name in that_day if name_key(name) == name_key(event.name)])


def require_same(sent: GameEntry | EventEntry, earlier: GameEntry | EventEntry, address: str) -> None:
    """Neither is dropped silently: the first may have been corrected since, or a reference used for two results."""
    keep_identity(sent, earlier)
    if sent != earlier:
        raise already_here(address)


def saved_game(edit: Edit, pk: int) -> Shown:
    return only(games_shown(edit.league, Game.objects.filter(pk=pk), with_drafts=True))


def saved_event(pk: int) -> Shown:
    return with_placings(only(events_shown(Event.objects.filter(pk=pk))))


def games_like(edit: Edit, pk: int, game: GameEntry) -> list[int]:
    """The ids of the games like one that was just added."""
    ids = same_games(edit.league, game, but=pk)
    at_once = edit.league.games.filter(id__among=ids, has_time=True).order_by("pk")
    if ids and game.has_time and not game.import_key and (first := at_once.first()):
        report_repeat(edit, game_label(first), game_id=pk)
    return ids


def events_like(edit: Edit, pk: int, event: EventEntry, path: str) -> list[int]:
    """The same for an event. Only two references can make two events of one name, date and field."""
    (ids,) = similar_events(edit.league, [event], but={pk})
    that_day = event_entries(edit.league.events.filter(id__among=ids, date=event.date).order_by("pk"))
    for other, earlier in that_day.items():
        if is_same_event(event, earlier) and not earlier.import_key.startswith("api:"):
            raise already_here(f"{path}/{other}")
    if that_day and not event.import_key:
        report_repeat(edit, event_label(edit.league.events.get(pk=min(that_day))), event_id=pk)
    return ids


def already_here(address: str) -> Stale:
    message = _("This result is already here, with other details. To replace those, PUT it to %(address)s")
    return Stale(Fault(message % {"address": address}, "reference"))


def report_repeat(edit: Edit, label: str, **about: int) -> None:
    message = _("This was posted without a reference, and looks like %(result)s. If it is a repeat, delete it.")
    sender = edit.actor.name[: limits.NAME_LENGTH]
    edit.league.reports.create(message=message % {"result": label}, sender=sender, **about)


def link_to(response: HttpResponse, path: str, ids: Sequence[int]) -> None:
    if ids:
        response["Link"] = ", ".join(f'<{path}/{pk}>; rel="duplicate"' for pk in ids[:MOST_LINKED])
