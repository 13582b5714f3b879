"""The history, newest first, and one change: what it did to each record, and the button that takes it back."""

from collections.abc import Iterator, Mapping
from functools import cached_property

import django_filters as filters
import django_tables2 as tables
from django import forms
from django.core.paginator import Paginator
from django.db.models import QuerySet
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, render
from django.urls import reverse
from django.utils.formats import date_format
from django.utils.html import format_html
from django.utils.timezone import localtime
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _
from django_filters.filterset import FilterSet

from laurels.desk.access import DeskRequest, desk_view
from laurels.desk.forms import basis_context, carried_basis
from laurels.desk.history.facts import changed_placings, differences, kind_name, states_of
from laurels.desk.history.headlines import Headline, counts, headlines, subject_of
from laurels.desk.lists import paged
from laurels.desk.waiting import perform, size_of
from laurels.jobs import tasks
from leagues.db import snapshot
from leagues.errors import NotAllowed, Refused
from leagues.history.kinds import UNDOABLE
from leagues.history.log import Steps, items_about, steps_in
from leagues.history.undo import require_undoable, undo
from leagues.history.undo.preview import listed, turned_boards, undo_basis
from leagues.models import Action, Board, Change, ChangeItem, League, Role
from leagues.progress import collector_paused
from leagues.services.basis import Outdated
from leagues.services.editing import Actor, editing
from leagues.services.league import games_placed_by_scores, games_without_a_time
from ratings.seasons.rollover import relabel_closed

PER_PAGE, PLACINGS_ON_A_PAGE = 20, 250


class RecordForm(forms.Form):
    """`?kind=game&record=12`, or a kind alone."""

    kind = forms.ChoiceField(choices=[(kind, kind) for kind in UNDOABLE], required=False, widget=forms.HiddenInput)
    record = forms.IntegerField(min_value=1, max_value=2**31 - 1, required=False, widget=forms.HiddenInput)

    def chosen(self) -> tuple[str, int | None]:
        kind = self.cleaned_data["kind"] if self.is_valid() else ""
        return kind, self.cleaned_data["record"] if kind else None


class ChangeFilter(FilterSet):
    who = filters.CharFilter(label=_("Who"), lookup_expr="icontains", max_length=200)
    action = filters.ChoiceFilter(label=_("What"), choices=Action.choices, empty_label=_("Anything"))


class ChangeTable(tables.Table):
    id = tables.Column(_("Change"), orderable=False, attrs={"td": {"class": "result"}})
    at = tables.Column(_("Who and when"), orderable=False, attrs={"td": {"class": "result muted"}})

    def __init__(self, league: League, changes: QuerySet[Change], query: Mapping[str, str | int | None]) -> None:
        super().__init__(changes, empty_text=_("Nothing matches."))  # type: ignore[no-untyped-call]
        self.league, self.query = league, query

    @cached_property
    def lines(self) -> dict[int, Headline]:
        return {line.change.pk: line for line in headlines(self.league, [row.record for row in self.paginated_rows])}

    def render_id(self, record: Change) -> str:
        line, url = self.lines[record.pk], reverse("desk:change", args=[self.league.slug, record.pk], query=self.query)
        badge = format_html(' <span class="badge">{}</span>', gettext("Undone")) if hasattr(record, "undone_by") else ""
        return format_html('<a href="{}">{}</a>{}<small>{}</small>', url, line.title, badge, line.detail)

    def render_at(self, record: Change) -> str:
        when = date_format(localtime(record.at), "j M Y, H:i")
        number = gettext("Change %(id)s") % {"id": record.pk}  # Undoing speaks of changes by number.
        return format_html('{}<small class="nowrap">{}</small><small>{}</small>', record.who, when, number)


@desk_view(Role.ORGANISER)
def history(request: DeskRequest, league: League) -> HttpResponse:
    changes = league.changes.select_related("undone_by").order_by("-id")
    record_form = RecordForm(request.GET)
    kind, record = record_form.chosen()
    if record:
        changes = changes.filter(pk__in=items_about(kind, [record]).values("change"))
    found = ChangeFilter(request.GET, changes)  # type: ignore[no-untyped-call]
    with snapshot():
        table = paged(request, ChangeTable(league, found.qs, {"kind": kind, "record": record} if record else {}))
        context = {"table": table, "form": found.form, "record_form": record_form}
        return render(request, "desk/history/list.html", context | {"about": record and kind_name(kind)})


@desk_view(Role.ORGANISER)
def change(request: DeskRequest, league: League, pk: int) -> HttpResponse:
    shown = get_object_or_404(league.changes, pk=pk)
    failure, carried = None, carried_basis(request)
    if request.method == "POST":
        try:
            require_undoable(shown, request.actor)
            onward = reverse("desk:history", args=[league.slug])
            return perform(request, take_back, undo_size(shown), onward, change_id=pk, basis=carried)
        except Outdated:
            pass
        except NotAllowed:
            raise
        except Refused as refusal:
            failure = refusal
    with snapshot():
        basis = undo_basis(shown)
        context = {
            **basis_context(basis, None if failure else carried),
            "effects": [fact for fact in basis.facts.values() if fact.words],
            "change": shown,
            "headline": headlines(league, [shown])[0],
            "undone_by": league.changes.filter(undoes=shown).first(),
            "why_not": why_not(shown, request.actor),
            "failure": failure,
            "kinds": {kind: counts(shown, kind) for kind in UNDOABLE if kind in shown.tally},
            **records(request, shown),
        }
    return render(request, "desk/history/change.html", context, status=409 if failure else 200)


def undo_size(change: Change) -> int:
    """A time zone or a direction that goes back also rewrites the games entered since."""
    size = sum(count for count, _last in change.tally.values())
    settings, boards = Steps(change, "league"), Steps(change, "board")
    if any("time_zone" in step.altered for step in settings.of(settings.edited)):
        size += size_of(games_without_a_time(change.league))
    return int(size + sum(size_of(games_placed_by_scores(Board(pk=step.pk))) for step in turned_boards(boards)))


@tasks.registered("undo")
def take_back(league: League, actor: Actor, change_id: int, basis: str | None = None) -> str:
    with editing(league, actor, Action.UNDO) as edit, collector_paused():
        kept = undo(edit, change_id, relabel_closed, basis)
    done = gettext("Change %(id)s is undone.") % {"id": change_id}
    staying = gettext("These stay, because they have been used or changed since: %s.") % listed(kept)
    return f"{done} {staying}" if kept else done


def why_not(change: Change, actor: Actor) -> str:
    try:
        require_undoable(change, actor)
    except Refused as refusal:
        return str(refusal)
    return ""


def records(request: DeskRequest, change: Change) -> dict[str, object]:
    """One page of them, or all that it did to one."""
    kind, record = RecordForm(request.GET).chosen()
    kinds = dict.fromkeys([kind] if kind else [subject_of(change), *UNDOABLE, *change.tally])
    sizes = {} if record else {each: change.tally[each][0] for each in kinds if each in change.tally}
    page = Paginator(range(sum(sizes.values())), PER_PAGE).get_page(request.GET.get("page"))
    if record:
        ids = sorted(change.items.filter(kind=kind, object_id=record).values_list("id", flat=True))
    else:
        ids = list(item_ids(change, sizes, page.start_index() - 1, page.end_index()))
    logged = steps_in(ChangeItem.objects.filter(id__among=ids))
    steps = [logged[item] for item in ids]
    placings = None
    if record or page.paginator.count == 1:  # Then the pages are those of an event's placings.
        most = max((len(changed_placings(states_of(step))) for step in steps if step.kind == "event"), default=0)
        page = Paginator(range(most), PLACINGS_ON_A_PAGE).get_page(request.GET.get("page"))
        placings = slice((page.number - 1) * PLACINGS_ON_A_PAGE, page.end_index())
    return {"page": page, "differences": differences(request.league, steps, placings), "is_narrowed": bool(kind)}


def item_ids(change: Change, sizes: dict[str, int], start: int, stop: int) -> Iterator[int]:
    """Kind by kind and from the nearer end, so that the index alone finds any page of a million."""
    for kind, size in sizes.items():
        first, last = max(start, 0), min(stop, size)
        if first < last:
            ids = change.items.filter(kind=kind).order_by("id").values_list("id", flat=True)
            yield from ids[first:last] if first <= size - last else sorted(ids.reverse()[size - last : size - first])
        start, stop = start - size, stop - size
