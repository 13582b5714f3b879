"""The seasons that an import's events fall in, including those that it would make."""

import datetime as dt
from collections.abc import Iterable

from django.db.models import Q

from leagues.models import Action, ChangeItem, League, Placing, Scheme, Season
from leagues.seasons.dates import season_between
from leagues.services.editing import Edit


class Seasons:
    def __init__(self, league: League, days: Iterable[dt.date], days_with_points: Iterable[dt.date]) -> None:
        self.league = league
        self.all = list(league.seasons.all())
        self.by_day: dict[dt.date, Season] = {}
        self.to_save = []
        for day in sorted(set(days)):
            if not (season := self.holding(day)):
                season = season_between(league, self.all, day)
                self.all.append(season)
                self.to_save.append(season)
            self.by_day[day] = season
        with_points = (self.by_day[day] for day in days_with_points)
        for season in {each.first_day: each for each in with_points}.values():
            if season.scheme != Scheme.PUBLISHED and (season.pk is None or is_untouched(season)):
                season.scheme = Scheme.PUBLISHED
                self.to_save += [season] if season.pk else []

    def holding(self, day: dt.date) -> Season | None:
        return next((each for each in reversed(self.all) if each.holds(day)), None)

    def on(self, day: dt.date) -> Season:
        return self.holding(day) or season_between(self.league, self.all, day)

    def save(self, edit: Edit) -> None:
        for season in self.to_save:
            edit.save(season)


def is_untouched(season: Season) -> bool:
    """Made by an import of games alone, so nobody has chosen its scheme and nothing rests on it."""
    history = ChangeItem.objects.filter(kind="season", object_id=season.pk)
    return not (
        season.is_closed
        or Placing.objects.filter(event__season=season).exists()
        or not history.exists()
        or history.filter(~Q(change__action=Action.IMPORT)).exists()
    )
