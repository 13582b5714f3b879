"""Wins, draws and losses, and a player's form: their latest five."""

from enum import IntEnum

import numpy as np

from ratings.engine.records import Array

FORM_GAMES = 5


class Outcome(IntEnum):
    LOSS = 1
    DRAW = 2
    WIN = 3


def outcome_of(seats: Array) -> Array:
    won = np.where(seats["winners"] == seats["size"], Outcome.DRAW, Outcome.WIN)
    return np.where(seats["place"] == 1, won, Outcome.LOSS)


def outcomes(form: int) -> list[Outcome]:
    """Oldest first. A standing's form holds two bits for each game, the latest lowest."""
    return [Outcome(bits) for game in reversed(range(FORM_GAMES)) if (bits := form >> 2 * game & 3)]
