"""What every reading operation goes through."""

from collections.abc import Callable
from functools import wraps
from typing import TypeVar

from django.http import Http404, HttpRequest, HttpResponseBase
from django.shortcuts import get_object_or_404
from ninja.decorators import decorate_view

from laurels.api.base import api, problems
from leagues.db import snapshot
from leagues.models import League, Player

T = TypeVar("T")
View = Callable[..., object]
Json = dict[str, object]  # The operation's schema checks it on the way out.


def reads(path: str, schema: object, tag: str, description: str = "") -> Callable[[View], View]:
    """A GET that sees one moment of the database, and that any web page may call: it never varies by who asks."""

    def decorate(view: View) -> View:
        responses = {200: schema, **problems(404, 422, 429, 503)}
        get = api.get(path, response=responses, tags=[tag], operation_id=view.__name__, description=description)
        return get(decorate_view(public)(view))

    return decorate


def public(run: Callable[..., HttpResponseBase]) -> View:
    @wraps(run)
    def answer(request: HttpRequest, **arguments: object) -> HttpResponseBase:
        with snapshot():
            response = run(request, **arguments)
        response["Access-Control-Allow-Origin"], response["Cache-Control"] = "*", "no-cache"
        return response

    return answer


def league_at(slug: str) -> League:
    return get_object_or_404(League, slug=slug)


def player_at(league: League, slug: str) -> Player:
    """An address left behind by a merge still finds the player."""
    players = Player.objects.public().filter(league=league)
    return only([*players.filter(slug=slug)] or [*players.filter(aliases__slug=slug)])


def only(found: list[T]) -> T:
    if not found:
        raise Http404
    return found[0]
