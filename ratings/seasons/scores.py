"""Adding up a season's scores: which count, each player's total, and their ranks."""

from collections.abc import Collection, Iterable
from itertools import count
from typing import NamedTuple, TypeAlias

import numpy as np
from django.db.models import QuerySet

from leagues.models import Event, SeasonRules
from ratings.engine.arrays import first_of_run, ranks_within, run_starts, so_far
from ratings.engine.records import Array

Score: TypeAlias = tuple[int, int | None, int]  # Event, place, and points in hundredths.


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

    def among(self, events: Array, firsts: Array) -> Array:
        """A mask over scores that come by line, highest first. `firsts` says where each one's line begins."""
        counts = np.ones(len(events), bool)
        if self.team_events:
            of_teams = np.isin(events, list(self.team_events))
            counts = ~of_teams | (so_far(of_teams, firsts) <= self.best_team_events)
        return counts if self.best is None else counts & (so_far(counts, firsts) <= self.best)

    def arrange(self, scores: list[Score]) -> int:
        """Put those of one line that count first, and each part highest first. Returns how many count."""
        scores.sort(key=lambda score: -score[2])
        events = np.array([score[0] for score in scores], int)
        counting = set(events[self.among(events, np.zeros_like(events))].tolist())
        scores.sort(key=lambda score: score[0] not in counting)
        return len(counting)

    def of_teams(self, scores: Iterable[Score]) -> list[Score]:
        return [score for score in scores if score[0] in self.team_events]


class Lines:
    """The lines that some scores make, in the overall table or else in any factions' tables."""

    def __init__(self, factions: Array, players: Array, events: Array, points: Array, counting: Counting) -> None:
        """The scores come by line, highest first."""
        self.points, self.starts = points, np.flatnonzero(run_starts(factions, players))
        self.factions, self.players = factions[self.starts], players[self.starts]
        self.events = np.diff(self.starts, append=len(points))
        self.counts = counting.among(events, first_of_run(factions, players))
        self.totals = np.add.reduceat(points * self.counts, self.starts)

    def ranks(self, rows: Array | slice = slice(None)) -> Array:
        """Of these lines, each among those of its own table: by total, then by best score, second best and so on."""
        starts, events = self.starts[rows], self.events[rows]
        ranks, level = np.ones(len(starts), int), np.arange(len(starts))
        groups, measure = self.factions[rows], self.totals[rows]
        for nth in count():
            order, within = ranks_within(groups, [measure])
            level, groups = level[order], first_of_run(groups[order], within)
            ranks[level] += within - 1
            # Only those that are still level go on, and only while one of them has a score left.
            is_open = (np.bincount(groups) > 1) & (np.bincount(groups, events[level] > nth) > 0)
            level, groups = level[is_open[groups]], groups[is_open[groups]]
            if not len(level):
                break
            measure = self.points.take(starts[level] + nth, mode="clip") * (events[level] > nth)
        return ranks

    def leaders(self) -> Array:
        """The rows of those that are first in their table."""
        _ids, tables = np.unique(self.factions, return_inverse=True)
        best = np.zeros(len(tables), int)
        np.maximum.at(best, tables, self.totals)
        rows = np.flatnonzero(self.totals == best[tables])
        return np.asarray(rows[self.ranks(rows) == 1])
