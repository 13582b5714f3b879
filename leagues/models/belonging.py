from django.db import models
from django.db.models import Q
from django.utils.translation import gettext_lazy as _

from leagues.models.seasons import Season

HAS_A_TITLE = Q(is_club_champion=True) | Q(is_region_champion=True)


class Belonging(models.Model):
    """A player's club and region when a season was closed. Only a league that has either keeps these."""

    season = models.ForeignKey(Season, models.CASCADE, related_name="belongings", db_index=False)
    player = models.ForeignKey("leagues.Player", models.CASCADE, related_name="belongings")
    club = models.ForeignKey("leagues.Club", models.SET_NULL, null=True, blank=True, related_name="belongings")
    region = models.ForeignKey("leagues.Region", models.SET_NULL, null=True, blank=True, related_name="belongings")
    # Stored, so that a list of titles need not work out every season's tables.
    is_club_champion = models.BooleanField(_("in the champion club"), default=False)
    is_region_champion = models.BooleanField(_("champion of the region"), default=False)

    class Meta:
        verbose_name = _("place in a club or region")
        constraints = [models.UniqueConstraint(name="belongs_once_a_season", fields=["season", "player"])]
        indexes = [models.Index(name="belonging_with_a_title", fields=["season"], condition=HAS_A_TITLE)]

    def __str__(self) -> str:
        return f"{self.player} ({self.season})"
