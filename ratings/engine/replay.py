"""The one replay: rewind to the earliest changed game, then play forward.

A new game rewinds nothing and a rebuild starts from nothing. Either way the result is pages, which the caller stores.
"""

from collections.abc import Iterator
from itertools import pairwise

import numpy as np
from django.db.models import QuerySet

from leagues.models import Game, League
from leagues.progress import Progress, quietly
from ratings.engine.arrays import opaque, pick, run_bounds, stable_order
from ratings.engine.batch import Batch
from ratings.engine.layout import Layout, Shape
from ratings.engine.log import Log
from ratings.engine.packing import unpack
from ratings.engine.records import AT_THE_TABLE, WHEN, Array
from ratings.engine.scopes import BY_SEASON, OVERALL, Scope
from ratings.engine.seasons import Seasons
from ratings.engine.seats import Batches, count_games, read_seats
from ratings.engine.standings import distinct, play, rewound, slot, slots_of, starting, with_newcomers
from ratings.engine.store import History, Packed, Store, Taken, table_pages
from ratings.engine.tallies import Tallies
from ratings.moments import Point
from ratings.systems import read_for


class ScopeReplay:
    """One scope's standings, the log that can rewind them, and the pages that systems draw from them."""

    def __init__(self, shape: Shape, league: League, layout: Layout) -> None:
        self.shape, self.scope, self.league, self.blank = shape, shape.scope, league, shape.blank(league)
        self.log, self.standings = Log(shape), unpack(shape.table, [])
        self.summaries = [it.summary for it in layout.systems if it.summary and it.summary.scope == self.scope]
        self.followers = [it.history() for it in layout.systems if it.history and it.history.scope == self.scope]

    def rewind(self, taken: Taken, since: Point, batches: Batches, undone: Array) -> Array:
        """Returns what is taken back from its log. `undone` is the same of the overall log, for the other scopes."""
        coming = np.concatenate([np.zeros(0, np.int64), *map(self.held_slots, batches)])
        dropped = self.log.rewind(taken, since, distinct(np.append(coming >> 32, self.scope.groups(undone))))
        slots = distinct(np.append(coming, slots_of(dropped["before"])))
        groups, players = slots >> 32, slots & 0xFFFFFFFF
        owners, parts = distinct(self.scope.owners(groups, players)), self.scope.parts(players)
        if self.log.expect(taken.store, since, coming >> 32):  # A checkpoint needs those who are not playing, too.
            pages = taken.take(self.shape.table, owners if self.scope.model else None)
        else:
            pages = taken.take(self.shape.table, owners, parts=None if parts is None else distinct(parts))
        self.standings = rewound(unpack(self.shape.table, (page.data for page in pages)), dropped)
        for summary in self.summaries:
            taken.take(summary, owners)
        for follower in self.followers:
            follower.rewind(taken.take(follower.kind, owners, since), since)
        return dropped

    def slots(self, seats: Array) -> Array:
        return slot(self.scope.groups(seats), seats["player"])

    def held_slots(self, seats: Array) -> Array:
        return np.asarray(self.slots(seats)[self.scope.holds(seats) & (seats["player"] > 0)])

    def seat_newcomers(self, batches: Batches) -> None:
        slots = [distinct(self.held_slots(seats)) for seats in batches]
        self.standings = with_newcomers(self.blank, self.standings, np.concatenate([np.zeros(0, np.int64), *slots]))
        self.known = slots_of(self.standings)

    def play(self, seats: Array, career: Array, tallies: Tallies) -> Iterator[Packed]:
        """Also fills in this scope's part of each seat's career record."""
        held = self.scope.holds(seats)
        if not held.any():
            return
        seats = pick(seats, held)
        before, after = self.move(seats)
        yield from self.log.add(seats, before, self.standings)
        if self.scope is OVERALL:
            yield from tallies.play(seats, before["games"])
        for follower in self.followers:
            yield from follower.play(seats, before, after, self.standings)
        for field in (field.name for field in self.shape.in_careers):
            name = self.scope.prefix + field
            career[f"{name}_before"][held], career[name][held] = before[field], after[field]

    def move(self, seats: Array) -> tuple[Array, Array]:
        # Every guest seat gets a starting standing of its own, which is then thrown away.
        slots, rows = np.unique(
            np.where(seats["player"] > 0, self.slots(seats), -1 - np.arange(len(seats))), return_inverse=True
        )
        guests = int(np.searchsorted(slots, 0))
        stored_rows = np.searchsorted(self.known, slots[guests:])
        standings = starting(self.blank, slots)
        opaque(standings)[guests:] = opaque(self.standings)[stored_rows]
        moved = play(self.shape.systems, Batch(standings, rows, seats, self.league))
        opaque(self.standings)[stored_rows] = opaque(standings)[guests:]
        return moved

    def finish(self) -> Iterator[Packed]:
        for history in (self.log.history, *self.followers):
            yield from history.finish()
        groups, players = self.standings["group"], self.standings["player"]
        owners, parts = self.scope.owners(groups, players), self.scope.parts(players)
        yield from table_pages(self.shape.table, owners, self.standings, parts)
        for summary in self.summaries:
            records = summary.of(self.standings)
            yield from table_pages(summary, records[self.scope.name], records)


class SeasonReplay(ScopeReplay):
    """Seasons are played one after another, because each opens on what the earlier ones ended with."""

    def __init__(self, shape: Shape, layout: Layout, seasons: Seasons) -> None:
        super().__init__(shape, seasons.league, layout)
        self.seasons, self.playing = seasons, 0
        self.store: Store | None = None
        self.taken_up: set[int] = set()  # The seasons that are here. After a rewind, earlier ones are in the store.

    def rewind(self, taken: Taken, since: Point, batches: Batches, undone: Array) -> Array:
        dropped = super().rewind(taken, since, batches, undone)
        self.store = taken.store
        self.taken_up = {page.owner for page in taken if page.kind == self.shape.table.number}
        return dropped

    def of_season(self, season_id: int) -> Array:
        return self.standings[slice(*np.searchsorted(self.known, [season_id << 32, season_id + 1 << 32]))]

    def replayed(self, season_id: int, players: Array) -> Array:
        if self.store is None or season_id in self.taken_up:
            return self.of_season(season_id)
        return self.store.read(self.shape.table, [season_id], self.scope.parts(players))

    def move(self, seats: Array) -> tuple[Array, Array]:
        moved = []
        for start, stop in pairwise(run_bounds(seats["season"])):
            if (season_id := int(seats["season"][start])) != self.playing:
                self.playing, self.league = season_id, self.seasons.league_in(season_id)
                self.blank = self.shape.blank(self.league)
                self.seasons.open(self.shape, season_id, self.of_season(season_id), self.replayed)
                self.taken_up.add(season_id)
            moved.append(super().move(seats[start:stop]))
        before, after = (np.concatenate([*map(opaque, parts)]) for parts in zip(*moved, strict=True))
        return before.view(self.blank.dtype), after.view(self.blank.dtype)


class Replay:
    """It reads the games at once, so make it inside `snapshot()`."""

    def __init__(self, league: League, layout: Layout, games: QuerySet[Game], seasons: Seasons | None = None) -> None:
        read = read_seats(games, {"side", *read_for(layout.systems)})
        if BY_SEASON in layout.shapes:
            seasons = seasons or Seasons(league)
            read = map(seasons.marked, read)
        self.layout, self.batches = layout, Batches(read)
        self.games, self.careers = self.batches.games, History(layout.careers)
        self.tallies = Tallies(league)
        self.scopes = [
            SeasonReplay(shape, layout, seasons)
            if seasons and scope is BY_SEASON
            else ScopeReplay(shape, league, layout)
            for scope, shape in layout.shapes.items()
        ]

    def rewind(self, store: Store, since: Point) -> dict[Packed, int]:
        """Take up the stored state from just before `since`, reading only the pages that may change.

        Returns those pages, with their ids. `pages()` adds a few more, and gives what should stand in their place.
        """
        taken = Taken(store)
        overall, *others = self.scopes
        undone = overall.rewind(taken, since, self.batches, unpack(overall.shape.log, []))
        for scope in others:
            scope.rewind(taken, since, self.batches, undone)
        players = [undone["before"]["player"], *(seats["player"] for seats in self.batches)]
        self.careers.rewind(taken.take(self.careers.kind, distinct(np.concatenate(players)), since), since)
        self.tallies.rewind(taken, since)
        return taken

    def standings(self, scope: Scope, progress: Progress = quietly) -> Array:
        """In place of `pages()`, for a table that is not to be stored. Once for each scope."""
        (own,), done = [each for each in self.scopes if each.scope is scope], 0
        own.seat_newcomers(self.batches)
        for seats in self.batches:
            if (held := scope.holds(seats)).any():
                own.move(pick(seats, held))
            progress(done := done + count_games(seats), self.games)
        return own.standings

    def pages(self, progress: Progress = quietly) -> Iterator[Packed]:
        for scope in self.scopes:
            scope.seat_newcomers(self.batches)
        done = 0
        for seats in self.batches:
            yield from self.play(seats)
            done += count_games(seats)
            progress(done, self.games)
        yield from self.careers.finish()
        for scope in self.scopes:
            yield from scope.finish()
        yield from self.tallies.finish()

    def play(self, seats: Array) -> Iterator[Packed]:
        career = np.zeros(len(seats), self.careers.kind.record)
        for field, _ in (*WHEN, *AT_THE_TABLE):
            career[field] = seats[field]
        for scope in self.scopes:
            yield from scope.play(seats, career, self.tallies)
        players = seats["player"]
        by_player = stable_order(players)[np.count_nonzero(players == 0) :]
        yield from self.careers.add(players[by_player], career.take(by_player))
