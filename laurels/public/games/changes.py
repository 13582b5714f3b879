"""A value before and after a game, as pages show it, in each system that the league uses."""

from decimal import Decimal
from typing import Any, NamedTuple

import numpy as np

from leagues.models import League
from ratings.engine.records import Array
from ratings.formulas import h_rating
from ratings.formulas.numbers import scaled, two_places
from ratings.stats.explain import Moved, Played
from ratings.tables import TABLES


class Shift(NamedTuple):
    before: int | Decimal | None  # None for an H rating before any game.
    after: int | Decimal

    @property
    def change(self) -> int | Decimal | None:
        return None if self.before is None else self.after - self.before


class System:
    def __init__(self, name: str, moved: Moved, on_board: bool = False) -> None:
        self.name, self.moved, self.on_board, self.label = name, moved, on_board, str(TABLES[name].label)
        self.before, self.after = (values_in(name, standings) for standings in moved)

    def shift(self, seat: Any) -> Shift:
        return Shift(self.before[seat], self.after[seat])


def values_in(system: str, standings: Array) -> Array:
    """As Python numbers. There is no H rating before a first game, whereas the others have a starting value."""
    if system == "h-rating":
        h_ratings: Array = np.vectorize(two_places, [object])(h_rating.hundredths(standings["won"], standings["lost"]))
        h_ratings[standings["scored_games"] == 0] = None
        return h_ratings
    return np.asarray(scaled(standings["elo"]) if system == "elo" else standings[system]).astype(object)


def systems(league: League, played: Played) -> list[System]:
    """Those for which the game counts: overall, and then on its board."""
    scored, rated = played.seats["scored"].all(), played.seats["rated"].all()
    counts = {"score": scored, "h-rating": scored, "elo": rated, "pgp": True}
    names = [name for name in counts if counts[name] and TABLES[name].is_used_by(league)]
    found = [System(name, played.overall) for name in names]
    if played.board:
        if scored and league.uses_championship and not league.uses_score:
            names.insert(0, "score")  # Championship Points follow from it.
        found += [System(name, played.board, on_board=True) for name in names if TABLES[name].by_board]
    return found
