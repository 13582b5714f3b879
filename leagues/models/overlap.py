"""The constraint that a league's seasons never overlap, which Django has no portable way to say."""

from collections.abc import Collection
from typing import Any, TypeAlias

from django.core.exceptions import ValidationError
from django.db import models
from django.db.backends.base.schema import BaseDatabaseSchemaEditor as SchemaEditor
from django.db.backends.ddl_references import Statement, Table
from django.utils.translation import gettext as _

# Season, or one of them. It imports this module, and a migration passes its own copy of the class.
AnySeason: TypeAlias = Any

# The league is compared as a range of one number, because plain equality would need the btree_gist extension.
EXCLUSION = """CONSTRAINT %(name)s EXCLUDE USING gist (
    int4range(league_id, league_id, '[]') WITH &&, daterange(first_day, last_day, '[]') WITH &&)"""
TRIGGER = """CREATE TRIGGER %(name)s_on_%(event)s AFTER %(event)s ON %(table)s WHEN EXISTS (
    SELECT 1 FROM %(table)s
    WHERE league_id = NEW.league_id AND id != NEW.id AND first_day <= NEW.last_day AND last_day >= NEW.first_day)
    BEGIN SELECT RAISE(ABORT, '%(name)s'); END"""


class NoOverlap(models.BaseConstraint):
    """An exclusion constraint on PostgreSQL. On SQLite, triggers, which come back whenever the table is remade."""

    # Django calls these as they are typed here; its stubs differ.

    def constraint_sql(self, model: AnySeason, schema_editor: SchemaEditor) -> str | None:  # type: ignore[override]
        if schema_editor.connection.vendor == "postgresql":
            return EXCLUSION % {"name": self.name}
        table = Table(model._meta.db_table, schema_editor.quote_name)
        for event in ("insert", "update"):
            schema_editor.deferred_sql.append(Statement(TRIGGER, name=self.name, event=event, table=table))
        return None

    def create_sql(self, model: AnySeason, schema_editor: SchemaEditor) -> Statement:  # type: ignore[override]
        return Statement(f"ALTER TABLE %(table)s ADD {EXCLUSION}", name=self.name, table=model._meta.db_table)

    def remove_sql(self, model: AnySeason, schema_editor: SchemaEditor) -> Statement:  # type: ignore[override]
        return Statement("ALTER TABLE %(table)s DROP CONSTRAINT %(name)s", name=self.name, table=model._meta.db_table)

    def validate(
        self, model: AnySeason, instance: AnySeason, exclude: Collection[str] | None = None, using: object = None
    ) -> None:
        if not {"league", "first_day", "last_day"}.intersection(exclude or ()):
            others = model.objects.filter(league=instance.league_id).exclude(pk=instance.pk)
            if other := others.filter(first_day__lte=instance.last_day, last_day__gte=instance.first_day).first():
                raise ValidationError(overlap_message(other))

    def __eq__(self, other: object) -> bool:
        return isinstance(other, NoOverlap) and self.name == other.name


def overlap_message(other: AnySeason) -> str:
    message = _("Seasons cannot overlap, and season %(name)s runs from %(first)s to %(last)s.")
    if other.is_closed:
        message += " " + _("It is closed: to move its dates, staff can reopen it under Seasons in the admin.")
    return message % {"name": other.name, "first": other.first_day, "last": other.last_day}
