"""A batch of games, and the tools with which a system's step plays it.

What depends on the opponents goes game by game. A running total of a player's own seats is worked out all at once.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import pairwise
from operator import itemgetter
from typing import Any, NamedTuple, TypeAlias, TypeVar

import numpy as np
from numpy.typing import ArrayLike

from leagues.models import League
from ratings.engine.arrays import first_of_run, opaque, run_bounds, run_starts, so_far, stable_order
from ratings.engine.records import Array
from ratings.outcomes import FORM_GAMES, outcome_of

Value = TypeVar("Value")
Facts = TypeVar("Facts")
# Picks out the latest value of each seat at one game, from the standings' values followed by those of earlier seats.
Table: TypeAlias = "itemgetter[Any]"  # One serves every system, whatever its values are.


class Games(NamedTuple):
    bounds: list[int]  # Among their seats: where each game starts, and then where the last one stops.
    tables: list[Table]

    def each(self, seats: bytes) -> Iterator[bytes]:
        """Each game's part, of a byte for each of their seats."""
        return (seats[start:stop] for start, stop in pairwise(self.bounds))


def wide(seats: Array, *fields: str) -> list[Array]:
    """Fields are stored narrow; arithmetic on them would overflow."""
    return [seats[field].astype(np.int64) for field in fields]


def game_by_game(
    step: Callable[[Sequence[Value], Facts], list[Value]],
    values: list[Value],
    tables: Iterable[Table],
    facts: Iterable[Facts],
) -> list[Value]:
    """Each seat's value after its game, from one for each row of the standings."""
    rows = len(values)
    for table, game in zip(tables, facts, strict=True):
        values += step(table(values), game)
    return values[rows:]


class Batch:
    """Seats in game order, each with its row of `standings`. `after` holds them grouped by that row instead."""

    def __init__(self, standings: Array, rows: Array, seats: Array, league: League) -> None:
        self.standings, self.rows, self.seats, self.league = standings, rows, seats, league
        self.index = np.arange(len(rows))
        self.order = stable_order(rows)
        self.game_order = np.empty_like(self.order)
        self.game_order[self.order] = self.index
        self.first = first_of_run(rows[self.order])
        self.after = standings.take(rows[self.order])
        self.after["last_played"] = seats["moment"][self.order]
        self.outcomes = outcome_of(seats)
        self.listed: dict[bytes, Games] = {}

    def finish(self) -> tuple[Array, Array]:
        """Brings the standings up to date, and returns each seat's standing before and after its game."""
        bounds = run_bounds(self.first)
        before = self.after.take(self.game_order - 1)
        opaque(before)[self.order[bounds[:-1]]] = opaque(self.standings)
        opaque(self.standings)[:] = opaque(self.after)[bounds[1:] - 1]
        return before, self.after.take(self.game_order)

    def add(self, field: str, amounts: Array) -> None:
        """Keep a running total, from a whole number for each seat."""
        self.after[field] += so_far(amounts[self.order], self.first)

    def set(self, field: str, counted: Array, values: ArrayLike) -> None:
        """From a value for each seat that counts. The others keep the value from the player's seat before."""
        values = np.asarray(values, self.after.dtype[field])
        if counted.all():
            self.after[field] = values[self.order]
        elif counted.any():
            latest = np.maximum.accumulate(np.where(counted[self.order], self.index, -1))
            among_counted = (np.cumsum(counted) - 1)[self.order[latest]]
            self.after[field] = np.where(latest >= self.first, values[among_counted], self.after[field])

    def games(self, counted: Array) -> Games:
        """Of the games that count. Most systems count the same ones, so they are listed once."""
        if (key := counted.tobytes()) not in self.listed:
            bounds = run_bounds(self.seats["game"][counted]).tolist()
            order = stable_order(rows := self.rows[counted])
            latest = np.empty_like(order)
            latest[order] = np.where(run_starts(rows[order]), rows[order], len(self.standings) + np.roll(order, 1))
            listed = tuple(latest.tolist())
            self.listed[key] = Games(bounds, [itemgetter(*listed[start:stop]) for start, stop in pairwise(bounds)])
        return self.listed[key]

    def count(self, games_field: str, form_field: str, counted: Array) -> None:
        """Keep the number of each player's games that count, and the outcomes of the latest."""
        counted = counted[self.order]
        total = np.cumsum(counted)
        own, outcomes = total - (total - counted)[self.first], self.outcomes[self.order[counted]]
        if not len(outcomes):
            return
        self.after[games_field] += own
        # The latest five of all the counted outcomes, of which only the player's own are then kept.
        window = outcomes.astype(np.uint16)
        for ago in range(1, FORM_GAMES):
            window[ago:] |= outcomes[:-ago].astype(np.uint16) << 2 * ago
        bits = 2 * np.minimum(own, FORM_GAMES)
        form = self.after[form_field].astype(np.int64) << bits | window[total - 1] & (1 << bits) - 1
        self.after[form_field] = form & 4**FORM_GAMES - 1
