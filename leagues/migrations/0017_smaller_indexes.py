import django.db.models.deletion
from django.db import migrations, models
from django.db.backends.base.schema import BaseDatabaseSchemaEditor
from django.db.migrations.state import ProjectState


class NarrowInteger(migrations.AlterField):
    """SQLite has only one type of integer, yet Django would copy the whole table."""

    def database_forwards(
        self, app_label: str, schema_editor: BaseDatabaseSchemaEditor, from_state: ProjectState, to_state: ProjectState
    ) -> None:
        if schema_editor.connection.vendor != "sqlite":
            super().database_forwards(app_label, schema_editor, from_state, to_state)


ID = models.AutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")
EVENT = models.ForeignKey(
    "leagues.event", django.db.models.deletion.RESTRICT, null=True, blank=True, related_name="games", db_index=False
)


class Migration(migrations.Migration):
    dependencies = [("leagues", "0016_find_typed_text")]

    operations = [
        NarrowInteger("changeitem", "id", ID),
        NarrowInteger("seat", "id", ID),
        # By its name, or here too SQLite would copy the table.
        migrations.RunSQL(
            "DROP INDEX leagues_game_event_id_31036683",
            "CREATE INDEX leagues_game_event_id_31036683 ON leagues_game (event_id)",
            state_operations=[migrations.AlterField("game", "event", EVENT)],
        ),
        migrations.AddIndex(
            "game", models.Index(name="game_by_event", fields=["event"], condition=models.Q(event__isnull=False))
        ),
        migrations.RemoveIndex("game", "game_by_board"),
        migrations.AddIndex(
            "game",
            models.Index(
                name="game_by_board",
                fields=["board", "played_at", "round", "id", "is_draft", "is_private"],
                condition=models.Q(board__isnull=False),
            ),
        ),
        migrations.AddIndex(
            "game",
            models.Index(name="game_byes", fields=["league", "played_at", "round", "id"], condition=~models.Q(bye="")),
        ),
        migrations.AddIndex(
            "placing",
            models.Index(name="placing_with_text", fields=["id"], condition=~models.Q(award="", team="", list_link="")),
        ),
    ]
