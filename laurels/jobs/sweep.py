"""Finding work whose message was lost. Every worker sweeps, and without the broker, which may be what is broken."""

import logging
import threading
import time
from typing import Any

from django.db import close_old_connections, connection

from laurels.importer.uploads import discard_stale_uploads
from laurels.jobs.tasks import purge_finished_jobs, run_job
from laurels.models import Job
from ratings.engine.recompute import request_rebuilds
from ratings.tasks import due_work, update_tables

log = logging.getLogger(__name__)

SECONDS_BETWEEN_SWEEPS = 0.5
MOST_AT_ONCE = 8


def sweep_for_ever() -> None:
    running: dict[tuple[Any, int], threading.Thread] = {}
    while True:
        running = {work: thread for work, thread in running.items() if thread.is_alive()}
        for work in waiting_work():
            if work not in running and len(running) < MOST_AT_ONCE:
                running[work] = threading.Thread(target=do, args=work, daemon=True)
                running[work].start()
        time.sleep(SECONDS_BETWEEN_SWEEPS)


def waiting_work() -> list[tuple[Any, int]]:
    try:
        close_old_connections()
        discard_stale_uploads()
        purge_finished_jobs()
        request_rebuilds()
        leagues = due_work().values_list("league", flat=True).distinct()
        jobs = Job.objects.filter(finished_at=None).values_list("id", flat=True)
        return [*((update_tables, pk) for pk in leagues), *((run_job, pk) for pk in jobs)]
    except Exception as error:
        log.warning("The sweep could not read the database: %s", error)
        return []


def do(task: Any, pk: int) -> None:
    try:
        task(pk)
    except Exception:
        log.exception("%s(%s) failed", task.name, pk)
    finally:
        connection.close()
