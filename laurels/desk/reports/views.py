from django.contrib import messages
from django.core.paginator import Paginator
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from laurels.desk.access import DeskRequest, desk_view
from laurels.desk.reports.cards import cards_of
from laurels.desk.reports.mistakes import answer_mistake, reopen
from laurels.desk.reports.submitted import answer_submission
from laurels.models import Report
from leagues.db import snapshot
from leagues.errors import Refused
from leagues.models import League, Role

PER_PAGE = 20


@desk_view(Role.ORGANISER)
def queue(request: DeskRequest, league: League) -> HttpResponse:
    waiting, shows_past = league.reports.waiting(), "past" in request.GET
    reports = league.reports.exclude(pk__in=waiting).order_by("-id") if shows_past else waiting.order_by("id")
    with snapshot():
        page = Paginator(reports, PER_PAGE).get_page(request.GET.get("page"))
        context = {"cards": cards_of(league, request.actor, list(page)), "page": page, "shows_past": shows_past}
    return render(request, "desk/queue/list.html", context)


@desk_view(Role.ORGANISER)
@require_POST
def answer(request: DeskRequest, league: League, pk: int) -> HttpResponse:
    report = get_object_or_404(league.reports, pk=pk)
    onward = None
    try:
        onward = act_on(request, report)
    except Refused as refusal:
        messages.error(request, str(refusal))
    return onward or redirect("desk:home" if "front" in request.POST else "desk:queue", league.slug)


def act_on(request: DeskRequest, report: Report) -> HttpResponse | None:
    """The page to go on to, or None for the queue."""
    if "reopen" in request.POST:
        reopen(request, report)
        return None
    if not request.league.reports.waiting().filter(pk=report.pk).exists():
        raise Refused(_("Someone has already dealt with that report."))
    if report.is_submission:
        return answer_submission(request, report)
    return answer_mistake(request, cards_of(request.league, request.actor, [report])[0])
