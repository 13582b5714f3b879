"""How pages write dates, places and numbers. Each is also a template filter."""

import datetime as dt
from decimal import Decimal
from functools import lru_cache

from django.contrib.humanize.templatetags.humanize import ordinal
from django.utils.dateformat import format as format_date
from django.utils.translation import gettext as _
from markupsafe import Markup

from leagues.words import language
from ratings.formulas.numbers import scaled


def day(when: dt.date) -> str:
    """A date, or the date of a time that is already in the league's zone."""
    return day_in(language(), dt.date(when.year, when.month, when.day))


@lru_cache(maxsize=4096)
def day_in(language: str | None, when: dt.date) -> str:
    # Translators: a date such as 3 Mar 2025, in the letters of Django's date filter.
    return format_date(when, _("j M Y"))


def place(number: int | None) -> str:
    return place_in(language(), int(number)) if number else "–"


@lru_cache(maxsize=1024)
def place_in(language: str | None, number: int) -> str:
    return str(ordinal(number))


def medal(rank: int | None) -> Markup:
    """A true rank or a place. The first three wear medals."""
    kind = f" rank-{rank:d}" if rank and rank <= 3 else ""
    return Markup(f'<span class="rank{kind}">{int(rank) if rank else "–"}</span>')


def whole(rating: float) -> int:
    """Half up, as Elo is shown."""
    return int(scaled(rating))


def signed(number: float | Decimal) -> str:
    return f"+{number}" if number > 0 else f"−{-number}" if number else "0"


def figure(number: float | Decimal | None) -> str:
    """At most two decimals, and no trailing zeros."""
    return "" if number is None else f"{number:.2f}".rstrip("0").rstrip(".").replace("-", "−")


def tie_break(number: float | Decimal) -> str:
    """At most three decimals, since strengths of schedule lie close together."""
    return f"{number:z.3f}".rstrip("0").rstrip(".").replace("-", "−")
