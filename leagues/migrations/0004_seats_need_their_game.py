from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("leagues", "0003_names_of_logged_events")]
    operations = [
        migrations.AlterField(
            "seat", "game", models.ForeignKey("leagues.game", models.CASCADE, related_name="seats", db_index=False)
        )
    ]
