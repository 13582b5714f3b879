"""The few things that SQLite and PostgreSQL do differently, behind one face."""

import sqlite3
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from itertools import chain, compress, islice
from typing import Any, TypeAlias

import numpy as np
from django.core.exceptions import EmptyResultSet
from django.db import InterfaceError, OperationalError, connection, connections, models, transaction
from django.db.backends.base.base import BaseDatabaseWrapper
from django.db.backends.utils import CursorDebugWrapper, CursorWrapper
from django.db.models.expressions import Combinable
from django.db.models.functions import Collate
from numpy.typing import NDArray
from pydantic_core import to_json

from leagues.db.planning import gather_statistics

# What a row holds is known only to whoever wrote its query.
Row: TypeAlias = Any
Query: TypeAlias = models.QuerySet[Any, Row]

BLOCK, ROWS_A_STATEMENT = 2_000, 100
SQLITE_OUTAGES = (
    sqlite3.SQLITE_BUSY,
    sqlite3.SQLITE_CANTOPEN,
    sqlite3.SQLITE_FULL,
    sqlite3.SQLITE_IOERR,
    sqlite3.SQLITE_READONLY,
)


@contextmanager
def snapshot() -> Iterator[None]:
    """Every query inside sees the database as it was at one moment, and no writer waits for it."""
    database = connections["default"]
    if database.in_atomic_block:
        yield
        return
    database.ensure_connection()
    begun_for_reading = deferred if database.vendor == "sqlite" else repeatable
    with begun_for_reading(database), transaction.atomic():
        yield


@contextmanager
def deferred(sqlite: BaseDatabaseWrapper) -> Iterator[None]:
    usual, sqlite.transaction_mode = sqlite.transaction_mode, "DEFERRED"  # type: ignore[attr-defined]
    try:
        yield
    finally:
        sqlite.transaction_mode = usual  # type: ignore[attr-defined]


@contextmanager
def repeatable(postgres: BaseDatabaseWrapper) -> Iterator[None]:
    """The driver says so with its BEGIN, which spares every page a round trip."""
    from psycopg import IsolationLevel

    driver = postgres.connection
    usual = driver.isolation_level, driver.read_only
    driver.isolation_level, driver.read_only = IsolationLevel.REPEATABLE_READ, True
    try:
        yield
    finally:
        if not driver.closed:
            driver.isolation_level, driver.read_only = usual


def run_directly(sql: str) -> None:
    """On the open connection, without the cost of one of Django's cursors."""
    with connection.wrap_database_errors:
        connection.connection.execute(sql)


def set_lock_timeout(seconds: float | None) -> None:
    """How long a statement waits for another writer. None puts back the configured time."""
    if connection.vendor == "sqlite":
        seconds = seconds or connection.settings_dict["OPTIONS"]["timeout"]
        run_directly(f"PRAGMA busy_timeout = {round(seconds * 1000)}")
    else:
        run_directly(f"SET lock_timeout = {round(seconds * 1000) if seconds else 'DEFAULT'}")


def waits_for_writers(sql: str) -> bool:
    is_a_write = sql.startswith(("INSERT", "UPDATE", "DELETE", "BEGIN IMMEDIATE"))
    return is_a_write or sql.endswith("FOR UPDATE") or "pg_advisory_lock" in sql


def is_lock_timeout(error: BaseException) -> bool:
    return sqlite_code(error) == sqlite3.SQLITE_BUSY or getattr(error.__cause__, "sqlstate", "") == "55P03"


def is_outage(error: BaseException) -> bool:
    """Whether the database is locked, unreachable or out of space, rather than the query at fault."""
    if code := sqlite_code(error):
        return code in SQLITE_OUTAGES
    return isinstance(error, OperationalError | InterfaceError)


def sqlite_code(error: BaseException) -> int:
    return getattr(error.__cause__, "sqlite_errorcode", 0) & 0xFF


def raw_rows(rows: Query) -> list[Row]:
    """A `values_list` as the driver gives it. PostgreSQL sends binary, which halves bytes and saves parsing numbers."""
    return fetch(*rows.query.sql_with_params())


def fetch(sql: str, params: Sequence[Row]) -> list[Row]:
    with plain_cursor() as cursor:
        cursor.execute(sql, params)
        return list(cursor.fetchall())


def plain_cursor() -> CursorWrapper:
    """On PostgreSQL it sends parameters apart from the SQL, as Django's own does not, so the server can keep plans."""
    database = connections["default"]  # Once: each use of `connection` looks it up again.
    if database.vendor == "sqlite":
        return database.cursor()
    import psycopg  # Slow to import, and of no use to a site on SQLite.

    database.close_if_health_check_failed()
    database.ensure_connection()
    cursor = psycopg.Cursor(database.connection)
    cursor.format = psycopg.pq.Format.BINARY
    return (CursorDebugWrapper if database.queries_logged else CursorWrapper)(cursor, database)


def whole_numbers(rows: Query, *columns: str | Combinable) -> NDArray[np.int64]:
    """Columns of whole numbers, none of them null, as one array row each, in no promised order.

    The database joins each column into one value, which takes half the time of making a Python tuple for every row.
    """
    if connection.vendor == "sqlite":
        return np.array([np.fromstring(text, np.int64, sep=",") for text in joined(rows, *columns)])
    values = aggregated(rows, columns, "string_agg(int8send({}), '')")
    return np.array([np.frombuffer(value or b"", ">i8") for value in values], np.int64)


def joined(rows: Query, *columns: str | Combinable) -> list[str]:
    """Each column's values, none of them null, with commas between. All the columns are in the same order."""
    function = "group_concat({})" if connection.vendor == "sqlite" else "string_agg({}::text, ',')"
    return [text or "" for text in aggregated(rows, columns, function)]


def aggregated(rows: Query, columns: Sequence[str | Combinable], function: str) -> Row:
    sql, params = rows.values_list(*columns).query.sql_with_params()
    names = [f"c{number}" for number in range(len(columns))]
    select = ", ".join(map(function.format, names))
    return fetch(f"WITH found ({', '.join(names)}) AS ({sql}) SELECT {select} FROM found", params)[0]


def as_python_sorts(column: str) -> Collate:
    """Text by its characters' numbers, whatever the language for which the database was set up."""
    return Collate(column, "BINARY" if connection.vendor == "sqlite" else "C")


def insert_rows(model: type[models.Model], columns: Sequence[str], rows: Iterable[Row], binary: bool = False) -> None:
    """Ten times as fast as `bulk_create`. Values must be as the database takes them; `binary` suits large bytes."""
    target = f"{model._meta.db_table} ({', '.join(map(connection.ops.quote_name, columns))})"
    with connection.cursor() as cursor, connection.wrap_database_errors:
        if connection.vendor == "sqlite":
            waiting = iter(rows)  # A block at a time, since Django would keep every row that it is given.
            while block := list(islice(waiting, BLOCK)):
                cursor.executemany(*sqlite_insert(target, block))
            return
        with cursor.copy(f"COPY {target} FROM STDIN {'(FORMAT BINARY)' if binary else ''}") as copy:
            if binary:
                types = {field.column: field.db_type(connection) for field in model._meta.fields}
                copy.set_types([types[column] for column in columns])
            for row in rows:
                copy.write_row(row)
        if cursor.rowcount >= 1000:
            # Or every new key would be checked with a plan that was made when the table was tiny.
            cursor.execute("DISCARD PLANS")
            transaction.on_commit(gather_statistics, robust=True)


def sqlite_insert(target: str, rows: list[Row]) -> tuple[str, list[Row]]:
    """A whole block goes many rows to a statement, with a value that they all share given once, in half the time."""
    if len(rows) < BLOCK:
        return f"INSERT INTO {target} VALUES ({', '.join(['%s'] * len(rows[0]))})", rows
    columns = list(zip(*rows, strict=True))
    varies = [column[0] != column[-1] or column.count(column[0]) < BLOCK for column in columns]
    varies[0] = True  # A row of VALUES cannot be empty.
    shared = [column[0] for column, own in zip(columns, varies, strict=True) if not own]
    chosen = [f"column{sum(varies[: at + 1])}" if own else "%s" for at, own in enumerate(varies)]
    marks = ", ".join([f"({', '.join(['%s'] * sum(varies))})"] * ROWS_A_STATEMENT)
    values = list(chain.from_iterable(zip(*compress(columns, varies), strict=True)))
    step = sum(varies) * ROWS_A_STATEMENT
    # OR FAIL raises the same errors, but keeps no journal to take one statement back: the transaction does that.
    sql = f"INSERT OR FAIL INTO {target} SELECT {', '.join(chosen)} FROM (VALUES {marks})"
    return sql, [shared + values[start : start + step] for start in range(0, len(values), step)]


def reserve_ids(model: type[models.Model], count: int) -> Sequence[int]:
    """Rising ids that have never been used, for rows inserted in this transaction."""
    table = model._meta.db_table
    with connection.cursor() as cursor:
        if connection.vendor == "sqlite":
            cursor.execute("SELECT coalesce(max(seq), 0) FROM sqlite_sequence WHERE name = %s", [table])
            (last,) = cursor.fetchone()
            return range(last + 1, last + 1 + count)
        cursor.execute("SELECT pg_get_serial_sequence(%s, 'id')", [table])
        cursor.execute("SELECT nextval(%s) FROM generate_series(1, %s)", [cursor.fetchone()[0], count])
        return sorted(row[0] for row in cursor.fetchall())


def delete_rows(rows: Query) -> None:
    """One statement, where `delete()` would first load every row to look for others that depend on it."""
    meta, quoted = rows.model._meta, connection.ops.quote_name
    with suppress(EmptyResultSet), connection.cursor() as cursor:
        ids, params = rows.order_by().values("pk").query.sql_with_params()
        # For IN, PostgreSQL would read the whole table to delete a few thousand rows, and so again for every batch.
        among = f"IN ({ids})" if connection.vendor == "sqlite" else f"= ANY(ARRAY({ids}))"
        cursor.execute(f"DELETE FROM {quoted(meta.db_table)} WHERE {quoted(meta.pk.column)} {among}", params)


def update_rows(model: type[models.Model], changes: Mapping[int, Mapping[str, object]]) -> None:
    """By id, the columns to set. Rows that set the same columns take one statement; `bulk_update` builds a CASE."""
    database, table = connections["default"], model._meta.db_table
    fields = {field.attname: field for field in model._meta.fields}
    alike: dict[tuple[str, ...], list[dict[str, object]]] = defaultdict(list)
    for pk, values in changes.items():
        alike[tuple(values)].append({**values, "id": pk})
    for names, rows in alike.items():
        columns = list(map(database.ops.quote_name, names))
        with database.cursor() as cursor:
            if database.vendor == "sqlite":
                stored = ([fields[name].get_db_prep_save(row[name], database) for name in row] for row in rows)
                cursor.executemany(f"UPDATE {table} SET {' = %s, '.join(columns)} = %s WHERE id = %s", list(stored))
            else:
                sent = to_json([{name: fields[name].get_prep_value(row[name]) for name in row} for row in rows])
                cursor.execute(
                    f"UPDATE {table} SET {', '.join(f'{column} = sent.{column}' for column in columns)} "
                    f"FROM json_populate_recordset(NULL::{table}, %s) sent WHERE {table}.id = sent.id",
                    [sent.decode()],
                )
