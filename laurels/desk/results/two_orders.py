"""One finishing order from two editors'.

Places make sense only together: half of mine and half of theirs would be ties that neither of us meant. So each stretch
of the order is taken whole from one of us, and anyone else is slotted in.
"""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from contextlib import suppress
from typing import NamedTuple, TypeVar

from django.core.exceptions import ValidationError

from laurels.desk.results.rows import Who
from laurels.web.rows import PLACE, Row
from leagues.results.places import event_places

T = TypeVar("T")
Rows = dict[Who, Row]
Places = dict[Who, int]
Positions = dict[Who, tuple[float, ...]]  # They sort into the order, and are equal in a tie.


class Move(NamedTuple):
    first: int  # The better of the old rank and the new.
    last: int
    who: Who
    is_mine: bool


class TwoOrders:
    def __init__(self, merged: Rows, before: Rows, mine: Rows, theirs: Rows) -> None:
        self.merged, self.before, self.mine, self.theirs = merged, before, mine, theirs
        self.old, self.my, self.their = (places_in(version) for version in (before, mine, theirs))
        self.common = [who for who in merged if who in self.old and who in self.my and who in self.their]
        self.clashes: list[Who] = []  # Those whom they put somewhere else, furthest first.
        is_partial = has_gaps(before, self.old) or has_gaps(theirs, self.their)
        places = self.by_number() if is_partial else self.by_order()
        self.rows = [row | {"place": str(places.get(who, ""))} for who, row in merged.items()]

    def by_number(self) -> Places:
        """Where only some of an event's entrants are listed, a place says more than who is ahead of whom."""
        places = self.merge(*({who: each[who] for who in self.common} for each in (self.old, self.my, self.their)))
        return self.chosen(self.my | places, self.their | places)

    def by_order(self) -> Places:
        """Ranks among those whom we both kept do not shift when either of us adds or removes someone."""
        old, my, their = (ranks_among(self.common, each) for each in (self.old, self.my, self.their))
        ranks = self.merge(old, my, their)
        positions = self.chosen(positions_from(self.my, ranks, side=0), positions_from(self.their, ranks, side=1))
        as_typed = positions_from(self.their, their, side=1) | positions_from(self.my, my, side=0)
        dragged = {at for who, at in positions.items() if who not in ranks and at[0] != as_typed[who][0]}
        self.clashes += [who for who in self.theirs if positions.get(who) in dragged]  # By someone they tie with.
        return numbered(self.merged, positions, after_gaps(self.mine, self.my))

    def merge(self, old: Places, my: Places, their: Places) -> Places:
        """Mine, but for the stretches that only they changed."""
        merged = dict(my)
        for stretch in stretches([*moves(old, my, is_mine=True), *moves(old, their, is_mine=False)]):
            moved = [move.who for move in stretch if not move.is_mine]
            if any(move.is_mine for move in stretch):
                self.clashes += [who for who in moved if my[who] != their[who]]
            else:
                merged |= {who: their[who] for who in moved}
        self.clashes.sort(key=lambda who: (-abs(their[who] - old[who]), their[who]))
        return merged

    def chosen(self, by_me: dict[Who, T], by_them: dict[Who, T]) -> dict[Who, T]:
        """Someone who is new, or has gained or lost a place, goes where I put them, or else where they did."""
        found = {}
        for who in self.merged:
            opened = self.before.get(who, {}).get("place")
            is_mine = who in self.mine and (who not in self.theirs or self.mine[who]["place"] != opened)
            is_theirs = who in self.theirs and (opened is None or (who in self.old) != (who in self.their))
            if is_mine and is_theirs and self.my.get(who) != self.their.get(who):
                self.clashes.append(who)
            if who in (own := by_me if is_mine else by_them):
                found[who] = own[who]
        return found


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


def after_gaps(version: Rows, places: Places) -> Places:
    """The places that follow a gap."""
    sides = defaultdict(set)
    for who, place in places.items():
        sides[place].add(side_of(version, who))
    following = {1, *(place + len(level) for place, level in sides.items())}
    return {who: place for who, place in places.items() if place not in following}


def has_gaps(version: Rows, places: Places) -> bool:
    """A game's two pairs come first and third, which is no gap."""
    return bool(after_gaps(version, places)) and places != ranks_among(places, places)


def numbered(merged: Rows, positions: Positions, least: Places) -> Places:
    levels = defaultdict(list)
    for who, position in positions.items():
        levels[position].append(who)
    places: Places = {}
    free = 1
    for _position, level in sorted(levels.items()):
        place = max(free, *(least.get(who, 0) for who in level))
        places |= dict.fromkeys(level, place)
        free = place + len({side_of(merged, who) for who in level})
    return places
