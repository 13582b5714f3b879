"""The lists of games and events. A page's ids come from an index, and only those results are read."""

from functools import cached_property
from typing import Any

import django_tables2 as tables
from django.db.models import QuerySet
from django.http import HttpResponse
from django.shortcuts import render
from django.urls import reverse
from django.utils.formats import date_format
from django.utils.html import format_html
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from laurels.desk.access import DeskRequest, desk_view
from laurels.desk.lists import paged
from laurels.desk.results.filters import EventFilter, GameFilter, ResultFilter
from laurels.desk.results.lines import LINES, Line, basis_of
from leagues.db import snapshot
from leagues.models import League, Role

SELECT_ALL = (
    '<input type="checkbox" data-selects-all="selected" aria-label="{}" hidden><span class="visually-hidden">{}</span>'
)


class ResultTable(tables.Table):
    """Its records hold only an id."""

    pick = tables.Column(accessor="id", orderable=False, attrs={"cell": {"class": "pick"}})
    result = tables.Column(gettext_lazy("Result"), accessor="id", orderable=False, attrs={"cell": {"class": "result"}})
    day = tables.Column(gettext_lazy("Date"), accessor="id", attrs={"td": {"class": "nowrap muted"}})

    def __init__(self, request: DeskRequest, kind: str, results: QuerySet[Any]) -> None:
        super().__init__(results.values("id"), order_by="-day")  # type: ignore[no-untyped-call]
        self.league, self.actor, self.kind = request.league, request.actor, kind
        self.columns["pick"].column.verbose_name = format_html(SELECT_ALL, _("Select all"), _("Select"))

    @cached_property
    def lines(self) -> dict[int, Line]:
        return LINES[self.kind](self.league, [row.record["id"] for row in self.paginated_rows])

    def order_day(self, results: QuerySet[Any], is_descending: bool) -> tuple[QuerySet[Any], bool]:
        columns = ["played_at", "round", "id"] if results.model._meta.model_name == "game" else ["date", "id"]
        return results.order_by(*(f"-{each}" if is_descending else each for each in columns)), True

    def render_pick(self, value: int) -> str:
        line = self.lines[value]
        if not self.actor.may_change(line.entered_by):
            return ""
        return format_html('<input type="checkbox" name="selected" value="{}" aria-label="{}">', value, line.title)

    def render_result(self, value: int) -> str:
        line = self.lines[value]
        url = reverse(f"desk:{self.kind}_edit", args=[self.league.slug, value])
        badge = format_html(' <span class="badge warning">{}</span>', line.state) if line.state else ""
        return format_html('<a href="{}">{}</a>{}<small>{}</small>', url, line.title, badge, line.detail)

    def render_day(self, value: int) -> str:
        return date_format(self.lines[value].day, "j M Y")


@desk_view(Role.ORGANISER)
def games(request: DeskRequest, league: League) -> HttpResponse:
    return list_page(request, "game", GameFilter(league, request.GET, league.games.all()))


@desk_view(Role.ORGANISER)
def events(request: DeskRequest, league: League) -> HttpResponse:
    return list_page(request, "event", EventFilter(league, request.GET, league.events.all()))


def list_page(request: DeskRequest, kind: str, filters: ResultFilter) -> HttpResponse:
    with snapshot():
        table = ResultTable(request, kind, filters.found())
        fields = list(filters.form)
        context = {"table": paged(request, table), "kind": kind, "usual": fields[:2], "rare": fields[2:]}
        context["basis"] = basis_of(table.lines.values())
        context["is_unfolded"] = any(field.value() for field in fields[2:])
        return render(request, f"desk/results/{kind}s.html", context)
