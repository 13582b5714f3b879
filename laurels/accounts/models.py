import hashlib
import secrets

from django.conf import settings
from django.contrib.auth.models import User
from django.db import models
from django.db.models import Exists, OuterRef, Q
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from leagues import limits
from leagues.models import League, Membership, Player, Role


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


def maker_is_staff() -> Q:
    """For a token or a link: whoever made it could make it again today. One made by command has no maker."""
    role = Membership.objects.filter(league=OuterRef("league"), user=OuterRef("made_by"), role=Role.STAFF)
    return Q(made_by=None) | (Q(made_by__is_active=True) & (Q(made_by__is_superuser=True) | Q(Exists(role))))


def digest_of(secret: str) -> str:
    """A quick hash is enough: the secret is long and random, not a password."""
    return hashlib.sha256(secret.encode()).hexdigest()


class Token(models.Model):
    """Lets a program change one league's games and events. Only a hash of its secret is kept."""

    league = models.ForeignKey(League, models.CASCADE, related_name="tokens")
    name = models.CharField(_("name"), max_length=100)
    digest = models.CharField(max_length=64, unique=True, editable=False)
    created_at = models.DateTimeField(default=timezone.now)
    created_by = models.CharField(max_length=200)
    made_by = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.CASCADE, null=True, blank=True, related_name="+", db_index=False
    )
    used_at = models.DateTimeField(null=True, blank=True)
    revoked_at = models.DateTimeField(null=True, blank=True)

    @classmethod
    def issue(cls, league: League, name: str, created_by: str) -> str:
        """`created_by` is an account's name, or says what else made it. Returns the secret, which is not kept."""
        secret = f"laurels_{secrets.token_urlsafe(32)}"
        made_by = User.objects.filter(username=created_by).first()
        cls.objects.create(league=league, name=name, digest=digest_of(secret), created_by=created_by, made_by=made_by)
        return secret


class PlayerLink(models.Model):
    """To take one profile, to set a player's password or, with neither, for anyone to join the league."""

    league = models.ForeignKey(League, models.CASCADE, related_name="player_links")
    # The secret follows from the seed and the site's key, and is never stored.
    seed = models.CharField(max_length=32)
    digest = models.CharField(max_length=64, unique=True)
    expires_at = models.DateTimeField(null=True, blank=True)
    # Unchecked, since the player may be merged away, which ends the link.
    player = models.ForeignKey(
        Player, models.DO_NOTHING, null=True, blank=True, related_name="+", db_constraint=False, db_index=False
    )
    account = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, null=True, blank=True, related_name="+")
    password_digest = models.CharField(max_length=64, blank=True)
    made_by = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="+")
