"""Celery only wakes a worker. What there is to do is in the database, so a lost or repeated message does no harm."""

import logging
import time

from celery import Task, shared_task
from django.db.models import QuerySet
from django.utils import timezone

from leagues.models import PendingWork
from ratings.engine.recompute import do_pending_work, league_lock

log = logging.getLogger(__name__)

# Resting between recomputes, longer while saves keep coming, turns a burst of saves into a few recomputes.
FIRST_REST, LONGEST_REST = 0.1, 0.6


def due_work() -> QuerySet[PendingWork]:
    """Leaves out the leagues that are backing off after a failure."""
    return PendingWork.objects.exclude(league__tables__retry_at__gt=timezone.now())


@shared_task(name="ratings.tasks.update_tables")  # type: ignore[untyped-decorator]
def update_tables(league_id: int) -> None:
    rest = FIRST_REST
    # Asked again after letting go: a save's own message may have found the lock held.
    while due_work().filter(league=league_id).exists():
        with league_lock(league_id, wait=False) as held:
            if not held:
                return
            do_pending_work(league_id)
            time.sleep(rest)
        rest = min(2 * rest, LONGEST_REST)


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
