"""A season's tables, worked out from its events' placings."""

import datetime as dt
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping
from dataclasses import dataclass
from decimal import Decimal
from typing import NamedTuple, TypeAlias

from django.db.models import QuerySet
from pydantic_core import from_json, to_json

from leagues.db import delete_rows, insert_rows, raw_rows
from leagues.models import Event, Placing, Season, SeasonRules
from ratings.formulas import season as formula
from ratings.models import SeasonStanding

Score: TypeAlias = tuple[int, int | None, int]  # Event, place, and points in hundredths.
# By faction (None for overall), then by player.
Scores: TypeAlias = Mapping[int | None, Mapping[int, list[Score]]]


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


class Counting(NamedTuple):
    """Which of a player's scores make their total."""

    best: int | None
    best_team_events: int | None = None
    team_events: Collection[int] = ()

    @classmethod
    def of(cls, rules: SeasonRules, events: QuerySet[Event]) -> "Counting":
        """For the overall table."""
        most = rules.best_team_events
        ids = () if most is None else set(events.exclude(teams=0).values_list("id", flat=True))
        return cls(rules.best_overall, most, ids)

    def for_table(self, rules: SeasonRules, faction: object) -> "Counting":
        return self._replace(best=rules.best_per_faction) if faction else self

    def arrange(self, scores: list[Score]) -> int:
        """Put those that count first, and each part highest first. Returns how many count."""
        scores.sort(key=lambda score: -score[2])
        if not self.team_events:
            return len(scores[: self.best])
        barred = {score[0] for score in self.of_teams(scores)[self.best_team_events :]}
        counting = set([score[0] for score in scores if score[0] not in barred][: self.best])
        scores.sort(key=lambda score: score[0] not in counting)
        return len(counting)

    def of_teams(self, scores: Iterable[Score]) -> list[Score]:
        return [score for score in scores if score[0] in self.team_events]


def lines_from(events: QuerySet[Event], rules: SeasonRules) -> list[SeasonLine]:
    """Every line of the tables that these events make, under a season's rules or ones being tried out."""
    facts = list(
        events.order_by("date", "id").values_list("id", "attendance", "rounds", "days", "weight", "teams", "final_of")
    )
    placings = Placing.objects.filter(event__id__among=[row[0] for row in facts])
    entrants = defaultdict(list)
    for row in placings.values_list("event_id", "player_id", "faction_id", "place", "season_points"):
        entrants[row[0]].append(row)
    scheme = rules_of(rules)
    scores: dict[int | None, dict[int, list[Score]]] = defaultdict(lambda: defaultdict(list))
    for event, *shape in facts:
        rows = entrants[event]
        field = field_of(len(rows), *shape)  # type: ignore[arg-type]
        if formula.is_ranked(scheme, field):
            earned = formula.points(scheme, field, [row[3:] for row in rows])
            for (_, player, faction, place, _), points in zip(rows, earned, strict=True):
                scores[None][player].append((event, place, points))
                if faction:
                    scores[faction][player].append((event, place, points))
    return tables_of(scores, rules, Counting.of(rules, events))


def in_rank_order(faction: int | None, players: Mapping[int, list[Score]], counting: Counting) -> Iterator[SeasonLine]:
    entries = []
    for player, scores in players.items():
        count, points = counting.arrange(scores), [score[2] for score in scores]
        entries.append((formula.merit(points, count), player, scores, count))
    entries.sort(reverse=True)
    rank, ahead = 0, None
    for position, (merit, player, scores, count) in enumerate(entries, 1):
        if merit != ahead:
            rank, ahead = position, merit
        yield SeasonLine(faction, player, rank, merit[0], len(scores), to_json(scores).decode(), count)


def tables_of(scores: Scores, rules: SeasonRules, counting: Counting) -> list[SeasonLine]:
    return [
        line
        for faction, players in scores.items()
        for line in in_rank_order(faction, players, counting.for_table(rules, faction))
    ]


def lines_as_of(season: Season, stored: QuerySet[SeasonStanding], day: dt.date) -> list[SeasonLine]:
    """These lines' tables after the events up to that day. It adds stored scores, so a closed season stays a record."""
    held = set(season.events.filter(date__lte=day).values_list("id", flat=True))
    scores: dict[int | None, dict[int, list[Score]]] = defaultdict(dict)
    for faction, player, text in raw_rows(stored.values_list("faction_id", "player_id", "scores_json")):
        if own := [score for score in from_json(text) if score[0] in held]:
            scores[faction][player] = own
    return tables_of(scores, season, Counting.of(season, season.events.all()))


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
