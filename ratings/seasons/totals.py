"""A season's tables, worked out from its events' placings."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from decimal import Decimal
from typing import NamedTuple

import numpy as np
from django.db.models import QuerySet
from pydantic_core import from_json, to_json

from leagues.db import delete_rows, insert_rows, raw_rows
from leagues.models import Event, Placing, Season, SeasonRules
from ratings.engine.records import Array
from ratings.formulas import season as formula
from ratings.models import SeasonStanding
from ratings.seasons.scores import Counting, Lines


class SeasonLine(NamedTuple):
    """A SeasonStanding's columns."""

    faction_id: int | None
    player_id: int
    rank: int
    total: int
    events: int
    scores_json: str
    counting: int


def rules_of(rules: SeasonRules) -> formula.Rules:
    return formula.Rules(
        scheme=rules.scheme,
        table=rules.points_by_place,
        base=rules.base,
        attendance_cap=rules.attendance_cap,
        weekend_bonus=rules.weekend_bonus,
        minimum_players=rules.minimum_players,
        minimum_rounds=rules.minimum_rounds,
        best_team_events=rules.best_team_events,
    )


def field_of(
    placings: int,
    attendance: int | None,
    rounds: int | None,
    days: int,
    weight: Decimal,
    teams: int,
    final_of: int | None,
) -> formula.Field:
    return formula.Field(max(teams or placings, attendance or 0), rounds, days, weight, bool(teams), bool(final_of))


def lines_from(events: QuerySet[Event], rules: SeasonRules) -> list[SeasonLine]:
    """Every line of the tables that these events make, under a season's rules or ones being tried out."""
    facts = list(
        events.order_by("date", "id").values_list("id", "attendance", "rounds", "days", "weight", "teams", "final_of")
    )
    placings = Placing.objects.filter(event__id__among=[row[0] for row in facts])
    entrants = defaultdict(list)
    for row in placings.values_list("event_id", "player_id", "faction_id", "place", "season_points"):
        entrants[row[0]].append(row)
    scheme, scores = rules_of(rules), list[int]()
    for event, *shape in facts:
        rows = entrants[event]
        field = field_of(len(rows), *shape)  # type: ignore[arg-type]
        if formula.is_ranked(scheme, field):
            earned = formula.points(scheme, field, [row[3:] for row in rows])
            for (_, player, faction, place, _), points in zip(rows, earned, strict=True):
                scores += (faction or 0, player, event, place or 0, points)
    columns, counting = np.array(scores, np.int64).reshape(-1, 5).T, Counting.of(rules, events)
    by_faction = columns[:, columns[0] > 0]
    columns[0] = 0
    return [*lines_of(columns, counting), *lines_of(by_faction, counting.for_table(rules, faction=True))]


def lines_of(scores: Array, counting: Counting) -> Iterator[SeasonLine]:
    """In rank order, from five rows: each score's faction, player, event, place and points. 0 stands for none."""
    factions, players, events, places, points = scores[:, np.lexsort((-scores[4], scores[1], scores[0]))]
    lines = Lines(factions, players, events, points, counting)
    order = np.lexsort((~lines.counts, np.repeat(lines.starts, lines.events)))
    own = zip(*(each[order].tolist() for each in (events, places, points)), strict=True)
    listed = [(event, place or None, earned) for event, place, earned in own]
    ranks, counted = lines.ranks(), np.add.reduceat(lines.counts, lines.starts, dtype=int)
    columns = np.array([lines.factions, lines.players, ranks, lines.totals, lines.events, lines.starts, counted])
    in_order = columns[:, np.lexsort((ranks, lines.factions))].tolist()
    for faction, player, rank, total, size, start, count in zip(*in_order, strict=True):
        yield SeasonLine(
            faction or None, player, rank, total, size, to_json(listed[start : start + size]).decode(), count
        )


@dataclass
class SeasonUpdate:
    """How a season's stored lines differ from its results."""

    season: Season
    outdated: dict[tuple[object, ...], int]
    fresh_json: bytes  # A quarter of the room that the lines take, which counts while a large replay runs.

    @classmethod
    def of(cls, season: Season) -> "SeasonUpdate":
        stored = {row[1:]: row[0] for row in raw_rows(season.standings.values_list("id", *SeasonLine._fields))}
        fresh = [line for line in lines_from(season.events.public(), season) if stored.pop(line, None) is None]
        return cls(season, stored, to_json(fresh))

    @property
    def fresh(self) -> list[SeasonLine]:
        return list(map(SeasonLine._make, from_json(self.fresh_json)))

    def save(self) -> None:
        delete_rows(SeasonStanding.objects.filter(id__among=self.outdated.values()))
        insert_rows(
            SeasonStanding, ["season_id", *SeasonLine._fields], ((self.season.pk, *line) for line in self.fresh)
        )


def season_updates(seasons: Iterable[Season]) -> list[SeasonUpdate]:
    """A closed season's lines are a record, and are left alone."""
    return [SeasonUpdate.of(season) for season in seasons if not season.is_closed]
