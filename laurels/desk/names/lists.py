"""The lists of players, boards and factions, and of their likely duplicates."""

from collections import defaultdict
from collections.abc import Sequence
from functools import cached_property
from hashlib import blake2b

import django_filters as filters
import django_tables2 as tables
from django.core.cache import caches
from django.core.paginator import Paginator
from django.db.models import Q, QuerySet
from django.http import HttpResponse
from django.urls import reverse
from django.utils.html import format_html
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _
from django_filters.filterset import FilterSet
from pydantic_core import to_json

from laurels.desk import typed_names
from laurels.desk.access import DeskRequest, desk_view
from laurels.desk.lists import paged
from laurels.desk.names.kinds import Activity, activity, page
from leagues.db import raw_rows, snapshot
from leagues.history.kinds import KINDS, NAMED
from leagues.models import Board, League, Named, Placing, Role, Seat
from leagues.names.duplicates import Pair, likely_duplicates
from leagues.names.search import aliases_holding, containing
from leagues.progress import collector_paused

PAIRS_ON_A_PAGE = 25
MOST_PAIRS = 2_000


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
            notes += [gettext("co-operative")] * record.is_cooperative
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


@desk_view(Role.STAFF)
def duplicates(request: DeskRequest, league: League, kind: str) -> HttpResponse:
    with snapshot():
        shown = Paginator(pairs_in(league, kind), PAIRS_ON_A_PAGE).get_page(request.GET.get("page"))
        ids = {pk for pair in shown for pk in (pair.one, pair.other)}
        records = KINDS[kind].rows(ids).in_bulk()
        results, met = activity(kind, ids), have_met(list(shown)) if kind == "player" else set()
    rows = []
    for pair in shown:
        # The one with fewer results is the likelier slip.
        sides = sorted((pair.one, pair.other), key=lambda pk: (-results[pk].size, pk))
        rows.append({"sides": [(records[pk], results[pk]) for pk in sides], "met": pair in met})
    return page(request, "duplicates", kind, rows=rows, page=shown)


def pairs_in(league: League, kind: str) -> list[Pair]:
    """Kept for as long as the names stay the same, however many games are played."""
    every = KINDS[kind].of(league)
    records = league.players.filter(is_anonymised=False) if kind == "player" else every
    with collector_paused():
        names = raw_rows(records.values_list("id", "plain_name"))
        key = f"duplicates-{blake2b(to_json(names)).hexdigest()}"
        return list(caches["pages"].get_or_set(key, lambda: likely_duplicates(dict(names))[:MOST_PAIRS], None) or [])


def have_met(pairs: Sequence[Pair]) -> set[Pair]:
    """They are two people, whatever their names."""
    ids, results = {pk for pair in pairs for pk in (pair.one, pair.other)}, defaultdict(set)
    for model, kind in ((Seat, "game"), (Placing, "event")):
        for player, result in raw_rows(model.objects.filter(player__id__among=ids).values_list("player", kind)):
            results[player].add((kind, result))
    return {pair for pair in pairs if not results[pair.one].isdisjoint(results[pair.other])}
