"""Doing a league's pending work, so that readers see the old tables or the new and never a mixture."""

import datetime as dt
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from functools import partial

from django.db import transaction
from django.db.models import F
from django.dispatch import Signal
from django.utils import timezone

from leagues.db import delete_rows, snapshot
from leagues.db.locks import exclusive, giving_way
from leagues.models import League, PendingWork
from leagues.progress import Progress, collector_paused, quietly
from leagues.services.editing import BEGINNING
from ratings.engine.layout import LAYOUT, Layout, layout_named, layout_of
from ratings.engine.reading import Ratings, Trial
from ratings.engine.replay import Replay
from ratings.engine.scopes import OVERALL
from ratings.engine.seats import games_from
from ratings.engine.store import Packed, Store, Taken
from ratings.models import PackedPage, TableStatus
from ratings.moments import START, Point, moment_of
from ratings.seasons.totals import season_updates
from ratings.systems.base import System

# Replaying more than this in place would keep SQLite's one writer busy for too long, so it is done as a rebuild.
MOST_GAMES_IN_PLACE = 50_000
BYTES_AT_A_TIME = 4_000_000
PAGES_AT_A_TIME = 2_000
# The stored pages may be what is wrong, and a rebuild reads none of them.
FAILURES_BEFORE_A_REBUILD = 3
LONGEST_BACK_OFF = 300

# Sent with `league_id` once new tables are committed. The league's lock is still held, so a receiver must be quick.
tables_published = Signal()


class TooLarge(Exception):
    """The work would replay more games than the caller allows. Nothing has been done."""


def league_lock(league_id: int, wait: bool = True) -> AbstractContextManager[bool]:
    """Held by whatever writes the league's tables. Take it before opening a transaction."""
    return exclusive(f"league-{league_id}", wait)


def catch_up(league: League, progress: Progress = quietly) -> None:
    """The tables are current when this returns."""
    with league_lock(league.pk):
        do_pending_work(league.pk, progress)


@contextmanager
def current_ratings(league: League, system: System | None = None, as_of: dt.date | None = None) -> Iterator[Ratings]:
    """For a command, since there may be no worker running. They have this system even if the league does not use it."""
    if Ratings(league).is_updating:
        catch_up(league)
    with snapshot():
        ratings = Ratings(league, as_of)
        yield Trial(league, [system], as_of) if system and not ratings.has(system) else ratings


def request_rebuilds() -> None:
    """For every league whose pages have another layout than this code reads."""
    for status in TableStatus.objects.exclude(layout=LAYOUT).filter(league__pending=None):
        status.league.pending.create(played_at=BEGINNING)
        status.league.revise()  # So that pages say that they are updating.


def rebuild(league: League, progress: Progress = quietly) -> None:
    seasons = [PendingWork(league=league, season_id=pk) for pk in league.seasons.values_list("id", flat=True)]
    with league_lock(league.pk):
        PendingWork.objects.bulk_create([PendingWork(league=league, played_at=BEGINNING), *seasons])
        do_pending_work(league.pk, progress)


class Work:
    """Everything that a recompute reads, all from one moment. Whatever is saved later has its own pending row."""

    @snapshot()
    def __init__(self, store: Store, status: TableStatus, most_games: int | None) -> None:
        self.league = league = League.objects.get(pk=store.league_id)
        self.pending, layout = list(league.pending.all()), layout_of(league)
        season_ids = {row.season_id for row in self.pending if row.season_id}
        self.seasons = season_updates(league.seasons.filter(id__among=season_ids) if season_ids else [])
        points = [Point(moment_of(row.played_at, row.round), row.game_id) for row in self.pending if row.played_at]
        if status.layout != LAYOUT or not layout_named(status.systems).holds(layout):
            points.append(START)
        is_sound = status.failures < FAILURES_BEFORE_A_REBUILD and status.systems == layout.names
        self.since = min(points) if points and is_sound and not is_deep(league, layout, store, min(points)) else START
        if points and most_games and games_from(league, self.since)[most_games:].exists():
            raise TooLarge
        self.replay = Replay(league, layout, games_from(league, self.since)) if points else None


def do_pending_work(league_id: int, progress: Progress = quietly, most_games: int | None = None) -> None:
    """The caller holds the league's lock."""
    status, _ = TableStatus.objects.get_or_create(league_id=league_id)
    store = Store(league_id, status.generation)
    try:
        with collector_paused():
            work = Work(store, status, most_games)
            if work.replay and work.since == START:
                replace_all(work, work.replay.pages(progress), store)
            elif work.replay:
                outdated = Taken(store, work.since)
                # A correction on one board leaves the pages of every other as they were.
                changed = [page for page in work.replay.pages(progress, outdated) if outdated.pop(page, None) is None]
                publish(work, store, list(outdated.values()), changed)
            elif work.pending:
                publish(work, store, [], [])
    except TooLarge:
        raise
    except Exception as error:
        failures = status.failures + 1
        retry_at = timezone.now() + dt.timedelta(seconds=min(2**failures, LONGEST_BACK_OFF))
        TableStatus.objects.filter(pk=status.pk).update(failures=failures, error=repr(error)[:1000], retry_at=retry_at)
        raise


def is_deep(league: League, layout: Layout, store: Store, since: Point) -> bool:
    log = layout.shapes[OVERALL].log
    most_pages = 4 * MOST_GAMES_IN_PLACE // log.per_page + 1
    return (
        since.moment <= moment_of(BEGINNING)
        or games_from(league, since)[MOST_GAMES_IN_PLACE:].exists()
        or store.pages(log, since=since)[most_pages:].exists()
    )


def replace_all(work: Work, fresh: Iterator[Packed], old: Store) -> None:
    """Write the next generation out of sight, in transactions short enough for saves to get between them."""
    new = Store(old.league_id, old.generation + 1)
    discard_all_but(old)
    pages, size = [], 0
    for page in fresh:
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
    others = PackedPage.objects.filter(league_id=store.league_id).exclude(generation=store.generation)
    ids = sorted(others.values_list("id", flat=True))  # As they lie on the disk.
    for start in range(0, len(ids), PAGES_AT_A_TIME):
        with giving_way():
            delete_rows(PackedPage.objects.filter(id__among=ids[start : start + PAGES_AT_A_TIME]))


@transaction.atomic
def publish(work: Work, store: Store, outdated: list[int], pages: list[Packed]) -> None:
    delete_rows(PackedPage.objects.filter(id__among=outdated))
    store.write(pages)
    for season in work.seasons:
        season.save()
    delete_rows(PendingWork.objects.filter(id__among=[row.pk for row in work.pending]))
    TableStatus.objects.filter(league=work.league).update(
        generation=store.generation,
        updated_at=timezone.now(),
        recomputes=F("recomputes") + 1,
        layout=LAYOUT,
        systems=work.replay.layout.names if work.replay else F("systems"),
        games_replayed=work.replay.games if work.replay else 0,
        failures=0,
        error="",
        retry_at=None,
    )
    transaction.on_commit(partial(tables_published.send_robust, TableStatus, league_id=work.league.pk))
    # Last, because on PostgreSQL the league's saves wait from here to the commit.
    work.league.revise(only_games=not work.seasons)
