"""The one replay: rewind to the earliest changed game, then play forward.

A new game rewinds nothing and a rebuild starts from nothing. Either way the result is pages, which the caller stores.
"""

from collections.abc import Callable, Iterator

import numpy as np
from django.db.models import QuerySet

from leagues.db import raw_rows
from leagues.models import Game, League
from leagues.progress import Progress, quietly
from ratings.engine.arrays import opaque, pick, run_starts, stable_order
from ratings.engine.batch import Batch
from ratings.engine.layout import CAREERS, FIELDS, LOGS, STANDINGS
from ratings.engine.records import AT_THE_TABLE, WHEN, Array, PageKind
from ratings.engine.scopes import SCOPES, Scope
from ratings.engine.seats import read_seats
from ratings.engine.standings import distinct, play, rewound, slot, slots_of, starting, with_newcomers
from ratings.engine.store import History, Packed, Store, table_pages, unpack
from ratings.moments import START, Point
from ratings.systems.base import System

Take = Callable[[PageKind, Array | None, Point], list[Packed]]


def count_games(seats: Array) -> int:
    return int(run_starts(seats["game"]).sum())


class ScopeReplay:
    """One scope's standings, the log that can rewind them, and the pages that systems draw from them."""

    def __init__(self, scope: Scope, league: League, systems: list[System]) -> None:
        self.scope, self.league, self.systems = scope, league, systems
        self.table, self.log = STANDINGS[scope], History(LOGS[scope])
        self.standings = unpack(self.table, [])
        self.summaries = [each.summary for each in systems if each.summary and each.summary.scope == scope]
        self.followers = [each.history() for each in systems if each.history and each.history.scope == scope]

    def rewind(self, take: Take, since: Point, batches: list[Array]) -> Array:
        """Returns the players whose seats were taken back."""
        dropped = self.log.rewind(take(self.log.kind, None, since), since)
        touched = [self.scope.owners(self.scope.groups(seats), seats["player"]) for seats in batches]
        owners = distinct(np.concatenate([*touched, self.owners(dropped["before"])]))
        self.standings = rewound(unpack(self.table, (page.data for page in take(self.table, owners, START))), [dropped])
        for summary in self.summaries:
            take(summary, owners, START)
        for follower in self.followers:
            follower.rewind(take(follower.kind, owners, since), since)
        return np.asarray(dropped["before"]["player"])

    def owners(self, standings: Array) -> Array:
        return self.scope.owners(standings["group"], standings["player"])

    def slots(self, seats: Array) -> Array:
        return slot(self.scope.groups(seats), seats["player"])

    def seat_newcomers(self, batches: list[Array]) -> None:
        slots = [distinct(self.slots(seats)[self.scope.holds(seats) & (seats["player"] > 0)]) for seats in batches]
        self.standings = with_newcomers(self.scope, self.standings, np.concatenate([np.zeros(0, np.int64), *slots]))
        self.known = slots_of(self.standings)

    def play(self, seats: Array, career: Array) -> Iterator[Packed]:
        """Also fills in this scope's part of each seat's career record."""
        held = self.scope.holds(seats)
        if not held.any():
            return
        seats = pick(seats, held)
        before, after = self.move(seats)
        yield from self.write_log(seats, before)
        for follower in self.followers:
            yield from follower.play(seats, before, after, self.standings)
        for field in (field.name for field in FIELDS[self.scope] if field.in_careers):
            name = self.scope.prefix + field
            career[f"{name}_before"][held], career[name][held] = before[field], after[field]

    def move(self, seats: Array) -> tuple[Array, Array]:
        # Every guest seat gets a starting standing of its own, which is then thrown away.
        slots, rows = np.unique(
            np.where(seats["player"] > 0, self.slots(seats), -1 - np.arange(len(seats))), return_inverse=True
        )
        guests = int(np.searchsorted(slots, 0))
        stored_rows = np.searchsorted(self.known, slots[guests:])
        standings = starting(self.scope, slots)
        opaque(standings)[guests:] = opaque(self.standings)[stored_rows]
        moved = play(self.scope, self.systems, Batch(standings, rows, seats, self.league))
        opaque(self.standings)[stored_rows] = opaque(standings)[guests:]
        return moved

    def write_log(self, seats: Array, before: Array) -> Iterator[Packed]:
        log = np.empty(len(seats), self.log.kind.record)
        for field in ("moment", "game", "place", "rated"):
            log[field] = seats[field]
        opaque(log["before"])[:] = opaque(before)
        log = pick(log, seats["player"] > 0)
        return self.log.add(np.zeros(len(log), int), log)

    def finish(self) -> Iterator[Packed]:
        for history in (self.log, *self.followers):
            yield from history.finish()
        yield from table_pages(self.table, self.owners(self.standings), self.standings)
        for summary in self.summaries:
            records = summary.of(self.standings)
            yield from table_pages(summary, records[self.scope.name], records)


class Replay:
    """It reads the games at once, so make it inside `snapshot()`."""

    def __init__(self, league: League, systems: list[System], games: QuerySet[Game]) -> None:
        self.systems, self.batches = systems, list(read_seats(games))
        self.games = sum(map(count_games, self.batches))
        self.scopes = [ScopeReplay(scope, league, systems) for scope in SCOPES]
        self.careers = History(CAREERS)

    def rewind(self, store: Store, since: Point) -> dict[Packed, int]:
        """Take up the stored state from just before `since`, reading only the pages that may change.

        Returns those pages, with their ids. `pages()` then gives what should stand in their place.
        """
        taken: dict[Packed, int] = {}

        def take(kind: PageKind, owners: Array | None, since: Point) -> list[Packed]:
            rows = raw_rows(store.pages(kind, owners, since).values_list("id", *Packed._fields))
            taken.update(pages := {Packed._make(row[1:]): row[0] for row in rows})
            return list(pages)

        players = [scope.rewind(take, since, self.batches) for scope in self.scopes]
        players += [seats["player"] for seats in self.batches]
        self.careers.rewind(take(CAREERS, distinct(np.concatenate(players)), since), since)
        return taken

    def pages(self, progress: Progress = quietly) -> Iterator[Packed]:
        for scope in self.scopes:
            scope.seat_newcomers(self.batches)
        done = 0
        while self.batches:
            seats = self.batches.pop(0)
            yield from self.play(seats)
            done += count_games(seats)
            progress(done, self.games)
        yield from self.careers.finish()
        for scope in self.scopes:
            yield from scope.finish()

    def play(self, seats: Array) -> Iterator[Packed]:
        career = np.zeros(len(seats), CAREERS.record)
        for field, _ in (*WHEN, *AT_THE_TABLE):
            career[field] = seats[field]
        for scope in self.scopes:
            yield from scope.play(seats, career)
        players = seats["player"]
        by_player = stable_order(players)[np.count_nonzero(players == 0) :]
        yield from self.careers.add(players[by_player], career.take(by_player))
