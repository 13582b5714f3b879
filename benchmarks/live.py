"""A real `serve` on loopback, with its web processes and its worker."""

import datetime as dt
import itertools
import json
import random
import socket
import statistics
import subprocess
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager
from http.client import HTTPConnection, HTTPException
from typing import Any

from django.conf import settings
from redis import Redis

from benchmarks.timing import MANAGE, Bench, Figure, command, median_time
from laurels.models import Token
from leagues.models import League
from ratings.models import TableStatus
from ratings.systems import shown_by

READERS, POSTS_A_SECOND, LOAD_SECONDS, BURST = 50, 5, 60, 500
PATIENCE = 300


class Failed(HTTPException):
    def __init__(self, path: str, status: int) -> None:
        super().__init__(f"{path} gave {status}")
        self.status = status


class Site:
    def __init__(self, league: League) -> None:
        self.league, self.token = league, Token.issue(league, "Benchmark", "benchmark")
        self.players = list(league.players.order_by("id").values_list("id", "slug")[:2000])
        self.board = league.boards.earliest("id").pk
        self.latest, self.posted = league.games.newest_first()[0].played_at, itertools.count(1)
        self.chance = random.Random(1)
        with socket.create_server(("127.0.0.1", 0)) as spare:
            self.port = spare.getsockname()[1]

    @contextmanager
    def serving(self) -> Iterator[None]:
        with subprocess.Popen([*MANAGE, "serve", "--port", str(self.port)], stderr=subprocess.DEVNULL) as process:
            self.pid = process.pid
            try:
                yield
            finally:
                process.terminate()

    def connect(self) -> HTTPConnection:
        return HTTPConnection("127.0.0.1", self.port, timeout=PATIENCE)

    def ask(self, path: str, body: Any = None, kept: HTTPConnection | None = None) -> bytes:
        connection = kept or self.connect()
        headers = {"Authorization": f"Bearer {self.token}", "Content-Type": "application/json"} if body else {}
        try:
            connection.request("POST" if body else "GET", path, body and json.dumps(body), headers)
            response = connection.getresponse()
            content = response.read()
        finally:
            if not kept:
                connection.close()
        if response.status >= 400:
            raise Failed(path, response.status)
        return content

    def is_up(self) -> bool:
        try:
            return bool(self.ask(f"/leagues/{self.league.slug}/rankings/score/"))
        except ConnectionError:
            return False

    def post(self, *players: int) -> int:
        players = players or tuple(pk for pk, _ in self.chance.sample(self.players, 4))
        played = self.latest + dt.timedelta(minutes=next(self.posted))
        seats = [{"player": player, "place": place} for place, player in enumerate(players, 1)]
        game = {"date": played.isoformat(), "board": self.board, "seats": seats}
        return int(json.loads(self.ask(f"/api/leagues/{self.league.slug}/games", game))["id"])

    def any_page(self) -> str:
        table, (_, player) = self.chance.choice(shown_by(self.league)).name, self.chance.choice(self.players)
        page = self.chance.choices(["", f"rankings/{table}/", f"players/{player}/"], [1, 6, 3])[0]
        return f"/leagues/{self.league.slug}/{page}"

    def crawl(self, pages: int) -> None:
        """Enough readers at once to reach every thread, and enough different pages to fill the caches."""
        root = f"/leagues/{self.league.slug}"
        tables = [f"{root}/rankings/{each.name}/" for each in shown_by(self.league)]
        boards = self.league.boards.order_by("id").values_list("slug", flat=True)
        paths = [f"{root}/players/{slug}/" for _, slug in self.players]
        paths += [f"{table}?page={page}" for table in tables for page in range(1, 101)]
        paths += [f"{root}/rankings/{table}/?board={board}" for table in ("score", "elo") for board in boards]
        paths += [f"{root}/games/{pk}/" for pk in self.league.games.order_by("id").values_list("id", flat=True)[:500]]
        days = [self.latest.date() - dt.timedelta(days=days) for days in (30, 1000, 3000)]
        costly = [f"{table}?as_of={day}" for table in tables for day in days]
        with ThreadPoolExecutor(2 * settings.WEB_THREADS) as pool:
            list(pool.map(self.ask, self.chance.sample(paths, min(pages, len(paths)))))
        for path in costly:
            self.ask(path)

    def settle(self) -> None:
        until(lambda: not self.league.pending.exists())


def until(condition: Callable[[], object]) -> None:
    deadline = time.monotonic() + PATIENCE
    while not condition():
        assert time.monotonic() < deadline, "The site never got there"
        time.sleep(0.01)


def figures(bench: Bench, league: League) -> Iterator[Figure]:
    site = Site(league)
    with site.serving():
        yield Figure("Start-up to the first page", median_time(lambda: until(site.is_up)), "s")
        site.post()
        site.settle()
        seen = [time_until_seen(site) for _ in range(9)]
        yield Figure("From saving to the leaderboard, slowest", max(seen), "s", 1)
        yield Figure("From saving to the leaderboard, median", statistics.median(seen), "s", 0.2)
        if bench.size == "site":
            yield from burst(site)
            yield from during_a_rebuild(site)
            yield from under_load(site)
            if settings.REDIS_URL:
                yield Figure("Slowest save with Redis frozen", save_with_redis_frozen(site), "s", 1)


def time_until_seen(site: Site) -> float:
    """From sending a game until its winner's new PGP is on the leaderboard page."""
    table = f"/api/leagues/{site.league.slug}/tables/pgp?limit=2"
    leader, second = (line["player"]["id"] for line in json.loads(site.ask(table))["items"])

    def top_line() -> bytes:
        return site.ask(f"/leagues/{site.league.slug}/rankings/pgp/").split(b"<tbody")[1].split(b"</tr>")[0]

    before, start = top_line(), time.perf_counter()
    site.post(leader, second)
    until(lambda: top_line() != before)
    return time.perf_counter() - start


def burst(site: Site) -> Iterator[Figure]:
    before = TableStatus.objects.get(league=site.league).recomputes
    yield Figure("Saving a game by API", median_time(site.post, BURST), "s")
    site.settle()
    yield Figure(f"Recomputes for {BURST} saves", TableStatus.objects.get(league=site.league).recomputes - before, "")


def during_a_rebuild(site: Site) -> Iterator[Figure]:
    with ThreadPoolExecutor() as pool:
        rebuilding = pool.submit(command, "recompute", site.league.slug)

        def slowest(work: Callable[[], object]) -> float:
            times = []
            while not rebuilding.done():
                times.append(median_time(work, before=lambda: time.sleep(0.05)))
            return max(times)

        save, view = pool.map(slowest, [site.post, lambda: site.ask(site.any_page())])
        rebuilding.result()
    site.settle()
    yield Figure("During a rebuild, slowest save", save, "s")
    yield Figure("During a rebuild, slowest page", view, "s")


def under_load(site: Site) -> Iterator[Figure]:
    games, start, times = site.league.games.count(), time.monotonic(), []
    errors: list[Exception] = []

    def read() -> None:
        with closing(site.connect()) as connection:
            while time.monotonic() < start + LOAD_SECONDS:
                try:
                    times.append(median_time(lambda: site.ask(site.any_page(), kept=connection)))
                except (OSError, HTTPException) as error:
                    errors.append(error)
                    connection.close()

    with ThreadPoolExecutor(2 * READERS) as pool:
        readers, posts = [pool.submit(read) for _ in range(READERS)], []
        for number in range(POSTS_A_SECOND * LOAD_SECONDS):
            time.sleep(max(0, start + number / POSTS_A_SECOND - time.monotonic()))
            posts.append(pool.submit(site.post))
    errors += [error for each in readers + posts if isinstance(error := each.exception(), Exception)]
    site.settle()
    command("recompute", site.league.slug, "--check")
    yield Figure("Under load, errors", len(errors), "", 0)
    yield Figure("Under load, games lost", games + len(posts) - site.league.games.count(), "", 0)
    yield Figure("Under load, pages a second", len(times) / LOAD_SECONDS, "")
    yield Figure("Under load, 99th percentile", statistics.quantiles(times, n=100)[-1], "s")


def save_with_redis_frozen(site: Site) -> float:
    """CLIENT PAUSE makes the server take connections and answer nothing, as a frozen one does."""
    Redis.from_url(settings.REDIS_URL, **settings.REDIS_OPTIONS).client_pause(5000)
    slowest = max(median_time(site.post) for _ in range(5))
    site.settle()
    return slowest
