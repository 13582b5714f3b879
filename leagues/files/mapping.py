"""Which column holds which field, and so which layout a file has."""

import hashlib
import re
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from enum import StrEnum

from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from leagues import text
from leagues.files import cells
from leagues.files.dates import is_clock_time
from leagues.files.findings import Findings
from leagues.files.headers import (
    EVENT_FIELDS,
    GAME_FIELDS,
    LONGEST_HEADER,
    PLACING_FIELDS,
    SEAT_FIELDS,
    USUAL_NAMES,
    field_named,
    recognise,
    seat_of,
    squeezed,
)

CHOSEN = -1  # Likelier than any usual name.


class Layout(StrEnum):
    LONG = "long"
    WIDE = "wide"
    STANDINGS = "standings"
    PLAYER_COLUMNS = "player-columns"
    BG_STATS = "bgstats"


# Those that a person may choose.
LAYOUTS = {
    Layout.STANDINGS: gettext_lazy("An event's standings: a row per entrant"),
    Layout.LONG: gettext_lazy("Games: a row per player"),
    Layout.WIDE: gettext_lazy("Games: a row per game"),
    Layout.PLAYER_COLUMNS: gettext_lazy("Games: a column per player"),
}


@dataclass
class Column:
    index: int
    header: str  # Unlike any other's: a blank one is the column's letter, and a repeat has that added.
    samples: list[str]
    field: str = ""
    rank: int = 0


def letter(index: int) -> str:
    return (letter(index // 26 - 1) if index >= 26 else "") + chr(ord("A") + index % 26)


def columns_of(headers: Sequence[str], rows: Sequence[Sequence[str]]) -> list[Column]:
    columns, seen = [], set()
    for index, cell in enumerate(headers):
        header = text.tidy(cell[:LONGEST_HEADER])
        samples = [text.tidy(row[index][:LONGEST_HEADER]) for row in rows if row[index:] and row[index].strip()]
        if header or samples:
            label = f"{header} ({letter(index)})" if squeezed(header) in seen else header
            columns.append(Column(index, label if header else f"({letter(index)})", samples, *recognise(header)))
            seen.add(squeezed(header))
    return columns


def memory_key(column: Column, columns: Sequence[Column]) -> str:
    """A new meaning for a usual header, or for a bare column, holds only for sheets with the very same headers."""
    if not recognise(column.header)[0] and not column.header.startswith("("):
        return squeezed(column.header)
    sheet = hashlib.sha256(" ".join(squeezed(each.header) for each in columns).encode()).hexdigest()[:12]
    return f"{squeezed(column.header)} {sheet}"


def apply_choices(columns: list[Column], remembered: Mapping[str, str], findings: Findings) -> dict[str, str]:
    """What the league remembers, then what was asked for now. Returns the latter, to be remembered in turn."""
    for column in columns if remembered else ():
        if (field := remembered.get(memory_key(column, columns))) is not None:
            column.field, column.rank = field, CHOSEN
    chosen = {}
    for name, header in findings.options.columns:
        field = known_field(name, findings) if name else ""
        rivals = [column for column in columns if field and field in (column.field, seat_of(column.field)[0])]
        changes = [(column, "") for column in rivals if not header or column.field == field]
        for column, meaning in [*changes, (column_headed(header, columns, findings), field)] if header else changes:
            column.field, column.rank = meaning, CHOSEN
            chosen[memory_key(column, columns)] = meaning
    return chosen


def known_field(name: str, findings: Findings) -> str:
    if field := field_named(name):
        return field
    message = _("There is no field “%(name)s”. Fields: %(fields)s, and in a row per game player_1, score_1 and so on.")
    raise findings.fatal(message % {"name": name, "fields": ", ".join(USUAL_NAMES)})


def column_headed(header: str, columns: list[Column], findings: Findings) -> Column:
    for column in columns:
        if squeezed(column.header) == squeezed(header):
            return column
    message = _("No column is headed “%(header)s”. The columns are: %(headers)s.")
    raise findings.fatal(message % {"header": header, "headers": ", ".join(column.header for column in columns)})


def settle(columns: list[Column], given: Mapping[str, str]) -> Layout:
    """Leaves each field with one column at most, and only the fields that the layout reads."""
    read_in_context(columns)
    layout = layout_of(columns, given)
    if layout == Layout.WIDE:
        number_seats(columns)
    elif layout == Layout.STANDINGS:
        drop_asides(columns)
    taken = set()
    for column in sorted(columns, key=lambda column: (not column.samples, column.rank)):
        if column.field in taken or not reads(layout, column.field):
            column.field = ""
        taken.add(column.field)
    return layout


def read_in_context(columns: list[Column]) -> None:
    """Headers whose meaning depends on the other columns, or on what is under them."""
    fields = Counter(column.field for column in columns)
    has_players = any(seat_of(field)[0] in ("player", "first_name", "placed", "loser") for field in fields)
    is_a_row_per_game = is_wide(columns)
    for column in (column for column in columns if column.rank != CHOSEN):
        name, (stem, seat) = squeezed(column.header), seat_of(column.field)
        if name == "game" and not fields["board"] and holds_words(column) and (fields["game"] > 1 or is_a_row_per_game):
            column.field = "board"
        elif stem == "team" and seat and not has_players:
            column.field = f"player_{seat}"
        elif stem == "players" and not has_players and holds_words(column):
            column.field = "player"
        elif name == "name" and fields["last_name"] != fields["first_name"]:
            column.field = "first_name" if fields["last_name"] else "last_name"
        elif (
            (name.startswith("table") and not fields["round"])
            or (name == "#" and (fields["game"] or is_a_row_per_game))
            or (column.field == "time" and not all(map(is_clock_time, column.samples)))
        ):
            column.field = ""


def holds_words(column: Column) -> bool:
    return 2 * sum(bool(re.fullmatch(r"\D{3,}", sample)) for sample in column.samples) > len(column.samples)


def drop_asides(columns: list[Column]) -> None:
    """No season points rest on these, so a Status of "paid" or a Score of "3-0-1" is ignored, not refused."""
    for column in (column for column in columns if column.rank != CHOSEN):
        try:
            for sample in column.samples if column.field in ("status", "score") else ():
                cells.status(sample) if column.field == "status" else cells.score(sample, ".")
        except cells.BadCell:
            column.field = ""


def repeats(columns: list[Column]) -> list[list[Column]]:
    """Columns under the very same header, as in Player, Score, Player, Score."""
    groups = defaultdict(list)
    for column in (column for column in columns if column.field in SEAT_FIELDS):
        groups[column.field, squeezed(column.header.removesuffix(f" ({letter(column.index)})"))].append(column)
    return [group for group in groups.values() if len(group) > 1]


def is_wide(columns: list[Column]) -> bool:
    fields = Counter(column.field for column in columns)
    if any(group[0].field == "player" for group in repeats(columns)):
        return True
    seats = {seat for stem, seat in map(seat_of, fields) if stem in ("player", "placed", "first_name") and seat}
    # A row per seat or entrant may name the opponent too, or count firsts and seconds.
    if fields["player"] and (fields["place"] or (fields["game"] and len(seats) < 2)):
        return False
    is_pairing = seats == {2} and bool(fields["winner"] or fields["player"])
    return len(seats) > 1 or is_pairing or bool(fields["winner"] and fields["loser"])


def layout_of(columns: list[Column], given: Mapping[str, str]) -> Layout:
    if is_wide(columns):
        return Layout.WIDE
    fields = {*given, *(column.field for column in columns)}
    return Layout.LONG if fields & {"game", "game_uid"} else Layout.STANDINGS


def number_seats(columns: list[Column]) -> None:
    """The second Score is the second seat's; winner and loser are first and second; Player faces Opponent."""
    for group in repeats(columns):
        for seat, column in enumerate(group, 1):
            column.field = f"{column.field}_{seat}"
    fields = {column.field for column in columns}
    renamed = {} if fields & {"player", "player_1"} else {"winner": "placed_1", "loser": "placed_2"}
    renamed |= {name: f"{name}_1" for name in SEAT_FIELDS if f"{name}_2" in fields and f"{name}_1" not in fields}
    for column in columns:
        column.field = renamed.get(column.field, column.field)


def reads(layout: Layout, field: str) -> bool:
    if layout == Layout.STANDINGS:
        return field in EVENT_FIELDS or field in PLACING_FIELDS
    if layout == Layout.LONG:
        return field in GAME_FIELDS or field in SEAT_FIELDS
    return field in (*GAME_FIELDS, "winner", "result", "score", "draw") or seat_of(field)[1] > 0
