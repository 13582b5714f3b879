"""A reported mistake waits until someone who can put it right has answered it."""

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect
from django.utils.html import format_html, format_html_join
from django.utils.translation import gettext as _

from laurels.desk.access import DeskRequest
from laurels.desk.reports.cards import Card
from laurels.models import Report, Verdict
from laurels.reports.submissions import decide
from leagues.errors import NotAllowed, Refused


def answer_mistake(request: DeskRequest, card: Card) -> HttpResponse | None:
    """The page to go on to, or None for the queue."""
    if "accept" in request.POST:
        return accept(request, card)
    if "dismiss" in request.POST:
        if card.left_for:
            raise NotAllowed(card.left_for)
        decide(card.report, request.actor, Verdict.DISMISSED)
        messages.success(request, _("The report is dismissed."))
    return None


def accept(request: DeskRequest, card: Card) -> HttpResponse | None:
    """Leads straight to what needs correcting, with the visitor's words still in view."""
    if card.left_for:
        level, words = messages.WARNING, f"{card.left_for} {_('It says:')}"
    else:
        decide(card.report, request.actor, Verdict.ACCEPTED)
        level, words = messages.INFO, _("The report is accepted. It says:")
    links = format_html_join("", ' · <a href="{}">{}</a>', (link for link in card.links if link.url != card.url))
    messages.add_message(request, level, format_html("{} <q>{}</q>{}", words, card.report.message, links))
    return redirect(card.url) if card.url else None


def reopen(request: DeskRequest, report: Report) -> None:
    """Anyone may, since it only asks for a second look."""
    if report.is_submission:
        raise Refused(_("A submitted game comes back to the queue when its answer is undone in the history."))
    Report.objects.filter(pk=report.pk).update(verdict="", decided_by="")
    messages.success(request, _("The report is waiting again."))
