"""The pages that add and correct a result."""

from typing import Any

from django.contrib import messages
from django.http import Http404, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.http import urlencode
from django.utils.translation import gettext as _

from laurels.desk.access import DeskRequest, desk_view
from laurels.desk.results.event_form import EventForm
from laurels.desk.results.form import E, ResultForm, Stored
from laurels.desk.results.game_form import GameForm
from laurels.desk.results.lines import lines_of
from laurels.desk.results.questions import unmarked
from laurels.desk.results.receipts import tell_saved
from laurels.desk.results.rows import stored_rows, unpacked
from laurels.desk.results.two_editors import MOST_LISTED, differences, over_theirs
from laurels.web.forms import ANOTHER, SAME, ask_if_repeated, mark_saved
from laurels.web.rows import columns_used
from leagues.errors import Refused, Stale
from leagues.models import Action, ChangeItem, League, Role, Season
from leagues.results.entries import EventEntry, entrants_of
from leagues.results.keeping import keep_for_entrants
from leagues.seasons.dates import require_open
from leagues.seasons.games import require_unlocked
from leagues.services.editing import Edit, editing
from leagues.services.guards import owners, require_version
from leagues.text import first_few

# The address chooses the kind of entry, so only here is it unknown.
FORMS: dict[str, type[ResultForm[Any]]] = {"game": GameForm, "event": EventForm}


class Dropped(Exception):
    """Its user says that the result is there already."""


@desk_view(Role.ORGANISER)
def add(request: DeskRequest, league: League, kind: str) -> HttpResponse:
    form = FORMS[kind](league, request.POST or None, None)
    if not form.is_bound:
        form.initial.update({name: request.GET[name] for name in form.kept if name in request.GET})
        form.switched_on = set(request.GET.getlist("show")) or usual_columns(league, form)
        form.add_rows(form.rows_at_a_time)
    return handle(request, form)


@desk_view(Role.ORGANISER)
def edit(request: DeskRequest, league: League, kind: str, pk: int) -> HttpResponse:
    stored = FORMS[kind].load(league, pk)
    form = FORMS[kind](league, request.POST or None, stored)
    if stored is None:
        return deleted_meanwhile(request, form, pk)
    if form.is_bound:
        request.actor.require_own(*owners(stored.pk, stored.entry))
        return handle(request, form)
    if locked := why_locked(request, stored):
        form.page_number = request.GET.get("page")
        return page(request, form, locked=locked)
    form.add_rows(1 if form.rows else form.rows_at_a_time)
    return page(request, form)


def usual_columns(league: League, form: ResultForm[E]) -> set[str]:
    """A club that records scores or factions finds those columns open, as they were in its latest result."""
    held = league.events.filter(date__lte=league.today()).order_by("-date")
    results = league.games.newest_first() if form.kind == "game" else held
    latest = form.load(league, results.values_list("pk", flat=True).first() or 0)
    if latest is None:
        return {"score"}
    entrants = entrants_of(latest.entry)[: form.rows_at_a_time]
    return columns_used(stored_rows(league, entrants, form.columns)) & {"score", "faction", "season_points"}


def why_locked(request: DeskRequest, stored: Stored[E]) -> str:
    try:
        request.actor.require_own(*owners(stored.pk, stored.entry))
        if isinstance(stored.entry, EventEntry):
            require_open(Season.objects.get(events=stored.pk))
        else:
            require_unlocked(request.league, [stored.entry])
    except Refused as refusal:
        return str(refusal)
    return ""


def deleted_meanwhile(request: DeskRequest, form: ResultForm[E], pk: int) -> HttpResponse:
    history = ChangeItem.objects.filter(kind=form.kind, object_id=pk, change__league=request.league)
    if not form.is_bound or not history.exists():
        raise Http404
    form.add_error(None, _("This result was deleted while you were editing it. Save again to enter it as a new one."))
    return page(request, form)


def handle(request: DeskRequest, form: ResultForm[E]) -> HttpResponse:
    if not form.change_rows_shown() and form.is_valid():
        try:
            return mark_saved(saved(request, form), form)
        except Stale as refusal:
            return second_editor(request, form, refusal)
        except Refused as refusal:
            form.show_refusal(refusal)
    return page(request, form)


def saved(request: DeskRequest, form: ResultForm[E]) -> HttpResponse:
    try:
        with editing(request.league, request.actor, Action.EDIT if form.stored else Action.ADD) as edit:
            pk = correct(edit, form, form.stored) if form.stored else add_once(edit, form)
        tell_saved(request, form, pk)
    except Dropped:
        messages.info(request, _("Nothing was saved: that result is there already."))
    if "another" not in request.POST:
        return redirect(f"desk:{form.kind}s", request.league.slug)
    kept = {name: unmarked(typed) for name in form.kept if (typed := form.posted.get(name))}
    query = urlencode({**kept, "show": sorted(form.switched_on)}, doseq=True)
    return redirect(f"{reverse(f'desk:{form.kind}_add', args=[request.league.slug])}?{query}")


def add_once(edit: Edit, form: ResultForm[E]) -> int:
    """A league's edits take turns, so the second tap of a double tap finds the first one's result."""
    results, uid = form.model.objects.filter(league=edit.league), form.uid()
    if earlier := results.filter(uid=uid).values_list("pk", flat=True).first():
        return earlier
    entry = form.entry(edit)
    if completed := form.complete(edit, entry):
        return completed
    twins = form.twins(entry)
    # One that was deleted while it was open stays the same result, so that an undo cannot bring back a second.
    deleted = unpacked(form.cleaned_data["opened"])
    entry.uid = deleted.uid if deleted and not results.filter(uid=deleted.uid).exists() else uid
    pk = form.add(edit, entry)
    require_no_repeat(form, twins)
    return pk


def correct(edit: Edit, form: ResultForm[E], stored: Stored[E]) -> int:
    """An outdated form that would change nothing, such as a second tap, is no conflict."""
    pk, stale = stored.pk, None
    try:
        require_version(edit, form.model, pk, form.cleaned_data["version"] or 0)
    except Stale as refusal:
        stale = refusal
    entry = form.entry(edit)
    keep_for_entrants(entry, stored.entry, [column.name for column in form.columns])
    twins = form.twins(entry)
    form.change(edit, pk, entry)
    if stale and edit.change.pk:
        raise stale
    require_no_repeat(form, [] if stale else twins)
    return pk


def require_no_repeat(form: ResultForm[E], twins: list[int]) -> None:
    """Asked last in the edit: after any refusal, and so that two who enter one result at once cannot both pass."""
    if not twins:
        return
    (line,) = lines_of(form.league, form.kind, twins[:1])
    message = _("This looks like a result that is there already: %(result)s.") % {"result": line}
    answer = ask_if_repeated(form.remarks, twins, message, form.address_of(line.id))
    if answer != ANOTHER:
        raise Dropped if answer == SAME else Refused


def second_editor(request: DeskRequest, form: ResultForm[E], refusal: Stale) -> HttpResponse:
    """They see what is stored now, with their own changes on top. Saving again is then their choice."""
    stored = form.load(form.league, form.stored.pk) if form.stored else None
    if stored is None:
        form.show_refusal(refusal)
        return page(request, form)
    data, clashes = over_theirs(form, stored)
    merged = type(form)(form.league, data, stored)
    merged.add_error(None, str(refusal))
    if clashes:
        message = _("You both changed the same rows, so check those: the form cannot hold both. They had: %(rows)s.")
        merged.add_error(None, message % {"rows": first_few(clashes, MOST_LISTED)})
    return page(request, merged, differences=differences(type(form)(form.league, form.posted, stored)))


def page(request: DeskRequest, form: ResultForm[E], **context: object) -> HttpResponse:
    return render(request, f"desk/results/{form.kind}.html", {"form": form, "kind": form.kind, **context})
