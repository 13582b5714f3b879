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


def highest_so_far(values: Array, firsts: Array) -> Array:
    """The same for a running maximum, of values from 0 to 2**32. Each run is lifted above the last, and let down."""
    lift = firsts << 32
    return np.asarray(np.maximum.accumulate(values + lift) - lift)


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


def count_ahead(measures: Sequence[Array], rows: Array) -> Array:
    """For each of `rows`, how many are higher on the first measure where they differ.

    Each measure looks only at those still level with one of `rows`. That is quicker than `ranks_within` when
    thousands are level, as they come to be on the lowest score.
    """
    first, span = measures[0], 2 * len(rows) + 1
    is_above = first > first[rows].max()
    ahead = np.full(len(rows), np.count_nonzero(is_above))
    level = np.flatnonzero((first >= first[rows].min()) & ~is_above)
    groups = np.zeros(len(level), int)
    for measure in measures:
        keys = groups * span + steps_among(measure[rows], measure[level])
        own, ordered = keys[np.searchsorted(level, rows)], np.sort(keys)
        ahead += np.searchsorted(ordered, (own // span + 1) * span) - np.searchsorted(ordered, own, "right")
        groups = steps_among(own, keys)
        level, groups = level[groups % 2 == 1], groups[groups % 2 == 1]
    return ahead


def steps_among(marks: Array, values: Array) -> Array:
    """Small numbers in the order of the values: odd for one that equals a mark, and even for one between marks."""
    marks = np.sort(marks)
    at = np.searchsorted(marks, values)
    return np.asarray(2 * at + (marks.take(at, mode="clip") == values))


def stable_order(keys: Array) -> Array:
    """A stable argsort of keys that fit 32 bits. Sorting plain numbers is several times faster."""
    return np.sort(keys.astype(np.int64) << 32 | np.arange(len(keys))) & 0xFFFFFFFF


def opaque(records: Array) -> Array:
    """The same memory without its fields, which NumPy copies many times faster."""
    return records.view(f"V{records.itemsize}")


def place_of(dtype: np.dtype[np.generic], name: str) -> tuple[np.dtype[np.generic], int]:
    """A field's type, and where in a record it starts. "before.elo" names one within another."""
    start = 0
    for part in name.split("."):
        assert dtype.fields
        dtype, offset, *_title = dtype.fields[part]
        start += offset
    return dtype, start


def as_one_field(records: Array, fields: Sequence[str]) -> Array:
    """The memory of these fields, which must be neighbours, made opaque."""
    dtypes, starts = zip(*(place_of(records.dtype, name) for name in fields), strict=True)
    size = sum(dtype.itemsize for dtype in dtypes)
    assert all(starts[0] <= start < starts[0] + size for start in starts), "Another field lies among them."
    return records.getfield(f"V{size}", starts[0])


def pick(records: Array, rows: Array) -> Array:
    """`records[rows]`, for a mask or indices, but quicker. Where a mask leaves nothing out, it is not a copy."""
    if rows.dtype != bool:
        return records.take(rows)
    return records if rows.all() else records.compress(rows)
