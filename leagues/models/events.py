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
    faction = models.ForeignKey("Faction", models.RESTRICT, null=True, blank=True, related_name="placings")
    score = models.FloatField(_("tournament points"), null=True, blank=True)
    season_points = models.DecimalField(_("season points"), max_digits=9, decimal_places=2, null=True, blank=True)
    award = models.CharField(_("award"), max_length=limits.NAME_LENGTH, blank=True)

    class Meta:
        constraints = [
            models.UniqueConstraint(name="one_placing_per_player", fields=["event", "player"]),
            models.CheckConstraint(name="placing_starts_at_one", condition=Q(place__gte=1)),
            models.CheckConstraint(name="season_points_not_negative", condition=Q(season_points__gte=0)),
        ]
