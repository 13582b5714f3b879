"""Counts over the whole history, for win rates, activity and rivals.

They only add up, so a replay subtracts the seats that it takes back, adds those that it plays, and rewrites the few
pages that differ.
"""

import datetime as dt
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise, product

import numpy as np

from leagues.models import League
from ratings.engine.arrays import first_of_run, opaque, pick, run_bounds, run_starts
from ratings.engine.packing import unpack
from ratings.engine.records import SEAT, Array, PageKind
from ratings.engine.spool import Spool
from ratings.engine.store import History, Packed, Taken, table_pages
from ratings.moments import day_at, moment_of
from ratings.outcomes import Outcome, outcome_of

KEYS_IN_A_PAGE = 4096  # Rivals are scattered, so with fewer a page would hold only a handful.
# A page reads the rivals of a player's first games from their seats, so only the few who play more take any room.
UNTALLIED_GAMES = 200
# Par is counted in parts of a win, since fractions would not subtract exactly. Any table of up to 16 divides this.
PARTS_OF_A_WIN = 720_720_000
WHOLE_LEAGUE = 0  # As an owner.
AT_A_TIME = 500_000  # Records, to bound memory.


@dataclass(eq=False)
class Tally(PageKind):
    """Its records are an owner, a key and then counts, of which the first is "games". None has no games."""

    def __post_init__(self) -> None:
        self.owner, self.key, *self.counts = self.record.names or ()

    def slots(self, records: Array) -> Array:
        return np.asarray(records[self.owner].astype(np.int64) << 32 | records[self.key])

    def blocks(self, records: Array) -> Array:
        """Which of its owner's pages holds each."""
        return np.asarray(records[self.key] // KEYS_IN_A_PAGE)

    def of(self, owners: Array | int, keys: Array, *counts: Array | int) -> Array:
        """A record for each key, leaving out 0, which is a guest or no board or faction."""
        records = np.empty(len(keys), self.record)
        for name, values in zip(self.record.names or (), (owners, keys, *counts), strict=True):
            records[name] = values
        return pick(records, keys > 0)

    def added_up(self, *parts: Array) -> Array:
        """One record for each owner and key, in their order."""
        records = np.concatenate([*map(opaque, parts)]).view(self.record)
        slots = self.slots(records)
        order = np.argsort(slots)
        starts = np.flatnonzero(run_starts(slots[order]))
        totals = records.take(order[starts])
        for name in self.counts:
            totals[name] = np.add.reduceat(records[name][order], starts)
        return totals


def tally(number: int, name: str, owner: str, key: str, *counts: tuple[str, str]) -> Tally:
    return Tally(number, name, np.dtype([(owner, "<i4"), (key, "<i4"), ("games", "<i4"), *counts]), is_compressed=True)


RATES = ("wins", "<i4"), ("draws", "<i4"), ("par", "<i8")
TALLIES = (
    FACTIONS_ON := tally(21, "factions on a board", "board", "faction", *RATES),  # And in the whole league.
    BOARDS_OF := tally(22, "boards of a faction", "faction", "board", *RATES),
    PLAYERS_OF := tally(23, "players of a faction", "faction", "player", *RATES),
    MATCH_UPS := tally(24, "match-ups of a faction", "faction", "against", *RATES),
    MONTHS_OF := tally(25, "months of a faction", "faction", "month"),
    MONTHS_ON := tally(26, "months on a board", "board", "month"),
    GAMES_ON := tally(27, "games on each board", "league", "board"),
    RIVALS := tally(28, "rivals", "player", "rival", ("ahead", "<i4"), ("behind", "<i4")),
)
# What was counted of each seat, with which to take it back.
FACTS = ["moment", "game", "board", "faction", "player", "place", "size", "winners", "side"]
COUNTED = np.dtype([*((name, SEAT[name]) for name in FACTS), ("has_rivals", "?")])
LOG = PageKind(20, "tallied seats", COUNTED, 1024, has_owners=False, is_compressed=True)


def month_number(day: dt.date) -> int:
    return 12 * day.year + day.month - 1


def month_start(number: int) -> dt.date:
    return dt.date(number // 12, number % 12 + 1, 1)


def months_of(league: League, moments: Array) -> Array:
    """In the league's time zone, a change of which replays everything."""
    if not len(moments):
        return moments
    first, last = (month_number(day_at(league, moment)) for moment in (moments.min(), moments.max()))
    starts = [moment_of(league.start_of(month_start(month))) for month in range(first + 1, last + 1)]
    return np.asarray(first + np.searchsorted(np.array(starts, np.int64), moments, side="right"))


def of_boards(league: League, seats: Array) -> Iterator[tuple[Tally, Array]]:
    games = pick(seats, run_starts(seats["game"]) & (seats["board"] > 0))
    yield GAMES_ON, GAMES_ON.of(WHOLE_LEAGUE, games["board"], 1)
    yield MONTHS_ON, MONTHS_ON.of(games["board"], months_of(league, games["moment"]), 1)


def rates(seats: Array) -> tuple[int, Array, Array, Array]:
    outcome = outcome_of(seats)
    drawn = outcome == Outcome.DRAW
    return 1, outcome == Outcome.WIN, drawn, ~drawn * (PARTS_OF_A_WIN * seats["winners"].astype(int) // seats["size"])


def of_factions(league: League, every: Array) -> Iterator[tuple[Tally, Array]]:
    seats = pick(every, every["faction"] > 0)
    faction, board, counts = seats["faction"], seats["board"], rates(seats)
    yield FACTIONS_ON, FACTIONS_ON.of(WHOLE_LEAGUE, faction, *counts)
    yield FACTIONS_ON, FACTIONS_ON.of(board, faction * (board > 0), *counts)
    yield BOARDS_OF, BOARDS_OF.of(faction, board, *counts)
    yield PLAYERS_OF, PLAYERS_OF.of(faction, seats["player"], *counts)
    _slots, once = np.unique(seats["game"].astype(np.int64) << 32 | faction, return_index=True)
    yield MONTHS_OF, MONTHS_OF.of(faction[once], months_of(league, seats["moment"][once]), 1)
    duels = pick(every, every["size"] == 2)
    own, other = duels["faction"], duels["faction"].reshape(-1, 2)[:, ::-1].ravel()
    yield MATCH_UPS, MATCH_UPS.of(own, other * ((own > 0) & (own != other)), *rates(duels))


def of_rivals(seats: Array) -> Iterator[tuple[Tally, Array]]:
    """Each seat against each other side's at its table."""
    rows, firsts = np.flatnonzero(seats["has_rivals"]), first_of_run(seats["game"])
    player, place, side = seats["player"], seats["place"], seats["side"]
    sizes = seats["size"][rows].astype(int)
    for start, stop in pairwise(run_bounds(np.cumsum(sizes) // AT_A_TIME)):
        own = np.repeat(rows[start:stop], sizes[start:stop])
        other = firsts[own] + np.arange(len(own)) - first_of_run(own)
        rivals = player[other] * (side[own] != side[other])
        yield RIVALS, RIVALS.of(player[own], rivals, 1, place[own] < place[other], place[own] > place[other])


class Tallies:
    """What one replay changes in them."""

    def __init__(self, league: League, shares: int, taken: Taken | None) -> None:
        self.league, self.log, self.shares, self.taken = league, History(LOG), shares, taken
        self.changes = {kind: Spool(kind.record, shares) for kind in TALLIES}
        if taken is not None:
            self.count(self.log.rewind(taken.take(LOG, None, taken.since), taken.since), -1)

    def play(self, seats: Array, games_before: Array) -> Iterator[Packed]:
        """`games_before` is how many each seat's player had played."""
        counted = np.empty(len(seats), COUNTED)
        for name in FACTS:
            counted[name] = seats[name]
        counted["has_rivals"] = games_before >= UNTALLIED_GAMES
        self.count(counted, 1)
        return self.log.add(np.zeros(len(counted), int), counted)

    def count(self, seats: Array, sign: int) -> None:
        if not len(seats):
            return
        for source in (of_boards(self.league, seats), of_factions(self.league, seats), of_rivals(seats)):
            for kind, records in source:
                if len(records):
                    totals = kind.added_up(records)
                    for name in kind.counts:
                        totals[name] *= sign
                    self.changes[kind].add(totals[kind.owner], totals)

    def finish(self) -> Iterator[Packed]:
        yield from self.log.finish()
        for kind, share in product(TALLIES, range(self.shares)):
            if len(changes := self.changes[kind].whole(share)):
                totals = kind.added_up(changes)
                totals = totals if self.taken is None else with_stored(kind, totals, self.taken)
                yield from table_pages(kind, totals[kind.owner], totals, kind.blocks(totals))


def with_stored(kind: Tally, changes: Array, taken: Taken) -> Array:
    """The new totals of the pages that change. Most of what a correction takes back is played again just as it was."""
    changes = pick(changes, np.any([changes[name] for name in kind.counts], axis=0))
    if not len(changes):
        return changes
    pages = taken.take(kind, np.unique(changes[kind.owner]), parts=np.unique(kind.blocks(changes)))
    totals = kind.added_up(changes, unpack(kind, (page.data for page in pages)))
    return pick(totals, totals["games"] > 0)
