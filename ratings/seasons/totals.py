"""A season's tables, worked out from its events' placings."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from decimal import Decimal
from typing import TypeAlias

import numpy as np
from django.db.models import QuerySet
from django.db.models.functions import Coalesce
from pydantic_core import from_json, to_json

from leagues.db import delete_rows, insert_rows, raw_rows, whole_numbers
from leagues.models import Event, Placing, Season, SeasonRules
from ratings.engine.records import Array
from ratings.formulas import season as formula
from ratings.models import SeasonStanding
from ratings.seasons.scores import Counting, Lines

LINE = ("faction_id", "player_id", "rank", "total", "events", "scores_json", "counting")  # Of a SeasonStanding.
Line: TypeAlias = tuple[int | None, int, int, int, int, str, int]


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


def lines_from(events: QuerySet[Event], rules: SeasonRules) -> list[Line]:
    """Every line of the tables that these events make, under a season's rules or ones being tried out."""
    scores, counting = scores_at(events, rules_of(rules)), Counting.of(rules, events)
    by_faction = scores[:, scores[0] > 0]
    scores[0] = 0
    return [*lines_of(scores, counting), *lines_of(by_faction, counting.for_table(rules, faction=True))]


def scores_at(events: QuerySet[Event], rules: formula.Rules) -> Array:
    """Five rows, in order of event: each score's faction, player, event, place and points. 0 stands for none."""
    facts = list(
        events.order_by("date", "id").values_list("id", "attendance", "rounds", "days", "weight", "teams", "final_of")
    )
    placings = Placing.objects.filter(event__id__among=[row[0] for row in facts])
    published = dict(placings.values_list("id", "season_points")) if rules.scheme == "published" else {}
    read = whole_numbers(placings, Coalesce("faction_id", 0), "player_id", "event_id", Coalesce("place", 0), "id")
    read = read[:, np.argsort(read[2])]
    event_ids, places, ids = read[2:].tolist()
    rows, points = list[int](), list[int]()
    for event, *shape in facts:
        start, stop = bisect_left(event_ids, event), bisect_right(event_ids, event)
        field = field_of(stop - start, *shape)  # type: ignore[arg-type]
        if formula.is_ranked(rules, field):
            rows += range(start, stop)
            points += formula.points(
                rules, field, zip(places[start:stop], map(published.get, ids[start:stop]), strict=True)
            )
    return np.array([*read[:4, rows], points], np.int64)


def lines_of(scores: Array, counting: Counting) -> Iterator[Line]:
    """In rank order."""
    factions, players, events, places, points = scores[:, np.lexsort((-scores[4], scores[1], scores[0]))]
    lines = Lines(factions, players, events, points, counting)
    order = np.lexsort((~lines.counts, np.repeat(lines.starts, lines.events)))
    listed = list(zip(events[order].tolist(), or_none(places[order]), points[order].tolist(), strict=True))
    ranks, counted = lines.ranks(), np.add.reduceat(lines.counts, lines.starts, dtype=int)
    by_rank = np.lexsort((ranks, lines.factions))
    columns = np.array([lines.players, ranks, lines.totals, lines.events, counted, lines.starts])[:, by_rank]
    *figures, sizes, counts, starts = columns.tolist()
    texts = [to_json(listed[start : start + size]).decode() for start, size in zip(starts, sizes, strict=True)]
    return zip(or_none(lines.factions[by_rank]), *figures, sizes, texts, counts, strict=True)


def or_none(numbers: Array) -> list[int | None]:
    return [number or None for number in numbers.tolist()]


@dataclass
class SeasonUpdate:
    """How a season's stored lines differ from its results."""

    season: Season
    outdated: dict[Line, int]
    fresh_json: bytes  # A quarter of the room that the lines take, which counts while a large replay runs.

    @classmethod
    def of(cls, season: Season) -> "SeasonUpdate":
        stored = {row[1:]: row[0] for row in raw_rows(season.standings.values_list("id", *LINE))}
        fresh = [line for line in lines_from(season.events.public(), season) if stored.pop(line, None) is None]
        return cls(season, stored, to_json(fresh))

    @property
    def fresh(self) -> list[Line]:
        return list(map(tuple, from_json(self.fresh_json)))

    def save(self) -> None:
        delete_rows(SeasonStanding.objects.filter(id__among=self.outdated.values()))
        insert_rows(SeasonStanding, ["season_id", *LINE], ((self.season.pk, *line) for line in self.fresh))


def season_updates(seasons: Iterable[Season]) -> list[SeasonUpdate]:
    """A closed season's lines are a record, and are left alone."""
    return [SeasonUpdate.of(season) for season in seasons if not season.is_closed]
