"""One finishing order from two editors'.

Places make sense only together: half of mine and half of theirs would be ties that neither of us meant. So each stretch
of the order is taken whole from one of us.
"""

import math
import re
from collections.abc import Iterable, Iterator
from itertools import groupby
from typing import NamedTuple

from laurels.desk.results.rows import Who
from laurels.web.rows import Row

Rows = dict[Who, Row]
NUMBER = re.compile(r"\d{0,6}\.?\d{1,6}")
UNPLACED = math.inf


class Move(NamedTuple):
    first: float  # The better of the old place and the new.
    last: float
    who: Who
    is_mine: bool


def in_one_order(merged: Rows, before: Rows, mine: Rows, theirs: Rows) -> tuple[list[Row], list[Who]]:
    """The merged rows with their places, and those whom the other editor moved but who have my place instead."""
    my_moves = list(moves(before, mine, is_mine=True))
    if theirs != before and not any(move.who in before for move in my_moves):
        return with_places(merged, theirs, mine), []
    ours, overruled = dict(mine), []
    for stretch in stretches([*my_moves, *moves(before, theirs, is_mine=False)]):
        moved = [move.who for move in stretch if not move.is_mine and move.who in mine]
        if any(move.is_mine for move in stretch):
            overruled += [who for who in moved if mine[who]["place"] != theirs[who]["place"]]
        else:
            ours |= {who: mine[who] | {"place": theirs[who]["place"]} for who in moved}
    return with_places(merged, ours, theirs), sorted(overruled, key=lambda who: place_in(theirs[who]))


def moves(before: Rows, side: Rows, is_mine: bool) -> Iterator[Move]:
    """An entrant whom I added counts as one, since that place is in my numbering. Theirs are slotted in afterwards."""
    for who, row in side.items():
        old, new = place_in(before.get(who, row)), place_in(row)
        if old != new or (is_mine and who not in before):
            yield Move(min(old, new), max(old, new), who, is_mine)


def stretches(found: Iterable[Move]) -> list[list[Move]]:
    """Moves that cross or touch one another's places, together."""
    grouped: list[list[Move]] = []
    end = -math.inf
    for move in sorted(found):
        if move.first > end:
            grouped.append([])
        grouped[-1].append(move)
        end = max(end, move.last)
    return grouped


def with_places(merged: Rows, leading: Rows, other: Rows) -> list[Row]:
    """Someone whom only the other side has stays behind those who were ahead of them there, and keeps any tie."""
    places, typed = places_in(leading, merged), places_in(other, merged)
    held, ahead = set(places.values()), 0.0
    for place, group in groupby(sorted(typed, key=typed.__getitem__), typed.__getitem__):
        level = list(group)
        free = place if place > ahead else int(ahead) + 1
        slot = (max(ahead, free - 1) + free) / 2 if free in held else free
        # The leading side may have moved some of them out of the tie.
        if tied := [(abs(places[who] - place), places[who]) for who in level if who in places]:
            slot = min(tied)[1]
        places |= {who: slot for who in level if who not in leading}
        ahead = max(ahead, *(places.get(who, 0) for who in level))
    cells = {who: row["place"] for who, row in (other | leading).items()}
    cells |= {who: f"{place:g}" for who, place in places.items() if who not in leading}
    return [row | {"place": cells[who]} for who, row in merged.items()]


def places_in(side: Rows, merged: Rows) -> dict[Who, float]:
    return {who: place for who, row in side.items() if who in merged and (place := place_in(row)) != UNPLACED}


def place_in(row: Row) -> float:
    return float(row["place"]) if NUMBER.fullmatch(row["place"]) else UNPLACED
