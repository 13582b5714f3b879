"""Which column holds which field, by its header or by choice."""

import hashlib
import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from enum import StrEnum

from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from leagues import text
from leagues.files.findings import Findings
from leagues.files.layouts.headers import LONGEST_HEADER, USUAL_NAMES, field_named, recognise, seat_of, squeezed
from leagues.files.sheets import cells

CHOSEN = -1  # Likelier than any usual name.
SHARED = ("partner", "remark", "set")  # Several columns may hold these.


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


@dataclass(eq=False)
class Column:
    index: int
    header: str  # Unlike any other's: a blank one is the column's letter, and a repeat has that added.
    title: str  # The header as it is written.
    top: list[str]  # Its cells in the first rows.
    field: str = ""
    rank: int = 0
    asked: str = ""  # The field that it was given for this import.
    figure: str = ""  # A field that it holds besides deciding the order.
    owner: str = ""  # With a column per player, whose it is.

    @property
    def samples(self) -> list[str]:
        return [cell for cell in self.top if cell]

    @property
    def stem(self) -> str:
        return seat_of(self.field)[0]

    @property
    def seat(self) -> int:
        return seat_of(self.field)[1]

    @property
    def is_chosen(self) -> bool:
        return self.rank == CHOSEN

    def mostly(self, test: Callable[[str], object]) -> bool:
        telling = [cell for cell in self.samples if cells.word(cell) not in cells.NOTHING]
        return 2 * sum(bool(test(cell)) for cell in telling) > len(telling)

    @property
    def holds_words(self) -> bool:
        return self.mostly(re.compile(r"\D{3,}").fullmatch)

    @property
    def holds_numbers(self) -> bool:
        return any(map(cells.is_number, self.top)) and not self.mostly(lambda cell: not cells.is_number(cell))

    @property
    def holds_names(self) -> bool:
        return self.mostly(is_name)


def is_name(cell: str) -> bool:
    """Whether it could be: it has a letter, and is no place, outcome or status."""
    word = cells.word(cell)
    is_figure = cells.PLACE.fullmatch(word) or word in cells.OUTCOMES or cells.status_word(cell)
    return any(map(str.isalpha, cell)) and not is_figure


def letter(index: int) -> str:
    return (letter(index // 26 - 1) if index >= 26 else "") + chr(ord("A") + index % 26)


def columns_of(headers: Sequence[str], rows: Sequence[Sequence[str]]) -> list[Column]:
    columns, seen = [], set()
    for index, cell in enumerate(headers):
        header = text.tidy(cell[:LONGEST_HEADER])
        top = [text.tidy(row[index][:LONGEST_HEADER]) if row[index:] else "" for row in rows]
        if header or any(top):
            label = f"{header} ({letter(index)})" if squeezed(header) in seen else header
            columns.append(Column(index, label if header else f"({letter(index)})", header, top, *recognise(header)))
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
        for column, meaning in changes_for(field, header, columns, findings):
            column.field, column.asked, column.rank = meaning, meaning, CHOSEN
            chosen[memory_key(column, columns)] = meaning
    return chosen


def changes_for(field: str, header: str, columns: list[Column], findings: Findings) -> list[tuple[Column, str]]:
    if not header:
        own = [column for column in columns if field in (column.field, column.stem)]
        if not own and not any(field in (usual := recognise(each.title)[0], seat_of(usual)[0]) for each in columns):
            findings.fault(_("No column is read as “%(field)s”, so there is none to ignore.") % {"field": field})
        return [(column, "") for column in own]
    column = column_headed(header, columns, findings)
    is_exclusive = field and seat_of(field)[0] not in SHARED
    rivals = [each for each in columns if is_exclusive and each.field == field and each is not column]
    # In the admin, a later choice is a change of mind.
    if findings.options.is_typed and any(each.asked for each in rivals):
        findings.fault(_("Only one column can be “%(field)s”.") % {"field": field})
    if findings.options.is_typed and column.asked not in ("", field):
        findings.fault(_("A column can hold only one field."), column=column.header)
    return [*((each, "") for each in rivals), (column, field)]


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


def columns_for(columns: Iterable[Column], *stems: str) -> list[Column]:
    return [column for column in columns if column.stem in stems]


def unchosen(columns: Iterable[Column]) -> list[Column]:
    return [column for column in columns if not column.is_chosen]
