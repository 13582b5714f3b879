"""A season's tables as pages read them: as they are stored, or as they stood after the events up to a day."""

import datetime as dt
from collections.abc import Collection
from itertools import repeat

import numpy as np
from django.db.models import QuerySet
from django.db.models.functions import Coalesce

from leagues.db import joined, whole_numbers
from leagues.db.prepared import prepared
from leagues.lasting import lasting
from leagues.models import Event, Faction, Season
from ratings.engine.records import Array
from ratings.models import SeasonStanding
from ratings.seasons.honours import STANDING, Outcome, Standing, faction_winners
from ratings.seasons.scores import Counting, Lines

LIKELY_LEADERS = 50


@lasting
@prepared
def leading_lines(league_id: int, season_id: int) -> QuerySet[SeasonStanding, object]:
    return faction_winners(league_id).filter(season=season_id).values_list(*STANDING)


@lasting
def stored_table(season: Season, faction_id: int | None) -> Array:
    return by_player(whole_numbers(season.standings.filter(faction=faction_id), *STANDING[1:]))


def by_player(rows: Array) -> Array:
    return rows.take(np.argsort(rows[0]), axis=1)


class SeasonTables:
    def __init__(self, season: Season) -> None:
        self.season = season
        self.read: dict[int | None, Array] = {}

    def table(self, faction_id: int | None = None) -> Array:
        """Its players, ranks, totals and numbers of events, as four rows, in order of player."""
        if faction_id not in self.read:
            self.read[faction_id] = self.rows_of(faction_id)
        return self.read[faction_id]

    def rows_of(self, faction_id: int | None) -> Array:
        return stored_table(self.season, faction_id)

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
        self.held, self.counting = np.array(events_until(season, day), int), counting_in(season)

    def rows_of(self, faction_id: int | None) -> Array:
        lines = self.lines_of(scores_in_table(self.season, faction_id), by_faction=bool(faction_id))
        return by_player(np.array([lines.players, lines.ranks(), lines.totals, lines.events]))

    def faction_leaders(self) -> list[Standing]:
        """A total never falls, so nobody led who has less today than one of today's best had then."""
        likely = self.lines_of(scores_of_likely_leaders(self.season), by_faction=True)
        least = {line[0]: 0 for line in super().faction_leaders()}
        least.update(np.array([likely.factions, likely.totals])[:, likely.leaders()].T.tolist())
        possible = in_factions(self.season).filter(total__gte=min(least.values(), default=0))
        lines = self.lines_of(scores_in(possible), by_faction=True)
        columns = np.array([lines.factions, lines.players, lines.totals, lines.events])[:, lines.leaders()]
        return [(faction, player, 1, total, events) for faction, player, total, events in columns.T.tolist()]

    def lines_of(self, scores: Array, by_faction: bool) -> Lines:
        scores = scores.compress(np.isin(scores[2], self.held), axis=1)
        if self.counting.team_events:  # A team event that did not count is stored after lower scores that did.
            scores = scores.take(np.lexsort((-scores[3], scores[1], scores[0])), axis=1)
        factions, players, events, points = scores
        return Lines(factions, players, events, points, self.counting.for_table(self.season, by_faction))


@lasting
def counting_in(season: Season) -> Counting:
    return Counting.of(season, season.events.all())


@prepared
def events_held(season_id: int, day: str) -> QuerySet[Event, tuple[int]]:
    return Event.objects.filter(season=season_id, date__lte=day).order_by().values_list("id")


def events_until(season: Season, day: dt.date) -> list[int]:
    return [pk for (pk,) in events_held(season.pk, day.isoformat())]


@lasting
def scores_in_table(season: Season, faction_id: int | None) -> Array:
    return scores_in(season.standings.filter(faction=faction_id))


@lasting
def scores_of_likely_leaders(season: Season) -> Array:
    return scores_in(in_factions(season).filter(rank__lte=LIKELY_LEADERS))


def in_factions(season: Season) -> QuerySet[SeasonStanding]:
    return season.standings.filter(faction__in=Faction.objects.filter(league=season.league_id))


def scores_in(lines: QuerySet[SeasonStanding]) -> Array:
    """Each one's faction or 0, player, event and points, as four rows. A line's come together."""
    texts = joined(lines, Coalesce("faction_id", 0), "player_id", "events", "scores_json")
    factions, players, sizes, scores = map(numbers_in, texts)
    events, _places, points = scores.reshape(sizes.sum(), 3).T
    return np.array([np.repeat(factions, sizes), np.repeat(players, sizes), events, points])


def numbers_in(text: str) -> Array:
    """From JSON lists, however deep, with 0 for null. Parsing them into Python's takes ten times as long."""
    return np.fromstring(text.replace("null", "0").encode().translate(None, b"[]"), np.int64, sep=",")
