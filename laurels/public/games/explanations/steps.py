from dataclasses import dataclass, field
from decimal import Decimal
from fractions import Fraction
from typing import NamedTuple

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


def plainly(number: Decimal | int) -> str:
    return text.trimmed(number).replace("-", "−")


def digits(number: Fraction, places: int = 2) -> str:
    """Cut short rather than rounded, so that 20.496 never looks as if it should have become 21."""
    kept, rest = divmod(number.numerator * 10**places, number.denominator)
    shown = Decimal(kept).scaleb(-places)
    return f"{shown}…" if rest else plainly(shown)
