"""What a leaderboard's address asks for: which version of the table, and who of it is to be listed."""

import datetime as dt
from dataclasses import dataclass

from django import forms
from django.http import QueryDict
from django.utils.translation import gettext_lazy as _
from django_filters.filters import ChoiceFilter, Filter
from django_filters.filterset import FilterSet

from leagues.models import League, Player
from ratings.choosing import choose, past_day
from ratings.engine.reading import Ratings
from ratings.moments import moment_of
from ratings.ranking import EVERYONE, Minimums, Ranking
from ratings.systems.base import System
from ratings.tables import Choice

COUNT = {"method": "at_least", "min_value": 0, "max_value": 10**9}


class CountFilter(Filter):
    field_class = forms.IntegerField  # type: ignore[assignment]


class RankingFilters(FilterSet):
    """A ranking is not in the database, so its filters give it minimums, and `qs` is left empty."""

    def __init__(self, query: QueryDict, ratings: Ratings) -> None:
        super().__init__(query or None, Player.objects.none())  # type: ignore[no-untyped-call]
        self.ratings = ratings

    def minimums(self) -> Minimums:
        """A value that makes no sense filters nothing."""
        minimums = EVERYONE
        for name in self.filters:
            if self.is_bound and name not in self.errors:
                minimums = self.filters[name].filter(minimums, self.form.cleaned_data[name])
        return minimums

    def at_least(self, minimums: Minimums, column: str, least: int) -> Minimums:
        return {**minimums, column: least}

    def within_days(self, minimums: Minimums, column: str, days: str) -> Minimums:
        league = self.ratings.league
        first_day = (self.ratings.as_of or league.today()) - dt.timedelta(days=int(days) - 1)
        return self.at_least(minimums, column, moment_of(league.start_of(first_day)))


class GameFilters(RankingFilters):
    min_games = CountFilter("games", label=_("Minimum games"), **COUNT)  # type: ignore[no-untyped-call]
    active = ChoiceFilter(
        "last_played",
        label=_("Played in"),
        method="within_days",
        choices=[("30", _("Past month")), ("90", _("Past 3 months")), ("365", _("Past year"))],
        empty_label=_("Any time"),
    )


class EventFilters(RankingFilters):
    min_events = CountFilter("events", label=_("Minimum events"), **COUNT)  # type: ignore[no-untyped-call]


def filters_for(table: System) -> type[RankingFilters]:
    columns = {column.name for column in table.columns}
    return GameFilters if "games" in columns else EventFilters if "events" in columns else RankingFilters


@dataclass
class Selection:
    table: System
    ratings: Ratings
    choice: Choice
    ranking: Ranking
    filters: RankingFilters
    minimums: Minimums

    @classmethod
    def of(cls, league: League, table: System, query: QueryDict) -> "Selection":
        ratings = Ratings(league, past_day(query.get("as_of", "")))
        board, season, faction = (query.get(name, "") for name in ("board", "season", "faction"))
        choice = choose(league, table, board, season, faction, ratings.as_of)
        filters = filters_for(table)(query, ratings)
        return cls(table, ratings, choice, table.rank(ratings, choice), filters, filters.minimums())

    @property
    def is_final(self) -> bool:
        season = self.choice.season
        return bool(season and season.is_closed and self.ratings.has_whole(season))
