from typing import Any, TypeAlias

from django.conf import settings
from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from leagues.models.league import League

# A logged record's fields, each of its own type.
State: TypeAlias = dict[str, Any]


class Action(models.TextChoices):
    ADD = "add", _("Added")
    EDIT = "edit", _("Edited")
    DELETE = "delete", _("Deleted")
    CONFIRM = "confirm", _("Confirmed")
    DISPUTE = "dispute", _("Disputed")
    IMPORT = "import", _("Imported")
    MERGE = "merge", _("Merged")
    ANONYMISE = "anonymise", _("Anonymised")
    ROLLOVER = "rollover", _("Rolled over")
    REOPEN = "reopen", _("Reopened")
    UNDO = "undo", _("Undid")


class Change(models.Model):
    """One thing that somebody did, which is undone whole or not at all."""

    league = models.ForeignKey(League, models.CASCADE, related_name="changes", db_index=False)
    at = models.DateTimeField(default=timezone.now)
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.SET_NULL, null=True, blank=True, related_name="+")
    who = models.CharField(max_length=200)
    # In place of a user, for what a player did for themselves. Unchecked, since they may be merged away.
    player = models.ForeignKey(
        "Player", models.DO_NOTHING, null=True, blank=True, related_name="+", db_constraint=False, db_index=False
    )
    action = models.CharField(max_length=10, choices=Action)
    # A reason, or an imported file's name.
    note = models.TextField(blank=True)
    undoes = models.OneToOneField("self", models.CASCADE, null=True, blank=True, related_name="undone_by")
    # For each kind of record, how many items it has and the last one's id, so that a list need not read a million.
    tally = models.JSONField(default=dict)

    class Meta:
        indexes = [models.Index(name="change_in_order", fields=["league", "id"])]


class ChangeItem(models.Model):
    """One record before and after. No `before` means that it was added; no `after`, deleted."""

    change = models.ForeignKey(Change, models.CASCADE, related_name="items", db_index=False)
    # The model's name: game, event, player, board, faction, alias, season, league…
    kind = models.CharField(max_length=20)
    object_id = models.PositiveIntegerField()
    # JSON, kept as text because an import writes it in bulk. Read a game's `after` through `log.steps_in`.
    before = models.TextField(blank=True)
    after = models.TextField(blank=True)
    # An event's, for lists that must not read its 5,000 placings. Null for any other kind.
    name = models.TextField(null=True)  # noqa: DJ001  SQLite adds such a column without copying the table.

    class Meta:
        indexes = [
            models.Index(name="history_of_a_record", fields=["kind", "object_id", "change"]),
            models.Index(name="items_of_a_change", fields=["change", "kind", "id"]),
        ]


class PendingWork(models.Model):
    """Tables that a change has outdated. Written with the change, and deleted with the new tables."""

    id = models.BigAutoField(primary_key=True)
    league = models.ForeignKey(League, models.CASCADE, related_name="pending")
    created_at = models.DateTimeField(default=timezone.now)
    # Either the place in the order of games from which to replay…
    played_at = models.DateTimeField(null=True)
    round = models.PositiveSmallIntegerField(default=0)
    game_id = models.PositiveIntegerField(default=0)
    # …or a season to total again. Neither is a foreign key: the change may have been a deletion.
    season_id = models.PositiveIntegerField(null=True)
