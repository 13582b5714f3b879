"""Celery only wakes a worker. What there is to do is in the database, so a lost or repeated message does no harm."""

import logging
import time
from collections import Counter

from celery import Task, shared_task
from django.db.models import QuerySet
from django.utils import timezone

from leagues.apart import apart
from leagues.models import PendingWork
from ratings.engine.recompute import TooLarge, do_pending_work, league_lock

log = logging.getLogger(__name__)

# Resting between recomputes, longer while each finds several saves waiting, turns a flood into a few recomputes.
FIRST_REST, LONGEST_REST = 0.05, 0.6
# About as long to replay as a process takes to start.
MOST_GAMES_IN_THE_WORKER = 20_000


def due_work() -> QuerySet[PendingWork]:
    """Leaves out the leagues that are backing off after a failure."""
    return PendingWork.objects.exclude(league__tables__retry_at__gt=timezone.now())


def saves_waiting(league_id: int) -> int:
    """A save leaves at most one row for its games, and one for each season."""
    return max(Counter(due_work().filter(league=league_id).values_list("season_id")).values(), default=0)


@shared_task(name="ratings.tasks.update_tables")  # type: ignore[untyped-decorator]
def update_tables(league_id: int) -> None:
    rest = FIRST_REST
    # Asked again after letting go: a save's own message may have found the lock held.
    while saves := saves_waiting(league_id):
        rest = min(2 * rest, LONGEST_REST) if saves > 1 else FIRST_REST
        try:
            with league_lock(league_id, wait=False) as held:
                if not held:
                    return
                do_pending_work(league_id, most_games=MOST_GAMES_IN_THE_WORKER)
                time.sleep(rest)
        except TooLarge:
            if not apart(replay_at_length, league_id):
                return


def replay_at_length(league_id: int) -> None:
    with league_lock(league_id):
        if saves_waiting(league_id):
            do_pending_work(league_id)


def wake(task: Task, pk: int) -> bool:
    """Returns whether the broker took the message."""
    try:
        task.delay(pk)
    except Exception as error:  # Whatever ails the broker, the change is saved and the sweep will find it.
        log.warning("The broker did not take a message, so the sweep will do the work: %s", error)
        return False
    return True


def wake_for_league(league_id: int, outdates_tables: bool, **signal: object) -> None:
    if outdates_tables:
        wake(update_tables, league_id)
