"""The records that the replay reads and writes, as NumPy structured arrays.

They are stored packed, many to a page, because a database row for each seat costs more than all the arithmetic.
"""

from dataclasses import dataclass
from typing import Any, Protocol, TypeAlias

import numpy as np
from numpy.typing import NDArray

Array: TypeAlias = NDArray[Any]  # NumPy's types cannot name a record's fields.


class Fields(Protocol):
    """Records that are read only a field at a time: an Array, or the Columns of some pages."""

    def __getitem__(self, field: str, /) -> Array: ...


WHEN = [("moment", "<i8"), ("game", "<i4")]
# An id of 0 is no board, no faction, or a guest. A game is `scored` if it had no teams, and `rated` if nobody left.
AT_THE_TABLE = [
    ("board", "<i4"),
    ("faction", "<i4"),
    ("place", "u1"),
    ("size", "u1"),
    ("winners", "u1"),
    ("scored", "?"),
    ("rated", "?"),
]
NO_SCORE = -(2**62)
SEAT = np.dtype(
    [
        *WHEN,
        *AT_THE_TABLE,
        ("number", "<i4"),  # Among all the seats of one replay, in game order.
        ("player", "<i4"),
        ("season", "<i4"),  # 0 for none, and in a league whose games have no seasons.
        ("tied", "u1"),  # Seats on this place, itself included.
        ("finished", "?"),
        ("difficulty", "<u2"),
        ("turns", "<u2"),
        ("submitted", "<u2"),
        # These are read only for a system that asks for them.
        ("side", "u1"),  # The number, in its game, of the first seat of its team; or its own.
        ("score", "<i8"),  # In hundredths. NO_SCORE where there is none, or the lowest wins.
        ("by_scores", "?"),  # Its game has no board to say which score wins, and took its places from the scores.
    ]
)


@dataclass(eq=False)
class PageKind:
    """A kind of page. A history fills pages of `per_page` records in game order; a table has one page per owner."""

    number: int
    name: str
    record: np.dtype[np.void]
    per_page: int = 0
    has_owners: bool = True
    # Its pages are read so often that they are kept in memory, and laid out by field, since a reader wants only a few.
    is_common: bool = False
    is_compressed: bool = False
