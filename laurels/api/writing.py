"""Posting, correcting and withdrawing results."""

from collections.abc import Callable, Sequence

from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404
from ninja import Status

from laurels.api import schemas
from laurels.api.base import api, problems
from laurels.api.entries import event_entry, game_entry, require_points_used, require_winner_meant
from laurels.api.mentions import Names
from laurels.api.posting import Posting
from laurels.api.reading import View, only
from laurels.api.showing import Shown, events_shown, games_shown, with_placings
from laurels.api.tokens import LeagueToken, editing_by_token
from leagues.models import Action, Event, Game
from leagues.results.entries import event_entries, game_entries
from leagues.services import events, games
from leagues.services.editing import Edit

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
        posting = Posting(edit, root_of(request))
        (pk,) = posting.games([game])
        link_to(response, request.path, posting.alike)
        return Status(201 if posting.has_added else 200, saved_game(edit, pk))


@writes("PUT", "games/{int:id}", {200: schemas.Game}, "Games")
def correct_game(request: HttpRequest, league: str, id: int, game: schemas.GameIn) -> Shown:
    """Replaces the whole game: a field that is left out goes back to its default."""
    with editing_by_token(request, league, Action.EDIT) as edit:
        before = only(list(game_entries(edit.league.games.filter(pk=id)).values()))
        entry = game_entry(names := Names(edit), game, before)
        require_winner_meant(game, entry, before)
        games.change_game(edit, id, entry, game.version)
        names.rename(seat.player for seat in game.seats)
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
        posting = Posting(edit, root_of(request))
        pk = posting.event(event)
        link_to(response, request.path, posting.alike)
        return Status(201 if posting.has_added else 200, saved_event(pk))


@writes("PUT", "events/{int:id}", {200: schemas.Event}, "Events")
def correct_event(request: HttpRequest, league: str, id: int, event: schemas.EventIn) -> Shown:
    """Replaces the whole event, placings included."""
    with editing_by_token(request, league, Action.EDIT) as edit:
        before = only(list(event_entries(edit.league.events.filter(pk=id)).values()))
        entry = event_entry(names := Names(edit), event, before)
        events.change_event(edit, id, entry, event.version)
        names.rename(placing.player for placing in event.placings)
        require_points_used(edit, entry, before)
        return saved_event(id)


@writes("DELETE", "events/{int:id}", {204: None}, "Events")
def withdraw_event(request: HttpRequest, league: str, id: int) -> Status[None]:
    """Its games stay, as games of no event."""
    with editing_by_token(request, league, Action.DELETE) as edit:
        events.delete_events(edit, [get_object_or_404(edit.league.events, pk=id).pk])
    return Status(204, None)


@writes("POST", "results", {200: schemas.Results, 201: schemas.Results}, "Games")
def post_results(request: HttpRequest, league: str, results: schemas.ResultsIn) -> Status[Shown]:
    """Up to 500 games and events, each as if posted alone: all are saved, or none. 200 if none of them is new."""
    with editing_by_token(request, league, Action.ADD) as edit:
        posting = Posting(edit, root_of(request), is_list=True)
        posting.look_up_names(results.games)
        ids = posting.games(results.games)
        held = [posting.event(event, number) for number, event in enumerate(results.events)]
        saved = {game["id"]: game for game in games_shown(edit.league, Game.objects.filter(id__among=ids), True)}
        shown = {"games": [saved[pk] for pk in ids], "events": list(map(saved_event, held))}
        return Status(201 if posting.has_added else 200, shown)


def root_of(request: HttpRequest) -> str:
    return request.path.rpartition("/")[0]


def saved_game(edit: Edit, pk: int) -> Shown:
    return only(games_shown(edit.league, Game.objects.filter(pk=pk), with_drafts=True))


def saved_event(pk: int) -> Shown:
    return with_placings(only(events_shown(Event.objects.filter(pk=pk))))


def link_to(response: HttpResponse, path: str, ids: Sequence[int]) -> None:
    if ids:
        response["Link"] = ", ".join(f'<{path}/{pk}>; rel="duplicate"' for pk in ids[:MOST_LINKED])
