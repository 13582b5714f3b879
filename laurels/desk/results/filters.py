"""Narrowing the lists of games and events."""

import datetime as dt
from typing import Any

from django.db.models import QuerySet
from django.http import QueryDict
from django.utils.functional import Promise
from django.utils.translation import gettext_lazy as _
from django_filters.filters import CharFilter, ChoiceFilter, DateFilter
from django_filters.filterset import FilterSet

from laurels.desk import typed_names
from laurels.web.forms import DayInput
from leagues import text
from leagues.models import Event, Game, League, Placing, Player, Seat
from leagues.models.games import GameQuerySet
from leagues.models.league import IN_RANGE
from leagues.names.search import containing, likeliest
from leagues.results.checks import DateCheck

MOST_MATCHES = 20
FUTURE = ("future", _("Dated in the future"))


def name_filter(label: str | Promise, method: str) -> CharFilter:
    return CharFilter(label=label, method=method, max_length=typed_names.LONGEST)


def day_filter(label: str | Promise, **options: str) -> DateFilter:
    return DateFilter(label=label, widget=DayInput, validators=IN_RANGE, **options)


class ResultFilter(FilterSet):
    def __init__(self, league: League, data: QueryDict, queryset: QuerySet[Any]) -> None:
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

    def found(self) -> QuerySet[Any]:
        """Nothing, rather than everything, while a filter is at fault."""
        found: QuerySet[Any] = self.qs
        return found.none() if self.errors else found


class GameFilter(ResultFilter):
    player = name_filter(_("Player"), "with_player")
    show = ChoiceFilter(
        label=_("Show"),
        empty_label=_("All games"),
        choices=[("draft", _("Drafts")), ("private", _("Private games")), FUTURE],
        method="only",
    )
    board = name_filter(_("Board"), "with_name")
    event = name_filter(_("Event"), "with_name")
    since = day_filter(_("From"), method="between")
    until = day_filter(_("To"), method="between")

    def with_player(self, games: QuerySet[Game], name: str, typed: str) -> QuerySet[Game]:
        return games.filter(pk__in=Seat.objects.filter(player__in=self.meant(Player, typed)).values("game"))

    def with_name(self, games: QuerySet[Game], kind: str, typed: str) -> QuerySet[Game]:
        return games.filter(**{f"{kind}__in": self.meant(typed_names.KINDS[kind], typed)})

    def only(self, games: QuerySet[Game], name: str, state: str) -> QuerySet[Game]:
        if state == "future":
            return games & DateCheck(self.league).future_games()
        return games.filter(**{f"is_{state}": True})

    def between(self, games: GameQuerySet, end: str, day: dt.date) -> GameQuerySet:
        return games.between(self.league, **{end: day})


class EventFilter(ResultFilter):
    q = name_filter(_("Name"), "named")
    show = ChoiceFilter(
        label=_("Show"),
        empty_label=_("All events"),
        choices=[("draft", _("Drafts")), ("upcoming", _("Upcoming")), FUTURE],
        method="only",
    )
    player = name_filter(_("Player"), "with_player")
    since = day_filter(_("From"), field_name="date", lookup_expr="gte")
    until = day_filter(_("To"), field_name="date", lookup_expr="lte")

    def named(self, events: QuerySet[Event], name: str, typed: str) -> QuerySet[Event]:
        return events.filter(containing(typed, "date"))

    def with_player(self, events: QuerySet[Event], name: str, typed: str) -> QuerySet[Event]:
        return events.filter(pk__in=Placing.objects.filter(player__in=self.meant(Player, typed)).values("event"))

    def only(self, events: QuerySet[Event], name: str, state: str) -> QuerySet[Event]:
        if state == "future":
            return events & DateCheck(self.league).future_events()
        return events.filter(is_draft=True) if state == "draft" else events.filter(date__gte=self.league.today())
