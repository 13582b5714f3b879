"""Co-operative games, a play's length and location, and the scores that a board's record is found by."""

from django.conf import settings
from django.db import migrations, models
from django.db.backends.base.schema import BaseDatabaseSchemaEditor
from django.db.migrations.state import StateApps


def finish_checks(apps: StateApps, schema_editor: BaseDatabaseSchemaEditor) -> None:
    """A restore migrates in one transaction, and PostgreSQL alters no table whose keys still wait to be checked."""
    if schema_editor.connection.vendor == "postgresql":
        schema_editor.connection.check_constraints()


def note_scores(apps: StateApps, schema_editor: object) -> None:
    seats = apps.get_model("leagues", "Seat").objects.filter(
        game=models.OuterRef("pk"), player__isnull=False, score__isnull=False, status="finished"
    )
    games = apps.get_model("leagues", "Game").objects.filter(models.Exists(seats), counts=True, board__isnull=False)
    games.update(
        high_score=models.Subquery(seats.order_by("-score").values("score")[:1]),
        low_score=models.Subquery(seats.order_by("score").values("score")[:1]),
    )


class Migration(migrations.Migration):
    dependencies = [
        ("leagues", "0011_placings_from_games_and_teams"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.RunPython(finish_checks),
        migrations.AddField(
            model_name="board",
            name="is_cooperative",
            field=models.BooleanField(
                default=False,
                help_text="Its new games are won or lost by everyone, unless they say not.",
                verbose_name="co-operative",
            ),
        ),
        migrations.AddField(
            model_name="game",
            name="cooperative",
            field=models.CharField(
                blank=True,
                choices=[("won", "Won"), ("lost", "Lost")],
                max_length=4,
                verbose_name="co-operative or solo",
            ),
        ),
        migrations.AddField(
            model_name="game",
            name="high_score",
            field=models.FloatField(blank=True, null=True),
        ),
        migrations.AddField(
            model_name="game",
            name="location",
            field=models.CharField(blank=True, max_length=150, verbose_name="location"),
        ),
        migrations.AddField(
            model_name="game",
            name="low_score",
            field=models.FloatField(blank=True, null=True),
        ),
        migrations.AddField(
            model_name="game",
            name="minutes",
            field=models.PositiveIntegerField(blank=True, null=True, verbose_name="length in minutes"),
        ),
        migrations.AddField(
            model_name="league",
            name="shows_locations",
            field=models.BooleanField(
                default=False,
                help_text="A location may be someone's home, so otherwise only organisers see it.",
                verbose_name="show where games were played",
            ),
        ),
        migrations.RunPython(note_scores),
        migrations.RunPython(finish_checks),
        migrations.AddIndex(
            model_name="game",
            index=models.Index(
                condition=models.Q(("cooperative__gt", "")),
                fields=["league", "played_at", "round", "id"],
                name="game_cooperative",
            ),
        ),
        migrations.AddIndex(
            model_name="game",
            index=models.Index(
                condition=models.Q(("cooperative__gt", "")),
                fields=["board", "played_at", "round", "id"],
                name="game_cooperative_by_board",
            ),
        ),
        migrations.AddIndex(
            model_name="game",
            index=models.Index(
                condition=models.Q(("high_score__isnull", False)),
                fields=["board", "counts", "-high_score", "played_at"],
                name="game_high_score",
            ),
        ),
        migrations.AddIndex(
            model_name="game",
            index=models.Index(
                condition=models.Q(("low_score__isnull", False)),
                fields=["board", "counts", "low_score", "played_at"],
                name="game_low_score",
            ),
        ),
        migrations.AddIndex(
            model_name="seat",
            index=models.Index(
                condition=models.Q(("place__isnull", True)), fields=["player", "game"], name="seat_unplaced"
            ),
        ),
    ]
