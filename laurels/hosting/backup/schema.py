"""The database's shape, and which tables are Laurels's: another program may share it, and even use the same names.

Models come from the migrations, so a database of any earlier release can be read or made.
"""

from functools import cache

from django.contrib.contenttypes.models import ContentType
from django.core.management import call_command
from django.db import connection, models
from django.db.migrations.executor import MigrationExecutor
from django.db.migrations.loader import MigrationLoader
from django.db.migrations.recorder import MigrationRecorder
from django.utils.translation import gettext as _

from leagues.errors import Refused

Migrations = tuple[tuple[str, str], ...]
FIRST_MIGRATION = ("laurels", "0001_initial")
# Migrating fills these by itself.
NEVER_EMPTY = {"django_content_type", "auth_permission", MigrationRecorder.Migration._meta.db_table}


@cache
def on_disk() -> MigrationLoader:
    return MigrationLoader(None)


def applied_migrations() -> Migrations:
    return tuple(sorted(MigrationRecorder(connection).applied_migrations()))


def unapplied_migrations() -> list[tuple[str, str]]:
    applied = applied_migrations()
    return [key for key in migrations_in_order() if key not in applied]


def migrations_in_order() -> Migrations:
    graph = on_disk().graph
    return tuple(dict.fromkeys(key for leaf in graph.leaf_nodes() for key in graph.forwards_plan(leaf)))


def require_known(migrations: Migrations) -> None:
    if unknown := set(migrations) - set(migrations_in_order()):
        message = _("This data is from a later release of Laurels (it has migration %(name)s). Upgrade Laurels.")
        raise Refused(message % {"name": ".".join(min(unknown))})


def known(migrations: Migrations) -> Migrations:
    return tuple(key for key in migrations if key in on_disk().graph.nodes)


@cache
def models_after(migrations: Migrations) -> dict[str, type[models.Model]]:
    """By table, many-to-many tables included."""
    apps = on_disk().project_state(list(migrations)).apps
    stored = (model for model in apps.get_models(include_auto_created=True) if not model._meta.proxy)
    return {model._meta.db_table: model for model in stored}


def own_tables() -> list[str]:
    """Those that the migrations applied to this database have made. A name alone proves nothing."""
    made = {*models_after(known(applied_migrations())), MigrationRecorder.Migration._meta.db_table}
    return [table for table in connection.introspection.table_names() if table in made]


def apply(migrations: Migrations) -> None:
    executor = MigrationExecutor(connection)
    executor.migrate([], [(executor.loader.graph.nodes[key], False) for key in migrations])


def migrate() -> None:
    """SQLite alters a table by copying it, which forgets the ids of deleted rows. The history still refers to them."""
    before = last_ids()
    call_command("migrate", verbosity=0, skip_checks=True)
    skip_ids(before)


def last_ids() -> dict[str, int]:
    """The highest id that each table has ever given."""
    tables = own_tables()
    with connection.cursor() as cursor:
        if tables and connection.vendor == "sqlite":
            cursor.execute("SELECT name, seq FROM sqlite_sequence")
            return {table: last for table, last in cursor.fetchall() if table in tables}
        found = {}
        for table in tables:
            for sequence in connection.introspection.get_sequences(cursor, table):
                cursor.execute(f"SELECT last_value - (NOT is_called)::int FROM {sequence['name']}")
                found[table] = cursor.fetchone()[0]
        return found


def skip_ids(used: dict[str, int]) -> None:
    """New rows get ids above these."""
    now, tables = last_ids(), own_tables()
    with connection.cursor() as cursor:
        for table, last in used.items():
            if table not in tables or last <= now.get(table, 0):
                continue
            if connection.vendor == "sqlite":
                cursor.execute("DELETE FROM sqlite_sequence WHERE name = %s", [table])
                cursor.execute("INSERT INTO sqlite_sequence VALUES (%s, %s)", [table, last])
            else:
                for sequence in connection.introspection.get_sequences(cursor, table):
                    cursor.execute("SELECT setval(%s, %s)", [sequence["name"], last])


def require_own_database() -> None:
    """Django programs in one database have the same tables for accounts and sessions, so neither may replace them."""
    applied, own = applied_migrations(), set(own_tables())
    needed = models_after(migrations_in_order()).keys()
    signs = {app for app, _name in applied} - on_disk().migrated_apps
    signs |= (needed & set(connection.introspection.table_names())) - own
    if FIRST_MIGRATION not in applied:  # Then it is ours only if it is a first start that was cut short.
        signs |= {app for app, _name in set(applied) - set(migrations_in_order())}
        signs |= models_after(known(applied)).keys() - own
        signs |= {table for table in own - NEVER_EMPTY if has_rows(table)}
    if signs:
        message = _(
            "Another program uses this database, and table names that Laurels needs (found: %(signs)s). "
            "Nothing was changed. Give Laurels a database of its own with DATABASE_URL."
        )
        raise Refused(message % {"signs": ", ".join(sorted(signs))})


def has_rows(table: str) -> bool:
    with connection.cursor() as cursor:
        cursor.execute(f"SELECT 1 FROM {connection.ops.quote_name(table)} LIMIT 1")
        return cursor.fetchone() is not None


def tables_to_replace() -> list[str]:
    """Going back from a later release, whose migrations are not here, its tables are known by their content types."""
    own, present = own_tables(), connection.introspection.table_names()
    later = {app for app, _name in set(applied_migrations()) - set(migrations_in_order())}
    models = ContentType.objects.filter(app_label__in=later).values_list("app_label", "model") if later else []
    return sorted({*own, *({f"{app}_{model}" for app, model in models} & set(present))})


def require_nothing_refers_to(tables: list[str]) -> None:
    with connection.cursor() as cursor:
        for other in sorted(set(connection.introspection.table_names(cursor)) - set(tables)):
            if any(
                table in tables for _column, table in connection.introspection.get_relations(cursor, other).values()
            ):
                raise depended_on(other)


def depended_on(by: str) -> Refused:
    message = _("Something that is not Laurels's depends on its tables. Nothing was changed. Remove this first: %(by)s")
    return Refused(message % {"by": by})
