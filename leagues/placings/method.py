"""How an event is placed from its games: what a game and a bye earn, and the tie-breaks in order."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from decimal import Decimal
from fractions import Fraction
from typing import NamedTuple, Protocol

from django.utils.functional import Promise
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from leagues import text
from leagues.errors import Fault

SCORES, USUAL_POINTS = "scores", "3,1,0"
MOST_POINTS = 1_000_000
NUMBER = r"-?([0-9]{1,6}(\.[0-9]{1,3})?|\.[0-9]{1,3})"


class TieBreak(NamedTuple):
    label: str | Promise
    short: str | Promise
    meaning: str | Promise


TIE_BREAKS = {
    "sos": TieBreak(
        _("Strength of schedule"),
        _("SoS"),
        _("The mean, over the opponents met, of their points ÷ the rounds that they played."),
    ),
    "extended-sos": TieBreak(
        _("Extended strength of schedule"), _("Ext. SoS"), _("The mean of the opponents’ strength of schedule.")
    ),
    "buchholz": TieBreak(_("Buchholz"), _("Buchholz"), _("The sum of the opponents’ points.")),
    "wins": TieBreak(_("Wins"), _("Wins"), _("Games won. A bye or a walkover is not one.")),
    "score-for": TieBreak(_("Score for"), _("For"), _("The sum of their own scores.")),
    "score-difference": TieBreak(
        _("Score difference"),
        _("Diff."),
        _("Their scores less their opponents’. Against several opponents at once, less the mean of theirs."),
    ),
    "second-score": TieBreak(_("Second score"), _("2nd score"), _("The sum of their second scores.")),
}


class Placed(Protocol):
    """An event, or its entry."""

    game_points: str
    bye_points: Decimal | None
    tie_breaks: str


@dataclass(frozen=True)
class Method:
    game_points: str = USUAL_POINTS  # For a win, a draw and a loss; or SCORES.
    bye_points: Decimal | None = None
    tie_breaks: str = ""

    @classmethod
    def of(cls, event: Placed) -> "Method":
        return cls(tidied(event.game_points), event.bye_points, tidied(event.tie_breaks))

    @property
    def for_results(self) -> tuple[Decimal, ...]:
        """Empty where each seat earns its own score."""
        return () if self.game_points == SCORES else tuple(map(Decimal, self.game_points.split(",")))

    @property
    def ties(self) -> list[str]:
        return self.tie_breaks.split(",") if self.tie_breaks else []

    @property
    def for_a_bye(self) -> Decimal | None:
        """Left blank, it is a win's points, or else (None) the score that was entered with it."""
        return next(iter(self.for_results), None) if self.bye_points is None else self.bye_points

    def faults(self) -> Iterator[Fault]:
        if not re.fullmatch(f"{SCORES}|{NUMBER}(,{NUMBER}){{2}}", self.game_points):
            message = gettext("Give the points as “scores”, or for a win, a draw and a loss, such as 3,1,0.")
            yield Fault(message, "game_points")
        elif list(self.for_results) != sorted(self.for_results, reverse=True):
            yield Fault(gettext("A win must earn no less than a draw, and a draw no less than a loss."), "game_points")
        bye = self.bye_points
        if bye is not None and not (bye.is_finite() and -MOST_POINTS < bye < MOST_POINTS and bye == round(bye, 3)):
            message = gettext("A bye’s points must be under a million, with at most three decimal places.")
            yield Fault(message, "bye_points")
        if unknown := [name for name in self.ties if name not in TIE_BREAKS]:
            message = gettext("There is no tie-break “%(name)s”. Tie-breaks: %(known)s.")
            yield Fault(message % {"name": text.tidy(unknown[0][:40]), "known": ", ".join(TIE_BREAKS)}, "tie_breaks")
        elif len(set(self.ties)) < len(self.ties):
            yield Fault(gettext("A tie-break can be used only once."), "tie_breaks")


def tidied(listed: str) -> str:
    return "".join(listed.lower().split())


def exact(number: float | Decimal) -> Fraction | int:
    """As it was typed, so that 0.1 + 0.2 ties with 0.3. Whole numbers stay so, which is far quicker."""
    return int(number) if number == int(number) and -(2**53) < number < 2**53 else Fraction(str(number))
