from django.conf import settings
from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from leagues import limits
from leagues.models import Event, League


class EventLink(models.Model):
    """Lets whoever has it send one event's results, until it runs out. Only a hash of its secret is kept."""

    league = models.ForeignKey(League, models.CASCADE, related_name="event_links")
    # The database does not check this key, or a sheet's: the event may be deleted, and come back with an undo.
    event = models.ForeignKey(Event, models.DO_NOTHING, related_name="+", db_constraint=False, db_index=False)
    digest = models.CharField(max_length=64, unique=True, editable=False)
    note = models.CharField(_("who it is for"), max_length=limits.NAME_LENGTH, blank=True)
    expires_at = models.DateTimeField(_("runs out"))
    made_by = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="+", db_index=False)

    class Meta:
        verbose_name, verbose_name_plural = _("event link"), _("event links")


class SentSheet(models.Model):
    """Results that came through a link and wait for staff. None of their names is made until they are approved."""

    league = models.ForeignKey(League, models.CASCADE, related_name="sent_sheets")
    event = models.ForeignKey(Event, models.DO_NOTHING, related_name="+", db_constraint=False, db_index=False)
    link = models.ForeignKey(EventLink, models.SET_NULL, null=True, related_name="sent_sheets")
    sender = models.CharField(max_length=limits.NAME_LENGTH, blank=True)
    at = models.DateTimeField(default=timezone.now)
    # The sheet as text, so that anonymising can search it, and in JSON how its sender said to read it.
    text = models.TextField()
    options = models.TextField()
    placings = models.PositiveIntegerField()
    games = models.PositiveIntegerField()
