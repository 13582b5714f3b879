"""How names are tidied, compared, searched, listed and put in addresses, and numbers read and written."""

import re
import unicodedata
from collections.abc import Sequence
from decimal import Decimal

from anyascii import anyascii

# Control characters, lone surrogates, zero-width spaces and direction overrides: pasted by accident, never meant.
INVISIBLE = re.compile("[\x00-\x08\x0e-\x1b\x7f-\x84\x86-\x9f\xad\u200b\u202a-\u202e\u2060\ufeff\ud800-\udfff]")
APOSTROPHES = "'’‘ʼ`´′"
# A capital I is the capital of i in English and of ı in Turkish, and nothing says which a name is in.
ALIKE = str.maketrans(dict.fromkeys(APOSTROPHES, "'") | dict.fromkeys("İı", "i"))


def tidy(name: str) -> str:
    """The name as it is kept and shown: one line, single spaces."""
    return unicodedata.normalize("NFC", " ".join(INVISIBLE.sub("", name).split()))


def folded(name: str) -> str:
    """Without its case, spacing or Unicode form. Stored hashes are made from this, so it must never change."""
    return unicodedata.normalize("NFKC", unicodedata.normalize("NFKC", tidy(name)).casefold())


def name_key(name: str) -> str:
    """Equal for names that differ only in case, spacing, Unicode form or kind of apostrophe. Accents count."""
    return folded(tidy(name).translate(ALIKE)).replace("i\N{COMBINING DOT ABOVE}", "i")


def plain(name: str) -> str:
    """Lower-case ASCII, for searching and for listing by name."""
    return anyascii(tidy(name)).lower()


def slug_of(name: str) -> str:
    return "-".join(re.findall("[a-z0-9]+", plain(name).replace("'", "")))[:60].strip("-")


def first_few(items: Sequence[object], most: int) -> str:
    """“Ann, Bob, …”."""
    return ", ".join([*map(str, items[:most]), *["…"] * (len(items) > most)])


def whole_number(typed: str) -> int | None:
    """An id or a page's number. None for anything else, or too long for a database to compare."""
    return int(typed) if typed.isdecimal() and len(typed) <= 10 else None


def trimmed(number: Decimal | int) -> str:
    """With no trailing zeros and no exponent."""
    return f"{Decimal(number).normalize():f}"
