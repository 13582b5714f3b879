"""Overwriting what SQLite still holds of erased data: in free pages, in gaps within pages, and in its log.

What is owed is noted in a file beside the database, so that the worker finishes it after a crash or a long read.
"""

import logging
import sqlite3
import time
import uuid
from contextlib import closing
from pathlib import Path

from django.db import connection, transaction

from leagues.db.locks import exclusive

log = logging.getLogger(__name__)

# About half a second's work. A larger database is left to the worker.
MOST_BYTES_AT_ONCE = 50_000_000
# Saves wait for as long as the log waits for its readers.
SECONDS_TO_WAIT = 1
SECONDS_AFTER_A_FAILURE = 60


def database_file() -> Path:
    return Path(connection.settings_dict["NAME"])


def notes(kind: str = "*") -> list[Path]:
    return list(Path(f"{database_file()}-erasures").glob(f"*.{kind}"))


def overwrite_after_commit() -> None:
    """Call it in the transaction that erases."""
    if connection.vendor == "sqlite":
        folder = Path(f"{database_file()}-erasures")
        folder.mkdir(exist_ok=True)
        (folder / f"{uuid.uuid4().hex}.pages").touch()
        if database_file().stat().st_size <= MOST_BYTES_AT_ONCE:
            transaction.on_commit(overwrite, robust=True)


def overwrite() -> bool:
    """Does what is owed. False if another writer or a long read is in the way, and some is left for later."""
    if connection.vendor != "sqlite" or not notes():
        return True
    with exclusive("freed-space"), closing(sqlite3.connect(database_file(), SECONDS_TO_WAIT)) as database:
        try:
            rewrite_pages(database)
        except sqlite3.OperationalError as error:
            if error.sqlite_errorname.startswith("SQLITE_BUSY"):
                return False
            raise
        return empty_log(database)


def rewrite_pages(database: sqlite3.Connection) -> None:
    # Listed first: VACUUM needs the write lock, so it comes after the transactions that left these.
    if owed := notes("pages"):
        database.execute("VACUUM")
        for note in owed:
            note.rename(note.with_suffix(".log"))


def empty_log(database: sqlite3.Connection) -> bool:
    is_blocked, *_ = database.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone()
    if not is_blocked:
        for note in notes("log"):
            note.unlink()
    return not is_blocked


def overwrite_for_ever() -> None:
    while connection.vendor == "sqlite":
        try:
            time.sleep(SECONDS_TO_WAIT if overwrite() else 5 * SECONDS_TO_WAIT)
        except (sqlite3.Error, OSError) as error:
            log.warning("Erased data is still in the database's free space. Has the disk room for a copy? %s", error)
            time.sleep(SECONDS_AFTER_A_FAILURE)
