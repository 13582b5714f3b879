"""Answering from the page cache before the rest of Django is involved."""

import datetime as dt
from collections.abc import Callable
from hashlib import blake2b
from typing import Any, NamedTuple

from django.core.cache import caches
from django.core.cache.backends.locmem import LocMemCache
from django.db import connection
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.utils import timezone
from django.utils.cache import get_conditional_response
from django.utils.translation import get_language

from leagues.models import League

LARGEST_PAGE = 1_000_000
REVISION = f"SELECT revision FROM {League._meta.db_table} WHERE id = %s"


class CacheStamp(NamedTuple):
    """A league as it stood on one of its days."""

    league_id: int
    revision: str
    starts: float
    ends: float

    @classmethod
    def of(cls, league: League) -> "CacheStamp":
        today = league.today()
        starts, ends = league.start_of(today), league.start_of(today + dt.timedelta(days=1))
        return cls(league.pk, league.revision, starts.timestamp(), ends.timestamp())

    def is_current(self) -> bool:
        if not self.starts <= timezone.now().timestamp() < self.ends:
            return False
        with connection.cursor() as cursor:
            cursor.execute(REVISION, [self.league_id])
            return bool(cursor.fetchone() == (self.revision,))


class PageCache:
    """Middleware. It keeps whole responses, so the headers that later middleware adds are served again too."""

    def __init__(self, get_response: Callable[[HttpRequest], HttpResponseBase]) -> None:
        self.get_response = get_response

    def __call__(self, request: HttpRequest) -> HttpResponseBase:
        if request.method not in ("GET", "HEAD") or not request.path.startswith("/leagues/"):
            return self.get_response(request)
        address = (request.scheme, request.get_host(), get_language(), request.path, request.META.get("QUERY_STRING"))
        key = digest(ascii(address).encode())
        stamp, headers, content = caches["pages"].get(key, (None, None, None))
        if stamp and stamp.is_current():
            response = HttpResponse(content, headers=headers)
        else:
            fresh, stamp = self.get_response(request), vars(request).get("stamp")
            if not (stamp and isinstance(fresh, HttpResponse) and fresh.status_code == 200 and not fresh.cookies):
                return fresh
            response = keep(key, stamp, fresh)
        return get_conditional_response(request, etag=response["ETag"], response=response) or response


def keep(key: str, stamp: CacheStamp, response: HttpResponse) -> HttpResponse:
    # The tag comes from the content, so it holds across processes and cannot outlive an upgrade.
    response["ETag"], response["Cache-Control"] = f'"{digest(response.content)}"', "no-cache"
    if len(response.content) <= LARGEST_PAGE:
        caches["pages"].set(key, (stamp, dict(response.headers), response.content), timeout=None)
    return response


def digest(content: bytes) -> str:
    return blake2b(content, digest_size=16).hexdigest()


class BoundedCache(LocMemCache):
    """Drops the least recently used entries to stay within the MAX_BYTES option."""

    _cache: dict[str, bytes]

    def __init__(self, name: str, params: dict[str, Any]) -> None:
        super().__init__(name, params)
        self.max_bytes = params["OPTIONS"]["MAX_BYTES"]

    def _set(self, key: str, value: bytes, timeout: float | None = None) -> None:
        super()._set(key, value, timeout)  # type: ignore[misc]
        while sum(map(len, self._cache.values())) > self.max_bytes:
            self._delete(next(reversed(self._cache)))  # type: ignore[attr-defined]
