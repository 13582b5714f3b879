"""Records as the bytes of a page, and back."""

import threading
from collections.abc import Iterable

import numpy as np
import zstandard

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
    if not kind.is_compressed:
        return bytes(records)
    return codec.compress(np.frombuffer(records, np.uint8).reshape(-1, kind.record.itemsize).T.tobytes())


def plain(kind: PageKind, page: bytes) -> bytes:
    """The bytes that were packed."""
    if not kind.is_compressed:
        return page
    return np.frombuffer(codec.decompress(page), np.uint8).reshape(kind.record.itemsize, -1).T.tobytes()


def unpack(kind: PageKind, pages: Iterable[bytes]) -> Array:
    return np.frombuffer(b"".join([plain(kind, page) for page in pages]), kind.record)
