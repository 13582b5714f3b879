"""The lists of games and events, with their filters. A page's ids come from an index, and only those are read."""

import datetime as dt
from functools import cached_property, partial
from typing import TypeAlias

import django_tables2 as tables
from django.db.models import QuerySet
from django.http import HttpResponse, QueryDict
from django.shortcuts import render
from django.urls import reverse
from django.utils.formats import date_format
from django.utils.html import format_html
from django_filters.filters import CharFilter, ChoiceFilter, DateFilter
from django_filters.filterset import FilterSet

from laurels.desk import typed_names
from laurels.desk.access import DeskRequest, desk_view
from laurels.desk.lists import paged
from laurels.desk.results.lines import LINES, Line, basis_of
from laurels.web.forms import DayInput
from leagues import text
from leagues.db import snapshot
from leagues.models import Event, Game, League, Placing, Player, Role, Seat
from leagues.models.games import GameQuerySet
from leagues.models.league import IN_RANGE
from leagues.names.search import containing, likeliest
from leagues.results.checks import DateCheck
from leagues.words import gettext
from leagues.words import gettext_lazy as _

Results: TypeAlias = "QuerySet[Game] | QuerySet[Event]"
MOST_MATCHES = 20
FUTURE = ("future", _("Dated in the future"))
SELECT_ALL = (
    '<input type="checkbox" data-selects-all="selected" aria-label="{}" hidden><span class="visually-hidden">{}</span>'
)
name_filter = partial(CharFilter, max_length=typed_names.LONGEST)
day_filter = partial(DateFilter, widget=DayInput, validators=IN_RANGE)


class ResultFilter(FilterSet):
    def __init__(self, league: League, data: QueryDict, queryset: Results) -> None:
        super().__init__(data, queryset)  # type: ignore[no-untyped-call]
        self.league = league
        for kind in typed_names.KINDS.keys() & self.form.fields.keys():
            self.form.fields[kind].widget = typed_names.name_input(league, typed_names.KINDS[kind])

    def meant(self, model: type[typed_names.Record], typed: str) -> list[int]:
        """Those with exactly that name, or else the best few with part of it."""
        typed = text.tidy(typed)
        exactly = typed_names.look_up(self.league, model, [typed])[typed]
        records = model._default_manager.filter(league=self.league)
        return exactly or [each.id for each in likeliest(self.league, records, typed, MOST_MATCHES)]


class GameFilter(ResultFilter):
    player = name_filter(label=_("Player"), method="with_player")
    show = ChoiceFilter(
        label=_("Show"),
        empty_label=_("All games"),
        choices=[("draft", _("Drafts")), ("private", _("Private games")), ("bye", _("Byes and walkovers")), FUTURE],
        method="only",
    )
    board = name_filter(label=_("Board"), method="with_name")
    event = name_filter(label=_("Event"), method="with_name")
    since = day_filter(label=_("From"), method="between")
    until = day_filter(label=_("To"), method="between")

    def with_player(self, games: QuerySet[Game], name: str, typed: str) -> QuerySet[Game]:
        return games.filter(pk__in=Seat.objects.filter(player__in=self.meant(Player, typed)).values("game"))

    def with_name(self, games: QuerySet[Game], kind: str, typed: str) -> QuerySet[Game]:
        return games.filter(**{f"{kind}__in": self.meant(typed_names.KINDS[kind], typed)})

    def only(self, games: QuerySet[Game], name: str, state: str) -> QuerySet[Game]:
        if state == "future":
            return games & DateCheck(self.league).future_games()
        return games.exclude(bye="") if state == "bye" else games.filter(**{f"is_{state}": True})

    def between(self, games: GameQuerySet, end: str, day: dt.date) -> GameQuerySet:
        return games.between(self.league, **{end: day})


class EventFilter(ResultFilter):
    q = name_filter(label=_("Name"), method="named")
    show = ChoiceFilter(
        label=_("Show"),
        empty_label=_("All events"),
        choices=[("draft", _("Drafts")), ("upcoming", _("Upcoming")), FUTURE],
        method="only",
    )
    player = name_filter(label=_("Player"), method="with_player")
    since = day_filter(label=_("From"), field_name="date", lookup_expr="gte")
    until = day_filter(label=_("To"), field_name="date", lookup_expr="lte")

    def named(self, events: QuerySet[Event], name: str, typed: str) -> QuerySet[Event]:
        return events.filter(containing(typed, "date"))

    def with_player(self, events: QuerySet[Event], name: str, typed: str) -> QuerySet[Event]:
        return events.filter(pk__in=Placing.objects.filter(player__in=self.meant(Player, typed)).values("event"))

    def only(self, events: QuerySet[Event], name: str, state: str) -> QuerySet[Event]:
        if state == "future":
            return events & DateCheck(self.league).future_events()
        return events.filter(is_draft=True) if state == "draft" else events.filter(date__gte=self.league.today())


class ResultTable(tables.Table):
    """Its records hold only an id."""

    pick = tables.Column(accessor="id", orderable=False, attrs={"cell": {"class": "pick"}})
    result = tables.Column(_("Result"), accessor="id", orderable=False, attrs={"cell": {"class": "result"}})
    day = tables.Column(_("Date"), accessor="id", attrs={"td": {"class": "nowrap muted"}})

    def __init__(self, request: DeskRequest, kind: str, results: Results) -> None:
        self.league, self.actor, self.kind = request.league, request.actor, kind
        super().__init__(results.values("id"), order_by="-day")  # type: ignore[no-untyped-call]
        self.columns["pick"].column.verbose_name = format_html(SELECT_ALL, gettext("Select all"), gettext("Select"))

    @cached_property
    def lines(self) -> dict[int, Line]:
        return LINES[self.kind](self.league, [row.record["id"] for row in self.paginated_rows])

    def order_day(self, results: Results, is_descending: bool) -> tuple[Results, bool]:
        columns = ["played_at", "round", "id"] if self.kind == "game" else ["date", "id"]
        return results.order_by(*(f"-{each}" if is_descending else each for each in columns)), True

    def render_pick(self, value: int) -> str:
        line = self.lines[value]
        if not self.actor.may_change(*line.owners):
            return ""
        return format_html('<input type="checkbox" name="selected" value="{}" aria-label="{}">', value, line.title)

    def render_result(self, value: int) -> str:
        line = self.lines[value]
        url = reverse(f"desk:{self.kind}_edit", args=[self.league.slug, value])
        badge = format_html(' <span class="badge warning">{}</span>', line.state) if line.state else ""
        offer = ""
        if line.offer and self.actor.may_change(*line.owners):
            link = reverse("desk:event_standings", args=[self.league.slug, value])
            offer = format_html('<a class="button small" href="{}">{}</a>', link, line.offer)
        return format_html('<a href="{}">{}</a>{}<small>{}</small>{}', url, line.title, badge, line.detail, offer)

    def render_day(self, value: int) -> str:
        return date_format(self.lines[value].day, "j M Y")


@desk_view(Role.ORGANISER)
def listing(request: DeskRequest, league: League, kind: str) -> HttpResponse:
    filter_set, results = (GameFilter, league.games.all()) if kind == "game" else (EventFilter, league.events.all())
    if kind == "game" and not (request.GET.get("event") or request.GET.get("show")):
        results = league.games.filter(bye="")  # Those are listed with their event, or when they are asked for.
    filters = filter_set(league, request.GET, results)
    with snapshot():
        # Nothing, rather than everything, while a filter is at fault.
        table = ResultTable(request, kind, results.none() if filters.errors else filters.qs)
        fields = list(filters.form)
        context = {"table": paged(request, table), "kind": kind, "usual": fields[:2], "rare": fields[2:]}
        context["basis"] = basis_of(table.lines.values())
        context["is_unfolded"] = any(field.value() for field in fields[2:])
        return render(request, f"desk/results/{kind}s.html", context)
