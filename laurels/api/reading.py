"""What every reading operation goes through, and its paging."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, nullcontext
from functools import partial, wraps
from typing import Annotated, TypeAlias, TypeVar

from django.db.models import QuerySet
from django.http import Http404, HttpRequest, HttpResponseBase
from django.views.decorators.cache import never_cache
from ninja import Query
from ninja.decorators import decorate_view

from laurels.accounts.visibility import may_see
from laurels.api.base import api, problems
from laurels.api.showing import Shown
from laurels.api.tokens import refusal_without_token
from laurels.web.finding import leagues_at
from laurels.web.links import in_full
from leagues.db import snapshot
from leagues.lasting import keeping
from leagues.models import Event, Game, League, Named, Player

T = TypeVar("T")
View = Callable[..., object]
M = TypeVar("M", bound=League | Named)
R = TypeVar("R", Game, Event)
USUAL, MOST = 50, 100
CURSOR = "Taken from the previous page's `next`."

Limit: TypeAlias = Annotated[int, Query(ge=1, le=MOST, description="Items on a page.")]
Offset: TypeAlias = Annotated[int, Query(ge=0, lt=2**31, description="Items to skip.")]
After: TypeAlias = Annotated[str, Query(pattern="^[-a-zA-Z0-9_]*$", max_length=100, description=CURSOR)]
Before: TypeAlias = Annotated[str, Query(pattern="^(-?[0-9]{1,14}_[0-9]{1,10})?$", description=CURSOR)]
Text: TypeAlias = Annotated[str, Query(pattern=r"^[^\x00]*$", max_length=200)]


Drafts: TypeAlias = Annotated[bool, Query(description="Lets drafts be read. It needs the league's token.")]
Search: TypeAlias = Annotated[
    str, Query(pattern=r"^[^\x00]*$", max_length=200, description="Part of a name, whatever its case or accents.")
]


def reads(path: str, schema: object, tag: str, description: str = "", guarded: str = "") -> Callable[[View], View]:
    """A GET that sees one moment of the database, and is the same for all who may see the league.

    `guarded` names a parameter that, like `drafts`, needs the league's token.
    """

    def decorate(view: View) -> View:
        responses = {200: schema, **problems(401, 403, 404, 422, 429, 503)}
        get = api.get(path, response=responses, tags=[tag], operation_id=view.__name__, description=description)
        return get(decorate_view(partial(for_readers, guarded))(view))

    return decorate


def for_readers(guarded: str, run: Callable[..., HttpResponseBase]) -> View:
    """Any web page may read a public league. To an outsider, a members-only league is not there."""

    @wraps(run)
    def answer(request: HttpRequest, **arguments: str) -> HttpResponseBase:
        if "league" in arguments and needs_token(request, guarded):
            return for_token(request, **arguments)
        with one_moment(arguments.get("league", "")) as league:
            if not league or league.is_public:
                response = run(request, **arguments)
                response["Access-Control-Allow-Origin"], response["Cache-Control"] = "*", "no-cache"
                return response
        return for_members(request, **arguments)

    @never_cache
    def for_members(request: HttpRequest, **arguments: str) -> HttpResponseBase:
        if refusal_without_token(request, arguments["league"]) and not may_see(request, arguments["league"]):
            return api.on_exception(request, Http404())
        with one_moment(arguments["league"]):
            return run(request, **arguments)

    @never_cache
    def for_token(request: HttpRequest, **arguments: str) -> HttpResponseBase:
        if refusal := refusal_without_token(request, arguments["league"]):
            return refusal
        with one_moment(arguments["league"]):
            return run(request, **arguments)

    return answer


def needs_token(request: HttpRequest, guarded: str) -> bool:
    """Whatever might be read as asking for drafts does."""
    return bool(guarded and request.GET.get(guarded)) or request.GET.get("drafts", "false").lower() != "false"


def readable(results: QuerySet[R], drafts: bool) -> QuerySet[R]:
    """Private games are for nobody."""
    shown = results if drafts else results.filter(is_draft=False)
    return shown.filter(is_private=False) if results.model is Game else shown  # type: ignore[misc]


@contextmanager
def one_moment(slug: str) -> Iterator[League | None]:
    with snapshot():
        found: League | None = next(iter(leagues_at.records(slug)), None)
        with keeping(found) if found else nullcontext():
            yield found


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
