from decimal import Decimal

from django.core.exceptions import ValidationError
from django.core.validators import MaxValueValidator, MinValueValidator, RegexValidator
from django.db import models
from django.utils.translation import gettext_lazy as _

POINTS = r"\s*[0-9]{1,6}(\.[0-9]{1,2})?\s*"
SMALL = [MaxValueValidator(10_000)]
AT_LEAST_ONE = [MinValueValidator(1), *SMALL]


class Scheme(models.TextChoices):
    MASTERS = "masters", _("Masters formula")
    TABLE = "table", _("Points table")
    PUBLISHED = "published", _("Points as published")


class SeasonRules(models.Model):
    """Each season has its own copy, so a new rule never reaches an earlier season. The league holds the defaults."""

    scheme = models.CharField(_("scheme"), max_length=10, choices=Scheme, default=Scheme.MASTERS)
    points_table = models.CharField(
        _("points table"),
        max_length=1000,
        blank=True,
        help_text=_("Points for first, second, third and so on, such as 25, 18, 15. Later places score 0."),
        validators=[RegexValidator(rf"^{POINTS}(,{POINTS})*\Z", _("List numbers with commas between: 25, 18, 15."))],
    )
    best_overall = models.PositiveSmallIntegerField(
        _("results that count"),
        null=True,
        blank=True,
        default=4,
        validators=AT_LEAST_ONE,
        help_text=_("A player's total adds this many of their best scores. Leave blank to count them all."),
    )
    best_per_faction = models.PositiveSmallIntegerField(
        _("results that count for a faction"),
        null=True,
        blank=True,
        default=3,
        validators=AT_LEAST_ONE,
        help_text=_("The same, for each faction's table."),
    )
    best_team_events = models.PositiveSmallIntegerField(
        _("team events that may count"),
        null=True,
        blank=True,
        validators=SMALL,
        help_text=_("At most this many of the results that count come from team events. Leave blank for any number."),
    )
    best_per_club = models.PositiveSmallIntegerField(
        _("members who count for a club"),
        null=True,
        blank=True,
        default=4,
        validators=AT_LEAST_ONE,
        help_text=_("A club's total adds this many of its members' totals. Leave blank to count them all."),
    )
    base = models.PositiveSmallIntegerField(
        _("base points"), default=60, validators=SMALL, help_text=_("The winner gets this, plus one per entrant.")
    )
    attendance_cap = models.PositiveSmallIntegerField(
        _("attendance cap"), default=30, validators=SMALL, help_text=_("Entrants past this add nothing to the maximum.")
    )
    weekend_bonus = models.PositiveSmallIntegerField(
        _("weekend bonus"),
        default=10,
        validators=SMALL,
        help_text=_("Added to the maximum for five or more rounds over two or more days."),
    )
    minimum_players = models.PositiveSmallIntegerField(
        _("minimum players"), default=10, validators=SMALL, help_text=_("A smaller event is listed but scores nothing.")
    )
    minimum_rounds = models.PositiveSmallIntegerField(
        _("minimum rounds"), default=3, validators=SMALL, help_text=_("A shorter event is listed but scores nothing.")
    )
    qualifiers = models.PositiveSmallIntegerField(
        _("qualifiers"), default=16, validators=SMALL, help_text=_("This many qualify from the top of the table.")
    )
    faction_threshold = models.PositiveIntegerField(
        _("faction leader's threshold"),
        default=200,
        validators=[MaxValueValidator(1_000_000)],
        help_text=_("A faction's leader also qualifies with more than this many points."),
    )
    minimum_events = models.PositiveSmallIntegerField(
        _("minimum events to qualify"),
        default=0,
        validators=SMALL,
        help_text=_("A player with fewer ranked events keeps their rank, but does not qualify."),
    )

    class Meta:
        abstract = True

    @property
    def points_by_place(self) -> tuple[Decimal, ...]:
        return tuple(Decimal(points) for points in self.points_table.split(",") if points.strip())

    def rule_values(self) -> dict[str, object]:
        return {field.name: getattr(self, field.name) for field in SeasonRules._meta.fields}

    def clean(self) -> None:
        if self.scheme == Scheme.TABLE and not self.points_table.strip():
            raise ValidationError({"points_table": _("A points table needs points, such as 25, 18, 15.")})
