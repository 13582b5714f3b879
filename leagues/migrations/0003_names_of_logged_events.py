"""A line in the history names its event without reading the event's placings."""

import json

from django.db import migrations, models
from django.db.backends.base.schema import BaseDatabaseSchemaEditor
from django.db.migrations.state import StateApps


def finish_checks(apps: StateApps, schema_editor: BaseDatabaseSchemaEditor) -> None:
    """A restore migrates in one transaction, and PostgreSQL alters no table whose keys still wait to be checked."""
    if schema_editor.connection.vendor == "postgresql":
        schema_editor.connection.check_constraints()


def copy_names(apps: StateApps, schema_editor: object) -> None:
    items = apps.get_model("leagues", "ChangeItem").objects.filter(kind="event")
    for pk in list(items.values_list("pk", flat=True)):
        before, after = items.values_list("before", "after").get(pk=pk)
        items.filter(pk=pk).update(name=json.loads(after or before)["name"])


class Migration(migrations.Migration):
    dependencies = [("leagues", "0002_alike_spellings")]
    operations = [
        migrations.RunPython(finish_checks),
        migrations.AddField("changeitem", "name", models.TextField(null=True)),
        migrations.RunPython(copy_names),
    ]
