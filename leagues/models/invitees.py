from django.db import models
from django.utils.translation import gettext_lazy as _

from leagues.models.league import League
from leagues.models.names import Player
from leagues.models.seasons import Season


class Answer(models.TextChoices):
    INVITED = "invited", _("Invited")
    ACCEPTED = "accepted", _("Accepted")
    DECLINED = "declined", _("Declined")


class Invitee(models.Model):
    """What staff have noted of a player's place in a season's final. It is no part of the season's record."""

    league = models.ForeignKey(League, models.CASCADE, related_name="invitees")
    season = models.ForeignKey(Season, models.RESTRICT, related_name="invitees", db_index=False)
    player = models.ForeignKey(Player, models.CASCADE, related_name="+")
    answer = models.CharField(_("answer"), max_length=10, choices=Answer, blank=True)
    is_wildcard = models.BooleanField(_("wildcard"), default=False)

    class Meta:
        verbose_name, verbose_name_plural = _("invitation"), _("invitations")
        constraints = [models.UniqueConstraint(name="one_invitation_a_season", fields=["season", "player"])]

    def __str__(self) -> str:
        return f"{self.player}, {self.season}"
