"""What players say for themselves: that a profile is theirs, or that a logged game is wrong."""

from django.conf import settings
from django.core.exceptions import ValidationError
from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from leagues import limits
from leagues.models.league import League
from leagues.models.names import Player


class ClaimQuerySet(models.QuerySet["Claim"]):
    def standing(self) -> "ClaimQuerySet":
        return self.filter(is_approved=True, account__is_active=True)

    def waiting(self) -> "ClaimQuerySet":
        return self.filter(is_approved=False, account__is_active=True)


class Claim(models.Model):
    """Links an account to its player in one league. It gives no rights at the desk: that is a Membership."""

    league = models.ForeignKey(League, models.CASCADE, related_name="claims", db_index=False)
    player = models.ForeignKey(Player, models.CASCADE, related_name="claims", verbose_name=_("player"))
    # Unlinking empties this and keeps the row, so that a merge which moved it can still be undone.
    account = models.ForeignKey(
        settings.AUTH_USER_MODEL,
        models.SET_NULL,
        null=True,
        blank=True,
        related_name="claims",
        error_messages={"invalid": _("That account has been deleted.")},
    )
    is_approved = models.BooleanField(_("linked"), default=False)
    at = models.DateTimeField(default=timezone.now)

    objects = ClaimQuerySet.as_manager()

    class Meta:
        verbose_name, verbose_name_plural = _("player's account"), _("players' accounts")
        constraints = [models.UniqueConstraint(name="one_player_per_league", fields=["league", "account"])]

    def __str__(self) -> str:
        return _("the account of %(name)s") % {"name": self.player}

    def clean(self) -> None:
        if self.account_id and self.league.claims.filter(account=self.account_id).exclude(pk=self.pk).exists():
            raise ValidationError(_("That account already has a player in this league."))
        was_linked = Claim.objects.filter(pk=self.pk, is_approved=True)  # A merge may bring two together.
        if self.is_approved and not was_linked.exists() and self.has_a_rival():
            message = _("%(name)s now has another account. Unlink that one first.")
            raise ValidationError(message, params={"name": self.player})

    def has_a_rival(self) -> bool:
        return Claim.objects.filter(player=self.player_id, is_approved=True).exclude(pk=self.pk).exists()


class Dispute(models.Model):
    """While its game is a draft, the game is the organisers' to decide."""

    league = models.ForeignKey(League, models.CASCADE, related_name="disputes")
    # No foreign key: the game may be dismissed, and come back with an undo.
    game = models.PositiveIntegerField(_("game"), db_index=True)
    player = models.ForeignKey(Player, models.CASCADE, related_name="disputes", verbose_name=_("player"))
    message = models.TextField(_("reason"), max_length=limits.NOTE_LENGTH, blank=True)

    def __str__(self) -> str:
        return _("the dispute of game %(id)s") % {"id": self.game}
