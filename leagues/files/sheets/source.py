"""A file to import: its bytes, or where it is on disk, so that a large one need not stay in memory."""

import io
import os
import weakref
import zlib
from collections.abc import Iterable, Iterator
from functools import partial, reduce
from pathlib import Path
from tempfile import TemporaryFile
from typing import Any, BinaryIO, TypeAlias

from django.conf import settings

from leagues import limits


class Scratch:
    """A file with no name, so that nothing is left of it however the process ends."""

    def __init__(self, parts: Iterable[bytes] = ()) -> None:
        # Not in the system's temporary folder, which may itself be memory.
        self.file = TemporaryFile(dir=settings.DATA)  # noqa: SIM115
        weakref.finalize(self, self.file.close)
        self.size = self.flushed = 0
        for part in parts:
            self.append(part)

    def append(self, data: bytes) -> None:
        self.size += self.file.write(data)

    def read(self, start: int, size: int) -> bytes:
        if start + size > self.flushed:
            self.file.flush()
            self.flushed = self.size
        return os.pread(self.file.fileno(), size, start)


class ScratchReader(io.RawIOBase):
    """With a position of its own, since a sheet is read from the top while another reading is under way."""

    def __init__(self, scratch: Scratch) -> None:
        self.scratch, self.position = scratch, 0

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:  # Any, since Python 3.11 has no type for a buffer.
        data = self.scratch.read(self.position, len(buffer))
        buffer[: len(data)] = data
        self.position += len(data)
        return len(data)


Source: TypeAlias = bytes | Path | Scratch


def opened(source: Source) -> BinaryIO:
    if isinstance(source, Scratch):
        return io.BufferedReader(ScratchReader(source))
    return source.open("rb") if isinstance(source, Path) else io.BytesIO(source)


def whole(source: Source) -> bytes:
    with opened(source) as stream:
        return stream.read()


def chunks(source: Source) -> Iterator[bytes]:
    with opened(source) as stream:
        yield from iter(partial(stream.read, limits.MB), b"")


def checksum(source: Source) -> int:
    return reduce(lambda so_far, chunk: zlib.crc32(chunk, so_far), chunks(source), 0)
