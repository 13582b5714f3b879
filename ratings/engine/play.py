"""Playing a batch of games: the one place where the formulas meet the standings.

Score, Elo and PGP depend on the opponents, so they go game by game. Everything else is a running total of a player's
own seats, and is worked out for the whole batch at once.
"""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import partial
from itertools import islice
from typing import Any, TypeVar

import numpy as np

from leagues.models import League
from ratings.engine.arrays import first_of_run, opaque, run_bounds, stable_order
from ratings.engine.records import FORM_GAMES, OVERALL_STANDING, START, Array, Outcome, moment_of
from ratings.formulas import elo, h_rating, pgp, score

Value = TypeVar("Value")
Facts = TypeVar("Facts")


@dataclass(frozen=True)
class Settings:
    k: float
    hundredths_per_turn: int
    old_before: int
    amnesty: int

    @classmethod
    def of(cls, league: League) -> "Settings":
        old_before, amnesty = (
            moment_of(league.start_of(day)) if day else START.moment
            for day in (league.old_games_date, league.amnesty_date)
        )
        return cls(float(league.elo_k), int(100 * league.points_per_turn), old_before, amnesty)


def outcome_of(seats: Array) -> Array:
    won = np.where(seats["winners"] == seats["size"], Outcome.DRAW, Outcome.WIN)
    return np.where(seats["place"] == 1, won, Outcome.LOSS)


def wide(seats: Array, *fields: str) -> list[Array]:
    """Fields are stored narrow; arithmetic on them would overflow."""
    return [seats[field].astype(np.int64) for field in fields]


def elo_successes(seats: Array) -> Array:
    return np.asarray(elo.success(*wide(seats, "place", "tied", "size")))


def pgp_factors(seats: Array) -> pgp.Factors:
    return pgp.factors(*wide(seats, "place", "size", "difficulty", "turns", "submitted"))


def pgp_seats(seats: Array, settings: Settings, allowed: Array) -> Iterator[pgp.Seat]:
    place, tied, submitted = wide(seats, "place", "tied", "submitted")
    is_old = seats["moment"] < settings.old_before
    stake = pgp.stake(pgp_factors(seats), seats["finished"], submitted * settings.hundredths_per_turn, is_old)
    return zip(*(column.tolist() for column in (*stake, place + tied - 1, allowed)), strict=True)


def game_by_game(
    step: Callable[[list[Value], Facts], list[Value]],
    values: list[Value],
    tables: Iterable[tuple[int, ...]],
    facts: Iterable[Facts],
) -> list[Value]:
    """Each seat's value after its game. A table is the rows of `values` that sit at it."""
    after: list[Value] = []
    for table, game in zip(tables, facts, strict=True):
        new = step([values[row] for row in table], game)
        for seat, row in enumerate(table):
            values[row] = new[seat]
        after += new
    return after


def per_game(values: Iterable[Value], sizes: list[int]) -> Iterator[tuple[Value, ...]]:
    stream = iter(values)
    return map(tuple, map(partial(islice, stream), sizes))


class Batch:
    """Seats in game order, each with its row of `standings`. `after` holds them grouped by that row instead."""

    def __init__(self, standings: Array, rows: Array, seats: Array, settings: Settings) -> None:
        self.standings, self.rows, self.seats, self.settings = standings, rows, seats, settings
        self.index = np.arange(len(rows))
        self.order = stable_order(rows)
        self.game_order = np.empty_like(self.order)
        self.game_order[self.order] = self.index
        self.first = first_of_run(rows[self.order])
        self.after = standings.take(rows[self.order])

    def play(self) -> tuple[Array, Array]:
        """Brings the standings up to date, and returns each seat's standing before and after its game."""
        self.count_games()
        self.play_score()
        self.play_elo()
        if self.standings.dtype == OVERALL_STANDING:
            self.play_pgp()
        bounds = run_bounds(self.first)
        before = self.after.take(self.game_order - 1)
        opaque(before)[self.order[bounds[:-1]]] = opaque(self.standings)
        opaque(self.standings)[:] = opaque(self.after)[bounds[1:] - 1]
        return before, self.after.take(self.game_order)

    def add(self, field: str, amounts: Array) -> None:
        amounts = amounts[self.order]
        total = np.cumsum(amounts, dtype=np.int64)
        self.after[field] += total - (total - amounts)[self.first]

    def set(self, field: str, counted: Array, values: Any) -> None:
        """Seats that do not count keep the value from the player's seat before."""
        if counted.all():
            self.after[field] = np.asarray(values)[self.order]
        elif counted.any():
            latest = np.maximum.accumulate(np.where(counted[self.order], self.index, -1))
            among_counted = (np.cumsum(counted) - 1)[self.order[latest]]
            self.after[field] = np.where(latest >= self.first, np.asarray(values)[among_counted], self.after[field])

    def games(self, counted: Array) -> tuple[Array, list[int], Iterator[tuple[int, ...]]]:
        """Of the games that count: each one's first seat, its size, and the rows at its table."""
        bounds = run_bounds(self.seats["game"][counted])
        sizes = np.diff(bounds).tolist()
        return self.index[counted][bounds[:-1]], sizes, per_game(self.rows[counted].tolist(), sizes)

    def count_games(self) -> None:
        self.after["games"] += self.index - self.first + 1
        self.after["last_played"] = self.seats["moment"][self.order]
        outcomes = outcome_of(self.seats)[self.order]
        self.add_to_form("form", outcomes, np.ones(len(self.seats), bool))
        self.add_to_form("scored_form", outcomes, self.seats["scored"][self.order])
        self.add_to_form("rated_form", outcomes, self.seats["rated"][self.order])

    def add_to_form(self, field: str, outcomes: Array, counted: Array) -> None:
        """`outcomes` and `counted` are grouped as `after` is."""
        total = np.cumsum(counted)
        own, outcomes = total - (total - counted)[self.first], outcomes[counted]
        if not len(outcomes):
            return
        # The latest five of all the counted outcomes, of which only the player's own are then kept.
        window = outcomes.astype(np.uint16)
        for ago in range(1, FORM_GAMES):
            window[ago:] |= outcomes[:-ago].astype(np.uint16) << 2 * ago
        bits = 2 * np.minimum(own, FORM_GAMES)
        form = self.after[field].astype(np.int64) << bits | window[total - 1] & (1 << bits) - 1
        self.after[field] = form & 4**FORM_GAMES - 1

    def play_score(self) -> None:
        scored = self.seats["scored"]
        firsts, _, tables = self.games(scored)
        winners = self.seats["winners"][firsts].tolist()
        self.set("score", scored, game_by_game(score.play, self.standings["score"].tolist(), tables, winners))
        self.set("last_scored", scored, self.seats["moment"][scored])
        won, lost = h_rating.credit(*wide(self.seats, "place", "size", "winners"))
        self.add("won", won * scored)
        self.add("lost", lost * scored)
        self.add("wins", (outcome_of(self.seats) == Outcome.WIN) & scored)
        self.add("scored_games", scored)

    def play_elo(self) -> None:
        rated, step = self.seats["rated"], partial(elo.play, self.settings.k)
        _, sizes, tables = self.games(rated)
        successes = per_game(elo_successes(self.seats)[rated].tolist(), sizes)
        self.set("elo", rated, game_by_game(step, self.standings["elo"].tolist(), tables, successes))
        self.add("rated_games", rated)

    def play_pgp(self) -> None:
        turns, submitted = wide(self.seats, "turns", "submitted")
        since_amnesty = self.seats["moment"] >= self.settings.amnesty
        self.add("played_turns", submitted)
        self.add("turns_submitted", submitted * since_amnesty)
        self.add("turns_due", turns * since_amnesty)
        rate = pgp.turn_rate(*wide(self.after, "turns_submitted", "turns_due"))
        allowed = pgp.level_allowed(self.after["played_turns"], rate)[self.game_order]
        _, sizes, tables = self.games(np.ones(len(self.seats), bool))
        seats = per_game(pgp_seats(self.seats, self.settings, allowed), sizes)
        after = game_by_game(pgp.play, self.standings[["pgp", "level"]].tolist(), tables, seats)
        careers = np.fromiter(after, [("pgp", np.int64), ("level", np.uint8)], len(after)).take(self.order)
        self.after["pgp"], self.after["level"] = careers["pgp"], careers["level"]
