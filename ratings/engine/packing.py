"""Records as the bytes of a page, and back."""

import threading
from collections.abc import Iterable, Sequence

import numpy as np
import zstandard

from ratings.engine.arrays import place_of
from ratings.engine.records import Array, PageKind

CODEC = zstandard.__name__  # A part of the layout.
LEVEL = -1  # Slower ones gain next to nothing on these records.
DAMAGED = (zstandard.ZstdError, ValueError)  # What reading such a page raises.


class Codec(threading.local):
    """Making one takes longer than packing a small page, and threads cannot share it."""

    def __init__(self) -> None:
        self.compress = zstandard.ZstdCompressor(LEVEL).compress
        self.decompress = zstandard.ZstdDecompressor().decompress


codec = Codec()


def pack(kind: PageKind, records: bytes | bytearray) -> bytes:
    """Before compressing, each byte of a record is put beside the same byte of the others, which it resembles."""
    if kind.is_common:
        every = np.frombuffer(records, kind.record)
        return b"".join([every[name].tobytes() for name in kind.record.names or ()])
    if not kind.is_compressed:
        return bytes(records)
    return codec.compress(np.frombuffer(records, np.uint8).reshape(-1, kind.record.itemsize).T.tobytes())


def plain(kind: PageKind, page: bytes) -> bytes:
    """The bytes that were packed."""
    if kind.is_common:
        return unpack(kind, [page]).tobytes()
    return byte_rows(kind, page).T.tobytes() if kind.is_compressed else page


def byte_rows(kind: PageKind, page: bytes) -> Array:
    """With a row for each byte of a record. Unless the page is compressed, a field's rows only hold it between them."""
    data = codec.decompress(page) if kind.is_compressed else page
    return np.frombuffer(data, np.uint8).reshape(kind.record.itemsize, -1)


def unpack(kind: PageKind, pages: Iterable[bytes]) -> Array:
    if not kind.is_common:
        return np.frombuffer(b"".join([plain(kind, page) for page in pages]), kind.record)
    columns = Columns(kind, pages)
    records = np.empty(sum(rows.shape[1] for rows in columns.pages), kind.record)
    for name in kind.record.names or ():
        records[name] = columns[name]
    return records


class Columns(dict[str, Array]):
    """The fields of a common or compressed kind's pages. Each is unpacked when it is first read."""

    def __init__(self, kind: PageKind, pages: Iterable[bytes]) -> None:
        self.kind, self.pages = kind, [byte_rows(kind, page) for page in pages]
        self.flat = [(rows.ravel().data, rows.shape[1]) for rows in self.pages]  # Far quicker to slice than an array.

    def __missing__(self, name: str) -> Array:
        dtype, start = place_of(self.kind.record, name)
        stop = start + dtype.itemsize
        if self.kind.is_compressed:
            parts = [np.stack(list(rows[start:stop]), axis=1).data for rows in self.pages]
        else:
            parts = [data[start * count : stop * count] for data, count in self.flat]
        column = self[name] = np.frombuffer(b"".join(parts), dtype)
        return column


def unpack_fields(kind: PageKind, pages: Iterable[bytes], names: Sequence[str]) -> Array:
    """Only these fields of a compressed kind, a page at a time, which suits many pages."""
    fields, wanted = [], list[int]()
    for name in names:
        dtype, start = place_of(kind.record, name)
        fields.append((name, dtype))
        wanted += range(start, start + dtype.itemsize)
    return np.frombuffer(b"".join([byte_rows(kind, page)[wanted].T.tobytes() for page in pages]), fields)
