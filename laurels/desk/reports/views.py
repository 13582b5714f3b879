"""The queue, and answering a reported mistake or a submitted game."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

from django.contrib import messages
from django.core.paginator import Paginator
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.html import format_html, format_html_join
from django.views.decorators.http import require_POST

from laurels.desk.access import DeskRequest, desk_view
from laurels.desk.player_accounts import waiting_claims
from laurels.desk.reports.cards import MOST_SHOWN, cards_of
from laurels.desk.results.lines import basis_of, lines_of, require_as_shown
from laurels.handover import calendar
from laurels.handover.sending import waiting_sheets
from laurels.models import Report, Verdict
from laurels.reports import submissions
from leagues.db import snapshot
from leagues.errors import NotAllowed, Refused
from leagues.models import Action, League, Role
from leagues.services.editing import Edit, editing
from leagues.words import gettext as _

PER_PAGE = 20


@desk_view(Role.ORGANISER)
def queue(request: DeskRequest, league: League) -> HttpResponse:
    waiting, shows_past = league.reports.for_organisers(league), "past" in request.GET
    # What players settled among themselves never was a report.
    past = league.reports.exclude(pk__in=waiting).exclude(claim__isnull=False, is_submission=True, verdict="")
    reports = past.order_by("-id") if shows_past else waiting.order_by("id")
    with snapshot():
        page = Paginator(reports, PER_PAGE).get_page(request.GET.get("page"))
        context = {"cards": cards_of(league, request.actor, list(page)), "page": page, "shows_past": shows_past}
    if request.actor.is_staff and not shows_past:
        context["sheets"] = waiting_sheets(league)
    return render(request, "desk/queue/list.html", context | {"claims": not shows_past and waiting_claims(league)})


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
    answers = OF_A_SUBMISSION if report.is_submission else OF_A_PROPOSAL if report.proposal else OF_A_MISTAKE
    if "reopen" in request.POST:
        reopen(request, report)
        return None
    if not request.league.reports.waiting().filter(pk=report.pk).exists():
        raise Refused(_("Someone has already dealt with that report."))
    return next((act(request, report) for button, act in answers.items() if button in request.POST), None)


def dismiss_mistake(request: DeskRequest, report: Report) -> None:
    """A reported mistake waits until someone who can put it right has answered it."""
    if left_for := cards_of(request.league, request.actor, [report])[0].left_for:
        raise NotAllowed(left_for)
    submissions.decide(report, request.actor, Verdict.DISMISSED)
    messages.success(request, _("The report is dismissed."))


def accept_mistake(request: DeskRequest, report: Report) -> HttpResponse | None:
    """Leads straight to what needs correcting, with the visitor's words still in view."""
    (card,) = cards_of(request.league, request.actor, [report])
    if report.claim_id and card.url and not card.left_for:  # It waits until the player is anonymised.
        return redirect(card.url)
    if card.left_for:
        level, words = messages.WARNING, f"{card.left_for} {_('It says:')}"
    else:
        submissions.decide(report, request.actor, Verdict.ACCEPTED)
        level, words = messages.INFO, _("The report is accepted. It says:")
    links = format_html_join("", ' · <a href="{}">{}</a>', (link for link in card.links if link.url != card.url))
    messages.add_message(request, level, format_html("{} <q>{}</q>{}", words, report.message, links))
    return redirect(card.url) if card.url else None


def accept_proposal(request: DeskRequest, report: Report) -> HttpResponse:
    with editing(request.league, request.actor, Action.ADD) as edit:
        event = calendar.accept_proposal(edit, report)
    messages.success(request, _("The event is in the calendar. You can correct its details here."))
    return redirect("desk:event_edit", request.league.slug, event.pk)


def reopen(request: DeskRequest, report: Report) -> None:
    """Anyone may, since it only asks for a second look."""
    if report.is_submission:
        raise Refused(_("A submitted game comes back to the queue when its answer is undone in the history."))
    Report.objects.filter(pk=report.pk).update(verdict="", decided_by="")
    messages.success(request, _("The report is waiting again."))


def dismiss_submission(request: DeskRequest, report: Report) -> None:
    with as_shown(request, report, Action.DELETE) as edit:
        submissions.dismiss(edit, report)
    messages.success(request, _("The game is dismissed. You can undo that from the history."))


def correct_submission(request: DeskRequest, report: Report) -> HttpResponse:
    with editing(request.league, request.actor) as edit:
        submissions.take_up(edit, report)
    messages.info(request, _("To accept the game as you save it, untick “Keep as a draft”."))
    return redirect("desk:game_edit", request.league.slug, report.game_id)


@contextmanager
def as_shown(request: DeskRequest, report: Report, action: Action) -> Iterator[Edit]:
    """An edit that is refused if the draft has been corrected since its card was shown."""
    with editing(request.league, request.actor, action) as edit:
        require_as_shown(edit.league, "game", [report.game_id or 0], request.POST.get("basis"))
        yield edit


def accept_submission(request: DeskRequest, report: Report) -> HttpResponse | None:
    try:
        with as_shown(request, report, Action.EDIT) as edit:
            game = submissions.accept(edit, report, is_another="another" in request.POST)
    except submissions.Repeated as repeated:
        sent, *twins = lines_of(request.league, "game", [report.game_id or 0, *repeated.twins[:MOST_SHOWN]])
        context = {"report": report, "sent": [sent], "twins": twins, "basis": basis_of([sent])}
        return render(request, "desk/queue/twice.html", context)
    if reason := game.why_uncounted():
        messages.warning(request, _("The game is accepted, but does not count. %(reason)s") % {"reason": reason})
    else:
        messages.success(request, _("The game is accepted, and now counts."))
    return None


# By the button that was pressed.
Answers = dict[str, Callable[[DeskRequest, Report], HttpResponse | None]]
OF_A_MISTAKE: Answers = {"accept": accept_mistake, "dismiss": dismiss_mistake}
OF_A_SUBMISSION: Answers = {"accept": accept_submission, "dismiss": dismiss_submission, "correct": correct_submission}
OF_A_PROPOSAL = {**OF_A_MISTAKE, "accept": accept_proposal}
