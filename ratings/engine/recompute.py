"""Doing a league's pending work, so that readers see the old tables or the new and never a mixture."""

import datetime as dt
import gc
import time
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass

from django.db import transaction
from django.db.models import F
from django.utils import timezone

from leagues.db import delete_rows, snapshot
from leagues.db.locks import exclusive
from leagues.models import League, PendingWork
from leagues.services.editing import BEGINNING
from ratings.engine.play import Settings
from ratings.engine.records import OVERALL_LOG, START, Point, moment_of
from ratings.engine.replay import Progress, Replay, quietly
from ratings.engine.seats import games_from, read_seats
from ratings.engine.store import Packed, Store
from ratings.models import Page, Tables
from ratings.seasons.totals import SeasonUpdate, season_updates

# Replaying more than this in place would keep SQLite's one writer busy for too long, so it is done as a rebuild.
MOST_GAMES_IN_PLACE = 50_000
BYTES_AT_A_TIME = 16_000_000
PAGES_AT_A_TIME = 2_000
# The stored pages may be what is wrong, and a rebuild reads none of them.
FAILURES_BEFORE_A_REBUILD = 3
LONGEST_BACK_OFF = 300


def league_lock(league_id: int, wait: bool = True) -> AbstractContextManager[bool]:
    """Held by whatever writes the league's tables. Take it before opening a transaction."""
    return exclusive(f"league-{league_id}", wait)


def catch_up(league: League, progress: Progress = quietly) -> None:
    """The tables are current when this returns."""
    with league_lock(league.pk):
        do_pending_work(league.pk, progress)


def rebuild(league: League, progress: Progress = quietly) -> None:
    seasons = [PendingWork(league=league, season_id=pk) for pk in league.seasons.values_list("id", flat=True)]
    with league_lock(league.pk):
        PendingWork.objects.bulk_create([PendingWork(league=league, played_at=BEGINNING), *seasons])
        do_pending_work(league.pk, progress)


@dataclass
class Work:
    """Everything that a recompute reads, all from one moment. Whatever is saved later has its own pending row."""

    league: League
    pending: list[int]
    seasons: list[SeasonUpdate]
    since: Point
    replay: Replay | None


def do_pending_work(league_id: int, progress: Progress = quietly) -> None:
    """The caller holds the league's lock."""
    tables, _ = Tables.objects.get_or_create(league_id=league_id)
    store = Store(league_id, tables.generation)
    with noting_failure(tables), collector_paused():
        work = read_work(store, tables.failures >= FAILURES_BEFORE_A_REBUILD)
        if work.replay and work.since == START:
            replace_all(work, work.replay, store, progress)
        elif work.replay:
            outdated = work.replay.rewind(store, work.since)
            # A correction on one board leaves the pages of every other as they were.
            changed = [page for page in work.replay.pages(progress) if outdated.pop(page, None) is None]
            publish(work, store, list(outdated.values()), changed)
        elif work.pending:
            publish(work, store, [], [])


def read_work(store: Store, from_the_start: bool) -> Work:
    with snapshot():
        league = League.objects.get(pk=store.league_id)
        pending = list(league.pending.all())
        season_ids = {row.season_id for row in pending if row.season_id}
        seasons = season_updates(league.seasons.filter(id__among=season_ids) if season_ids else [])
        work = Work(league, [row.pk for row in pending], seasons, START, None)
        if points := [Point(moment_of(row.played_at, row.round), row.game_id) for row in pending if row.played_at]:
            if not from_the_start and not is_deep(league, store, min(points)):
                work.since = min(points)
            work.replay = Replay(Settings.of(league), list(read_seats(games_from(league, work.since))))
        return work


def is_deep(league: League, store: Store, since: Point) -> bool:
    most_pages = 4 * MOST_GAMES_IN_PLACE // OVERALL_LOG.per_page + 1
    return (
        since.moment <= moment_of(BEGINNING)
        or games_from(league, since)[MOST_GAMES_IN_PLACE:].exists()
        or store.pages(OVERALL_LOG, since=since)[most_pages:].exists()
    )


def replace_all(work: Work, replay: Replay, old: Store, progress: Progress) -> None:
    """Write the next generation out of sight, in transactions short enough for saves to get between them."""
    new = Store(old.league_id, old.generation + 1)
    discard_all_but(old)
    pages, size = [], 0
    for page in replay.pages(progress):
        pages.append(page)
        size += len(page.data)
        if size > BYTES_AT_A_TIME:
            with transaction.atomic():
                new.write(pages)
            pages, size = [], 0
    publish(work, new, [], pages)
    discard_all_but(new)


def discard_all_but(store: Store) -> None:
    """Earlier generations, and whatever a killed rebuild left behind."""
    others = Page.objects.filter(league_id=store.league_id).exclude(generation=store.generation)
    ids = list(others.values_list("id", flat=True))
    for start in range(0, len(ids), PAGES_AT_A_TIME):
        began = time.monotonic()
        delete_rows(Page.objects.filter(id__among=ids[start : start + PAGES_AT_A_TIME]))
        time.sleep((time.monotonic() - began) / 2)  # SQLite has no queue: a waiting save must find the lock free.


@transaction.atomic
def publish(work: Work, store: Store, outdated: list[int], pages: list[Packed]) -> None:
    delete_rows(Page.objects.filter(id__among=outdated))
    store.write(pages)
    for season in work.seasons:
        season.save()
    delete_rows(PendingWork.objects.filter(id__among=work.pending))
    Tables.objects.filter(league=work.league).update(
        generation=store.generation,
        updated_at=timezone.now(),
        recomputes=F("recomputes") + 1,
        games_replayed=work.replay.games if work.replay else 0,
        failures=0,
        error="",
        retry_at=None,
    )
    work.league.revise()  # Last, because on PostgreSQL the league's saves wait from here to the commit.


@contextmanager
def noting_failure(tables: Tables) -> Iterator[None]:
    try:
        yield
    except Exception as error:
        failures = tables.failures + 1
        retry_at = timezone.now() + dt.timedelta(seconds=min(2**failures, LONGEST_BACK_OFF))
        Tables.objects.filter(pk=tables.pk).update(failures=failures, error=repr(error)[:1000], retry_at=retry_at)
        raise


@contextmanager
def collector_paused() -> Iterator[None]:
    """A replay makes millions of tuples and no cycles, so Python's search for cycles is time lost."""
    gc.disable()
    try:
        yield
    finally:
        gc.enable()
