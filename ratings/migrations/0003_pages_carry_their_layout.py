from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("ratings", "0002_pages_uncompressed")]
    operations = [
        migrations.SeparateDatabaseAndState(
            state_operations=[
                migrations.AlterModelTable("Page", "ratings_page"),
                migrations.AlterModelTable("Tables", "ratings_tables"),
                migrations.RenameModel("Page", "PackedPage"),
                migrations.RenameModel("Tables", "TableStatus"),
            ]
        ),
        migrations.AddField("TableStatus", "layout", models.CharField(blank=True, max_length=16)),
        migrations.AddField("TableStatus", "systems", models.TextField(blank=True)),
    ]
