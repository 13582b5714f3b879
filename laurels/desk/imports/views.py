"""Importing: paste or upload, look, confirm. And exporting."""

from django.contrib import messages
from django.http import Http404, HttpRequest, HttpResponse, StreamingHttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils.translation import gettext as _

from laurels.desk.access import DeskRequest, desk_view
from laurels.desk.imports import forms
from laurels.desk.waiting import waiting
from laurels.importer import uploads
from laurels.importer.report import Report
from laurels.jobs.tasks import progress_of
from laurels.models import Upload
from laurels.web.downloads import export_response
from laurels.web.forms import mark_saved
from leagues.files.export import files_of
from leagues.files.findings import HEADER_LINE, LAYOUT, ORDER_BY, SKIP_LINES, Options
from leagues.models import League, Role

NAMES = ("player:", "board:", "faction:", "club:", "region:")


@desk_view(Role.ORGANISER)
def start(request: DeskRequest, league: League) -> HttpResponse:
    form = forms.StartForm(*((request.POST, request.FILES) if request.method == "POST" else ()))
    if form.is_valid():
        upload = uploads.receive(league, request.user, *form.upload())
        return mark_saved(redirect("desk:import_preview", league.slug, upload.pk), form)
    unfinished = league.uploads.filter(user=request.user, receipt__isnull=True).only("name", "touched_at", "league")
    return render(request, "desk/imports/start.html", {"form": form, "unfinished": unfinished.order_by("-id")})


@desk_view(Role.ORGANISER)
def preview(request: DeskRequest, league: League, upload_id: int) -> HttpResponse:
    if not Upload.objects.filter(pk=upload_id).exists():
        messages.info(request, _("That preview has been discarded, or has expired. To import it, send it again."))
        return redirect("desk:import", league.slug)
    visible = league.uploads.filter(link=None) if request.actor.is_staff else league.uploads.filter(user=request.user)
    upload = get_object_or_404(visible.defer("content").select_related("job"), pk=upload_id)
    if request.method == "POST":
        upload.user = request.user  # Staff may finish an organiser's import, under their own name.
    template = "desk/handover/review.html" if upload.sent_id else "desk/imports/preview.html"
    return preview_page(request, upload, reverse("desk:import", args=[league.slug]), template)


def preview_page(request: HttpRequest, upload: Upload, back: str, template: str, **context: object) -> HttpResponse:
    is_busy = upload.job is not None and upload.job.finished_at is None
    if request.method == "POST":
        return redirect(act(request, upload, is_busy) or back)
    if upload.receipt:
        return render(request, "desk/imports/done.html", upload.receipt)
    if upload.job and is_busy:
        return waiting(request, upload.job, progress_of(upload.job)[0] or _("Waiting for the worker"))
    context |= {"upload": upload, "error": upload.job and upload.job.error}
    if not upload.name:
        context["pasted"] = bytes(upload.content).decode()
    if report := uploads.stored_report(upload):
        context |= preview_context(upload, report)
    return render(request, template, context)


def act(request: HttpRequest, upload: Upload, is_busy: bool) -> str:
    """Returns the preview's address, or nothing to leave it."""
    action = request.POST.get("action")
    if action == "discard" and is_busy:
        messages.warning(request, _("That import is already under way, so it was not discarded."))
        return ""
    if action == "discard":
        upload.delete()
        messages.info(request, _("The preview is discarded.") if upload.receipt else _("Discarded. Nothing was saved."))
        return ""
    if not is_busy and not upload.receipt:
        shown, report = uploads.options_of(upload), uploads.stored_report(upload)
        options = forms.answered(request.POST, report, shown) if report else shown
        if action == "reset":
            options = Options(encoding="" if upload.name else shown.encoding)
        is_edited = not upload.name and take_edit(request, upload, options)
        is_confirmed = action in ("publish", "draft")
        if is_confirmed and is_edited:
            is_confirmed = False
            messages.warning(request, _("Nothing is saved yet. You have edited the paste, so look once more."))
        options.as_drafts = is_confirmed and action == "draft"
        uploads.proceed(upload, options, is_confirmed, request.POST.get("basis") or (report.basis if report else ""))
    return request.path


def take_edit(request: HttpRequest, upload: Upload, options: Options) -> bool:
    """Returns whether the paste was edited, even if the edit had to be refused."""
    if "pasted" not in request.POST:
        return False
    old, new = forms.pasted_lines(bytes(upload.content).decode()), forms.pasted_lines(request.POST["pasted"])
    if old == new:
        return False
    if not (form := forms.StartForm(request.POST)).is_valid():
        messages.error(request, _("The paste is as it was: it must be text, and neither empty nor over 20 MB."))
        return True
    uploads.rewrite(upload, form.upload()[1])
    if forms.fit_to_edit(options, old, new):
        messages.warning(request, _("The lines have new numbers. Choose the header and any lines to leave out again."))
    return True


def preview_context(upload: Upload, report: Report) -> dict[str, object]:
    options, choices = uploads.options_of(upload), [each for each in report.questions if each.choices]
    typed = forms.typed_fields(report, options)
    if upload.link_id or upload.sent_id:
        typed = [each for each in typed if each.key not in ("set:event", "set:weight")]
    return {
        "report": report,
        "basis": report.basis,
        "outdated": report.outdated,
        "faults": faults_with_lines(report),
        "sheet_form": forms.SheetForm(report, options),
        "is_steered": any(key in options.answers for key in (HEADER_LINE, LAYOUT, ORDER_BY, SKIP_LINES)),
        "has_choices": bool(options.answers or options.columns),
        "missing_columns": [each for each in report.questions if each.key.startswith("column:")],
        "needed": [each for each in typed if each.is_needed],
        "extras": [each for each in typed if not each.is_needed],
        "has_extras": any(each.value for each in typed if not each.is_needed),
        "questions": [each for each in choices if not each.key.startswith((*NAMES, "direction:"))],
        "matches": [each for each in choices if each.key.startswith(NAMES)],
        "directions": [each for each in choices if each.key.startswith("direction:")],
        "field_choices": forms.field_choices(report),
        "ignored": [header for header, field, _cells in report.columns if not field],
        "encodings": forms.ENCODINGS if upload.name and (report.encoding or not report.layout) else [],
        "encoding": options.encoding,
    }


def faults_with_lines(report: Report) -> list[tuple[str, str, int]]:
    """Where, what, and with the last of a line's faults the offer to leave it out."""
    lines = [problem.line for problem in report.problems]
    return [
        (*fault, line if line != following and line > report.header_line else 0)
        for fault, line, following in zip(report.faults, lines, [*lines[1:], 0], strict=False)
    ]


@desk_view(Role.STAFF)
def export(request: DeskRequest, league: League) -> HttpResponse:
    return render(request, "desk/imports/export.html")


@desk_view(Role.STAFF)
def download(request: DeskRequest, league: League, kind: str) -> StreamingHttpResponse:
    if (name := f"{kind}.csv") not in files_of(league):
        raise Http404
    return export_response(league, name)
