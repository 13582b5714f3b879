"""A file to import: its bytes, or where it is on disk, so that a large one need not stay in memory."""

import io
import zlib
from collections.abc import Iterator
from functools import partial, reduce
from pathlib import Path
from typing import BinaryIO, TypeAlias

from leagues import limits

Source: TypeAlias = bytes | Path


def opened(source: Source) -> BinaryIO:
    return source.open("rb") if isinstance(source, Path) else io.BytesIO(source)


def whole(source: Source) -> bytes:
    return source.read_bytes() if isinstance(source, Path) else source


def chunks(source: Source) -> Iterator[bytes]:
    with opened(source) as stream:
        yield from iter(partial(stream.read, limits.MB), b"")


def checksum(source: Source) -> int:
    return reduce(lambda so_far, chunk: zlib.crc32(chunk, so_far), chunks(source), 0)
