"""Running long work in the worker, once, whatever is lost or killed on the way."""

import datetime as dt
import logging
from collections.abc import Callable
from functools import partial
from importlib import import_module
from typing import TypeVar

from celery import shared_task
from django.conf import settings
from django.contrib.auth.models import User
from django.core.cache import cache
from django.core.exceptions import ImproperlyConfigured
from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext as _

from laurels.hosting.cache_outages import unless_cache_is_down
from laurels.models import Job
from leagues.apart import apart
from leagues.db import is_outage
from leagues.db.locks import exclusive
from leagues.errors import Refused
from leagues.models import League
from ratings.tasks import wake

log = logging.getLogger(__name__)

# A job that keeps killing its worker is given up.
MOST_ATTEMPTS = 3
# Long enough for whoever asked to come back for the answer, which may name people.
KEPT_FOR = dt.timedelta(days=1)
# Jobs are stored under these names, so changing one needs a migration. The function itself can move freely.
REGISTERED: dict[str, Callable[..., object]] = {}
# Loading the pages registers every job, but takes 25 MB, which an import cannot spare.
HOMES = {"import": "laurels.importer.uploads"}
Work = TypeVar("Work", bound=Callable[..., object])


def registered(name: str) -> Callable[[Work], Work]:
    """For a job's handler, or the action of a large change."""

    def register(work: Work) -> Work:
        if REGISTERED.setdefault(name, work) is not work:
            raise ImproperlyConfigured(f"Two kinds of job are called {name}.")
        return work

    return register


def name_of(work: Callable[..., object]) -> str:
    return {each: name for name, each in REGISTERED.items()}[work]


def start(league: League, user: User | None, handler: Callable[[Job], object], **arguments: object) -> Job:
    """The handler returns JSON or raises Refused. After a crash it runs again, so it must be safe to repeat."""
    job = Job.objects.create(league=league, user=user, handler=name_of(handler), arguments=arguments)
    transaction.on_commit(partial(wake, run_job_apart, job.pk))
    return job


@shared_task(name="laurels.jobs.run_job")  # type: ignore[untyped-decorator]
def run_job_apart(job_id: int) -> None:
    if Job.objects.filter(pk=job_id, finished_at=None).exists():
        apart(run_job, job_id)


def run_job(job_id: int) -> None:
    with exclusive(f"job-{job_id}", wait=False) as held:
        if held and (job := Job.objects.filter(pk=job_id, finished_at=None).first()):
            job.attempts += 1
            row = Job.objects.filter(pk=job_id)  # It may go at any time, with its league.
            if row.update(attempts=job.attempts):
                attempt(job)
                row.update(finished_at=timezone.now(), result=job.result, error=job.error)


def attempt(job: Job) -> None:
    try:
        if job.attempts > MOST_ATTEMPTS:
            raise Refused(_("The worker stopped each time it tried this."))
        import_module(HOMES.get(job.handler, settings.ROOT_URLCONF))
        job.result = REGISTERED[job.handler](job)
    except Refused as refusal:
        job.error = str(refusal)
    except Exception as error:
        if is_outage(error) and job.attempts < MOST_ATTEMPTS:
            raise  # It stays unfinished, for the sweep.
        if Job.objects.filter(pk=job.pk).exists():
            log.exception("Job %s failed", job.pk)
        job.error = _("Something went wrong. The site's log has the details.")


def purge_finished_jobs() -> None:
    old = Job.objects.filter(finished_at__lt=timezone.now() - KEPT_FOR)
    if old.exists():  # Asked first, so that an idle site never takes SQLite's write lock.
        old.delete()


def report_progress(job: Job, stage: str, done: int, total: int) -> None:
    """Through the cache, because nobody else can see the job's transaction until it ends."""
    with unless_cache_is_down():
        cache.set(f"job-{job.pk}", (stage, done, total), 600)


def progress_of(job: Job) -> tuple[str, int, int]:
    with unless_cache_is_down():
        return cache.get(f"job-{job.pk}") or ("", 0, 0)
    return "", 0, 0
