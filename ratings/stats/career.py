"""A player's games, and what a profile works out from them."""

import datetime as dt
from dataclasses import dataclass
from functools import cached_property
from typing import Literal, NamedTuple

import numpy as np

from leagues.db import whole_numbers
from leagues.models import League, Player
from ratings.engine.arrays import pick, run_bounds, stable_order
from ratings.engine.reading import Ratings
from ratings.engine.records import Array
from ratings.engine.scopes import BY_BOARD
from ratings.formulas import h_rating
from ratings.moments import day_at
from ratings.outcomes import Outcome, outcome_of
from ratings.systems.base import System
from ratings.systems.h_rating import H_RATING


class CareerGame(NamedTuple):
    id: int
    moment: int
    board: int  # 0 for none.
    place: int
    size: int
    outcome: Outcome


class Mark(NamedTuple):
    """A figure as pages show it, after the player's nth game that counts for it."""

    nth: int
    moment: int
    value: int

    def day(self, league: League) -> dt.date:
        return day_at(league, self.moment)


class Change(NamedTuple):
    after: int
    by: int


class Wins(NamedTuple):
    id: int
    games: int
    wins: int


class TableSize(NamedTuple):
    size: int
    games: int
    wins: int
    h_rating: int  # In hundredths.


@dataclass(frozen=True)
class Career:
    """Counted games, oldest first. A method that takes a system needs one with a `figure`."""

    records: Array

    @classmethod
    def of(cls, ratings: Ratings, player: Player) -> "Career":
        """Until a recompute catches up, the stored career can hold a game that was just hidden or deleted."""
        career = cls(ratings.career(player.pk))
        if not ratings.is_updating:
            return career
        (counted,) = whole_numbers(player.seats.filter(game__counts=True), "game_id")
        return career.where(np.isin(career.records["game"], counted))

    def __len__(self) -> int:
        return len(self.records)

    def __getitem__(self, games: slice) -> "Career":
        return Career(self.records[games])

    @cached_property
    def outcomes(self) -> Array:
        return outcome_of(self.records)

    @cached_property
    def by_board(self) -> Array:
        """The rows of the games that had a board: by board, and then oldest first."""
        order = stable_order(self.records["board"])
        return order[np.count_nonzero(self.records["board"] == 0) :]

    def where(self, wanted: Array) -> "Career":
        return self if wanted.all() else Career(pick(self.records, wanted))

    def having(self, fact: str, value: int) -> "Career":
        """The games of one board, faction, size or outcome."""
        return self.where((self.outcomes if fact == "outcome" else self.records[fact]) == value)

    def games(self) -> list[CareerGame]:
        facts = self.records[["game", "moment", "board", "place", "size"]].tolist()
        outcomes = map(Outcome, self.outcomes.tolist())
        return [CareerGame._make((*game, outcome)) for game, outcome in zip(facts, outcomes, strict=True)]

    @property
    def game_ids(self) -> list[int]:
        return list(self.records["game"].tolist())

    @property
    def wins(self) -> int:
        return int(np.count_nonzero(self.outcomes == Outcome.WIN))

    @property
    def span(self) -> tuple[int, int]:
        """The moments of the first game and the last."""
        return int(self.records["moment"][0]), int(self.records["moment"][-1])

    def wins_by(self, fact: Literal["board", "faction", "size"], most: int | None = None) -> list[Wins]:
        """Most played first."""
        keys = np.sort(self.records[fact].astype(np.int64) << 1 | (self.outcomes == Outcome.WIN))
        bounds = run_bounds(keys >> 1)
        ids, games, wins = keys[bounds[:-1]] >> 1, np.diff(bounds), np.add.reduceat(keys & 1, bounds[:-1])
        order = np.argsort(-games, kind="stable")
        rows = order[ids[order] > 0][:most]
        return list(map(Wins, ids[rows].tolist(), games[rows].tolist(), wins[rows].tolist()))

    def changes(self, system: System) -> list[Change | None]:
        """For each game, as pages show it. None where it does not count."""
        before, after = (system.shown(self.records[system.figure + end]).tolist() for end in ("_before", ""))
        games = zip(before, after, system.counted.among(self.records).tolist(), strict=True)
        return [Change(new, new - old) if counts else None for old, new, counts in games]

    def steps(self, system: System) -> list[tuple[float, float]]:
        """Before and after each game, as data gives them."""
        before, after = (system.in_data(self.records[system.figure + end]).tolist() for end in ("_before", ""))
        return list(zip(before, after, strict=True))

    def marks(self, system: System, spread: int, with_trough: bool = False) -> list[Mark]:
        """So many evenly spread, from the first game to the last, and the peak."""
        games = np.flatnonzero(system.counted.among(self.records))
        if not len(games):
            return []
        values = system.shown(self.records[system.figure])[games]
        even = np.linspace(0, len(games) - 1, min(len(games), spread)).round().astype(int)
        rows = np.unique([*even.tolist(), values.argmax(), *[values.argmin()] * with_trough])
        columns = (rows + 1, self.records["moment"][games[rows]], values[rows])
        return list(map(Mark, *(column.tolist() for column in columns)))

    def peak(self, system: System) -> Mark | None:
        games = np.flatnonzero(system.counted.among(self.records))
        if not len(games):
            return None
        values = system.shown(self.records[system.figure])[games]
        best = int(values.argmax())
        return Mark(best + 1, int(self.records["moment"][games[best]]), values[best].item())

    def latest_on_boards(self, system: System) -> Array:
        """By board, the last game there that counts for it."""
        rows = pick(self.by_board, np.ascontiguousarray(system.counted.among(self.records))[self.by_board])
        return pick(self.records, rows[run_bounds(np.ascontiguousarray(self.records["board"])[rows])[1:] - 1])

    def on_boards(self, system: System) -> dict[int, int]:
        """The latest figure on each board where the player has a game that counts for it."""
        latest = self.latest_on_boards(system)
        figures = system.shown(latest[BY_BOARD.prefix + system.figure])
        return dict(zip(latest["board"].tolist(), figures.tolist(), strict=True))

    def table_sizes(self) -> list[TableSize]:
        counted = self.where(H_RATING.counted.among(self.records))
        place, size, winners = (counted.records[field].astype(np.int64) for field in ("place", "size", "winners"))
        rating = h_rating.hundredths(*(np.bincount(size, credit) for credit in h_rating.credit(place, size, winners)))
        return [TableSize(*each, int(rating[each.id])) for each in sorted(counted.wins_by("size"))]

    def promotions(self) -> list[tuple[int, int, int]]:
        """Each level reached, with its moment and game, latest first."""
        risen = pick(self.records, self.records["level"] > self.records["level_before"])
        return list(reversed(risen[["level", "moment", "game"]].tolist()))
