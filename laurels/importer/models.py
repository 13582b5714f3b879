import datetime as dt

from django.conf import settings
from django.db import models
from django.utils import timezone

from laurels.handover.models import EventLink, SentSheet
from laurels.jobs.models import Job
from leagues.models import League

KEPT_FOR = dt.timedelta(hours=12)


class UploadQuerySet(models.QuerySet["Upload"]):
    def stale(self) -> "UploadQuerySet":
        return self.filter(touched_at__lt=timezone.now() - KEPT_FOR)


class Upload(models.Model):
    """A file on its way in. It is full of names, so it is emptied once imported and deleted once stale."""

    league = models.ForeignKey(League, models.CASCADE, related_name="uploads")
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, null=True, related_name="+")
    # It has a link in place of a user if it came through one, and a sent sheet if staff are looking that over.
    link = models.ForeignKey(EventLink, models.CASCADE, null=True, blank=True, related_name="uploads")
    sent = models.ForeignKey(SentSheet, models.CASCADE, null=True, blank=True, related_name="+")
    touched_at = models.DateTimeField(default=timezone.now)
    name = models.TextField(blank=True)  # Blank for pasted text.
    content = models.BinaryField()
    is_large = models.BooleanField()
    # Both JSON: what has been answered, and the preview that followed.
    options = models.TextField(blank=True)
    report = models.TextField(blank=True)
    job = models.ForeignKey(Job, models.SET_NULL, null=True, blank=True, related_name="+")
    # Once imported: counts and ids, and no names.
    receipt = models.JSONField(null=True, blank=True)

    objects = UploadQuerySet.as_manager()
