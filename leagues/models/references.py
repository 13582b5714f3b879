from django.db import models
from django.utils.translation import gettext_lazy as _

from leagues.models.league import League
from leagues.models.names import Player


class PlayerReference(models.Model):
    """How a program knows a player. Only a keyed hash is kept, since its id may be a name or an account elsewhere."""

    league = models.ForeignKey(League, models.CASCADE, related_name="player_references", db_index=False)
    player = models.ForeignKey(Player, models.CASCADE, related_name="references")
    key = models.CharField(max_length=65, editable=False)

    class Meta:
        verbose_name = _("program’s id for a player")
        verbose_name_plural = _("programs’ ids for players")
        # Not unique: an undo can bring back one that has been used afresh since. The latest counts.
        indexes = [models.Index(name="player_by_reference", fields=["league", "key"])]
