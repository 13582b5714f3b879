"""Arrays of standings, sorted by board and then player: starting them, rewinding them and ordering them."""

from collections.abc import Iterable
from typing import Any

import numpy as np

from ratings.engine.arrays import opaque, pick, ranks_within, run_starts
from ratings.engine.records import CONTENDER, HOLDER, STARTING_VALUES, Array
from ratings.formulas import championship, h_rating


def slot(boards: Any, players: Array) -> Array:
    """A board and a player as one number that sorts as they do."""
    return np.asarray(np.asarray(boards, np.int64) << 32 | players)


def slots_of(standings: Array) -> Array:
    return slot(standings["board"], standings["player"])


def distinct(values: Array) -> Array:
    values = np.sort(values)
    return np.asarray(values[run_starts(values)])


def starting(record: np.dtype[Any], slots: Array) -> Array:
    standings = np.zeros(len(slots), record)
    standings["board"], standings["player"] = slots >> 32, slots & 0xFFFFFFFF
    for field in STARTING_VALUES.keys() & set(record.names or ()):
        standings[field] = STARTING_VALUES[field]
    return standings


def with_newcomers(standings: Array, slots: Array) -> Array:
    known, slots = slots_of(standings), distinct(slots)
    rows = np.searchsorted(known, slots)
    is_new = np.append(known, -1)[rows] != slots
    newcomers = starting(standings.dtype, slots[is_new])
    return np.insert(opaque(standings), rows[is_new], opaque(newcomers)).view(standings.dtype)


def taken_from(standings: Array, slots: Array) -> Array:
    """The standing in each slot, or else a starting one."""
    every = with_newcomers(standings, slots)
    return every.take(np.searchsorted(slots_of(every), slots))


def before_the(log: Array) -> Array:
    """The standing from which each of the logged players started."""
    slots = slots_of(log["before"])
    order = np.argsort(slots)
    firsts = np.minimum.reduceat(order, np.flatnonzero(run_starts(slots[order])))
    return np.asarray(opaque(log["before"])[firsts].view(log["before"].dtype))


def rewound(standings: Array, logs: Iterable[Array]) -> Array:
    """The standings before the logged seats were played. A log may come in parts, the latest first."""
    earlier, known = opaque(standings).copy().view(standings.dtype), slots_of(standings)
    for before in map(before_the, logs):
        opaque(earlier)[np.searchsorted(known, slots_of(before))] = opaque(before)
    return pick(earlier, earlier["games"] > 0)


def score_order(standings: Array) -> list[Array]:
    return [standings["score"], h_rating.hundredths(standings["won"], standings["lost"]), standings["last_scored"]]


def in_contention(standings: Array) -> Array:
    """Nobody below the lowest threshold can hold Championship Points, or outrank someone who does."""
    return np.asarray(standings["score"] >= championship.SCORES[-1])


def as_contenders(standings: Array) -> Array:
    records = np.zeros(len(standings), CONTENDER)
    records["board"], records["player"] = standings["board"], standings["player"]
    records["score"], records["h_rating"], records["last_scored"] = score_order(standings)
    return records


def contender_order(contenders: Array) -> list[Array]:
    return [contenders[field] for field in ("score", "h_rating", "last_scored")]


def latest_of_each(records: Array) -> Array:
    """Each player's last record, in order of player."""
    _, from_end = np.unique(records["player"][::-1], return_index=True)
    return records.take(len(records) - 1 - from_end)


def holders(board_standings: Array) -> Array:
    """Everyone who holds Championship Points, by board and then rank."""
    return holders_among(as_contenders(pick(board_standings, in_contention(board_standings))))


def holders_among(records: Array) -> Array:
    contenders = pick(records, in_contention(records))
    order, ranks = ranks_within(contenders["board"], contender_order(contenders))
    in_top = ranks <= len(championship.POINTS)
    top, held = contenders.take(order[in_top]), np.empty(in_top.sum(), HOLDER)
    held["board"], held["player"], held["score"] = top["board"], top["player"], top["score"]
    held["rank"], held["points"] = ranks[in_top], championship.points(ranks[in_top], top["score"])
    return held
