import datetime as dt
import hmac
import secrets
from collections.abc import Mapping
from copy import copy
from decimal import Decimal
from functools import cache
from zoneinfo import ZoneInfo, available_timezones

from django.conf import settings
from django.core.exceptions import ValidationError
from django.core.validators import MaxValueValidator, MinValueValidator
from django.db import models
from django.db.models.functions import Concat, Left
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from leagues import limits
from leagues.models.game_rules import GameRules
from leagues.models.look import Look
from leagues.models.rules import SeasonRules

time_zones = cache(available_timezones)
LASTING_DIGITS = 16  # Of a revision's 32.
IN_RANGE = [MinValueValidator(dt.date(limits.FIRST_YEAR, 1, 1)), MaxValueValidator(dt.date(limits.LAST_YEAR, 12, 31))]


def new_token() -> str:
    return secrets.token_hex(16)


def check_time_zone(name: str) -> None:
    if name not in time_zones():
        raise ValidationError(_("“%(name)s” is not a time zone. Use a name such as Europe/London.") % {"name": name})


def check_season_start(text: str) -> None:
    try:
        dt.datetime.strptime(f"2001-{text}", "%Y-%m-%d")
    except ValueError:
        raise ValidationError(_("Give a month and day that every year has, such as 11-01 for 1 November.")) from None


class CodePage(models.TextChoices):
    WESTERN = "cp1252", _("Western European (Windows-1252)")
    CENTRAL = "cp1250", _("Central European (Windows-1250)")
    CYRILLIC = "cp1251", _("Cyrillic (Windows-1251)")
    GREEK = "cp1253", _("Greek (Windows-1253)")
    TURKISH = "cp1254", _("Turkish (Windows-1254)")
    BALTIC = "cp1257", _("Baltic (Windows-1257)")
    JAPANESE = "cp932", _("Japanese (Shift JIS)")
    CHINESE = "gb18030", _("Chinese (GB 18030)")
    KOREAN = "cp949", _("Korean (Windows-949)")


class Visibility(models.TextChoices):
    PUBLIC = "public", _("Anyone")
    MEMBERS = "members", _("Only its players and organisers, once signed in")


class PlayerGames(models.TextChoices):
    """What publishes a game that a signed-in player has logged."""

    OFF = "off", _("No")
    TRUST = "trust", _("Yes, and they count at once")
    CONFIRMATION = "confirmation", _("Yes, once another side confirms")
    ORGANISER = "organiser", _("Yes, once an organiser accepts")


class League(SeasonRules, Look, GameRules):
    slug = models.SlugField(_("address"), unique=True, help_text=_("The league's part of every link, such as north."))
    name = models.CharField(_("name"), max_length=limits.NAME_LENGTH)
    description = models.TextField(_("description"), max_length=limits.NOTE_LENGTH, blank=True)
    visibility = models.CharField(_("who can see it"), max_length=10, choices=Visibility, default=Visibility.PUBLIC)
    time_zone = models.CharField(_("time zone"), max_length=64, default="UTC", validators=[check_time_zone])
    season_start = models.CharField(
        _("season start"),
        max_length=5,
        default="11-01",
        validators=[check_season_start],
        help_text=_("Month and day, such as 11-01 for 1 November."),
    )

    uses_score = models.BooleanField(_("show scores"), default=True)
    uses_h_rating = models.BooleanField(_("show H ratings"), default=True)
    uses_championship = models.BooleanField(_("show Championship Points"), default=True)
    uses_elo = models.BooleanField(_("show Elo"), default=True)
    uses_pgp = models.BooleanField(_("show PGP and ranks"), default=True)
    uses_season = models.BooleanField(_("show season points"), default=True)

    season_ladders = models.BooleanField(
        _("season ladders"), default=False, help_text=_("Ratings also have a table for each season, with a champion.")
    )
    carry_over = models.PositiveSmallIntegerField(
        _("carry-over (%)"),
        default=0,
        validators=[MinValueValidator(0), MaxValueValidator(100)],
        help_text=_("How much of a lead is kept into a new season: 0 starts everyone level, and 100 keeps it all."),
    )

    elo_k = models.DecimalField(
        _("Elo K"),
        max_digits=4,
        decimal_places=3,
        default=Decimal("0.06"),
        validators=[MinValueValidator(Decimal("0.001")), MaxValueValidator(1)],
        help_text=_("How far one game moves a rating, from 0.001 to 1."),
    )
    points_per_turn = models.DecimalField(
        _("PGP per submitted turn"),
        max_digits=5,
        decimal_places=2,
        default=Decimal(0),
        validators=[MinValueValidator(0), MaxValueValidator(100)],
    )
    old_games_date = models.DateField(
        _("old games date"), null=True, blank=True, validators=IN_RANGE, help_text=_("Earlier games earn half the PGP.")
    )
    amnesty_date = models.DateField(
        _("amnesty date"),
        null=True,
        blank=True,
        validators=IN_RANGE,
        help_text=_("Earlier games are left out of the turn rate."),
    )

    code_page = models.CharField(
        _("older files are in"),
        max_length=10,
        choices=CodePage,
        default=CodePage.WESTERN,
        help_text=_("Used for imported files that are not Unicode."),
    )
    accepts_submissions = models.BooleanField(
        _("let players submit games"), default=False, help_text=_("They arrive as drafts for an organiser to accept.")
    )
    player_games = models.CharField(
        _("players with accounts log games"), max_length=12, choices=PlayerGames, default=PlayerGames.OFF
    )
    accepts_proposals = models.BooleanField(
        _("let visitors propose events"), default=False, help_text=_("They wait under Reports for an organiser.")
    )
    approves_links = models.BooleanField(
        _("staff approve results sent through an event's link"),
        default=True,
        help_text=_("Otherwise they count as soon as they are sent."),
    )
    shows_locations = models.BooleanField(
        _("show where games were played"),
        default=False,
        help_text=_("A location may be someone's home, so otherwise only organisers see it."),
    )
    column_mapping = models.JSONField(default=dict, blank=True, editable=False)
    is_demo = models.BooleanField(default=False, editable=False)
    # Keys the hashes by which anonymised players are still recognised in old files.
    name_secret = models.CharField(max_length=32, default=new_token, editable=False)
    # Random rather than counted, so that a restored backup cannot meet a page cached under the same number.
    revision = models.CharField(max_length=32, default=new_token, editable=False)

    class Meta:
        ordering = ["name"]
        constraints = [
            models.CheckConstraint(name="league_k_in_range", condition=models.Q(elo_k__gt=0, elo_k__lte=1)),
        ]

    def __str__(self) -> str:
        return self.name

    @property
    def is_public(self) -> bool:
        return self.visibility == Visibility.PUBLIC

    @property
    def zone(self) -> ZoneInfo:
        return ZoneInfo(self.time_zone)

    @property
    def has_game_seasons(self) -> bool:
        """Whether a game belongs to a season, as an event always does."""
        return self.season_ladders or self.uses_league_table

    def with_settings(self, settings: Mapping[str, object]) -> "League":
        """A copy for trying them out, which is never saved."""
        trial = copy(self)
        for name, value in settings.items():
            setattr(trial, name, value)
        return trial

    def start_of(self, day: dt.date) -> dt.datetime:
        return dt.datetime.combine(day, dt.time.min, self.zone)

    def day_of(self, time: dt.datetime) -> dt.date:
        return time.astimezone(self.zone).date()

    def today(self) -> dt.date:
        return self.day_of(timezone.now())

    def hidden_key(self, key: str) -> str:
        """What an anonymised player's alias keeps in place of the name's key."""
        return "#" + hmac.new(self.name_secret.encode(), key.encode(), "sha256").hexdigest()

    @property
    def lasting_revision(self) -> str:
        """The part that stays while only games change. What is `@lasting` is kept under it."""
        return self.revision[:LASTING_DIGITS]

    def revise(self, only_games: bool = False) -> None:
        """Retire every cached page. The row stays locked until commit, which lines up the league's writers."""
        self.revision = new_token()  # Wholly new here, since this copy's lasting part may be out of date.
        in_part = Concat(Left("revision", LASTING_DIGITS), models.Value(self.revision[LASTING_DIGITS:]))
        League.objects.filter(pk=self.pk).update(revision=in_part if only_games else self.revision)


class Role(models.TextChoices):
    ORGANISER = "organiser", _("Organiser")
    STAFF = "staff", _("Staff")


class Membership(models.Model):
    league = models.ForeignKey(League, models.CASCADE, related_name="memberships")
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="memberships")
    role = models.CharField(_("role"), max_length=10, choices=Role, default=Role.ORGANISER)

    class Meta:
        constraints = [models.UniqueConstraint(name="one_role_per_league", fields=["league", "user"])]
