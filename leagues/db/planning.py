"""What each database's planner must know to find a few rows in a large league without reading the rest."""

import json

from django.db import connection
from django.db.backends.base.base import BaseDatabaseWrapper
from django.db.models import F, Func, IntegerField, Model, OuterRef, Q, QuerySet, Subquery
from django.db.models.lookups import Exact, IsNull

# SQLite assumes that ten rows share a value, and would read a whole league to find a game by its id, or all of a
# faction's seats to find one game's. Its manual advises fixed figures: measured ones go stale as a league grows, and
# open connections never see new ones.
# They are the rows in an index, and then how many share its first column, its first two, and so on.
WHOLE_INDEX, PARTIAL_INDEX = "1000000 10000 10 9 8 7 6 5 noskipscan", "500000 5000 10 9 8 7 6 5 noskipscan"
DESCRIBE_INDEXES = """
    INSERT INTO sqlite_stat1 SELECT tables.value, indexes.name, iif(indexes.partial, %s, %s)
    FROM json_each(%s) tables, pragma_index_list(tables.value) indexes, pragma_index_info(indexes.name) columns
    WHERE columns.seqno = 0 AND columns.name IN ('league_id', 'faction_id')"""
# Given figures, SQLite may "seek-scan" for a list of values in an index's third column or a later one. With a range
# after the list, 3.37 then misses rows and 3.40 adds some. Only this table is searched so, and it has just one index.
UNDESCRIBED = {"ratings_page"}
GROWN_TABLES = """
    SELECT oid::regclass::text FROM pg_class
    WHERE relname = ANY(%s) AND pg_table_is_visible(oid) AND pg_relation_size(oid) > 1.2 * relpages * 8192"""


def gather_statistics(**signal: object) -> None:
    """After migrating, and on PostgreSQL after a large write: until autovacuum came round, it would plan for less."""
    tables = connection.introspection.django_table_names(only_existing=True)
    with connection.cursor() as cursor:
        if connection.vendor == "sqlite":
            cursor.execute("ANALYZE sqlite_schema")  # Makes the table of statistics.
            cursor.execute(
                "DELETE FROM sqlite_stat1 WHERE tbl IN (SELECT value FROM json_each(%s))", [json.dumps(tables)]
            )
            described = [table for table in tables if table not in UNDESCRIBED]
            cursor.execute(DESCRIBE_INDEXES, [PARTIAL_INDEX, WHOLE_INDEX, json.dumps(described)])
            cursor.execute("ANALYZE sqlite_schema")  # Reads it.
        else:
            cursor.execute(GROWN_TABLES, [tables])
            for (table,) in cursor.fetchall():
                cursor.execute(f"ANALYZE (SKIP_LOCKED) {table}")


def discard_measured_statistics(connection: BaseDatabaseWrapper, **signal: object) -> None:
    """As a connection opens, which is when SQLite reads them. An operator's ANALYZE describes the UNDESCRIBED too."""
    ask = connection.connection.execute
    if connection.vendor == "sqlite" and ask("PRAGMA table_info(sqlite_stat1)").fetchall():
        described = {table for (table,) in ask("SELECT tbl FROM sqlite_stat1")}
        if described & UNDESCRIBED:
            gather_statistics()


class Unmeasured(Func):
    """A number that may be newer than PostgreSQL's statistics, and that it is to plan for as a usual one.

    Shown the number itself, it would expect no rows, and so read all that have it rather than use the whole index.
    """

    template = "(SELECT %(expressions)s)"
    output_field = IntegerField()


def unindexed(column: str, number: int) -> Q:
    """An equality that only checks the rows found by other means, since no index serves a sum.

    `Unmeasured` would not do: where the usual league is small, PostgreSQL would read a large one whole.
    """
    return Q(Exact(F(column) + 0, number))


def has_first(rows: QuerySet[Model]) -> Q:
    """`Exists`, for rows that are in the order of an index.

    `Exists` drops the order. PostgreSQL then bets on an early match in the whole table, and for a small league beside
    a large one reads all of it.
    """
    return Q(IsNull(Subquery(rows.values("pk")[:1]), False))


def is_in_any(rows: QuerySet[Model], key: str) -> Q:
    """Whether any of the rows has the outer record as its `key`. A range, as `=` would leave nothing to order by."""
    return has_first(
        rows.filter(**{f"{key}__gte": OuterRef("pk"), f"{key}__lte": OuterRef("pk")}).order_by(f"{key}_id")
    )
