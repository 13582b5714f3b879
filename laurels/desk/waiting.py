"""Waiting for the worker, on a page that reloads itself until the job is done.

Some changes, such as an undo, are usually instant but can be huge. `perform` sends only a huge one to the worker.
"""

from collections.abc import Callable

from django.contrib import messages
from django.db.models import Model, QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _

from laurels.desk.access import DeskRequest, desk_view
from laurels.jobs import tasks
from laurels.models import Job
from leagues.models import League, Role
from leagues.services.basis import Outdated
from leagues.services.editing import actor_for

# About a second's work.
MOST_RECORDS_AT_ONCE = 5_000


def job_of(league: League, handler: Callable[[Job], object], job_id: int) -> Job:
    return get_object_or_404(league.jobs, pk=job_id, handler=tasks.name_of(handler))


def waiting(request: HttpRequest, job: Job, title: str) -> HttpResponse:
    _stage, done, total = tasks.progress_of(job)
    response = render(request, "desk/waiting.html", {"title": title, "done": done, "total": total})
    response["Refresh"] = "1"
    return response


def report_back(request: HttpRequest, job: Job, title: str, onward: str, failure: str = "%(reason)s") -> HttpResponse:
    """Waits for a job whose result is a sentence, and then says it on the page at `onward`."""
    if job.finished_at is None:
        return waiting(request, job, title)
    if job.error:
        messages.error(request, failure % {"reason": job.error})
    else:
        messages.success(request, str(job.result))
    return redirect(onward)


def perform(request: DeskRequest, action: Callable[..., str], size: int, onward: str, **ids: object) -> HttpResponse:
    """`action(league, actor, **ids)` returns what to tell the person, or refuses. It must be safe to repeat."""
    name = tasks.name_of(action)  # Whatever the size, so that an unregistered action fails in any test.
    if size <= MOST_RECORDS_AT_ONCE:
        messages.success(request, action(request.league, request.actor, **ids))
        return redirect(onward)
    job = tasks.start(
        request.league, request.user, run, action=name, onward=onward, back=request.get_full_path(), ids=ids
    )
    return redirect("desk:large_change", request.league.slug, job.pk)


def size_of(records: QuerySet[Model]) -> int:
    """Counted only as far as `perform` needs."""
    return records[: MOST_RECORDS_AT_ONCE + 1].count()


@tasks.registered("large_change")
def run(job: Job) -> str:
    assert job.user is not None
    action = tasks.REGISTERED[job.arguments["action"]]
    try:
        return str(action(job.league, actor_for(job.user, job.league), **job.arguments["ids"]))
    except Outdated:  # The page that was confirmed has the new preview.
        job.arguments["onward"] = job.arguments["back"]
        job.save(update_fields=["arguments"])
        raise


@desk_view(Role.ORGANISER)
def large_change(request: DeskRequest, league: League, pk: int) -> HttpResponse:
    job = job_of(league, run, pk)
    return report_back(request, job, _("Working through the results…"), job.arguments["onward"])
