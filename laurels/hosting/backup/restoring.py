"""Restoring a backup, in one transaction: make the tables as its release had them, fill them, then migrate."""

import json
from base64 import urlsafe_b64decode
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from itertools import islice
from pathlib import Path
from typing import Any, TypeAlias

from django.contrib.auth.models import User
from django.db import InternalError, OperationalError, connection, models, transaction
from django.utils.translation import gettext as _

from laurels.announcements.models import silence_restored_site
from laurels.hosting.backup import file, schema
from laurels.hosting.backup.taking import counted
from leagues.db import insert_rows
from leagues.db.locks import whole_site
from leagues.errors import Refused
from leagues.models import League
from leagues.progress import Progress, quietly

# Takes a value from the file, whose type only its column knows.
Reader: TypeAlias = Callable[[Any], object]

# JSON has no such values, so they are in the file as text.
PARSED = (models.DateField, models.TimeField, models.DurationField, models.DecimalField, models.UUIDField)
LOCK_NOT_AVAILABLE = "55P03"
STILL_DEPENDED_ON = "2BP01"
DROP_AND_MAKE = {
    "sqlite": """
        SELECT 'DROP INDEX "' || name || '"', sql FROM sqlite_master
        WHERE type = 'index' AND sql IS NOT NULL AND tbl_name IN (SELECT value FROM json_each(%s))""",
    # Foreign keys come first, since they rest on the other keys.
    "postgresql": """
        WITH own AS (SELECT json_array_elements_text(%s::json)::regclass::oid)
        SELECT to_drop, to_make FROM (
            SELECT concat('ALTER TABLE ', conrelid::regclass, ' DROP CONSTRAINT ', quote_ident(conname)),
                concat('ALTER TABLE ', conrelid::regclass, ' ADD CONSTRAINT ', quote_ident(conname), ' ',
                    pg_get_constraintdef(oid)),
                contype = 'f'
            FROM pg_constraint WHERE contype IN ('f', 'p', 'u') AND conrelid IN (TABLE own)
            UNION ALL
            SELECT concat('DROP INDEX ', indexrelid::regclass), pg_get_indexdef(indexrelid), false
            FROM pg_index
            WHERE indrelid IN (TABLE own) AND NOT EXISTS (SELECT FROM pg_constraint WHERE conindid = indexrelid)
        ) parts (to_drop, to_make, is_foreign) ORDER BY is_foreign DESC""",
}


def restore(path: Path, overwrite: bool = False, progress: Progress = quietly) -> file.Header:
    with file.reading(path) as (header, rows):
        schema.require_known(header.migrations)
        check_replaceable(overwrite)  # At once, rather than after waiting for the workers.
        # With no worker at work, which could otherwise write the old results' tables over the new.
        with whole_site(), connection.constraint_checks_disabled(), transaction.atomic():
            lock_tables()
            check_replaceable(overwrite)
            drop_tables()
            schema.apply(header.migrations)
            with slow_parts_last():
                fill(header, counted(rows, header.rows, progress))
            schema.skip_ids(header.last_ids)
            schema.migrate()
            silence_restored_site()
    return header


def check_replaceable(overwrite: bool) -> None:
    schema.require_own_database()
    schema.require_nothing_refers_to(schema.tables_to_replace())
    telling = {League._meta.db_table, User._meta.db_table}.intersection(schema.own_tables())
    if not overwrite and any(map(schema.has_rows, telling)):
        raise Refused(_("This site already has leagues or accounts. To replace them all, add --overwrite."))


def lock_tables() -> None:
    """Letting go and trying again, sooner than PostgreSQL would end a deadlock by failing somebody's request."""
    tables = sorted(schema.own_tables(), key=lambda table: table != League._meta.db_table)
    while tables and connection.vendor == "postgresql":
        try:
            with transaction.atomic(), connection.cursor() as cursor:
                cursor.execute("SET LOCAL lock_timeout = '400ms'")
                cursor.execute(f"LOCK TABLE {', '.join(map(connection.ops.quote_name, tables))}")
                cursor.execute("SET LOCAL lock_timeout = DEFAULT")
            return
        except OperationalError as error:
            if getattr(error.__cause__, "sqlstate", None) != LOCK_NOT_AVAILABLE:
                raise


def drop_tables() -> None:
    """Without CASCADE, which on PostgreSQL would take other programs' views and foreign keys with them."""
    tables = [connection.ops.quote_name(table) for table in schema.tables_to_replace()]
    with connection.cursor() as cursor:
        try:
            for names in [", ".join(tables)] if tables and connection.vendor == "postgresql" else tables:
                cursor.execute(f"DROP TABLE {names}")
        except InternalError as error:
            cause: Any = error.__cause__  # The driver's own error.
            if getattr(cause, "sqlstate", None) != STILL_DEPENDED_ON:
                raise
            raise schema.depended_on(cause.diag.message_detail) from None


@contextmanager
def slow_parts_last() -> Iterator[None]:
    """Indexes, and PostgreSQL's keys, are far quicker made in one pass than kept up row by row."""
    with connection.cursor() as cursor:
        cursor.execute(DROP_AND_MAKE[connection.vendor], [json.dumps(schema.own_tables())])
        parts = cursor.fetchall()
        for drop, _make in parts:
            cursor.execute(drop)
        yield
        for _drop, make in reversed(parts):
            cursor.execute(make)
        connection.check_constraints()


def fill(header: file.Header, rows: Iterator[list[object]]) -> None:
    stored = schema.models_after(header.migrations)
    for table in header.tables:
        fields = {field.column: field for field in stored[table.name]._meta.fields}
        readers = [(index, read) for index, name in enumerate(table.columns) if (read := reader_for(fields[name]))]
        insert_rows(stored[table.name], table.columns, as_stored(islice(rows, table.rows), readers))


def as_stored(rows: Iterator[list[object]], readers: list[tuple[int, Reader]]) -> Iterator[list[object]]:
    for row in rows:
        for index, read in readers:
            row[index] = read(row[index])
        yield row


def reader_for(field: "models.Field[object, object]") -> Reader | None:
    """From a value in the file to what the database takes, where they differ."""
    if isinstance(field, models.BinaryField):
        return lambda value: None if value is None else urlsafe_b64decode(value)
    if isinstance(field, models.JSONField):
        return lambda value: None if value is None and field.null else json.dumps(value)
    if isinstance(field, PARSED):
        database = transaction.get_connection()
        return lambda value: field.get_db_prep_save(field.to_python(value), database)
    return None
