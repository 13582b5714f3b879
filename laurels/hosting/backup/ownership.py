"""Which tables are Laurels's. Another program may share the database, and even use the same names."""

from django.contrib.contenttypes.models import ContentType
from django.db import connection
from django.db.migrations.recorder import MigrationRecorder
from django.utils.translation import gettext as _

from laurels.hosting.backup import schema
from leagues.errors import Refused

FIRST_MIGRATION = ("laurels", "0001_initial")
# Migrating fills these by itself.
NEVER_EMPTY = {"django_content_type", "auth_permission", MigrationRecorder.Migration._meta.db_table}


def require_own_database() -> None:
    """Django programs in one database have the same tables for accounts and sessions, so neither may replace them."""
    applied, own = schema.applied_migrations(), set(schema.own_tables())
    needed = schema.models_after(schema.migrations_in_order()).keys()
    signs = {app for app, _name in applied} - schema.on_disk().migrated_apps
    signs |= (needed & set(connection.introspection.table_names())) - own
    if FIRST_MIGRATION not in applied:  # Then it is ours only if it is a first start that was cut short.
        signs |= {app for app, _name in set(applied) - set(schema.migrations_in_order())}
        signs |= schema.models_after(schema.known(applied)).keys() - own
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
    own, present = schema.own_tables(), connection.introspection.table_names()
    later = {app for app, _name in set(schema.applied_migrations()) - set(schema.migrations_in_order())}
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
