"""Which season holds a day, and the guard on closed ones."""

import datetime as dt
from collections.abc import Iterable, Sequence

from django.utils.translation import gettext as _

from leagues import text
from leagues.errors import SeasonClosed
from leagues.models import ChangeItem, Event, Invitee, League, Season
from leagues.models.games import GameQuerySet
from leagues.services.editing import Edit

DAY = dt.timedelta(days=1)


def season_for(edit: Edit, day: dt.date) -> Season:
    season = season_holding(edit.league, day)
    if season.pk is None:
        edit.save(season)
    return season


def seasons_by_day(edit: Edit, days: Iterable[dt.date]) -> dict[dt.date, Season]:
    """One query a season, however many days."""
    seasons, season = {}, None
    for day in sorted(set(days)):
        season = seasons[day] = season if season and day <= season.last_day else season_for(edit, day)
    return seasons


def games_in(league: League, season: Season) -> GameQuerySet:
    return league.games.between(league, season.first_day, season.last_day)


def holds_games(league: League, season: Season) -> bool:
    return league.has_game_seasons and games_in(league, season).exists()


def drop_unused(edit: Edit, seasons: Sequence[Season]) -> None:
    """A season that was only made to hold a result goes with its last one, so a wrong date leaves nothing behind."""
    if edit.change.undoes:  # An undo puts the seasons back as they were.
        return
    for season in seasons:
        is_used = season.holds(edit.league.today()) or season.events.exists() or holds_games(edit.league, season)
        if not is_used and is_automatic(season) and not final_or_invitation(season):
            edit.seasons.discard(season.pk)
            edit.delete(season)


def final_or_invitation(season: Season) -> Event | Invitee | None:
    """Either holds on to a season, whatever its dates."""
    return season.finals.first() or season.invitees.first()


def is_automatic(season: Season) -> bool:
    """It came with a result, or with the setting that gave games seasons, and nobody has changed it since."""
    history = ChangeItem.objects.filter(kind="season", object_id=season.pk)
    made_in = history.order_by("id").values_list("change", flat=True).first()
    came_along = ChangeItem.objects.filter(change=made_in or 0, kind__in=("event", "game", "league")).exists()
    return came_along and not history.exclude(before="").exclude(after="").exists()


def season_holding(league: League, day: dt.date) -> Season:
    """Where none holds the day, the one that would be made, unsaved."""
    held = league.seasons.filter(first_day__lte=day, last_day__gte=day).first()
    return held or season_between(league, list(league.seasons.all()), day)


def season_between(league: League, seasons: Sequence[Season], day: dt.date) -> Season:
    """A new season for a day that none of these holds: as much of its year as is free."""
    earlier, later = before(seasons, day), after(seasons, day)
    start = year_start(league, day)
    end = start.replace(year=start.year + 1) - DAY
    return Season(
        league=league,
        name=free_name(seasons, start),
        first_day=max(start, earlier.last_day + DAY) if earlier else start,
        last_day=min(end, later.first_day - DAY) if later else end,
        **(earlier or league).rule_values(),
    )


def before(seasons: Sequence[Season], day: dt.date) -> Season | None:
    """The last to start before the day."""
    return max((each for each in seasons if each.first_day < day), key=lambda each: each.first_day, default=None)


def after(seasons: Sequence[Season], day: dt.date) -> Season | None:
    """The first to start after the day."""
    return min((each for each in seasons if each.first_day > day), key=lambda each: each.first_day, default=None)


def year_start(league: League, day: dt.date) -> dt.date:
    """The league's season start on or before the day."""
    start = dt.date(day.year, *map(int, league.season_start.split("-")))
    return start if start <= day else start.replace(year=day.year - 1)


def free_name(seasons: Sequence[Season], start: dt.date) -> str:
    name = stem = str(start.year) if (start.month, start.day) == (1, 1) else f"{start.year}-{(start.year + 1) % 100:02}"
    taken = {text.name_key(season.name) for season in seasons}
    number = 1
    while name in taken:
        number += 1
        name = f"{stem} ({number})"
    return name


def require_open(season: Season) -> None:
    if season.is_closed:
        message = _("Season %(name)s is closed. To change it, staff can reopen it under Seasons in the admin.")
        raise SeasonClosed(message % {"name": season.name})
