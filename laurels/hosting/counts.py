"""A store for `limits` that a machine's web processes share without Redis. It has none of its own but one in memory."""

import os
import sqlite3
import threading
import time
from pathlib import Path

from filelock import FileLock
from limits.storage import Storage

SCHEMA = """
PRAGMA journal_mode=WAL;
PRAGMA synchronous=NORMAL;
CREATE TABLE IF NOT EXISTS counts (key TEXT PRIMARY KEY, count INTEGER, ends_at REAL) WITHOUT ROWID;
CREATE INDEX IF NOT EXISTS counts_by_end ON counts (ends_at);
"""


class FileStorage(Storage):
    """A SQLite file apart from the site's database, so that counting never waits for an import."""

    def __init__(self, file: Path) -> None:
        super().__init__(wrap_exceptions=True)
        self.file, self.local = file, threading.local()

    @property
    def base_exceptions(self) -> tuple[type[Exception], ...]:
        return sqlite3.Error, OSError

    def connect(self) -> sqlite3.Connection:
        if getattr(self.local, "process", None) != os.getpid():  # A connection must not cross a fork.
            with FileLock(self.file.with_suffix(".lock")):  # Of two that switch to WAL at once, one would fail.
                self.local.connection = sqlite3.connect(self.file)
                self.local.connection.executescript(SCHEMA)
            self.local.process = os.getpid()
        connection: sqlite3.Connection = self.local.connection
        return connection

    def incr(self, key: str, expiry: int, amount: int = 1) -> int:
        with self.connect() as counts:
            counts.execute("DELETE FROM counts WHERE ends_at <= ?", [time.time()])
            counts.execute(
                "INSERT INTO counts VALUES (?, ?, ?) ON CONFLICT (key) DO UPDATE SET count = count + excluded.count",
                [key, amount, time.time() + expiry],
            )
            return self.get(key)

    def get(self, key: str) -> int:
        return self.window(key)[0]

    def get_expiry(self, key: str) -> float:
        return self.window(key)[1]

    def window(self, key: str) -> tuple[int, float]:
        now = time.time()
        rows = self.connect().execute("SELECT count, ends_at FROM counts WHERE key = ? AND ends_at > ?", [key, now])
        return next(iter(rows.fetchall()), (0, now))

    def check(self) -> bool:
        return self.incr("check", 60) > 0

    def clear(self, key: str) -> None:
        with self.connect() as counts:
            counts.execute("DELETE FROM counts WHERE key = ?", [key])

    def reset(self) -> int:
        with self.connect() as counts:
            return counts.execute("DELETE FROM counts").rowcount
