"""What every public page goes through.

    @league_page
    def board(request: HttpRequest, league: League, slug: str) -> HttpResponse:
        return show(request, "games/board.html", board=at_address(league, Board, slug))

Such a view reads one snapshot, in the league's time zone, and is cached until the league changes or its day ends.
It must not depend on who is asking. Raising Refused or Http404 gives a 404 page, the former with its message.
A members-only league's pages open only for its members, and are never cached.
"""

import datetime as dt
from collections.abc import Callable
from dataclasses import replace
from functools import wraps
from typing import TypeAlias, TypeVar

from django.contrib.auth.views import redirect_to_login
from django.http import Http404, HttpRequest, HttpResponse, HttpResponseBase, HttpResponseRedirect, QueryDict
from django.utils import timezone
from django.views.decorators.cache import never_cache
from django.views.decorators.csrf import csrf_exempt
from django.views.decorators.http import require_safe

from laurels.accounts.visibility import may_see
from laurels.public.caching import CacheStamp
from laurels.public.contents import Contents, contents_of
from laurels.web.finding import league_at
from laurels.web.links import url
from laurels.web.pages import render_page
from leagues import text, words
from leagues.db import snapshot
from leagues.errors import Refused
from leagues.lasting import keeping
from leagues.models import Board, Club, Faction, League, Player, Region
from ratings.choosing import public_at

View: TypeAlias = Callable[..., HttpResponseBase]
N = TypeVar("N", Player, Board, Faction, Club, Region)
LONGEST_PARAMETER = 300


class Moved(Exception):
    """What was asked for now has another address."""


def league_page(view: View) -> View:
    @wraps(view)
    def page(request: HttpRequest, league: str, **arguments: object) -> HttpResponseBase:
        with snapshot():
            found = league_at(league)
            if found.is_public:
                vars(request)["stamp"] = CacheStamp.of(found)
                return read(request, found, arguments)
        return for_members(request, league, **arguments)

    @never_cache
    def for_members(request: HttpRequest, league: str, **arguments: object) -> HttpResponseBase:
        if not may_see(request, league):
            return turned_away(request)
        with snapshot():
            return read(request, league_at(league), arguments)

    def read(request: HttpRequest, league: League, arguments: dict[str, object]) -> HttpResponseBase:
        with keeping(league):
            return answer(view, request, contents_of(league), arguments)

    return csrf_exempt(require_safe(page))


def form_page(view: View) -> View:
    """For pages that take a POST, or depend on who is asking: never cached, and outside any transaction."""

    @wraps(view)
    def page(request: HttpRequest, league: str, **arguments: object) -> HttpResponseBase:
        found = league_at(league)
        if found.is_public or may_see(request, league):
            return answer(view, request, contents_of(found), arguments)
        return turned_away(request)

    return never_cache(page)


def link_page(view: View) -> View:
    """A form_page that checks a secret link itself. Nothing around its content tells of a members-only league."""

    @wraps(view)
    def page(request: HttpRequest, league: str, **arguments: object) -> HttpResponseBase:
        found = contents_of(league_at(league))
        return answer(view, request, replace(found, is_shown=found.league.is_public), arguments)

    return never_cache(page)


def turned_away(request: HttpRequest) -> HttpResponse:
    if not request.user.is_authenticated:
        return redirect_to_login(request.get_full_path(), "player_sign_in")
    return render_page(request, "errors/members_only.html", status=403)


def answer(view: View, request: HttpRequest, found: Contents, arguments: dict[str, object]) -> HttpResponseBase:
    request.GET = tidied(request.GET)  # type: ignore[assignment]
    vars(request)["contents"] = found
    try:
        with timezone.override(found.league.zone), words.using(found.league.words), words.one_language():
            return view(request, found.league, **arguments)
    except Moved as moved:
        # Not permanent, which a browser would remember after the merge was undone.
        return HttpResponseRedirect(f"{moved}?{request.GET.urlencode()}".removesuffix("?"))
    except Refused as refusal:
        return show(request, "errors/404.html", status=404, reason=str(refusal))
    except Http404:
        return show(request, "errors/404.html", status=404)


def tidied(query: QueryDict) -> QueryDict:
    """No view has to think about NUL bytes, line breaks or a parameter of any length."""
    tidy = QueryDict(mutable=True)
    for name, values in query.lists():
        tidy.setlist(name, [text.tidy(value[:LONGEST_PARAMETER]) for value in values])
    return tidy


def contents(request: HttpRequest) -> Contents:
    found: Contents = vars(request)["contents"]
    return found


def expire_at(request: HttpRequest, time: dt.datetime) -> None:
    """For a page that the clock alone will outdate before the day ends. A members-only one has no stamp."""
    if stamp := vars(request).get("stamp"):
        vars(request)["stamp"] = stamp._replace(ends=min(stamp.ends, time.timestamp()))


def show(request: HttpRequest, template: str, /, *, status: int = 200, **context: object) -> HttpResponse:
    """Templates also get `league` and `contents`."""
    found = vars(request).get("contents")
    context = {"contents": found, "league": found and found.league} | context
    return render_page(request, template, status=status, **context)


def at_address(league: League, model: type[N], slug: str) -> N:
    """The public record with this slug. An address left behind by a merge redirects."""
    here: list[N] = public_at.records(league.pk, slug, model=model)
    if here:
        return here[0]
    for found in model.objects.public().filter(league=league, aliases__slug=slug):
        raise Moved(url(str(model._meta.model_name), league.slug, found.slug))
    raise Http404
