"""Seasons as a scope: which games each holds, what a player opens one on, and the record of a closed one.

A closed season is still replayed, for its games' explanations, but under its recorded settings and from its recorded
openings. So the replay agrees with the record, whatever has changed since.
"""

from collections.abc import Callable, Iterable, Sequence
from copy import copy
from functools import cached_property

import numpy as np
from django.db.models import QuerySet

from leagues.db import raw_rows
from leagues.db.prepared import prepared
from leagues.models import League, Season
from leagues.seasons.dates import DAY
from ratings.engine.arrays import opaque
from ratings.engine.layout import Shape, carried_fields
from ratings.engine.records import Array
from ratings.engine.standings import distinct, slot, taken_from
from ratings.formulas import carry_over
from ratings.models import RecordPage, SeasonRecord
from ratings.moments import moment_of
from ratings.systems.base import System

PLAYERS_IN_A_RECORD_PAGE = 512  # Records are never rebuilt, so this cannot change.
UNSAVED = 2**31 - 1  # Seasons that are only planned take ids from here down.

# Gives these players' standings in a season, as replayed. It may give others too, in order.
Replayed = Callable[[int, Array], Array]


@prepared
def seasons_of(league_id: int) -> QuerySet[Season]:
    return Season.objects.filter(league=league_id)


@prepared
def records_of(season_ids: list[int]) -> QuerySet[SeasonRecord]:
    return SeasonRecord.objects.filter(season__id__among=season_ids)


def rank_field(system: System) -> str:
    """In a record, for each table that was shown. It is 0 for a player with no rank."""
    return f"{system.name}_rank"


class Record:
    def __init__(self, stored: SeasonRecord) -> None:
        self.stored, self.dtype = stored, np.dtype([tuple(field) for field in stored.fields])
        self.blocks: set[int] = set()
        self.read = np.zeros(0, self.dtype)

    def has(self, system: System) -> bool:
        return system.name in self.stored.systems.split()

    def unpack(self, pages: QuerySet[RecordPage]) -> Array:
        rows = raw_rows(pages.order_by("block").values_list("data"))
        return np.frombuffer(b"".join(data for (data,) in rows), self.dtype)

    @cached_property
    def standings(self) -> Array:
        return self.unpack(self.stored.pages.all())

    def standings_with(self, players: Array) -> Array:
        """Only the pages that could hold these players."""
        blocks = set(distinct(players // PLAYERS_IN_A_RECORD_PAGE).tolist())
        if not blocks <= self.blocks:
            self.blocks |= blocks
            self.read = self.unpack(self.stored.pages.filter(block__among=self.blocks))
        return self.read


def lines_for(standings: Array, season_id: int, players: Array) -> Array:
    """Each player's, in the order given. All zeros for one who has none."""
    return taken_from(np.zeros(1, standings.dtype), standings, slot(season_id, players))


class Seasons:
    """A league's seasons by id, earliest first: as they are stored, or as they are planned."""

    def __init__(self, league: League, planned: Iterable[Season] | None = None) -> None:
        every = sorted(seasons_of.records(league.pk) if planned is None else planned, key=lambda each: each.first_day)
        self.league = league
        self.by_id: dict[int, Season] = {each.pk or UNSAVED - number: each for number, each in enumerate(every)}
        closed = [each.pk for each in every if each.is_closed]
        self.records = {each.pk: Record(each) for each in records_of.records(closed)} if closed else {}

    def span(self, season_id: int) -> tuple[int, int]:
        """Its first moment, and the first after it."""
        season, start_of = self.by_id[season_id], self.league.start_of
        return moment_of(start_of(season.first_day)), moment_of(start_of(season.last_day + DAY))

    def holding(self, moments: Array) -> Array:
        """Each one's season, or 0."""
        edges = [edge for season_id in self.by_id for edge in self.span(season_id)]
        between = np.array([0, *(each for season_id in self.by_id for each in (season_id, 0))])
        return np.asarray(between[np.searchsorted(edges, moments, side="right")])

    def marked(self, seats: Array) -> Array:
        """The same SEAT records, with their seasons filled in."""
        seats["season"] = self.holding(seats["moment"])
        return seats

    def record_of(self, season_id: int, system: System) -> Record | None:
        record = self.records.get(season_id)
        return record if record and record.has(system) else None

    def league_in(self, season_id: int) -> League:
        """With the settings under which that season is played."""
        if season_id not in self.records:
            return self.league
        league = copy(self.league)
        for name, value in self.records[season_id].stored.settings.items():
            setattr(league, name, League._meta.get_field(name).to_python(value))  # type: ignore[union-attr]
        return league

    def open(self, shape: Shape, season_id: int, standings: Array, replayed: Replayed) -> None:
        """Gives their opening values to those of a season's standings that have no game yet."""
        league, rows = self.league_in(season_id), np.flatnonzero(standings["games"] == 0)
        fresh = np.repeat(opaque(shape.blank(league)), len(rows)).view(standings.dtype)
        fresh["group"], fresh["player"] = season_id, standings["player"][rows]
        for system in shape.carried if league.carry_over and len(rows) else ():
            final, played_in = self.finals(system, season_id, fresh["player"], replayed)
            start, is_whole = fresh[system.figure], fresh.dtype[system.figure].kind != "f"
            final = np.where(played_in > 0, final, start).astype(np.int64 if is_whole else float)
            for name, values in zip(carried_fields(system), (final, played_in), strict=True):
                fresh[name] = values
            fresh[system.figure] = carry_over.opening(start, final, league.carry_over, is_whole)
        opaque(standings)[rows] = opaque(fresh)

    def finals(self, system: System, season_id: int, players: Array, replayed: Replayed) -> Sequence[Array]:
        """Each player's value at the end of the last season before this in which they had one, and that season."""
        if record := self.record_of(season_id, system):
            own = lines_for(record.standings_with(players), season_id, players)
            return [own[name] for name in carried_fields(system)]
        final, played_in, ids = np.zeros(len(players)), np.zeros(len(players), int), list(self.by_id)
        waiting = np.arange(len(players))
        for earlier in reversed(ids[: ids.index(season_id)]):
            if not len(waiting):
                break
            who, record = players[waiting], self.record_of(earlier, system)
            table = record.standings_with(who) if record else replayed(earlier, who)
            rows = np.searchsorted(table["player"], who)
            found = np.append(np.where(table[system.counted.games] > 0, table["player"], -1), -1)[rows] == who
            final[waiting[found]], played_in[waiting[found]] = table[system.figure][rows[found]], earlier
            waiting = waiting[~found]
        return final, played_in
