"""What every reading operation goes through, and its paging."""

from collections.abc import Callable, Sequence
from functools import wraps
from typing import Annotated, TypeAlias, TypeVar

from django.db.models import QuerySet
from django.http import Http404, HttpRequest, HttpResponseBase
from django.shortcuts import get_object_or_404
from ninja import Query
from ninja.decorators import decorate_view

from laurels.api.base import api, problems
from laurels.api.showing import Shown
from laurels.web.links import in_full
from leagues.db import snapshot
from leagues.models import League, Named, Player

T = TypeVar("T")
View = Callable[..., object]
M = TypeVar("M", bound=League | Named)
USUAL, MOST = 50, 100
CURSOR = "Taken from the previous page's `next`."

Limit: TypeAlias = Annotated[int, Query(ge=1, le=MOST, description="Items on a page.")]
Offset: TypeAlias = Annotated[int, Query(ge=0, lt=2**31, description="Items to skip.")]
After: TypeAlias = Annotated[str, Query(pattern="^[-a-zA-Z0-9_]*$", max_length=100, description=CURSOR)]
Before: TypeAlias = Annotated[str, Query(pattern="^(-?[0-9]{1,14}_[0-9]{1,10})?$", description=CURSOR)]
Text: TypeAlias = Annotated[str, Query(pattern=r"^[^\x00]*$", max_length=200)]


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


def page(request: HttpRequest, items: Sequence[object], more: bool, **cursor: object) -> Shown:
    """A cursor says where the page ended, so that the next costs the same however deep. Clients only pass it on."""
    query = request.GET.copy()
    for name, value in cursor.items():
        query[name] = str(value)
    return {"items": items, "next": in_full(request, f"{request.path}?{query.urlencode()}") if more else None}


def by_slug(request: HttpRequest, rows: QuerySet[M], after: str, limit: int, show: Callable[[M], Shown]) -> Shown:
    found = [show(row) for row in rows.filter(slug__gt=after).order_by("slug")[: limit + 1]]
    return page(request, found[:limit], len(found) > limit, after=found[limit:] and found[limit - 1]["slug"])
