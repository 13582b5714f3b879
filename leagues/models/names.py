from typing import ClassVar

from django.core.validators import MaxValueValidator, MinValueValidator
from django.db import models
from django.db.models import Q
from django.utils.translation import gettext_lazy as _

from leagues import limits, text
from leagues.db.planning import is_in_any
from leagues.models.belonging import Belonging
from leagues.models.events import Placing
from leagues.models.games import Game, Seat
from leagues.models.league import League, new_token


class Spelling(models.Model):
    name = models.CharField(_("name"), max_length=limits.NAME_LENGTH)
    key = models.TextField(editable=False)
    plain_name = models.TextField(editable=False)

    class Meta:
        abstract = True

    def __str__(self) -> str:
        return self.name

    def spell(self, name: str) -> None:
        self.name, self.plain_name = text.tidy(name), text.plain(name)
        if self.key != text.folded(name):  # Such a key may be all that tells two old boards apart.
            self.key = text.name_key(name)


class Named(Spelling):
    """A player, board, faction, club or region."""

    league = models.ForeignKey(League, models.CASCADE, related_name="%(class)ss", db_index=False)
    slug = models.SlugField(max_length=80, db_index=False, editable=False)

    class Meta:
        abstract = True
        constraints: ClassVar[list[models.BaseConstraint]] = [
            models.UniqueConstraint(name="%(class)s_has_its_own_address", fields=["league", "slug"]),
            models.CheckConstraint(name="%(class)s_has_a_name", condition=~Q(name="")),
        ]


def in_public_results(field: str) -> Q:
    seats = Seat.objects.filter(game__is_draft=False, game__is_private=False)
    return is_in_any(seats, field) | is_in_any(Placing.objects.filter(event__is_draft=False), field)


class PlayerQuerySet(models.QuerySet["Player"]):
    def public(self) -> "PlayerQuerySet":
        return self.filter(in_public_results("player"))


class Player(Named):
    # Stable across exports; a BG Stats import brings its own.
    uid = models.CharField(max_length=64, default=new_token, editable=False)
    is_anonymised = models.BooleanField(default=False, editable=False)

    club = models.ForeignKey("Club", models.SET_NULL, null=True, blank=True, related_name="players", db_index=False)
    region = models.ForeignKey("Region", models.SET_NULL, null=True, blank=True, related_name="players", db_index=False)

    objects = PlayerQuerySet.as_manager()

    class Meta(Named.Meta):
        constraints = [*Named.Meta.constraints, models.UniqueConstraint(name="player_uid", fields=["league", "uid"])]
        indexes = [
            models.Index(name="player_by_key", fields=["league", "key"]),
            models.Index(name="player_by_name", fields=["league", "plain_name"]),
            models.Index(name="player_by_club", fields=["club"], condition=Q(club__isnull=False)),
            models.Index(name="player_by_region", fields=["region"], condition=Q(region__isnull=False)),
        ]


class BoardQuerySet(models.QuerySet["Board"]):
    def public(self) -> "BoardQuerySet":
        return self.filter(is_in_any(Game.objects.public(), "board"))


class Board(Named):
    lowest_wins = models.BooleanField(_("lowest score wins"), default=False)
    is_cooperative = models.BooleanField(
        _("co-operative"), default=False, help_text=_("Its new games are won or lost by everyone, unless they say not.")
    )
    difficulty = models.PositiveSmallIntegerField(
        _("difficulty"),
        default=100,
        validators=[MinValueValidator(1), MaxValueValidator(limits.DIFFICULTY)],
        help_text=_("A percentage that scales PGP, for games that give none of their own."),
    )

    objects = BoardQuerySet.as_manager()

    class Meta(Named.Meta):
        constraints = [*Named.Meta.constraints, models.UniqueConstraint(name="board_name", fields=["league", "key"])]


class FactionQuerySet(models.QuerySet["Faction"]):
    def public(self) -> "FactionQuerySet":
        return self.filter(in_public_results("faction"))


class Faction(Named):
    objects = FactionQuerySet.as_manager()

    class Meta(Named.Meta):
        constraints = [*Named.Meta.constraints, models.UniqueConstraint(name="faction_name", fields=["league", "key"])]


def has_public_members(field: str) -> Q:
    """Today, or in a closed season."""
    return is_in_any(Player.objects.public(), field) | is_in_any(Belonging.objects.all(), field)


class ClubQuerySet(models.QuerySet["Club"]):
    def public(self) -> "ClubQuerySet":
        return self.filter(has_public_members("club"))


class Club(Named):
    objects = ClubQuerySet.as_manager()

    class Meta(Named.Meta):
        constraints = [*Named.Meta.constraints, models.UniqueConstraint(name="club_name", fields=["league", "key"])]


class RegionQuerySet(models.QuerySet["Region"]):
    def public(self) -> "RegionQuerySet":
        return self.filter(has_public_members("region"))


class Region(Named):
    objects = RegionQuerySet.as_manager()

    class Meta(Named.Meta):
        constraints = [*Named.Meta.constraints, models.UniqueConstraint(name="region_name", fields=["league", "key"])]


def names_only(owner: str) -> Q:
    return Q(**{f"{kind}__isnull": kind != owner for kind in ("player", "board", "faction", "club", "region")})


class Alias(Spelling):
    """Another name for one record that is Named. An anonymised player's has no name, and a hash for its key."""

    league = models.ForeignKey(League, models.CASCADE, related_name="aliases", db_index=False)
    player = models.ForeignKey(Player, models.CASCADE, null=True, blank=True, related_name="aliases")
    board = models.ForeignKey(Board, models.CASCADE, null=True, blank=True, related_name="aliases")
    faction = models.ForeignKey(Faction, models.CASCADE, null=True, blank=True, related_name="aliases")
    club = models.ForeignKey(Club, models.CASCADE, null=True, blank=True, related_name="aliases")
    region = models.ForeignKey(Region, models.CASCADE, null=True, blank=True, related_name="aliases")
    # What a merge left behind: the old address redirects, and an old export's id still finds its player.
    slug = models.SlugField(max_length=80, blank=True, db_index=False, editable=False)
    uid = models.CharField(max_length=64, blank=True, editable=False)

    class Meta:
        indexes = [models.Index(name="alias_by_key", fields=["league", "key"])]
        constraints = [
            models.CheckConstraint(
                name="alias_names_one_thing",
                condition=names_only("player")
                | names_only("board")
                | names_only("faction")
                | names_only("club")
                | names_only("region"),
            )
        ]
