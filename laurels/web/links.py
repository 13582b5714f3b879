"""Links, cheap enough to make one for every row of a table."""

from functools import cache
from urllib.parse import urlencode

from django.conf import settings
from django.http import HttpRequest
from django.urls import reverse

STAND_IN = "9081726354"  # Passes for a slug and for an id.


@cache
def pattern(name: str, arguments: int) -> str:
    return reverse(name, args=[STAND_IN] * arguments).replace(STAND_IN, "{}")


def url(name: str, /, *slugs: object, **query: object) -> str:
    """`url("ranking", league.slug, "elo", board="delta")`. Blank parameters are left out."""
    return with_query(pattern(name, len(slugs)).format(*slugs), query)


def with_query(path: str, query: dict[str, object]) -> str:
    given = {name: value for name, value in query.items() if value not in (None, "", [])}
    return f"{path}?{urlencode(given, doseq=True)}" if given else path


def here(request: HttpRequest, /, **changes: object) -> str:
    """This page's address with some parameters changed. None removes one."""
    kept = {name: [value for value in values if value] for name, values in request.GET.lists()}
    return with_query(request.path, kept | changes)


def in_full(request: HttpRequest, path: str) -> str:
    """At the site's public address, whichever host a proxy asked for."""
    return request.build_absolute_uri(settings.LAURELS_URL + path)
