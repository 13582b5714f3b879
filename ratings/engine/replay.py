"""The one replay: rewind to the earliest changed game, then play forward.

A new game rewinds nothing and a rebuild starts from nothing. Either way the result is pages, which the caller stores.
"""

from collections.abc import Iterator
from itertools import pairwise

import numpy as np
from django.db.models import QuerySet

from leagues.models import Game, League
from leagues.progress import Progress, quietly
from ratings.engine.arrays import opaque, pick, run_bounds
from ratings.engine.batch import Batch
from ratings.engine.careers import Careers
from ratings.engine.layout import Layout, Shape
from ratings.engine.log import Log
from ratings.engine.packing import unpack
from ratings.engine.records import Array
from ratings.engine.scopes import BY_BOARD, BY_SEASON, OVERALL, Scope
from ratings.engine.seasons import Seasons
from ratings.engine.seats import Batches, count_games, read_seats, shares_for
from ratings.engine.standings import distinct, play, rewound, slot, slots_of, starting, with_newcomers
from ratings.engine.store import Packed, Store, Taken, table_pages
from ratings.engine.tallies import Tallies
from ratings.systems import read_for


class ScopeReplay:
    """The standings of a scope or a share of its groups, their log, and the pages that systems draw from them."""

    def __init__(self, shape: Shape, league: League, layout: Layout) -> None:
        self.shape, self.scope, self.league, self.blank = shape, shape.scope, league, shape.blank(league)
        self.log, self.standings = Log(shape), unpack(shape.table, [])
        self.summaries = [it.summary for it in layout.systems if it.summary and it.summary.scope == self.scope]
        self.followers = [it.history() for it in layout.systems if it.history and it.history.scope == self.scope]

    def rewind(self, taken: Taken, batches: Batches, undone: Array) -> Array:
        """Returns what is taken back from its log. `undone` is the same of the overall log, for the other scopes."""
        since = taken.since
        coming = np.concatenate([np.zeros(0, np.int64), *self.held_slots(batches)])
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

    def held(self, batches: Batches) -> Iterator[Array]:
        return (pick(seats, held) for seats in batches if (held := self.scope.holds(seats)).any())

    def held_slots(self, batches: Batches) -> Iterator[Array]:
        return (self.slots(seats)[seats["player"] > 0] for seats in self.held(batches))

    def seat_newcomers(self, batches: Batches) -> None:
        slots = np.concatenate([np.zeros(0, np.int64), *map(distinct, self.held_slots(batches))])
        self.standings = with_newcomers(self.blank, self.standings, slots)
        self.known = slots_of(self.standings)

    def play(self, seats: Array, careers: Careers, tallies: Tallies) -> Iterator[Packed]:
        before, after = self.move(seats)
        yield from self.log.add(seats, before, self.standings)
        if self.scope is OVERALL:
            yield from tallies.play(seats, before["games"])
        for follower in self.followers:
            yield from follower.play(seats, before, after, self.standings)
        careers.add(self.shape, seats, before, after)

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

    def rewind(self, taken: Taken, batches: Batches, undone: Array) -> Array:
        dropped = super().rewind(taken, batches, undone)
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
        self.league, self.layout, self.seasons, self.batches = league, layout, seasons, Batches.of(read)
        self.games = self.batches.games

    def start(self, scope: Scope) -> ScopeReplay:
        shape = self.layout.shapes[scope]
        if self.seasons and scope is BY_SEASON:
            return SeasonReplay(shape, self.layout, self.seasons)
        return ScopeReplay(shape, self.league, self.layout)

    def standings(self, scope: Scope, progress: Progress = quietly) -> Array:
        """In place of `pages()`, for a table that is not to be stored."""
        own, done = self.start(scope), 0
        own.seat_newcomers(self.batches)
        for seats in own.held(self.batches):
            own.move(seats)
            progress(done := done + count_games(seats), self.games)
        return own.standings

    def pages(self, progress: Progress = quietly, taken: Taken | None = None) -> Iterator[Packed]:
        """With `taken`, it starts from the stored state, and notes there the pages that these are to replace."""
        careers, tallies = Careers(self.layout, self.batches), Tallies(self.league, self.batches.shares, taken)
        done = 0

        def play(own: ScopeReplay, batches: Batches) -> Iterator[Packed]:
            nonlocal done
            own.seat_newcomers(batches)
            for seats in own.held(batches):
                yield from own.play(seats, careers, tallies)
                done += count_games(seats)
                progress(done // len(self.layout.shapes), self.games)
            yield from own.finish()

        overall, undone = self.start(OVERALL), unpack(self.layout.shapes[OVERALL].log, [])
        if taken is not None:
            undone = overall.rewind(taken, self.batches, undone)
        yield from play(overall, self.batches)
        for scope, batches, own_undone in self.other_scopes(overall, undone):
            own = self.start(scope)
            if taken is not None:
                own.rewind(taken, batches, own_undone)
            yield from play(own, batches)
        yield from careers.pages(taken, undone["before"]["player"])
        yield from tallies.finish()
        progress(self.games, self.games)

    def other_scopes(self, overall: ScopeReplay, undone: Array) -> Iterator[tuple[Scope, Batches, Array]]:
        """Boards go a share at a time: a standing for each player on each board can come to one for every seat."""
        shares = shares_for(int(overall.standings["games"].sum()))
        for share, batches in enumerate(self.batches.shared_out("board", shares)):
            own_undone = pick(undone, undone["board"] % shares == share)
            if batches or len(own_undone):
                yield BY_BOARD, batches, own_undone
        if BY_SEASON in self.layout.shapes:
            yield BY_SEASON, self.batches, undone
