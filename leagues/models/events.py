from decimal import Decimal

from django.conf import settings
from django.db import models
from django.db.models import Q
from django.utils.translation import gettext_lazy as _

from leagues import limits
from leagues.models.result import Result
from leagues.models.seasons import Season


class EventQuerySet(models.QuerySet["Event"]):
    def public(self) -> "EventQuerySet":
        return self.filter(is_draft=False)

    def following(self) -> "EventQuerySet":
        """Those whose placings follow their games."""
        return self.filter(season__closed_at=None).exclude(game_points="")


class Event(Result):
    name = models.CharField(_("name"), max_length=limits.NAME_LENGTH)
    plain_name = models.TextField(editable=False)
    slug = models.SlugField(max_length=80, db_index=False, editable=False)
    date = models.DateField(_("first day"))
    season = models.ForeignKey(Season, models.RESTRICT, related_name="events")
    days = models.PositiveSmallIntegerField(_("days"), default=1)
    rounds = models.PositiveSmallIntegerField(_("rounds"), null=True, blank=True)
    attendance = models.PositiveIntegerField(
        _("attendance"), null=True, blank=True, help_text=_("Only needed if you enter just the top places.")
    )
    weight = models.DecimalField(_("weight"), max_digits=7, decimal_places=3, default=Decimal(1))
    venue = models.CharField(_("venue"), max_length=limits.NAME_LENGTH, blank=True)
    link = models.URLField(_("link"), max_length=500, blank=True)
    # Only staff set these two. The organiser may enter and correct the event and its games, whoever announced it.
    organiser = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.SET_NULL, null=True, blank=True, related_name="+", verbose_name=_("organiser")
    )
    # A final scores nothing. It is usually played after that season, so by its date it falls in the next.
    final_of = models.ForeignKey(
        Season, models.RESTRICT, null=True, blank=True, related_name="finals", verbose_name=_("final of season")
    )
    # How its placings come from its games: see leagues.placings.method. Blank where they were typed.
    game_points = models.CharField(_("points from games"), max_length=40, blank=True)
    bye_points = models.DecimalField(_("points for a bye"), max_digits=9, decimal_places=3, null=True, blank=True)
    tie_breaks = models.CharField(_("tie-breaks"), max_length=100, blank=True)
    # Follows from the placings: how many teams a team event has, counting anyone who entered alone. Otherwise 0.
    teams = models.PositiveIntegerField(default=0, editable=False)

    objects = EventQuerySet.as_manager()

    class Meta(Result.Meta):
        indexes = [models.Index(name="event_by_date", fields=["league", "date"])]
        constraints = [
            *Result.Meta.constraints,
            models.UniqueConstraint(name="event_has_its_own_address", fields=["league", "slug"]),
            models.CheckConstraint(name="event_numbers_in_range", condition=Q(days__gte=1, weight__gte=0)),
        ]

    def __str__(self) -> str:
        return self.name


class Placing(models.Model):
    event = models.ForeignKey(Event, models.CASCADE, related_name="placings", db_index=False)
    player = models.ForeignKey("Player", models.RESTRICT, related_name="placings")
    place = models.PositiveIntegerField(_("place"), null=True, blank=True)
    faction = models.ForeignKey(
        "Faction", models.RESTRICT, null=True, blank=True, related_name="placings", db_index=False
    )
    score = models.FloatField(_("tournament points"), null=True, blank=True)
    season_points = models.DecimalField(_("season points"), max_digits=9, decimal_places=2, null=True, blank=True)
    award = models.CharField(_("award"), max_length=limits.NAME_LENGTH, blank=True)
    team = models.CharField(_("team"), max_length=limits.NAME_LENGTH, blank=True)
    wins = models.PositiveSmallIntegerField(_("wins"), null=True, blank=True)
    draws = models.PositiveSmallIntegerField(_("draws"), null=True, blank=True)
    losses = models.PositiveSmallIntegerField(_("losses"), null=True, blank=True)
    second_score = models.FloatField(_("second score"), null=True, blank=True)
    list_link = models.URLField(_("army list"), max_length=limits.LINK_LENGTH, blank=True)
    # JSON, for a placing that comes from games: a leagues.placings.following.Working.
    working = models.TextField(blank=True, editable=False)

    class Meta:
        indexes = [
            # It alone can count a faction's entries and wins.
            models.Index(
                name="placing_by_faction", fields=["faction", "place", "event"], condition=Q(faction__isnull=False)
            ),
            models.Index(name="placing_with_text", fields=["id"], condition=~Q(award="", team="", list_link="")),
        ]
        constraints = [
            models.UniqueConstraint(name="one_placing_per_player", fields=["event", "player"]),
            models.CheckConstraint(name="placing_starts_at_one", condition=Q(place__gte=1)),
            models.CheckConstraint(name="season_points_not_negative", condition=Q(season_points__gte=0)),
        ]
