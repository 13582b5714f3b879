"""The page that shows a job's progress, and reloads itself until the job is done."""

from collections.abc import Callable

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render

from laurels.jobs.tasks import name_of, progress_of
from laurels.models import Job
from leagues.models import League


def job_of(league: League, handler: Callable[[Job], object], job_id: int) -> Job:
    return get_object_or_404(league.jobs, pk=job_id, handler=name_of(handler))


def waiting(request: HttpRequest, job: Job, title: str) -> HttpResponse:
    _, done, total = progress_of(job)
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
