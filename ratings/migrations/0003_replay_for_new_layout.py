import datetime as dt
from typing import Any

from django.db import migrations

BEGINNING = dt.datetime(900, 1, 1, tzinfo=dt.UTC)


def replay_every_league(apps: Any, schema_editor: Any) -> None:
    """Standings now keep a form for each system, and boards a history of their contenders."""
    league, work = apps.get_model("leagues", "League"), apps.get_model("leagues", "PendingWork")
    apps.get_model("ratings", "Page").objects.all().delete()
    ids = league.objects.values_list("id", flat=True)
    work.objects.bulk_create(work(league_id=pk, played_at=BEGINNING) for pk in ids)


class Migration(migrations.Migration):
    dependencies = [("ratings", "0002_pages_uncompressed")]
    operations = [migrations.RunPython(replay_every_league, replay_every_league)]
