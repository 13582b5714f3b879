"""What a leaderboard's address asks for: which version of the table, and who of it is to be listed."""

import datetime as dt
from dataclasses import dataclass

from django import forms
from django.http import QueryDict
from django_filters.filters import ChoiceFilter, Filter
from django_filters.filterset import FilterSet

from laurels.public.contents import Contents
from leagues.models import Player
from leagues.words import gettext_lazy as _
from ratings.choosing import choose, past_day
from ratings.engine.reading import Ratings
from ratings.moments import moment_of
from ratings.ranking import Ranking
from ratings.systems.base import System
from ratings.tables import Choice


class AtLeast(Filter):
    field_class = forms.IntegerField  # type: ignore[assignment]

    def filter(self, ranking: Ranking, least: int | None) -> Ranking:
        return ranking.at_least(self.field_name, least) if least else ranking


class RankingFilters(FilterSet):
    """A ranking is not in the database, so each filter narrows the ranking itself, and `qs` is left empty."""

    def __init__(self, query: QueryDict, ratings: Ratings) -> None:
        super().__init__(query, Player.objects.none())  # type: ignore[no-untyped-call]
        self.ratings = ratings

    def filter_queryset(self, ranking: Ranking) -> Ranking:
        """The stock one insists on a QuerySet. A value that makes no sense is not cleaned, so it filters nothing."""
        if self.data.keys() & self.filters.keys():
            self.form.full_clean()
            for name, value in self.form.cleaned_data.items():
                ranking = self.filters[name].filter(ranking, value)
        return ranking


class GameFilters(RankingFilters):
    min_games = AtLeast("games", label=_("Minimum games"), max_value=10**9)  # type: ignore[no-untyped-call]
    active = ChoiceFilter(
        "last_played",
        label=_("Played in"),
        method="within_days",
        choices=[("30", _("Past month")), ("90", _("Past 3 months")), ("365", _("Past year"))],
        empty_label=_("Any time"),
    )

    def within_days(self, ranking: Ranking, column: str, days: str) -> Ranking:
        league = self.ratings.league
        first_day = (self.ratings.as_of or league.today()) - dt.timedelta(days=int(days) - 1)
        return ranking.at_least(column, moment_of(league.start_of(first_day)))


class EventFilters(RankingFilters):
    min_events = AtLeast("events", label=_("Minimum events"), max_value=10**9)  # type: ignore[no-untyped-call]


def filters_for(table: System) -> type[RankingFilters]:
    columns = {column.name for column in table.columns}
    return GameFilters if table.is_played else EventFilters if "events" in columns else RankingFilters


@dataclass
class Selection:
    table: System
    ratings: Ratings
    choice: Choice
    filters: RankingFilters
    ranking: Ranking  # As the filters leave it.

    @classmethod
    def of(cls, shown: Contents, table: System, query: QueryDict) -> "Selection":
        league, ratings = shown.league, shown.ratings(past_day(query.get("as_of", "")))
        board, season, faction = (query.get(name, "") for name in ("board", "season", "faction"))
        choice = choose(league, table, board, season, faction, ratings.as_of, query.get("region", ""))
        filters = filters_for(table)(query, ratings)
        return cls(table, ratings, choice, filters, filters.filter_queryset(table.rank(ratings, choice)))

    @property
    def is_final(self) -> bool:
        season = self.choice.season
        return bool(season and self.ratings.is_final(self.table, season))
