import django.db.models.deletion
from django.db import migrations, models

PLAYER = models.ForeignKey(
    "leagues.player", django.db.models.deletion.RESTRICT, null=True, blank=True, related_name="seats", db_index=False
)


class Migration(migrations.Migration):
    dependencies = [("leagues", "0017_smaller_indexes")]

    operations = [
        # By its name, or SQLite would copy the table.
        migrations.RunSQL(
            "DROP INDEX leagues_seat_player_id_ce742910",
            "CREATE INDEX leagues_seat_player_id_ce742910 ON leagues_seat (player_id)",
            state_operations=[migrations.AlterField("seat", "player", PLAYER)],
        ),
        migrations.AddIndex("seat", models.Index(name="seat_by_player", fields=["player", "faction"])),
    ]
