"""A ranking as a django-tables2 table behind a django-filter filter set, both built from its description."""

import datetime as dt
from collections.abc import Callable, Iterator
from functools import cache, lru_cache
from typing import Any

import django_filters
import django_tables2
import numpy as np
from django import forms
from django.utils.html import format_html, format_html_join
from django.utils.safestring import SafeString
from django.utils.translation import gettext_lazy as _
from django_filters.filterset import FilterSet
from django_tables2.data import TableData

from ratings.engine.reading import Ratings
from ratings.moments import moment_of
from ratings.outcomes import Outcome, outcomes
from ratings.ranking import Line, Ranking
from ratings.systems import SYSTEMS
from ratings.systems.base import System

OUTCOMES = {Outcome.WIN: _("Won"), Outcome.DRAW: _("Drew"), Outcome.LOSS: _("Lost")}
PERIODS = [("30", _("Past month")), ("90", _("Past 3 months")), ("365", _("Past year"))]


class Listing(TableData):
    """A ranking, narrowed and sorted. Only the slice that is asked for is ever built."""

    def __init__(self, ratings: Ratings, ranking: Ranking) -> None:
        super().__init__(ranking)  # type: ignore[no-untyped-call]
        self.ratings, self.ranking, self.sort = ratings, ranking, "rank"
        self.keep = np.ones(len(ranking), bool)

    def __len__(self) -> int:
        return int(self.keep.sum())

    def __getitem__(self, rows: slice) -> list[Line]:
        return self.ranking.lines(rows.start or 0, rows.stop, self.sort, self.keep)

    def __iter__(self) -> Iterator[Line]:
        return iter(self[:])

    def all(self) -> "Listing":
        return self

    def order_by(self, aliases: tuple[str, ...]) -> None:
        self.sort = str(aliases[0]) if aliases else "rank"

    def at_least(self, column: str, least: int) -> "Listing":
        self.keep &= self.ranking.columns[column] >= least
        return self

    def active_within(self, column: str, days: str) -> "Listing":
        league = self.ratings.league
        first_day = (self.ratings.as_of or league.today()) - dt.timedelta(days=int(days) - 1)
        return self.at_least(column, moment_of(league.start_of(first_day)))


class CountFilter(django_filters.Filter):
    field_class: Any = forms.IntegerField


class ListingFilters(FilterSet):
    def filter_queryset(self, queryset: Listing) -> Listing:
        """The stock method insists on a QuerySet. A value that makes no sense filters nothing."""
        for name, value in self.form.cleaned_data.items():
            queryset = self.filters[name].filter(queryset, value)
        return queryset


@cache
def filters_for(name: str) -> type[ListingFilters]:
    return type("Filters", (ListingFilters,), dict(filters_of(name)))


@cache
def filters_of(name: str) -> dict[str, django_filters.Filter]:
    columns = {column.name for column in SYSTEMS[name].columns}
    filters: dict[str, django_filters.Filter] = {}
    for counted, label in (("games", _("Minimum games")), ("events", _("Minimum events"))):
        if counted in columns:
            filters[f"min_{counted}"] = CountFilter(  # type: ignore[no-untyped-call]
                counted, label=label, method=Listing.at_least, min_value=0, max_value=10**9
            )
    if "games" in columns:
        filters["active"] = django_filters.ChoiceFilter(
            "last_played",
            label=_("Played in"),
            method=Listing.active_within,
            choices=PERIODS,
            empty_label=_("Any time"),
        )
    return filters


@cache
def leaderboard_for(name: str) -> type[django_tables2.Table]:
    return type("Leaderboard", (django_tables2.Table,), dict(columns_of(name)))


@cache
def columns_of(name: str) -> dict[str, django_tables2.Column]:
    """A title is no column of its own: it goes beside the name, where a phone has room for it."""
    columns = {"rank": django_tables2.Column(_("Rank")), "name": django_tables2.Column(_("Player"))}
    for column in SYSTEMS[name].columns:
        if column.name != "title":
            columns[column.name] = django_tables2.Column(column.label, initial_sort_descending=True)
    return columns


def shown_values(table: System) -> dict[str, Callable[[Line], Any]]:
    """How pages show each column: as data does, except that Elo is whole."""
    values = {column.name: column.value for column in table.columns}
    return values | {"value": lambda line: line["shown"] if "shown" in line else values["value"](line)}


@lru_cache(maxsize=2048)
def form_guide(form: int, language: str) -> SafeString:
    """The last five results as bars. There are few enough patterns to keep each once it is drawn."""
    results = outcomes(form)
    bars = format_html_join("", '<i class="{}"></i>', ((result.name.lower(),) for result in results))
    words = ", ".join(str(OUTCOMES[result]) for result in results)
    return format_html('<span class="form" role="img" aria-label="{0}" title="{0}">{1}</span>', words, bars)
