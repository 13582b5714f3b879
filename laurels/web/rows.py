"""The rows of a game's seats or an event's placings, on the desk's forms and the public one.

A formset builds and renders a form for each row, which takes seconds for a large event. These rows stay plain text,
and one form field reads all the cells of its column. Inputs are named for their column and row, as in `player-0`.
"""

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import count, takewhile

from django import forms
from django.utils.functional import Promise

from laurels.web.forms import Option, Remarks, Values, answered
from leagues import limits, text
from leagues.names.matching import NO_PLAYER
from leagues.words import gettext
from leagues.words import gettext_lazy as _

Row = dict[str, str]


@dataclass(frozen=True)
class Column:
    name: str
    field: forms.Field
    # The label of the switch that unfolds it. Without one it is always shown.
    switch: str | Promise = ""

    @property
    def is_a_name(self) -> bool:
        return self.name in ("player", "faction")


def check_place(place: float) -> None:
    if not 0 < place <= limits.ATTENDANCE:
        raise forms.ValidationError(gettext("It must be a number from 1 up, or 0.5 to go before first."))


PLACE = Column("place", forms.FloatField(label=_("Place"), required=False, validators=[check_place]))
PLAYER = Column("player", forms.CharField(label=_("Player"), required=False))
FACTION = Column("faction", forms.CharField(label=_("Faction"), required=False), _("Factions"))
TEAM = Column("team", forms.CharField(label=_("Team"), required=False), _("Teams"))
SECOND_SCORE = Column("second_score", forms.FloatField(label=_("Second score"), required=False), _("Second scores"))


def posted_rows(data: Mapping[str, str], columns: Sequence[Column], carried: Sequence[Row] = ()) -> list[Row]:
    """`carried` stands in for the rows that were not on the page."""

    def row(index: int) -> Row:
        if not is_posted(data, index):
            return carried[index]
        return {column.name: answered(data, f"{column.name}-{index}") for column in columns}

    return list(map(row, takewhile(lambda index: index < len(carried) or is_posted(data, index), count())))


def is_posted(data: Mapping[str, str], index: int) -> bool:
    return f"player-{index}" in data


def as_inputs(rows: Sequence[Row], columns: Sequence[Column]) -> dict[str, str]:
    return {f"{each.name}-{index}": row.get(each.name, "") for index, row in enumerate(rows) for each in columns}


def numbered(rows: Iterable[Row], first: int) -> list[Row]:
    """Each takes its own number as its place, so that entering players in order is enough."""
    return [row | {"place": str(place)} for place, row in enumerate(rows, first)]


def without(rows: Iterable[Row], hidden: Collection[str]) -> list[Row]:
    """What is not on the screen is not saved."""
    return [row | dict.fromkeys(hidden, "") for row in rows]


def is_taken(row: Row) -> bool:
    """A bye or a blank is no seat, though a guest needs no name."""
    name = text.name_key(row.get("player", ""))
    return name not in NO_PLAYER or (not name and bool(row.get("guest")))


def is_blank(row: Row) -> bool:
    """A place does not count, since the form fills that in."""
    return not any(cell for name, cell in row.items() if name != "place")


def columns_used(rows: Iterable[Row]) -> set[str]:
    return {name for row in rows for name, cell in row.items() if cell}


def read_rows(rows: Sequence[Row], columns: Sequence[Column], remarks: Remarks) -> dict[int, Values]:
    """The values of each row that is taken, by its index."""
    settled = (row if is_taken(row) else ask_for_name(row, index, remarks) for index, row in enumerate(rows))
    return {index: read_row(row, index, columns, remarks) for index, row in enumerate(settled) if is_taken(row)}


def ask_for_name(row: Row, index: int, remarks: Remarks) -> Row:
    """A half-filled row is never dropped unasked: it may be the winner's."""
    if is_blank(row) or row.get("player"):
        return row
    message = gettext("Row %(number)s has no name. Type one, or choose:") % {"number": index + 1}
    options = [Option("out", gettext("Leave this row out"))]
    if "guest" in row:
        options.append(Option("guest", gettext("A guest played")))
    return row | {"guest": "on"} if remarks.ask(f"player-{index}", row, message, options) == "guest" else row


def read_row(row: Row, index: int, columns: Sequence[Column], remarks: Remarks) -> Values:
    values = {}
    for column in columns:
        try:
            values[column.name] = column.field.clean(row.get(column.name, ""))
        except forms.ValidationError as error:
            remarks.faults[f"{column.name}-{index}"] += [f"{column.field.label}: {each}" for each in error.messages]
    return values
