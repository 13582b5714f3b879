"""One finishing order from two editors'.

Places make sense only together: half of mine and half of theirs would be ties that neither of us meant. So each stretch
of the order is taken whole from one of us, anyone else is slotted in, and the places are then numbered afresh.
"""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from contextlib import suppress
from typing import NamedTuple

from django.core.exceptions import ValidationError

from laurels.desk.results.rows import Who
from laurels.web.rows import PLACE, Row
from leagues.results.places import event_places

Rows = dict[Who, Row]
Places = dict[Who, int]
Positions = dict[Who, tuple[float, ...]]  # They sort into the order, and are equal in a tie.


class Move(NamedTuple):
    first: int  # The better of the old rank and the new.
    last: int
    who: Who
    is_mine: bool


def in_one_order(merged: Rows, before: Rows, mine: Rows, theirs: Rows) -> tuple[list[Row], list[Who]]:
    """The merged rows with their places, and those whom the other editor put somewhere else, furthest first."""
    old, my, their = (places_in(version) for version in (before, mine, theirs))
    # Ranks among these alone do not shift when either of us adds or removes someone.
    common = [who for who in merged if who in old and who in my and who in their]
    ranks, overruled = merged_ranks(*(ranks_among(common, places) for places in (old, my, their)))
    by_me, by_them = positions_from(my, ranks, side=0), positions_from(their, ranks, side=1)
    positions: Positions = {}
    for who in merged:
        is_mine = who in mine and (who not in theirs or mine[who]["place"] != before.get(who, {}).get("place"))
        if position := (by_me if is_mine else by_them).get(who):
            positions[who] = position
        is_theirs = who in theirs and (who not in before or (who in old) != (who in their))
        if is_mine and is_theirs and by_me.get(who, ())[:1] != by_them.get(who, ())[:1]:
            overruled.append(who)
    old_gaps, my_gaps, their_gaps = after_gaps(before, old), after_gaps(mine, my), after_gaps(theirs, their)
    least = {who: (their_gaps if my_gaps[who] == old_gaps[who] else my_gaps)[who] for who in positions}
    places = numbered(merged, positions, least)
    return [row | {"place": str(places.get(who, ""))} for who, row in merged.items()], overruled


def places_in(version: Rows) -> Places:
    """As an event would keep them. Team-mates take up one place."""
    typed = {who: place for who, row in version.items() if (place := place_in(row)) is not None}
    sides = {(side_of(version, who), place): place for who, place in typed.items()}
    settled = dict(zip(sides, event_places(list(sides.values())), strict=True))
    return {who: settled[side_of(version, who), place] or 0 for who, place in typed.items()}


def place_in(row: Row) -> float | None:
    with suppress(ValidationError):  # A column that is hidden was not checked.
        place: float | None = PLACE.field.clean(row["place"])
        return place
    return None


def side_of(version: Rows, who: Who) -> object:
    return version[who].get("team") or who


def ranks_among(some: Collection[Who], places: Places) -> Places:
    given = sorted(places[who] for who in some)
    return {who: bisect_left(given, places[who]) + 1 for who in some}


def merged_ranks(old: Places, my: Places, their: Places) -> tuple[Places, list[Who]]:
    """Mine, but for the stretches that only they changed. Also those whose move by them is dropped."""
    ranks, overruled = dict(my), []
    for stretch in stretches([*moves(old, my, is_mine=True), *moves(old, their, is_mine=False)]):
        moved = [move.who for move in stretch if not move.is_mine]
        if any(move.is_mine for move in stretch):
            overruled += [who for who in moved if my[who] != their[who]]
        else:
            ranks |= {who: their[who] for who in moved}
    return ranks, sorted(overruled, key=lambda who: (-abs(their[who] - old[who]), their[who]))


def moves(old: Places, new: Places, is_mine: bool) -> Iterator[Move]:
    return (Move(min(was, new[who]), max(was, new[who]), who, is_mine) for who, was in old.items() if was != new[who])


def stretches(found: Iterable[Move]) -> list[list[Move]]:
    """Moves that cross or touch one another's ranks, together."""
    grouped: list[list[Move]] = []
    end = 0
    for move in sorted(found):
        if move.first > end:
            grouped.append([])
        grouped[-1].append(move)
        end = max(end, move.last)
    return grouped


def positions_from(places: Places, ranks: Places, side: int) -> Positions:
    """Someone without a rank stays behind as many ranked ones as this editor had ahead of them, and keeps any tie."""
    given, own = sorted(places[who] for who in ranks), ranks_among(ranks, places)
    # The other editor may have moved some out of a tie. Whoever moved least stands for it.
    ties = {places[who]: ranks[who] for who in sorted(ranks, key=lambda who: -abs(ranks[who] - own[who]))}
    slotted: Positions = {
        who: (ties[place],) if place in ties else (bisect_left(given, place) + 0.5, place, side)
        for who, place in places.items()
    }
    return slotted | {who: (rank,) for who, rank in ranks.items()}


def after_gaps(version: Rows, places: Places) -> defaultdict[Who, int]:
    """The places that follow a gap, as where only some of an event's entrants are listed. The others read as 0."""
    sides = defaultdict(set)
    for who, place in places.items():
        sides[place].add(side_of(version, who))
    following = {1, *(place + len(level) for place, level in sides.items())}
    return defaultdict(int, {who: place for who, place in places.items() if place not in following})


def numbered(merged: Rows, positions: Positions, least: Places) -> Places:
    levels = defaultdict(list)
    for who, position in positions.items():
        levels[position].append(who)
    places: Places = {}
    free = 1
    for _position, level in sorted(levels.items()):
        place = max(free, *(least[who] for who in level))
        places |= dict.fromkeys(level, place)
        free = place + len({side_of(merged, who) for who in level})
    return places
