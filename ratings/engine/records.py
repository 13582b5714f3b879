"""The records that the replay reads and writes, as NumPy structured arrays.

They are stored packed, many to a page, because a database row for each seat costs more than all the arithmetic.
Changing a layout needs a migration that deletes every Page and marks every league for a replay.
"""

import datetime as dt
from dataclasses import dataclass
from enum import IntEnum
from typing import Any, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from ratings.formulas import elo, score

Array: TypeAlias = NDArray[Any]

ROUNDS_IN_A_SECOND = 1024
EPOCH = dt.datetime(1970, 1, 1, tzinfo=dt.UTC)


def moment_of(time: dt.datetime, round: int = 0) -> int:
    """A game's time and round as one number that sorts as they do."""
    return (time - EPOCH) // dt.timedelta(seconds=1) * ROUNDS_IN_A_SECOND + round


def time_of(moment: int) -> dt.datetime:
    return EPOCH + dt.timedelta(seconds=int(moment) // ROUNDS_IN_A_SECOND)


class Point(NamedTuple):
    """A point in the order of games."""

    moment: int
    game: int = 0

    def reached(self, records: Array) -> Array:
        moments = records["moment"]
        return np.asarray((moments > self.moment) | ((moments == self.moment) & (records["game"] >= self.game)))


START, END = Point(-(2**62)), Point(2**62)


class Outcome(IntEnum):
    LOSS = 1
    DRAW = 2
    WIN = 3


FORM_GAMES = 5


def outcomes(form: int) -> list[Outcome]:
    """Oldest first. A standing's form holds two bits for each game, the latest lowest."""
    return [Outcome(bits) for game in reversed(range(FORM_GAMES)) if (bits := form >> 2 * game & 3)]


WHEN = [("moment", "<i8"), ("game", "<i4")]
# An id of 0 is no board, no faction, or a guest. `scored` and `rated` say whether the game counts for score and Elo.
AT_THE_TABLE = [
    ("board", "<i4"),
    ("faction", "<i4"),
    ("place", "u1"),
    ("size", "u1"),
    ("winners", "u1"),
    ("scored", "?"),
    ("rated", "?"),
]
SEAT = np.dtype(
    [
        *WHEN,
        *AT_THE_TABLE,
        ("player", "<i4"),
        ("tied", "u1"),  # Seats on this place, itself included.
        ("finished", "?"),
        ("difficulty", "<u2"),
        ("turns", "<u2"),
        ("submitted", "<u2"),
    ]
)

BOARD_STANDING = np.dtype(
    [
        ("board", "<i4"),
        ("player", "<i4"),
        ("games", "<i4"),
        ("last_played", "<i8"),
        ("form", "<u2"),
        ("scored_form", "<u2"),
        ("rated_form", "<u2"),
        ("score", "<i4"),
        ("scored_games", "<i4"),
        ("last_scored", "<i8"),
        ("wins", "<i4"),
        ("won", "<i8"),
        ("lost", "<i8"),
        ("elo", "<f8"),
        ("rated_games", "<i4"),
    ]
)
OVERALL_STANDING = np.dtype(
    [
        *BOARD_STANDING.descr,
        ("pgp", "<i8"),
        ("level", "u1"),
        ("played_turns", "<i4"),
        # Both since the amnesty date.
        ("turns_submitted", "<i4"),
        ("turns_due", "<i4"),
    ]
)
STARTING_VALUES = {"score": score.START, "elo": elo.START, "level": 1}


def logged(standing: np.dtype[Any]) -> np.dtype[Any]:
    """A seat's whole standing before its game. Putting it back is all that a rewind takes."""
    return np.dtype([*WHEN, ("place", "u1"), ("rated", "?"), ("before", standing)])


def before_and_after(name: str, kind: str) -> list[tuple[str, str]]:
    return [(f"{name}_before", kind), (name, kind)]


CAREER = np.dtype(
    [
        *WHEN,
        *AT_THE_TABLE,
        *before_and_after("score", "<i4"),
        *before_and_after("elo", "<f8"),
        *before_and_after("pgp", "<i8"),
        *before_and_after("level", "u1"),
        *before_and_after("board_score", "<i4"),
        *before_and_after("board_elo", "<f8"),
    ]
)
HOLDER = np.dtype([("board", "<i4"), ("player", "<i4"), ("rank", "u1"), ("score", "<i4"), ("points", "u1")])
# What a board's score table is ordered by, as a game left it.
CONTENDER = np.dtype(
    [
        *WHEN,
        ("board", "<i4"),
        ("player", "<i4"),
        ("score", "<i4"),
        ("h_rating", "<i2"),
        ("last_scored", "<i8"),
        ("is_carried_over", "?"),
    ]
)


@dataclass(eq=False)
class Kind:
    """A kind of page. A history fills pages of `per_page` records in game order; a table has one page per owner."""

    number: int
    name: str
    record: np.dtype[Any]
    per_page: int = 0


OVERALL = Kind(1, "overall standings", OVERALL_STANDING)  # Owned by a block of players.
BOARDS = Kind(2, "board standings", BOARD_STANDING)  # Owned by a board.
HOLDERS = Kind(3, "Championship Points", HOLDER)  # Owned by a board.
# A log's page holds more seats than the largest game, so no two pages end on the same one.
OVERALL_LOG = Kind(4, "overall history", logged(OVERALL_STANDING), 512)
BOARD_LOG = Kind(5, "board history", logged(BOARD_STANDING), 512)
CAREERS = Kind(6, "player history", CAREER, 32)  # Owned by a player.
CONTENDERS = Kind(7, "Championship history", CONTENDER, 256)  # Owned by a board. See ratings.engine.contenders.
KINDS = {kind.number: kind for kind in (OVERALL, BOARDS, HOLDERS, OVERALL_LOG, BOARD_LOG, CAREERS, CONTENDERS)}

PLAYERS_IN_A_BLOCK = 512


def owners_of(kind: Kind, records: Array) -> Array:
    """Whose table page holds the standing for each of these seats or standings."""
    return np.asarray(records["player"] // PLAYERS_IN_A_BLOCK if kind is OVERALL else records["board"])
