"""What the tables would be under other rules, dates or settings. Nothing here saves anything."""

from collections.abc import Iterable, Iterator, Mapping
from decimal import Decimal
from typing import Any, NamedTuple

from leagues.models import Event, League, Season
from leagues.progress import Progress, quietly
from leagues.seasons.plans import Plan
from ratings.choosing import current_season
from ratings.engine.reading import Ratings, Trial
from ratings.explanations import plainly
from ratings.formulas.numbers import two_places
from ratings.seasons.honours import Outcome, Position
from ratings.seasons.totals import lines_from
from ratings.systems import SYSTEMS, season_tables
from ratings.systems.base import System
from ratings.tables import Choice

MOST_LINES = 25


class Standing(NamedTuple):
    rank: int | None  # None if provisional.
    total: int  # In hundredths.
    title: str = ""

    @property
    def value(self) -> str:
        return plainly(two_places(self.total))


class Difference(NamedTuple):
    player_id: int
    before: Standing | None
    after: Standing | None

    @property
    def rank(self) -> int | None:
        """The new one, or else the one that they lose."""
        return next((each.rank for each in (self.after, self.before) if each and each.rank), None)


class Differences(NamedTuple):
    """How one table would change: the highest of the lines that differ, and how many there are."""

    top: list[Difference]
    changed: int
    moved: int  # To another rank, or in or out of the table.
    players: int

    @classmethod
    def between(cls, before: dict[int, Standing], after: dict[int, Standing]) -> "Differences":
        every = [Difference(player, before.get(player), after.get(player)) for player in before | after]
        changed = [line for line in every if line.before != line.after]
        changed.sort(key=lambda line: (line.rank or len(every) + 1, line.player_id))
        moved = sum(not (before and after) or before.rank != after.rank for _, before, after in changed)
        return cls(changed[:MOST_LINES], len(changed), moved, len(every))

    @classmethod
    def from_json(cls, values: list[Any]) -> "Differences":
        """As a job stored it, which is JSON and so has no types."""
        top = [Difference(player, *(each and Standing(*each) for each in both)) for player, *both in values[0]]
        return cls(top, *values[1:])


def standings_of(positions: Iterable[Position]) -> dict[int, Standing]:
    return {position.player_id: Standing(position.rank, position.total) for position in positions}


def planned_outcome(plan: Plan, season: Season) -> Outcome:
    """How the season would stand. Its stored lines serve when the plan leaves them as they are."""
    if season.pk and not plan.alters_table(season):
        return current_outcome(plan.stored[season.pk])
    return worked_out(season, plan.event_ids(season))


def current_outcome(season: Season) -> Outcome:
    if season.is_closed or not season.league.pending.filter(season_id=season.pk).exists():
        return Outcome.stored(season)
    return worked_out(season, season.events.values_list("id", flat=True))


def worked_out(season: Season, event_ids: Iterable[int]) -> Outcome:
    lines = lines_from(Event.objects.public().filter(id__among=list(event_ids)), season)
    return Outcome.of((line[:5] for line in lines), season)


def settings_of(system: System, league: League) -> list[str]:
    """Those on which any of its tables depends."""
    is_carried = system.figure and system in season_tables(league)
    has_minimum = system.has_minimum and system.is_used_by(league)
    return [*system.settings, *["minimum_games"] * has_minimum, *["carry_over"] * bool(is_carried)]


def affected_systems(league: League, settings: Mapping[str, object]) -> list[System]:
    changed = {name for name, value in settings.items() if value != getattr(league, name)}
    return [system for system in SYSTEMS.values() if changed.intersection(settings_of(system, league))]


def rating_differences(
    league: League, settings: Mapping[str, object], progress: Progress = quietly
) -> dict[str, Differences]:
    """From a replay of every game under these settings. Call it inside `snapshot()`.

    A key is a system's name. For its table in the current season, a space and that season's name follow.
    """
    if not (systems := affected_systems(league, settings)):
        return {}
    read = {name for system in systems for name in settings_of(system, league)}
    trial = league.with_settings({name: settings[name] for name in settings.keys() & read})
    now, then = Ratings(league), Trial(trial, systems, progress=progress)
    if not all(map(now.has, systems)):
        now = Trial(league, systems)
    return {
        key: Differences.between(ranked(now, system, choice), ranked(then, system, choice))
        for system in systems
        for key, choice in tables_to_compare(system, league, trial)
    }


def tables_to_compare(system: System, league: League, trial: League) -> Iterator[tuple[str, Choice]]:
    names = set(settings_of(system, league)) - {"carry_over"}
    if not system.by_season and any(getattr(league, name) != getattr(trial, name) for name in names):
        yield system.name, Choice()
    if system.has_seasons_in(league) and (season := current_season(league, table=system)):
        yield f"{system.name} {season.name}", Choice(season=season)


def ranked(ratings: Ratings, system: System, choice: Choice) -> dict[int, Standing]:
    value = system.columns[0].value
    return {
        line.player: Standing(line.rank, int(100 * Decimal(value(line))), system.title(line))
        for line in system.rank(ratings, choice).lines()
    }
