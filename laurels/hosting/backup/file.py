"""The backup file: gzipped lines of JSON. A header, each table's rows in turn, then the SHA-256 of all that."""

import datetime as dt
import fcntl
import gzip
import hashlib
import os
import tempfile
import time
import zlib
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from django.utils.translation import gettext as _
from pydantic import BaseModel
from pydantic_core import from_json, to_json

from leagues.errors import Refused

# Goes up only when this layout changes. Changes to the tables are told by `migrations`.
FORMAT = 1
BYTES_AT_A_TIME = 2**20
CHECKSUM_BYTES = 65
BEGINNING = b'{"laurels_backup":'
UNFINISHED = ".unfinished-backup-"


class Stamp(BaseModel):
    """What every format, now or later, begins with."""

    laurels_backup: int


class TableHeader(BaseModel):
    name: str
    columns: list[str]
    rows: int


class Header(Stamp):
    taken_at: dt.datetime
    migrations: tuple[tuple[str, str], ...]
    last_ids: dict[str, int]
    tables: list[TableHeader]

    @property
    def rows(self) -> int:
        return sum(table.rows for table in self.tables)


def write(path: Path, header: Header, rows: Iterable[Sequence[object]]) -> None:
    checksum, lines = hashlib.sha256(), bytearray(to_json(header) + b"\n")
    with replacing(path) as file, gzip.GzipFile("", "wb", compresslevel=1, fileobj=file) as packed:
        for row in rows:
            lines += to_json(row, bytes_mode="base64") + b"\n"
            if len(lines) > BYTES_AT_A_TIME:
                checksum.update(lines)
                packed.write(lines)
                lines.clear()
        checksum.update(lines)
        packed.write(lines + checksum.hexdigest().encode() + b"\n")


@contextmanager
def replacing(path: Path) -> Iterator[BinaryIO]:
    """An earlier file of that name stays until the new one is whole and on the disk."""
    try:
        clear_unfinished(path.parent)
        with tempfile.TemporaryDirectory(prefix=UNFINISHED, dir=path.parent) as folder:
            draft = Path(folder) / "backup"
            with draft.open("wb") as file:
                with suppress(OSError):  # On a drive without locks, nobody clears it either.
                    fcntl.flock(file, fcntl.LOCK_EX)
                yield file
                file.flush()
                os.fsync(file.fileno())
                draft.replace(path)
    except OSError as error:
        raise Refused(_("Cannot write %(path)s: %(why)s.") % {"path": path, "why": error.strerror}) from None


def clear_unfinished(folder: Path) -> None:
    """What killed backups left. One that is running has locked its file, or has only just made it."""
    for draft in folder.glob(f"{UNFINISHED}*/backup"):
        with suppress(OSError), draft.open("r+b") as file:
            fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
            found = draft.stat()
            if not draft.parent.is_symlink() and (found.st_size or found.st_mtime < time.time() - 60):
                draft.unlink()
                draft.parent.rmdir()


@contextmanager
def reading(path: Path) -> Iterator[tuple[Header, Iterator[list[object]]]]:
    """The header and the rows, once the whole file has proved sound."""
    try:
        file = path.open("rb")
    except OSError as error:
        raise Refused(_("Cannot read %(path)s: %(why)s.") % {"path": path, "why": error.strerror}) from None
    with file, gzip.open(file) as packed:
        try:
            check_format(packed.readline(BYTES_AT_A_TIME))
            packed.rewind()
            check_sum(packed)
            packed.rewind()
            header = Header.model_validate_json(packed.readline())
        except (OSError, EOFError, zlib.error, ValueError):
            message = _("%(path)s is damaged, cut short, or not a Laurels backup. Nothing was changed.")
            raise Refused(message % {"path": path}) from None
        yield header, map(from_json, packed)


def is_replaceable(path: Path) -> bool:
    """An earlier backup, even one cut short, or an empty file such as mktemp makes."""
    if not path.is_file():
        return False
    with suppress(OSError, EOFError, zlib.error), gzip.open(path) as packed:
        return packed.read(len(BEGINNING)) in (BEGINNING, b"")
    return False


def check_format(first_line: bytes) -> None:
    if (found := Stamp.model_validate_json(first_line).laurels_backup) > FORMAT:
        message = _("This backup is in format %(found)s, and this release reads up to %(known)s. Upgrade Laurels.")
        raise Refused(message % {"found": found, "known": FORMAT})


def check_sum(packed: gzip.GzipFile) -> None:
    checksum, end = hashlib.sha256(), b""
    while more := packed.read(BYTES_AT_A_TIME):
        end += more
        checksum.update(end[:-CHECKSUM_BYTES])
        end = end[-CHECKSUM_BYTES:]
    if end != checksum.hexdigest().encode() + b"\n":
        raise ValueError("The checksum differs.")
