"""Answering from the page cache before the rest of Django is involved."""

import datetime as dt
import pickle
import threading
from collections import OrderedDict
from collections.abc import Callable
from hashlib import blake2b
from typing import ClassVar, NamedTuple

from django.core.cache import caches
from django.core.cache.backends.base import BaseCache
from django.db import connection
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.utils import timezone
from django.utils.cache import get_conditional_response, has_vary_header
from django.utils.translation import get_language

from leagues.models import League

LARGEST_PAGE = 1_000_000
MOST_ENTRIES = 2000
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
            if not (stamp and isinstance(fresh, HttpResponse) and is_for_everyone(fresh)):
                return fresh
            response = keep(key, stamp, fresh)
        return get_conditional_response(request, etag=response["ETag"], response=response) or response


def is_for_everyone(response: HttpResponse) -> bool:
    """Django marks a response as varying by cookie once anything has looked at the session or the CSRF token."""
    return response.status_code == 200 and not response.cookies and not has_vary_header(response, "Cookie")


def keep(key: str, stamp: CacheStamp, response: HttpResponse) -> HttpResponse:
    # The tag comes from the content, so it holds across processes and cannot outlive an upgrade.
    response["ETag"], response["Cache-Control"] = f'"{digest(response.content)}"', "no-cache"
    if len(response.content) <= LARGEST_PAGE:
        caches["pages"].set(key, (stamp, dict(response.headers), response.content), timeout=None)
    return response


def digest(content: bytes) -> str:
    return blake2b(content, digest_size=16).hexdigest()


class BoundedCache(BaseCache):
    """In the process's memory, without time-outs. Drops the least recently used to stay within the MAX_BYTES option."""

    # Django makes a cache object for each thread, and they share these.
    _cache: ClassVar[OrderedDict[str, bytes]] = OrderedDict()
    lock = threading.Lock()

    def __init__(self, name: str, params: dict[str, dict[str, int]]) -> None:
        super().__init__(params)
        self.max_bytes = params["OPTIONS"]["MAX_BYTES"]

    def get(self, key: str, default: object = None, version: int | None = None) -> object:
        with self.lock:
            if (pickled := self._cache.get(key)) is None:
                return default
            self._cache.move_to_end(key)
        return pickle.loads(pickled)

    def set(self, key: str, value: object, timeout: float | None = None, version: int | None = None) -> None:
        if len(pickled := pickle.dumps(value, pickle.HIGHEST_PROTOCOL)) > self.max_bytes:
            return  # It would push out everything else, and then itself.
        with self.lock:
            self._cache[key] = pickled
            self._cache.move_to_end(key)
            while len(self._cache) > MOST_ENTRIES or sum(map(len, self._cache.values())) > self.max_bytes:
                self._cache.popitem(last=False)

    def add(self, key: str, value: object, timeout: float | None = None, version: int | None = None) -> bool:
        if is_new := key not in self._cache:
            self.set(key, value)
        return is_new

    def clear(self) -> None:
        with self.lock:
            self._cache.clear()
