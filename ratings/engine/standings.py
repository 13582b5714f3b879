"""Arrays of standings, sorted by group and then player: starting them, playing games on them and rewinding them."""

from collections.abc import Sequence

import numpy as np

from ratings.engine.arrays import opaque, pick, run_starts
from ratings.engine.batch import Batch
from ratings.engine.layout import counted_for
from ratings.engine.records import Array
from ratings.systems.base import System


def slot(groups: Array | int, players: Array) -> Array:
    """A group and a player as one number that sorts as they do."""
    return np.asarray(np.asarray(groups, np.int64) << 32 | players)


def slots_of(standings: Array) -> Array:
    return slot(standings["group"], standings["player"])


def distinct(values: Array) -> Array:
    values = np.sort(values)
    return np.asarray(values[run_starts(values)])


def starting(blank: Array, slots: Array) -> Array:
    standings = np.repeat(opaque(blank), len(slots)).view(blank.dtype)
    standings["group"], standings["player"] = slots >> 32, slots & 0xFFFFFFFF
    return standings


def with_newcomers(blank: Array, standings: Array, slots: Array) -> Array:
    known, slots = slots_of(standings), distinct(slots)
    if not len(known):  # As in a rebuild, where inserting would hold the largest array of all twice.
        return starting(blank, slots)
    rows = np.searchsorted(known, slots)
    is_new = np.append(known, -1)[rows] != slots
    return np.insert(opaque(standings), rows[is_new], opaque(starting(blank, slots[is_new]))).view(standings.dtype)


def taken_from(blank: Array, standings: Array, slots: Array) -> Array:
    """The standing in each slot, or else a starting one."""
    every = with_newcomers(blank, standings, slots)
    return every.take(np.searchsorted(slots_of(every), slots))


def play(systems: Sequence[System], batch: Batch) -> tuple[Array, Array]:
    """The one place where the systems meet the standings. Returns each seat's before and after its game."""
    for counted in counted_for(systems):
        batch.count(counted.games, counted.form, counted.among(batch.seats))
    for system in systems:
        system.step(batch)
    return batch.finish()


def before_the(log: Array) -> Array:
    """The standing from which each of the logged players started."""
    slots = slots_of(log["before"])
    order = np.argsort(slots)
    firsts = np.minimum.reduceat(order, np.flatnonzero(run_starts(slots[order])))
    return np.asarray(opaque(log["before"])[firsts].view(log["before"].dtype))


def rewound(standings: Array, log: Array) -> Array:
    """The standings before the logged seats were played."""
    earlier, before = opaque(standings).copy().view(standings.dtype), before_the(log)
    opaque(earlier)[np.searchsorted(slots_of(standings), slots_of(before))] = opaque(before)
    return pick(earlier, earlier["games"] > 0)
