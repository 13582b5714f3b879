"""A site that a released version wrote, opened with today's commands on this run's kind of database."""

import gzip
import json
from contextlib import contextmanager
from itertools import islice

import psycopg

from tests.laurels.hosting.commands import start, succeeds
from tests.processes import answers, eventually, free_port


class Site:
    def __init__(self, data, postgres):
        self.data, self.settings = data, {"DATABASE_URL": postgres} if postgres else {}

    def run(self, *arguments):
        return succeeds(self.data, *map(str, arguments), **self.settings)

    def load_database(self, release):
        if self.settings:
            with psycopg.connect(self.settings["DATABASE_URL"]) as database:
                database.execute(gzip.decompress((release / "postgresql.sql.gz").read_bytes()))
        else:
            (self.data / "laurels.sqlite3").write_bytes(gzip.decompress((release / "laurels.sqlite3.gz").read_bytes()))

    def load_backup(self, release):
        self.run("restore", release / "backup.jsonl.gz")

    @contextmanager
    def serving(self):
        port = free_port()
        process = start(self.data, "serve", "--port", str(port), "--web-processes", "1", **self.settings)
        self.url = f"http://127.0.0.1:{port}"
        try:
            eventually(lambda: process.poll() is not None or answers(f"{self.url}/healthz"))
            assert process.poll() is None, process.stderr.read()
            yield
        finally:
            process.terminate()
            process.communicate()


def cells_in(backup):
    """Every stored value, by table, column and the row's key."""
    with gzip.open(backup) as lines:
        return {
            (table["name"], column, row[table["columns"].index("id")] if "id" in table["columns"] else row[0]): value
            for table in json.loads(next(lines))["tables"]
            for row in map(json.loads, islice(lines, table["rows"]))
            for column, value in zip(table["columns"], row, strict=True)
        }
