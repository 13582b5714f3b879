"""What a system says to players: the sums behind one game's change, and its part of "How ranking works"."""

import datetime as dt
from collections.abc import Sequence
from dataclasses import dataclass, field
from decimal import Decimal
from fractions import Fraction
from typing import NamedTuple

from django.utils.formats import date_format
from django.utils.translation import gettext as _

from leagues import text


class Step(NamedTuple):
    words: str
    sum: str
    result: str
    rounded: int | None = None  # The whole number that is used in its place.


@dataclass
class Explanation:
    """The last step's result is the new value. With no steps, the notes say why nothing changed."""

    steps: list[Step] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    is_abridged: bool = False


class Strength(NamedTuple):
    """How strong a game's players were beforehand."""

    label: str
    value: int | str
    note: str


class Grid(NamedTuple):
    headings: Sequence[str]
    rows: Sequence[Sequence[int | str]]
    names: int = 0  # The column that names each row. Figures follow it.
    stressed: int | None = None


class Passage(NamedTuple):
    """A paragraph and what follows it. Any part may be left out."""

    text: str = ""
    tag: str = ""
    link: tuple[str, str] | None = None  # The name of one of the league's pages, and the words for it.
    formulas: Sequence[str] = ()
    terms: Sequence[tuple[str, str]] = ()
    grid: Grid | None = None


def sentences(*each: object) -> str:
    """Leaves out any that is not text, so that one can be written `setting and sentence`."""
    return " ".join(sentence for sentence in each if isinstance(sentence, str))


def day(when: dt.date) -> str:
    return date_format(when, _("j M Y"))


def plainly(number: Decimal | int) -> str:
    return text.trimmed(number).replace("-", "−")


def digits(number: Fraction, places: int = 2) -> str:
    """Cut short rather than rounded, so that 20.496 never looks as if it should have become 21."""
    kept, rest = divmod(number.numerator * 10**places, number.denominator)
    shown = Decimal(kept).scaleb(-places)
    return f"{shown}…" if rest else plainly(shown)
