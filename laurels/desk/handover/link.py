"""The pages that an event's link opens. They need no account, and ignore whoever may be signed in."""

from collections.abc import Callable
from functools import wraps
from typing import NamedTuple

from django.contrib import messages
from django.http import Http404, HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils import timezone
from django.views.decorators.cache import never_cache

from laurels.desk.handover import forms
from laurels.desk.imports.views import preview_page
from laurels.handover.links import link_with
from laurels.handover.sending import waiting_sheets
from laurels.hosting.throttle import SUGGESTIONS, WRONG_SECRETS, Limit, visitor
from laurels.importer import uploads
from laurels.importer.confines import Confines
from laurels.models import EventLink
from laurels.web.forms import mark_saved
from leagues import limits, text, words
from leagues.errors import Refused
from leagues.files.findings import Options
from leagues.models import Faction, Player, Visibility
from leagues.names.search import likeliest
from leagues.seasons.dates import require_open
from leagues.words import gettext as _

POSTS_TO_A_LINK = Limit("event link", 300, seconds=3600)
SUGGESTED: dict[str, type[Player] | type[Faction]] = {"player": Player, "faction": Faction}
MOST_SUGGESTED = 8


class Visit(NamedTuple):
    request: HttpRequest
    link: EventLink
    secret: str

    @property
    def confines(self) -> Confines:
        return Confines(self.link.event, is_outsider=True)

    def address(self, name: str, *arguments: object) -> str:
        return reverse(f"desk:{name}", args=[self.secret, *arguments])

    @property
    def context(self) -> dict[str, object]:
        return {"link": self.link, "event": self.link.event, "secret": self.secret}

    def show(self, template: str, **context: object) -> HttpResponse:
        return render(self.request, f"desk/handover/{template}.html", self.context | context)

    def preview(self, name: str, content: bytes, options: Options) -> HttpResponse:
        upload = uploads.receive(self.link.league, None, name, content, options, link=self.link)
        return redirect(self.address("link_preview", upload.pk))


def link_view(view: Callable[..., HttpResponse]) -> Callable[..., HttpResponse]:
    @wraps(view)
    def opened(request: HttpRequest, secret: str, **arguments: object) -> HttpResponse:
        if not (link := link_with(secret)):
            WRONG_SECRETS.take(visitor(request))
            return render(request, "desk/dead_link.html", status=404)
        if request.method == "POST":
            POSTS_TO_A_LINK.take(link.digest)
        visit = Visit(request, link, secret)
        with timezone.override(link.league.zone), words.using(link.league.words):
            try:
                return view(visit, **arguments)
            except Refused as refusal:
                messages.error(request, str(refusal))
                return redirect(visit.address("event_link"))

    return never_cache(opened)


@link_view
def start(visit: Visit) -> HttpResponse:
    request, link, event = visit.request, visit.link, visit.link.event
    if "withdraw" in request.POST:
        link.sent_sheets.filter(pk=text.whole_number(request.POST["withdraw"]) or 0).delete()
        messages.info(request, _("Those results are withdrawn."))
        return redirect(request.path)
    form = forms.SheetForm(*((request.POST, request.FILES) if request.method == "POST" else ()))
    if form.is_valid():
        return mark_saved(visit.preview(*form.upload()), form)
    return visit.show(
        "start",
        form=form,
        sheets=waiting_sheets(link.league).filter(link=link),
        placings=event.placings.count(),
        games=event.games.public().count(),
        is_public=not event.is_draft and link.league.visibility == Visibility.PUBLIC,
    )


@link_view
def placings(visit: Visit) -> HttpResponse:
    require_open(visit.link.event.season)
    sources = {kind: visit.address("link_names", kind) for kind in SUGGESTED}
    form = forms.PlacingsForm(visit.confines, visit.request.POST or None, sources)
    if not form.is_bound:
        form.add_rows(form.rows_at_a_time)
    elif not form.change_rows_shown() and form.is_valid():
        return mark_saved(visit.preview("", form.sheet(), Options(encoding="utf-8")), form)
    return visit.show("placings", form=form)


@link_view
def one_round(visit: Visit) -> HttpResponse:
    require_open(visit.link.event.season)
    posted, source = visit.request.POST or None, {"source": visit.address("link_names", "player")}
    form, pairs = forms.RoundForm(posted), forms.Pairs(posted, form_kwargs=source)
    if posted and "more" in posted:
        pairs = forms.Pairs(forms.with_more_games(posted, len(pairs.forms)), form_kwargs=source)
    elif form.is_valid() and pairs.is_valid():
        if pairs.has_changed():
            return visit.preview("", forms.round_sheet(form.cleaned_data["round"], pairs), Options(encoding="utf-8"))
        form.add_error(None, _("Type at least one game."))
    return visit.show("round", form=form, pairs=pairs)


@link_view
def suggest(visit: Visit, kind: str) -> JsonResponse:
    if kind not in SUGGESTED:
        raise Http404
    SUGGESTIONS.take(visitor(visit.request))
    typed = text.tidy(visit.request.GET.get("q", "")[: limits.NAME_LENGTH])
    found = likeliest(visit.link.league, visit.confines.records(SUGGESTED[kind]), typed, MOST_SUGGESTED)
    return JsonResponse({"names": [{"value": name, "hint": ""} for name in dict.fromkeys(each.name for each in found)]})


@link_view
def preview(visit: Visit, pk: int) -> HttpResponse:
    request, back = visit.request, visit.address("event_link")
    upload = visit.link.uploads.defer("content").select_related("job").filter(pk=pk).first()
    if upload is None:
        messages.info(request, _("That preview has been discarded, or has expired. Send the results again."))
    elif not upload.receipt:
        return preview_page(request, upload, back, "desk/handover/preview.html", **visit.context)
    elif upload.receipt["change"]:
        messages.success(request, _("Thank you. The results are saved."))
    elif upload.receipt["added"] or upload.receipt["updated"]:
        messages.success(request, _("Thank you. The results are sent, and count once the league's staff approve them."))
    else:
        messages.info(request, _("Nothing was sent, because nothing would change."))
    return redirect(back)
