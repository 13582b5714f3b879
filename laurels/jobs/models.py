from django.conf import settings
from django.db import models
from django.utils import timezone

from leagues.models import League


class Job(models.Model):
    """Long work that somebody asked for, such as an import. The row outlives a lost message or a crash."""

    league = models.ForeignKey(League, models.CASCADE, related_name="jobs")
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, null=True, blank=True, related_name="+")
    handler = models.CharField(max_length=200)
    arguments = models.JSONField(default=dict)
    created_at = models.DateTimeField(default=timezone.now)
    attempts = models.PositiveSmallIntegerField(default=0)
    finished_at = models.DateTimeField(null=True, blank=True)
    result = models.JSONField(null=True, blank=True)
    error = models.TextField(blank=True)

    class Meta:
        indexes = [models.Index(name="unfinished_jobs", fields=["created_at"], condition=models.Q(finished_at=None))]
