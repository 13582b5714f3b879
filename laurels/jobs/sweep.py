"""Every worker looks for unfinished work, whose message may have been lost, and sends Celery another.

Only while the broker is down does the sweep do the work itself.
"""

import logging
import threading
import time
from typing import NamedTuple

from celery import Task, bootsteps
from django.db import close_old_connections, connection
from django.db.models import Max

from laurels.announcements.tasks import announce, watched
from laurels.importer.uploads import discard_stale_uploads
from laurels.jobs.tasks import purge_finished_jobs, run_job_apart
from laurels.models import Job
from ratings.engine.recompute import request_rebuilds
from ratings.tasks import due_work, update_tables, wake

log = logging.getLogger(__name__)

SECONDS_BETWEEN_SWEEPS = 0.5
# Work that has had a message is most likely queued or under way.
SECONDS_UNTIL_SENT_AGAIN = 5
SECONDS_TO_CONNECT = 3
MOST_OF_A_KIND = 4

is_listening, is_called = threading.Event(), threading.Event()
# The leagues that had a webhook at the last sweep, so that the others need no query to find that they have none.
announcing: set[int] = set()


class Listening(bootsteps.StartStopStep):
    """A broker that is back takes messages well before Celery next tries to connect to it."""

    requires = ("celery.worker.consumer.tasks:Tasks",)  # type: ignore[assignment]

    def start(self, parent: object) -> None:
        is_listening.set()

    def stop(self, parent: object) -> None:
        is_listening.clear()


class Work(NamedTuple):
    task: Task
    pk: int
    state: object = None  # Such as a league's latest pending row: each new state gets a message of its own.


class Sweep:
    def __init__(self) -> None:
        self.sent: dict[Work, float] = {}
        self.running: dict[tuple[Task, int], threading.Thread] = {}

    def for_ever(self) -> None:
        is_listening.wait(SECONDS_TO_CONNECT)
        while True:
            self.once()
            is_called.wait(SECONDS_BETWEEN_SWEEPS)
            is_called.clear()

    def once(self) -> None:
        now, broker_is_up = time.monotonic(), is_listening.is_set()
        self.sent = {work: at for work, at in self.sent.items() if broker_is_up and now < at + SECONDS_UNTIL_SENT_AGAIN}
        self.running = {key: thread for key, thread in self.running.items() if thread.is_alive()}
        for work in waiting_work():
            if work in self.sent or (work.task, work.pk) in self.running:
                continue
            if broker_is_up := broker_is_up and wake(work.task, work.pk):
                self.sent[work] = now
            elif sum(task is work.task for task, _pk in self.running) < MOST_OF_A_KIND:
                thread = self.running[work.task, work.pk] = threading.Thread(target=do, args=[work], daemon=True)
                thread.start()


def waiting_work() -> list[Work]:
    try:
        close_old_connections()
        discard_stale_uploads()
        purge_finished_jobs()
        request_rebuilds()
        leagues = due_work().values_list("league").annotate(Max("id"))
        jobs = Job.objects.filter(finished_at=None).values_list("id", flat=True)
        work = [*(Work(update_tables, *each) for each in leagues), *(Work(run_job_apart, pk) for pk in jobs)]
        return [*work, *announcements()]
    except Exception as error:
        log.warning("The sweep could not read the database: %s", error)
        return []


def announcements() -> list[Work]:
    webhooks = list(watched())
    announcing.clear()
    announcing.update(league for _pk, league, _state in webhooks)
    return [Work(announce, pk, state) for pk, _league, state in webhooks if state]


def sweep_now(league_id: int, **signal: object) -> None:
    """So that an announcement follows its tables at once. It neither waits nor fails."""
    if league_id in announcing:
        is_called.set()


def do(work: Work) -> None:
    try:
        work.task(work.pk)
    except Exception:
        log.exception("%s(%s) failed", work.task.name, work.pk)
    finally:
        connection.close()
