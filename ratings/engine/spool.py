"""Records put aside in a temporary file, so that a long replay holds only a share of them at a time."""

import weakref
from collections import defaultdict
from collections.abc import Iterator
from tempfile import SpooledTemporaryFile

import numpy as np
from django.conf import settings

from ratings.engine.arrays import packed_runs, stable_order
from ratings.engine.records import Array

BYTES_IN_MEMORY = 2_000_000  # A small replay never reaches the disk.


class Spool:
    """Records are shared out by an owner's id, so all of one owner's are in one share, in the order of adding."""

    def __init__(self, record: np.dtype[np.void], shares: int = 1) -> None:
        self.record, self.shares = record, shares
        # Not in the system's temporary folder, which may itself be memory.
        self.file = SpooledTemporaryFile(BYTES_IN_MEMORY, dir=str(settings.DATA))  # noqa: SIM115
        weakref.finalize(self, self.file.close)
        self.size = 0
        self.pieces: dict[int, list[tuple[int, int]]] = defaultdict(list)  # Where each starts, and its length.

    def add(self, owners: Array, records: Array) -> None:
        shares = owners % self.shares
        if self.shares > 1:
            order = stable_order(shares)
            shares, records = shares[order], records.take(order)
        self.file.seek(self.size)
        for share, data in packed_runs(shares, records):
            self.pieces[share].append((self.size, len(data)))
            self.size += self.file.write(data)

    def whole(self, share: int) -> Array:
        return self.read(self.pieces[share])

    def in_batches(self, share: int, least: int) -> Iterator[Array]:
        """Each has at least so many records, but for the last. What was added together stays together."""
        pieces, size = [], 0
        for piece in self.pieces[share]:
            pieces.append(piece)
            size += piece[1]
            if size >= least * self.record.itemsize:
                yield self.read(pieces)
                pieces, size = [], 0
        if pieces:
            yield self.read(pieces)

    def read(self, pieces: list[tuple[int, int]]) -> Array:
        data, filled = np.empty(sum(length for _, length in pieces), np.uint8), 0
        for start, length in pieces:
            self.file.seek(start)
            filled += self.file.readinto(data.data[filled : filled + length])
        return data.view(self.record)
