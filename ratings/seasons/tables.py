"""A season's tables as pages read them: as they are stored, or as they stood after the events up to a day."""

import datetime as dt
from collections.abc import Collection
from functools import cached_property
from itertools import repeat

import numpy as np
from django.db.models import QuerySet
from django.db.models.functions import Coalesce

from leagues.db import joined, whole_numbers
from leagues.db.prepared import prepared
from leagues.models import Faction, Season
from ratings.engine.records import Array
from ratings.models import SeasonStanding
from ratings.seasons.honours import STANDING, Outcome, Standing, faction_winners
from ratings.seasons.scores import Counting, Lines

LIKELY_LEADERS = 50


@prepared
def leading_lines(league_id: int, season_id: int) -> QuerySet[SeasonStanding, object]:
    return faction_winners(league_id).filter(season=season_id).values_list(*STANDING)


class SeasonTables:
    def __init__(self, season: Season) -> None:
        self.season = season
        self.read: dict[int | None, Array] = {}

    def table(self, faction_id: int | None = None) -> Array:
        """Its players, ranks, totals and numbers of events, as four rows, in order of player."""
        if faction_id not in self.read:
            rows = self.rows_of(faction_id)
            self.read[faction_id] = rows.take(np.argsort(rows[0]), axis=1)
        return self.read[faction_id]

    def rows_of(self, faction_id: int | None) -> Array:
        return whole_numbers(self.season.standings.filter(faction=faction_id), *STANDING[1:])

    def faction_leaders(self) -> list[Standing]:
        return leading_lines(self.season.league_id, self.season.pk)

    def outcome(self, further: int = 0, players: Collection[int] = ()) -> Outcome:
        """Its table stops so many ranks below the qualifiers, apart from these players and the factions' leaders."""
        table, leaders = self.table(), self.faction_leaders()
        player, rank, _total, events = table
        # Leaders have their places already, so a rank that they hold does not count as a further one.
        depth = self.season.qualifiers + (further and further + len(leaders))
        lowest = np.flatnonzero(np.bincount(rank[events >= self.season.minimum_events]))[:depth].max(initial=0)
        wanted = (rank <= lowest) | np.isin(player, [*players, *(each[1] for each in leaders)])
        top: list[Standing] = list(zip(repeat(None), *table[:, wanted].tolist(), strict=False))
        return Outcome.of(top + leaders, self.season)


class PastTables(SeasonTables):
    """They add up stored scores, so a closed season stays a record."""

    def __init__(self, season: Season, day: dt.date) -> None:
        super().__init__(season)
        self.day = day

    @cached_property
    def held(self) -> Array:
        """The ids of the events up to that day."""
        return np.asarray(whole_numbers(self.season.events.filter(date__lte=self.day), "id")[0])

    @cached_property
    def counting(self) -> Counting:
        return Counting.of(self.season, self.season.events.all())

    def rows_of(self, faction_id: int | None) -> Array:
        lines = self.lines_of(self.season.standings.filter(faction=faction_id), by_faction=bool(faction_id))
        return np.array([lines.players, lines.ranks(), lines.totals, lines.events])

    def faction_leaders(self) -> list[Standing]:
        """A total never falls, so nobody led who has less today than one of today's best had then."""
        stored = self.season.standings.filter(faction__in=Faction.objects.filter(league=self.season.league_id))
        likely = self.lines_of(stored.filter(rank__lte=LIKELY_LEADERS), by_faction=True)
        least = {line[0]: 0 for line in super().faction_leaders()}
        least.update(np.array([likely.factions, likely.totals])[:, likely.leaders()].T.tolist())
        lines = self.lines_of(stored.filter(total__gte=min(least.values(), default=0)), by_faction=True)
        columns = np.array([lines.factions, lines.players, lines.totals, lines.events])[:, lines.leaders()]
        return [(faction, player, 1, total, events) for faction, player, total, events in columns.T.tolist()]

    def lines_of(self, stored: QuerySet[SeasonStanding], by_faction: bool) -> Lines:
        texts = joined(stored, Coalesce("faction_id", 0), "player_id", "events", "scores_json")
        factions, players, sizes, scores = map(numbers_in, texts)
        events, _places, points = scores.reshape(sizes.sum(), 3).T
        rows, owners = np.flatnonzero(np.isin(events, self.held)), np.repeat(np.arange(len(sizes)), sizes)
        if self.counting.team_events:  # A team event that did not count is stored after lower scores that did.
            rows = rows[np.lexsort((-points[rows], owners[rows]))]
        counting = self.counting.for_table(self.season, by_faction)
        return Lines(factions[owners[rows]], players[owners[rows]], events[rows], points[rows], counting)


def numbers_in(text: str) -> Array:
    """From JSON lists, however deep, with 0 for null. Parsing them into Python's takes ten times as long."""
    return np.fromstring(text.replace("null", "0").encode().translate(None, b"[]"), np.int64, sep=",")
