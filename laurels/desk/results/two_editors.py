"""A form carries what it showed when it was opened, so that its user's changes can be told from someone else's."""

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from django.core.signing import BadSignature, Signer

from laurels.desk.results.rows import Who, who_is_in
from laurels.web.rows import Row, is_taken

SALT = "a result's form"
Rows = dict[Who, Row]


class Opened(NamedTuple):
    uid: str
    fields: Mapping[str, str]
    rows: Sequence[Row]

    def packed(self) -> str:
        return Signer(salt=SALT).sign_object(self, compress=True)


def unpacked(packed: str) -> Opened | None:
    try:
        return Opened(*Signer(salt=SALT).unsign_object(packed))
    except BadSignature:
        return None


def merged_rows(opened: Sequence[Row], my_rows: Sequence[Row], their_rows: Sequence[Row]) -> list[Row]:
    """Theirs, with my changes on top. A row is known by its player, since a save can put the rows in another order."""
    before, mine, theirs = by_player(opened), by_player(my_rows), by_player(their_rows)
    if list(mine.items()) == list(before.items()):
        return list(their_rows)
    merged: Rows = {}
    for who, row in mine.items():
        if who in before and who in theirs:
            merged[who] = theirs[who] | {name: cell for name, cell in row.items() if cell != before[who].get(name)}
        elif row != before.get(who):
            merged[who] = row
    merged |= {who: row for who, row in theirs.items() if who not in before and who not in mine}
    # Places make sense only together: half of mine and half of theirs would be ties that neither of us meant.
    is_reordered = any(row["place"] != before[who]["place"] for who, row in mine.items() if who in before)
    leading, other = (mine, theirs) if is_reordered or theirs == before else (theirs, mine)
    return with_places(merged, leading, other)


def by_player(rows: Sequence[Row]) -> Rows:
    taken = [row for row in rows if is_taken(row)]
    return dict(zip(who_is_in(taken), taken, strict=True))


def with_places(rows: Rows, leading: Rows, other: Rows) -> list[Row]:
    """Someone whom only the other side has is slotted in ahead of whoever holds that place, unless it was a tie."""
    held = {leading[who]["place"] for who in rows if who in leading}
    shared = Counter(row["place"] for row in other.values())

    def place(who: Who) -> str:
        if who in leading:
            return leading[who]["place"]
        typed = other[who]["place"]
        return str(int(typed) - 0.5) if typed.isdecimal() and typed in held and shared[typed] == 1 else typed

    return [row | {"place": place(who)} for who, row in rows.items()]
