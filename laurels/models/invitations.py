from django.conf import settings
from django.db import models
from django.utils.translation import gettext_lazy as _

from leagues import limits
from leagues.models import League, Role


class Invitation(models.Model):
    """A link that works once: to join a league, to set an account's password or, with neither, to become the owner."""

    # The link's secret is never stored.
    digest = models.CharField(max_length=64, unique=True)
    expires_at = models.DateTimeField()
    account = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, null=True, blank=True, related_name="+")
    # A hash of the account's stored password when the link was made: any new password ends the link.
    password_digest = models.CharField(max_length=64, blank=True)
    league = models.ForeignKey(League, models.CASCADE, null=True, blank=True, related_name="invitations")
    role = models.CharField(_("role"), max_length=10, choices=Role, default=Role.ORGANISER)
    note = models.CharField(_("who it is for"), max_length=limits.NAME_LENGTH, blank=True)
    made_by = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, null=True, blank=True, related_name="+")
