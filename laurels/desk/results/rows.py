"""A stored result as the rows of its form."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from django.core.signing import BadSignature, Signer

from laurels.desk import typed_names
from laurels.web.rows import Column, Row
from leagues import text
from leagues.models import Faction, League, Player
from leagues.results.entries import PlacingEntry, SeatEntry

Who = tuple[str, int]
SALT = "a result's form"


def stored_rows(league: League, entrants: Sequence[SeatEntry | PlacingEntry], columns: Sequence[Column]) -> list[Row]:
    players = typed_names.labels(league, Player, (each.player_id for each in entrants))
    factions = typed_names.labels(league, Faction, (each.faction_id for each in entrants))
    plain = [column.name for column in columns if not column.is_a_name]
    return [
        {name: cell_of(each, name) for name in plain}
        | {"player": players[each.player_id] or getattr(each, "guest_name", ""), "faction": factions[each.faction_id]}
        for each in entrants
    ]


def cell_of(entrant: SeatEntry | PlacingEntry, column: str) -> str:
    if column == "guest":
        return "on" if entrant.player_id is None else ""
    value = getattr(entrant, column)
    if value is None or (column, value) == ("status", "finished"):
        return ""
    return repr(value).removesuffix(".0") if isinstance(value, float) else str(value)


def finishing_order(entrants: Sequence[SeatEntry | PlacingEntry]) -> list[int]:
    return sorted(range(len(entrants)), key=lambda index: entrants[index].place or float("inf"))


def who_is_in(rows: Sequence[Row]) -> Iterator[Who]:
    """What a row is known by, wherever it is moved to. Guests may share a name, so those are counted."""
    seen: Counter[str] = Counter()
    for row in rows:
        name = text.name_key(row["player"])
        seen[name] += 1
        yield name, seen[name]


class Opened(NamedTuple):
    """What a form showed when it was opened, so that its user's changes can be told from someone else's."""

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
