"""The one replay: rewind to the earliest changed game, then play forward.

A new game rewinds nothing and a rebuild starts from nothing. Either way the result is pages, which the caller stores.
"""

from collections.abc import Callable, Iterator
from typing import Any

import numpy as np

from ratings.engine.arrays import opaque, pick, run_starts, stable_order
from ratings.engine.contenders import ContenderHistory
from ratings.engine.play import Batch, Settings
from ratings.engine.records import (
    AT_THE_TABLE,
    BOARD_LOG,
    BOARDS,
    CAREER,
    CAREERS,
    CONTENDERS,
    HOLDERS,
    OVERALL,
    OVERALL_LOG,
    START,
    WHEN,
    Array,
    Kind,
    Point,
    owners_of,
)
from ratings.engine.standings import distinct, holders, rewound, slot, slots_of, starting, with_newcomers
from ratings.engine.store import History, Packed, Store, table_pages, unpack

Progress = Callable[[int, int], None]


def quietly(done: int, total: int) -> None:
    """Progress that nobody is watching."""


def count_games(seats: Array) -> int:
    return int(run_starts(seats["game"]).sum())


class Scope:
    """The overall standings, or those of every board, with the log that can rewind them."""

    def __init__(self, table: Kind, log: Kind) -> None:
        self.table, self.log = table, History(log)
        self.standings = unpack(table, [])

    def holds(self, seats: Array) -> Array:
        return np.asarray(seats["board"] > 0) if self.table is BOARDS else np.ones(len(seats), bool)

    def slots(self, seats: Array) -> Array:
        return slot(seats["board"] if self.table is BOARDS else 0, seats["player"])

    def seat_newcomers(self, batches: list[Array]) -> None:
        slots = [distinct(self.slots(seats)[self.holds(seats) & (seats["player"] > 0)]) for seats in batches]
        self.standings = with_newcomers(self.standings, np.concatenate([np.zeros(0, np.int64), *slots]))
        self.known = slots_of(self.standings)

    def play(self, seats: Array, settings: Settings) -> tuple[Array, Array]:
        # Every guest seat gets a starting standing of its own, which is then thrown away.
        slots, rows = np.unique(
            np.where(seats["player"] > 0, self.slots(seats), -1 - np.arange(len(seats))), return_inverse=True
        )
        guests = int(np.searchsorted(slots, 0))
        stored_rows = np.searchsorted(self.known, slots[guests:])
        standings = starting(self.table.record, slots)
        opaque(standings)[guests:] = opaque(self.standings)[stored_rows]
        before, after = Batch(standings, rows, seats, settings).play()
        opaque(self.standings)[stored_rows] = opaque(standings)[guests:]
        return before, after

    def write_log(self, seats: Array, before: Array) -> Iterator[Packed]:
        log = np.empty(len(seats), self.log.kind.record)
        for field in ("moment", "game", "place", "rated"):
            log[field] = seats[field]
        opaque(log["before"])[:] = opaque(before)
        log = pick(log, seats["player"] > 0)
        return self.log.add(np.zeros(len(log), int), log)

    def finish(self) -> Iterator[Packed]:
        yield from self.log.finish()
        yield from table_pages(self.table, owners_of(self.table, self.standings), self.standings)


class Replay:
    def __init__(self, settings: Settings, batches: list[Array]) -> None:
        self.settings, self.batches = settings, batches
        self.games = sum(map(count_games, batches))
        self.overall, self.boards = Scope(OVERALL, OVERALL_LOG), Scope(BOARDS, BOARD_LOG)
        self.careers, self.contenders = History(CAREERS), ContenderHistory()

    def rewind(self, store: Store, since: Point) -> dict[Packed, int]:
        """Take up the stored state from just before `since`, reading only the pages that may change.

        Returns those pages, with their ids. `pages()` then gives what should stand in their place.
        """
        taken: dict[Packed, int] = {}

        def take(kind: Kind, owners: Any, since: Point = START) -> list[Packed]:
            taken.update(pages := store.pages_to_replace(kind, owners, since))
            return list(pages)

        touched = list(self.batches)
        for scope in (self.overall, self.boards):
            dropped = scope.log.rewind(take(scope.log.kind, None, since), since)
            touched.append(dropped["before"])
            owners = distinct(np.concatenate([owners_of(scope.table, each) for each in touched]))
            stored = unpack(scope.table, (page.data for page in take(scope.table, owners)))
            scope.standings = rewound(stored, [dropped])
        take(HOLDERS, owners)
        self.contenders.rewind(take(CONTENDERS, owners, since), since)
        self.careers.rewind(take(CAREERS, distinct(np.concatenate([each["player"] for each in touched])), since), since)
        return taken

    def pages(self, progress: Progress = quietly) -> Iterator[Packed]:
        self.overall.seat_newcomers(self.batches)
        self.boards.seat_newcomers(self.batches)
        done = 0
        while self.batches:
            seats = self.batches.pop(0)
            yield from self.play(seats)
            done += count_games(seats)
            progress(done, self.games)
        yield from self.careers.finish()
        yield from self.contenders.finish()
        yield from self.overall.finish()
        yield from self.boards.finish()
        held = holders(self.boards.standings)
        yield from table_pages(HOLDERS, held["board"], held)

    def play(self, seats: Array) -> Iterator[Packed]:
        career = np.zeros(len(seats), CAREER)
        for field, _ in (*WHEN, *AT_THE_TABLE):
            career[field] = seats[field]
        for scope, prefix, fields in (
            (self.overall, "", ("score", "elo", "pgp", "level")),
            (self.boards, "board_", ("score", "elo")),
        ):
            held = scope.holds(seats)
            if held.any():
                played = pick(seats, held)
                before, after = scope.play(played, self.settings)
                yield from scope.write_log(played, before)
                if scope is self.boards:
                    yield from self.contenders.play(played, before, after, scope.standings)
                for field in fields:
                    career[f"{prefix}{field}_before"][held], career[prefix + field][held] = before[field], after[field]
        players = seats["player"]
        by_player = stable_order(players)[np.count_nonzero(players == 0) :]
        yield from self.careers.add(players[by_player], career.take(by_player))
