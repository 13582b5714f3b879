"""What the tables would be under other rules, dates or settings. Nothing here saves anything."""

from collections.abc import Iterable
from copy import copy
from typing import Any, NamedTuple

import numpy as np

from leagues.models import Event, League, Season
from leagues.progress import Progress, quietly
from leagues.seasons.plans import Plan
from ratings.engine.reading import Ratings
from ratings.engine.trial import Trial
from ratings.seasons.honours import Outcome, Position
from ratings.seasons.totals import lines_from
from ratings.systems import SYSTEMS
from ratings.tables import Choice

# The settings that each table depends on.
RATING_SETTINGS = {name: system.settings for name, system in SYSTEMS.items()}
MOST_SHIFTS = 25


class Standing(NamedTuple):
    rank: int
    total: int  # In hundredths.
    level: int = 0  # Only in the PGP table.


class Shift(NamedTuple):
    player_id: int
    before: Standing | None
    after: Standing | None


class Shifts(NamedTuple):
    """How one table would change: the highest of the lines that differ, and how many there are."""

    top: list[Shift]
    changed: int
    moved: int  # To another rank, or in or out of the table.
    players: int

    @classmethod
    def between(cls, before: dict[int, Standing], after: dict[int, Standing]) -> "Shifts":
        every = [Shift(player, before.get(player), after.get(player)) for player in before | after]
        changed = [shift for shift in every if shift.before != shift.after]
        changed.sort(key=lambda shift: ((shift.after or shift.before or ())[:1], shift.player_id))
        moved = sum(not (before and after) or before.rank != after.rank for _, before, after in changed)
        return cls(changed[:MOST_SHIFTS], len(changed), moved, len(every))

    @classmethod
    def from_json(cls, values: list[Any]) -> "Shifts":
        top = [Shift(player, *(each and Standing(*each) for each in both)) for player, *both in values[0]]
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
    return Outcome.of((Position(*line[:4]) for line in lines), season)


def affected_tables(league: League, settings: dict[str, Any]) -> list[str]:
    changed = {name for name, value in settings.items() if value != getattr(league, name)}
    return [table for table, names in RATING_SETTINGS.items() if changed.intersection(names)]


def rating_shifts(league: League, settings: dict[str, Any], progress: Progress = quietly) -> dict[str, Shifts]:
    """By table, from a replay of every game under these settings. Call it inside `snapshot()`."""
    tables = affected_tables(league, settings)
    if not tables:
        return {}
    trial = copy(league)
    for table in tables:
        for name in RATING_SETTINGS[table]:
            setattr(trial, name, settings.get(name, getattr(league, name)))
    systems, now = [SYSTEMS[table] for table in tables], Ratings(league)
    if not all(map(now.has, systems)):
        now = Trial(league, systems)
    then = Trial(trial, systems, progress=progress)
    return {table: Shifts.between(ranked(now, table), ranked(then, table)) for table in tables}


def ranked(ratings: Ratings, table: str) -> dict[int, Standing]:
    ranking = SYSTEMS[table].rank(ratings, Choice())
    columns, ranks = ranking.columns, ranking.ranks(np.arange(len(ranking)))
    figures = (100 * columns["value"], columns["level"]) if table == "pgp" else (columns["value"],)
    standings = map(Standing, *(column.tolist() for column in (ranks, *figures)))
    return dict(zip(columns["player"].tolist(), standings, strict=True))
