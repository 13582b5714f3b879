from django.db import models
from django.db.models import Q
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from leagues import limits
from leagues.models import Event, Game, League, Player


class Verdict(models.TextChoices):
    ACCEPTED = "accepted", _("Accepted")
    DISMISSED = "dismissed", _("Dismissed")


class ReportQuerySet(models.QuerySet["Report"]):
    def waiting(self) -> "ReportQuerySet":
        """A submitted game waits for as long as it is a draft, so undoing either verdict puts it back in the queue."""
        drafts = Game.objects.filter(pk=models.OuterRef("game"), is_draft=True)
        return self.filter(Q(is_submission=False, verdict="") | Q(models.Exists(drafts), is_submission=True))


class Report(models.Model):
    """What a visitor sent to the organisers: a mistake that they saw, or a game that they played."""

    league = models.ForeignKey(League, models.CASCADE, related_name="reports")
    at = models.DateTimeField(default=timezone.now)
    is_submission = models.BooleanField(default=False)
    # The database does not check these keys: what they point to may be deleted, and come back with an undo.
    game = models.ForeignKey(Game, models.DO_NOTHING, null=True, related_name="+", db_constraint=False, db_index=False)
    event = models.ForeignKey(
        Event, models.DO_NOTHING, null=True, related_name="+", db_constraint=False, db_index=False
    )
    player = models.ForeignKey(
        Player, models.DO_NOTHING, null=True, related_name="+", db_constraint=False, db_index=False
    )
    message = models.TextField(max_length=limits.NOTE_LENGTH, blank=True)
    sender = models.CharField(max_length=limits.NAME_LENGTH, blank=True)
    # What a submitted game names that the league does not have. None of it is made until the game is accepted.
    new_names = models.JSONField(default=dict)
    verdict = models.CharField(max_length=10, choices=Verdict, blank=True)
    decided_by = models.CharField(max_length=200, blank=True)

    objects = ReportQuerySet.as_manager()
