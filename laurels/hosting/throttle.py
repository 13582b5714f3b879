"""Rate limits. Going past one raises TooMany, which the site answers with a 429.

REPORTS = Limit("report", 10, seconds=3600)
REPORTS.take(visitor(request))        # For a form: just before saving.
WRONG_SECRETS.take(visitor(request))  # For a link or token: only once it has proved wrong.

@league_page
@costly                               # Inside the cache, so that a cached page is free.
def search(request, league): ...
"""

import ipaddress
import logging
import os
import re
import sqlite3
import threading
import time
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache, wraps
from hashlib import blake2s
from pathlib import Path
from typing import Concatenate, ParamSpec, TypeVar

from django.conf import settings
from django.http import HttpRequest
from filelock import FileLock
from limits import RateLimitItem, RateLimitItemPerSecond
from limits.errors import StorageError
from limits.storage import RedisStorage, Storage
from limits.strategies import FixedWindowRateLimiter

from laurels.hosting.later import TooMany, Unavailable

log = logging.getLogger(__name__)

P = ParamSpec("P")
R = TypeVar("R")

# Some proxies add the visitor's port: 203.0.113.9:51234, or [2001:db8::9]:51234.
WITH_PORT = re.compile(r"\[(.*)\](?::\d+)?|([^:]*):\d+")
# A store that has failed is left alone this long, so that a frozen Redis does not slow every request.
SECONDS_OF_REST = 5


def visitor(request: HttpRequest) -> str:
    """The visitor's address. One household has a whole IPv6 /64, so that counts as one."""
    address = request.META.get("REMOTE_ADDR", "")
    if comes_through_proxy(address):
        # Each proxy appends whom it heard from. Anything further left is the visitor's own claim.
        hops = request.headers.get("X-Forwarded-For", address).split(",")
        address = hops[-min(settings.PROXIES, len(hops))].strip()
    if found := WITH_PORT.fullmatch(address):
        address = found[1] or found[2]
    try:
        parsed = ipaddress.ip_address(address)
    except ValueError:
        return "unknown"
    if parsed.version == 4:
        return str(parsed)
    return str(parsed.ipv4_mapped or ipaddress.ip_network((int(parsed), 64), strict=False))


def comes_through_proxy(peer: str) -> bool:
    """Laurels speaks no TLS, so an https address means a proxy, on this machine or its private network."""
    if not (settings.LAURELS_URL and settings.PROXIES and peer):
        return False
    address = ipaddress.ip_address(peer)
    return address.is_loopback or (settings.LAURELS_URL.startswith("https:") and not address.is_global)


SCHEMA = """
PRAGMA journal_mode=WAL;
PRAGMA synchronous=NORMAL;
CREATE TABLE IF NOT EXISTS counts (key TEXT PRIMARY KEY, count INTEGER, ends_at REAL) WITHOUT ROWID;
CREATE INDEX IF NOT EXISTS counts_by_end ON counts (ends_at);
"""


class FileStorage(Storage):
    """Shared by a machine's web processes. It is apart from the site's database, so it never waits for an import."""

    def __init__(self, file: Path) -> None:
        super().__init__(wrap_exceptions=True)
        self.file, self.local = file, threading.local()

    @property
    def base_exceptions(self) -> tuple[type[Exception], ...]:
        return sqlite3.Error, OSError

    def connect(self) -> sqlite3.Connection:
        if getattr(self.local, "process", None) != os.getpid():  # A connection must not cross a fork.
            with FileLock(self.file.with_suffix(".lock")):  # Of two that switch to WAL at once, one would fail.
                self.local.connection = sqlite3.connect(self.file)
                self.local.connection.executescript(SCHEMA)
            self.local.process = os.getpid()
        connection: sqlite3.Connection = self.local.connection
        return connection

    def incr(self, key: str, expiry: int, amount: int = 1) -> int:
        with self.connect() as counts:
            counts.execute("DELETE FROM counts WHERE ends_at <= ?", [time.time()])
            counts.execute(
                "INSERT INTO counts VALUES (?, ?, ?) ON CONFLICT (key) DO UPDATE SET count = count + excluded.count",
                [key, amount, time.time() + expiry],
            )
            return self.get(key)

    def get(self, key: str) -> int:
        return self.window(key)[0]

    def get_expiry(self, key: str) -> float:
        return self.window(key)[1]

    def window(self, key: str) -> tuple[int, float]:
        now = time.time()
        rows = self.connect().execute("SELECT count, ends_at FROM counts WHERE key = ? AND ends_at > ?", [key, now])
        return next(iter(rows.fetchall()), (0, now))

    def check(self) -> bool:
        return self.incr("check", 60) > 0

    def clear(self, key: str) -> None:
        with self.connect() as counts:
            counts.execute("DELETE FROM counts WHERE key = ?", [key])

    def reset(self) -> int:
        with self.connect() as counts:
            return counts.execute("DELETE FROM counts").rowcount


@dataclass
class Store:
    storage: Storage
    rests_until: float = 0


@cache
def stores() -> list[Store]:
    """Redis, which all machines share, where there is one; then this machine's file."""
    file = Store(FileStorage(settings.DATA / "throttle.sqlite3"))
    if not settings.REDIS_URL:
        return [file]
    redis = RedisStorage(
        settings.REDIS_URL, key_prefix="laurels:limits", wrap_exceptions=True, **settings.REDIS_OPTIONS
    )
    return [Store(redis), file]


@dataclass(frozen=True)
class Limit:
    """`most` in the `seconds` from the first. Where nothing can be counted, only a strict limit refuses."""

    name: str
    most: int
    seconds: int
    is_strict: bool = False

    @property
    def rate(self) -> RateLimitItem:
        return RateLimitItemPerSecond(self.most, self.seconds)

    def take(self, who: str, refusal: type[TooMany] = TooMany) -> None:
        """Use one, or raise the refusal."""
        if not self.count(who):
            raise refusal(max(self.wait(who), 1))

    def count(self, who: str, amount: int = 1) -> bool:
        """Whether it is still within the limit. A negative amount gives some back."""
        return self.ask(lambda limiter: limiter.hit(self.rate, self.key(who), cost=amount), True)

    def wait(self, who: str) -> int:
        """Seconds until one more is free."""
        window = self.ask(lambda limiter: limiter.get_window_stats(self.rate, self.key(who)), None)
        if window is None or window.remaining:
            return 0
        return min(round(window.reset_time - time.time()) + 1, self.seconds)

    def ask(self, question: Callable[[FixedWindowRateLimiter], R], otherwise: R) -> R:
        for store in stores():
            try:
                if time.monotonic() >= store.rests_until:
                    return question(FixedWindowRateLimiter(store.storage))
            except StorageError as error:
                store.rests_until = time.monotonic() + SECONDS_OF_REST
                log.warning("%s cannot keep the limits' counts: %s", type(store.storage).__name__, error.storage_error)
        if self.is_strict:
            raise Unavailable
        return otherwise

    def key(self, who: str) -> str:
        return blake2s(repr((self.name, who)).encode(), digest_size=16).hexdigest()


# Links and tokens are too long to guess, so a right one always works and a stranger cannot shut anyone out.
WRONG_SECRETS = Limit("wrong secret", 10, seconds=600, is_strict=True)
# A hall of 200 players may be behind one address. Each kind of page is counted apart, so none can use up another's.
COSTLY_PAGES = Limit("costly page", 600, seconds=60)
# One is asked for at every pause in typing.
SUGGESTIONS = Limit("suggestion", 3000, seconds=60)


def count_as_costly(request: HttpRequest) -> None:
    """For a view that is only sometimes costly, such as a table with `as_of`."""
    kind = request.resolver_match.view_name if request.resolver_match else ""
    (SUGGESTIONS if kind == "suggest" else COSTLY_PAGES).take(f"{visitor(request)} {kind}")


def costly(view: Callable[Concatenate[HttpRequest, P], R]) -> Callable[Concatenate[HttpRequest, P], R]:
    @wraps(view)
    def limited(request: HttpRequest, /, *args: P.args, **kwargs: P.kwargs) -> R:
        count_as_costly(request)
        return view(request, *args, **kwargs)

    return limited
