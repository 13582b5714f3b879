"""Reading pages while the worker saves a large import into the same league, and games keep being posted to it."""

import datetime as dt
import heapq
import random
import sys
import time
from collections.abc import Callable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import closing
from typing import Any, NamedTuple

from django.contrib.auth.models import User
from django.core.files.uploadedfile import SimpleUploadedFile
from django.test.client import BOUNDARY, MULTIPART_CONTENT, Client, encode_multipart
from django.urls import reverse

from benchmarks import memory
from benchmarks.generate import FIRST_GAME, SPAN
from benchmarks.live import POSTS_A_SECOND, Failed, Site, until
from benchmarks.timing import Figure, median_time
from laurels.importer import uploads
from laurels.models import Upload
from leagues import limits
from leagues.models import League
from leagues.services.editing import BEGINNING

PAGES_A_SECOND = 10
MOST_SECONDS = 600
CRAWLED = 3000


class Visit(NamedTuple):
    seconds: float
    path: str
    asked_at: float


def figures(league: League, seed: int, megabytes: float) -> Iterator[Figure]:
    site, during = Site(league), f"During a {megabytes:g} MB import"
    content = winners_and_losers(league, seed, min(round(megabytes * 2**20), limits.UPLOAD))
    with site.serving():
        until(site.is_up)
        site.post()
        site.crawl(CRAWLED)
        crawled, processes = memory.megabytes(site.pid), len(memory.family(site.pid))

        def wait_until_idle() -> None:
            site.settle()
            until(lambda: len(memory.family(site.pid)) == processes)  # A replay ends by clearing the old tables.

        with memory.sampling(site.pid) as rebuilding:
            league.pending.create(played_at=BEGINNING)
            wait_until_idle()
        with memory.sampling(site.pid) as uploading:
            owner, games = Owner(site), league.games.count()
            upload = owner.previewed(content)
            start = time.monotonic()
            owner.publish(upload)
            pages, posts = load(site, until_done=lambda: not is_at_work(upload))
            seconds = time.monotonic() - start
            wait_until_idle()
        uploaded = memory.megabytes(site.pid)
    saved = [post.result() for post in posts if not post.exception()]
    refused = [post for post in posts if isinstance(error := post.exception(), Failed) and error.status == 503]
    errors = sum(bool(each.exception()) for each in pages + posts) - len(refused)
    upload.refresh_from_db()
    report = uploads.stored_report(upload)
    assert upload.receipt, f"Not saved: {report and (report.faults, report.open_questions, report.outdated)}"
    assert league.games.count() <= games + upload.receipt["added"] + len(saved), "A refused game was stored"
    slowest = heapq.nlargest(5, (page.result() for page in pages if not page.exception()))
    for each in slowest:
        print(f"  {each.seconds:7.2f} s  {each.path}, asked for after {each.asked_at:g} s", file=sys.stderr)
    yield Figure(f"{during}, slowest page", slowest[0].seconds, "s", 1)
    yield Figure(f"{during}, errors", errors, "", 0)
    yield Figure(f"{during}, accepted games lost", len(saved) - league.games.filter(id__among=saved).count(), "", 0)
    yield Figure(f"{during}, games accepted", len(saved), "")
    yield Figure(f"{during}, games told to try again", len(refused), "")
    yield Figure(f"{during}, time to save it", seconds, "s")
    yield Figure("All of `serve` (PSS), after a crawl", crawled, "MB")
    yield Figure(f"All of `serve` (PSS), after a crawl and a {megabytes:g} MB upload", uploaded, "MB", 400)
    yield Figure("All of `serve` (PSS), peak during a rebuild", max(rebuilding), "MB")
    yield Figure(f"All of `serve` (PSS), peak during a {megabytes:g} MB upload and its replay", max(uploading), "MB")


def winners_and_losers(league: League, seed: int, size: int) -> bytes:
    chance, names = random.Random(seed), list(league.players.order_by("id").values_list("name", flat=True))
    content = bytearray(b"date,winner,loser\n")
    while True:
        day = FIRST_GAME.date() + dt.timedelta(days=SPAN.days * len(content) // size)
        line = ",".join([day.isoformat(), *chance.sample(names, 2)]).encode() + b"\n"
        if len(content) + len(line) > size:
            return bytes(content)
        content += line


class Owner:
    """Sends the desk's forms to the real server, because receiving a file takes a web process's memory too."""

    def __init__(self, site: Site) -> None:
        client, token = Client(), "c" * 32
        client.force_login(User.objects.create_superuser("importer"))
        cookies = f"sessionid={client.session.session_key}; csrftoken={token}"
        self.site, self.headers = site, {"Cookie": cookies, "X-CSRFToken": token, "Content-Type": MULTIPART_CONTENT}

    def send(self, path: str, **fields: object) -> None:
        with closing(self.site.connect()) as connection:
            connection.request("POST", path, encode_multipart(BOUNDARY, fields), self.headers)
            if (status := connection.getresponse().status) != 302:
                raise Failed(path, status)

    def previewed(self, content: bytes) -> Upload:
        league = self.site.league
        self.send(reverse("desk:import", args=[league.slug]), file=SimpleUploadedFile("results.csv", content))
        upload = league.uploads.defer("content").latest("id")
        until(lambda: not is_at_work(upload))
        return upload

    def publish(self, upload: Upload) -> None:
        self.send(reverse("desk:import_preview", args=[upload.league.slug, upload.pk]), action="publish", copies="add")


def is_at_work(upload: Upload) -> bool:
    return Upload.objects.filter(pk=upload.pk, job__isnull=False, job__finished_at=None).exists()


def visit(site: Site, path: str, asked_at: float) -> Visit:
    return Visit(median_time(lambda: site.ask(path)), path, asked_at)


def load(site: Site, until_done: Callable[[], bool]) -> tuple[list[Future[Any]], list[Future[Any]]]:
    """By the clock, however slow the answers are, so that a stall cannot hide by holding up the next request."""
    pages: list[Future[Any]] = []
    posts: list[Future[Any]] = []
    start = time.monotonic()
    with ThreadPoolExecutor(200) as pool:
        for number in range(MOST_SECONDS * PAGES_A_SECOND):
            time.sleep(max(0, start + number / PAGES_A_SECOND - time.monotonic()))
            path = site.any_page() if number % PAGES_A_SECOND else "/healthz"
            pages.append(pool.submit(visit, site, path, number / PAGES_A_SECOND))
            if number % (PAGES_A_SECOND // POSTS_A_SECOND) == 0:
                posts.append(pool.submit(site.post))
            if until_done():
                break
    return pages, posts
