"""The lists of players, boards and factions."""

from collections import defaultdict
from functools import cached_property

import django_filters as filters
import django_tables2 as tables
from django.db.models import Q, QuerySet
from django.http import HttpResponse
from django.urls import reverse
from django.utils.html import format_html
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _
from django_filters.filterset import FilterSet

from laurels.desk import typed_names
from laurels.desk.access import DeskRequest, desk_view
from laurels.desk.lists import paged
from laurels.desk.names.kinds import Activity, activity, page
from leagues.db import snapshot
from leagues.history.kinds import NAMED
from leagues.models import Board, League, Named, Role
from leagues.names.search import aliases_holding, containing


class NameFilter(FilterSet):
    q = filters.CharFilter(label=_("Name or alias"), method="named", max_length=typed_names.LONGEST)

    def named(self, records: QuerySet[Named], name: str, typed: str) -> QuerySet[Named]:
        known_as = aliases_holding(self.request.league, records.model, typed)
        return records.filter(containing(typed) | Q(id__among=known_as))


class NameTable(tables.Table):
    name = tables.Column(_("Name"), order_by=("plain_name", "id"), attrs={"td": {"class": "result"}})
    results = tables.Column(_("Results"), accessor="id", orderable=False, attrs={"td": {"class": "muted"}})

    def __init__(self, league: League, kind: str, records: QuerySet[Named]) -> None:
        super().__init__(records, order_by="name", empty_text=_("Nothing matches."))  # type: ignore[no-untyped-call]
        self.league, self.kind = league, kind

    @cached_property
    def activity(self) -> dict[int, Activity]:
        return activity(self.kind, [row.record.pk for row in self.paginated_rows])

    @cached_property
    def aliases(self) -> dict[int, list[str]]:
        found = defaultdict(list)
        shown = self.league.aliases.filter(**{f"{self.kind}__id__among": self.activity}).exclude(name="")
        for pk, name in shown.order_by("id").values_list(self.kind, "name"):
            found[pk].append(name)
        return found

    def render_name(self, record: Named) -> str:
        notes = [gettext("also %s") % ", ".join(self.aliases[record.pk])] if self.aliases[record.pk] else []
        if isinstance(record, Board):
            notes += [gettext("lowest score wins")] * record.lowest_wins
            notes += [gettext("difficulty %s%%") % record.difficulty] * (record.difficulty != 100)
        url = reverse(f"desk:{self.kind}_edit", args=[self.league.slug, record.pk])
        return format_html('<a href="{}">{}</a><small>{}</small>', url, record.name, " · ".join(notes))

    def render_results(self, value: int) -> str:
        return str(self.activity[value])


@desk_view(Role.STAFF)
def listing(request: DeskRequest, league: League, kind: str) -> HttpResponse:
    records = NAMED[kind]._default_manager.filter(league=league)
    found = NameFilter(request.GET, records, request=request)  # type: ignore[no-untyped-call]
    with snapshot():
        return page(request, "list", kind, form=found.form, table=paged(request, NameTable(league, kind, found.qs)))
