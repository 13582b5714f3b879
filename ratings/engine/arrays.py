"""Small tools for arrays whose equal keys sit together."""

from collections.abc import Iterator, Sequence

import numpy as np

from ratings.engine.records import Array


def run_starts(*keys: Array) -> Array:
    """True wherever any key differs from the row before."""
    starts = np.zeros(len(keys[0]), bool)
    starts[:1] = True
    for key in keys:
        starts[1:] |= key[1:] != key[:-1]
    return starts


def first_of_run(*keys: Array) -> Array:
    """For each row, the index at which its run starts."""
    return np.maximum.accumulate(np.arange(len(keys[0])) * run_starts(*keys))


def so_far(amounts: Array, firsts: Array) -> Array:
    """A running total, up to and including each row, that starts afresh with each run. `firsts` is `first_of_run`."""
    total = np.cumsum(amounts, dtype=np.int64)
    return np.asarray(total - (total - amounts)[firsts])


def run_bounds(key: Array) -> Array:
    """Where each run starts, and then where the last one stops."""
    return np.append(np.flatnonzero(run_starts(key)), len(key))


def packed_runs(key: Array, records: Array) -> Iterator[tuple[int, bytes]]:
    """Each key with the bytes of its records."""
    bounds = run_bounds(key)
    data, offsets = np.ascontiguousarray(records).view(np.uint8).data, (bounds * records.itemsize).tolist()
    for run, owner in enumerate(key[bounds[:-1]].tolist()):
        yield owner, data[offsets[run] : offsets[run + 1]].tobytes()


def ranks_within(group: Array, measures: Sequence[Array]) -> tuple[Array, Array]:
    """The order by group and then by each measure, highest first, and the rank of each row in that order."""
    order = np.lexsort([*(-measure for measure in reversed(measures)), group])
    group = group[order]
    return order, first_of_run(group, *(measure[order] for measure in measures)) - first_of_run(group) + 1


def stable_order(keys: Array) -> Array:
    """A stable argsort of keys that fit 32 bits. Sorting plain numbers is several times faster."""
    return np.sort(keys.astype(np.int64) << 32 | np.arange(len(keys))) & 0xFFFFFFFF


def opaque(records: Array) -> Array:
    """The same memory without its fields, which NumPy copies many times faster."""
    return records.view(f"V{records.itemsize}")


def pick(records: Array, rows: Array) -> Array:
    """`records[rows]`, for a mask or indices, but quicker. Where a mask leaves nothing out, it is not a copy."""
    if rows.dtype != bool:
        return records.take(rows)
    return records if rows.all() else records.compress(rows)
