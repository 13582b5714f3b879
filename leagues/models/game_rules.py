"""A league's own rules for classic Elo, the league table and provisional players."""

import re
from decimal import Decimal
from itertools import pairwise

from django.core.exceptions import ValidationError
from django.db import models
from django.utils.translation import gettext_lazy as _

from leagues.models.rules import POINTS, SMALL

K_STEP = re.compile(r"\s*([0-9]{1,6}(?:\.[0-9]{1,2})?)\s*(?::\s*([0-9]{1,6})\s*)?")
HIGHEST_K = 400


class Counts(models.TextChoices):
    PLACES = "places", _("Every place")
    WINNER = "winner", _("Only the winner")


def k_steps(typed: str) -> tuple[list[Decimal], list[int]]:
    """Each K, and for all but the last, the number of the last game that it is for."""
    steps = []
    for part in typed.split(","):
        if not (step := K_STEP.fullmatch(part)):
            message = _("“%(part)s” is not a K. Write 40:30,20 for 40 up to a player’s 30th game, and then 20.")
            raise ValidationError(message % {"part": part.strip()})
        steps.append(step)
    if steps[-1][2]:
        raise ValidationError(_("End with a K that has no colon, for all later games, as in 40:30,20."))
    if not all(step[2] for step in steps[:-1]):
        raise ValidationError(_("Every K but the last needs a colon and its last game, as in 40:30,20."))
    return [Decimal(step[1]) for step in steps], [int(step[2]) for step in steps[:-1]]


def check_k_steps(typed: str) -> None:
    ks, last_games = k_steps(typed)
    if not all(0 < k <= HIGHEST_K for k in ks):
        raise ValidationError(_("Each K must be above 0, and at most %(most)s.") % {"most": HIGHEST_K})
    if any(later <= earlier for earlier, later in pairwise([0, *last_games])):
        raise ValidationError(_("The games after the colons must start from 1 and rise, as in 80:10,40:50,20."))


def points_in(typed: str) -> list[Decimal]:
    return [Decimal(points) for points in typed.split(",")]


def check_points(typed: str) -> None:
    for part in typed.split(","):
        if not re.fullmatch(POINTS, part):
            message = _("“%(part)s” is not a number of points. List numbers from 0, such as 3 or 0.5, between commas.")
            raise ValidationError(message % {"part": part.strip()})


def check_table_points(typed: str) -> None:
    if typed.count(",") != 2:
        raise ValidationError(_("Give three numbers, for a win, a draw and a loss, such as 3,1,0."))
    check_points(typed)


class GameRules(models.Model):
    uses_classic_elo = models.BooleanField(_("show classic Elo"), default=False)
    uses_league_table = models.BooleanField(_("show the league table"), default=False)

    classic_start = models.PositiveSmallIntegerField(
        _("classic Elo start"), default=1500, validators=SMALL, help_text=_("Every new player’s rating.")
    )
    classic_k = models.CharField(
        _("classic Elo K"),
        max_length=100,
        default="40:30,20",
        validators=[check_k_steps],
        help_text=_("One number, or steps: 40:30,20 is 40 up to a player’s 30th game, and then 20."),
    )
    classic_counts = models.CharField(_("classic Elo counts"), max_length=10, choices=Counts, default=Counts.PLACES)
    table_points = models.CharField(
        _("league table points"),
        max_length=50,
        default="3,1,0",
        validators=[check_table_points],
        help_text=_("For a win, a draw and a loss."),
    )
    place_points = models.CharField(
        _("league table points by place"),
        max_length=1000,
        blank=True,
        validators=[check_points],
        help_text=_("Such as 5,3,2,1, in place of those for a win, a draw and a loss. Later places earn 0."),
    )
    minimum_games = models.PositiveSmallIntegerField(
        _("minimum of games"),
        default=0,
        validators=SMALL,
        help_text=_("With fewer, a player is provisional in Score, H rating and Elo: listed last, with no rank."),
    )

    class Meta:
        abstract = True
