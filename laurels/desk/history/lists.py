"""The history, newest first: all of it, or that of one record."""

from collections.abc import Mapping
from functools import cached_property
from typing import Any

import django_filters as filters
import django_tables2 as tables
from django import forms
from django.db.models import Exists, OuterRef, QuerySet
from django.http import HttpResponse
from django.shortcuts import render
from django.urls import reverse
from django.utils.formats import date_format
from django.utils.html import format_html
from django.utils.timezone import localtime
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _
from django_filters.filterset import FilterSet

from laurels.desk.access import DeskRequest, desk_view
from laurels.desk.history.facts import kind_name
from laurels.desk.history.headlines import Headline, headlines
from laurels.desk.lists import paged
from leagues.db import snapshot
from leagues.history.kinds import UNDOABLE
from leagues.history.log import items_about
from leagues.models import Action, Change, League, Role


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

    def render_id(self, record: Any) -> str:
        line, url = self.lines[record.pk], reverse("desk:change", args=[self.league.slug, record.pk], query=self.query)
        badge = format_html(' <span class="badge">{}</span>', gettext("Undone")) if record.is_undone else ""
        return format_html('<a href="{}">{}</a>{}<small>{}</small>', url, line.title, badge, line.detail)

    def render_at(self, record: Change) -> str:
        when = date_format(localtime(record.at), "j M Y, H:i")
        number = gettext("Change %(id)s") % {"id": record.pk}  # Undoing speaks of changes by number.
        return format_html('{}<small class="nowrap">{}</small><small>{}</small>', record.who, when, number)


@desk_view(Role.ORGANISER)
def history(request: DeskRequest, league: League) -> HttpResponse:
    changes = league.changes.annotate(is_undone=Exists(Change.objects.filter(undoes=OuterRef("pk")))).order_by("-id")
    record_form = RecordForm(request.GET)
    kind, record = record_form.chosen()
    if record:
        changes = changes.filter(pk__in=items_about(kind, [record]).values("change"))
    found = ChangeFilter(request.GET, changes)  # type: ignore[no-untyped-call]
    with snapshot():
        table = paged(request, ChangeTable(league, found.qs, {"kind": kind, "record": record} if record else {}))
        context = {"table": table, "form": found.form, "record_form": record_form}
        return render(request, "desk/history/list.html", context | {"about": record and kind_name(kind)})
