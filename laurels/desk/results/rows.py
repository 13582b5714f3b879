"""A stored result as the rows of its form."""

from collections import Counter
from collections.abc import Iterator, Sequence

from laurels.desk import typed_names
from laurels.web.rows import Column, Row
from leagues import text
from leagues.models import Faction, League, Player
from leagues.results.entries import PlacingEntry, SeatEntry

Who = tuple[str, int]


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
