"""A long list of entrants, drawn a page at a time.

The form still holds every row. They all travel in one hidden input, and those that were drawn are sent over them. So
checking, saving and comparing two editors' work always see the whole list, and turning a page loses nothing.
"""

from collections.abc import Iterator, Mapping, Sequence

from django.core.paginator import Page, Paginator
from django.core.signing import BadSignature, Signer
from django.utils.translation import gettext as _

from laurels.web.rows import Column, Row
from leagues import text
from leagues.errors import Refused
from leagues.names.search import words_of

PER_PAGE, LEEWAY = 200, 50
SALT = "every row of a result's form"


def is_long(rows: Sequence[Row]) -> bool:
    return len(rows) > PER_PAGE + LEEWAY


def packed(rows: Sequence[Row]) -> str:
    filled = [{name: cell for name, cell in row.items() if cell} for row in rows]
    return Signer(salt=SALT).sign_object(filled, compress=True)


def carried_rows(data: Mapping[str, str], columns: Sequence[Column]) -> list[Row]:
    if not data.get("every_row"):
        return []
    try:
        filled = Signer(salt=SALT).unsign_object(data["every_row"])
    except BadSignature:
        raise Refused(_("Part of this form did not arrive, so nothing was saved. Open it again.")) from None
    blank = {column.name: "" for column in columns}
    return [blank | row for row in filled]


def page_of(rows: Sequence[Row], sought: str, number: str | None) -> Page[int]:
    """The indexes of its rows."""
    return Paginator(list(matching(rows, sought)), PER_PAGE, LEEWAY).get_page(number)


def matching(rows: Sequence[Row], sought: str) -> Iterator[int]:
    """By place, or by words of the player's or the team's name."""
    words = words_of(sought)
    for index, row in enumerate(rows):
        names = "".join(words_of(f"{row.get('player', '')} {row.get('team', '')}")) if words else ""
        if row.get("place") == text.tidy(sought) or all(word in names for word in words):
            yield index
