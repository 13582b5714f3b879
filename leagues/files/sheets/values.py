"""Turning a table's cells into values. A cell that comes again is not worked out again."""

import datetime as dt
from collections.abc import Callable, Iterable, Mapping
from functools import partial
from typing import Any, TypeAlias, TypeVar

from django.utils.text import Truncator
from django.utils.translation import gettext as _

from leagues import text
from leagues.files.contents import Contents
from leagues.files.layouts.headers import NAME_FIELDS, TIE_BREAK, seat_of
from leagues.files.layouts.mapping import Column
from leagues.files.sheets import cells, dates
from leagues.files.sheets.table import Table

T = TypeVar("T")
Value: TypeAlias = Any  # Each field has a type of its own.
Values: TypeAlias = dict[str, Value]  # By field. Blank cells are left out, and those at fault are FAULTY.
RowReader: TypeAlias = Callable[[int, list[str]], T]  # Takes a line's number and its cells.
Parser: TypeAlias = Callable[[str], object]
FAULTY = "faulty"
MOST_EXAMPLES = 8
MOST_REMEMBERED = 60_000

PARSERS: dict[str, Parser] = {
    **dict.fromkeys(["game", "team"], cells.label),
    **dict.fromkeys(["game_uid", "player_uid", "event_uid"], cells.uid),
    **dict.fromkeys(["note", "link"], cells.long_text),
    **dict.fromkeys(["wins", "draws", "losses"], cells.whole),
    "list_link": cells.link,
    "bye": cells.bye,
    **dict.fromkeys(["guest", "private", "draft", "draw", "lowest_wins", "namesake", "event_draft"], cells.flag),
    **dict.fromkeys(["round", "rounds", "days", "players", "turns", "turns_submitted", "entry_order"], cells.whole),
    **dict.fromkeys(["difficulty", "board_difficulty"], cells.whole),
    "board_cooperative": cells.flag,
    "cooperative": cells.cooperative,
    "minutes": cells.minutes,
    "place": cells.place,
    "status": cells.status,
    "places_from": cells.places_from,
    "time": dates.clock_time,
}


class Memo(dict[str, object]):
    def __init__(self, parse: Parser, default: str) -> None:
        self.parse, self.default = parse, default

    def __missing__(self, cell: str) -> object:
        if len(self) == MOST_REMEMBERED:  # Such as references and times, which never come again.
            self.clear()
        written = cell.strip() or self.default
        if written.startswith("#") and self.parse is not cells.long_text:
            cells.require_value(written)
        value = self[cell] = None if not written or (parsed := self.parse(written)) == "" else parsed
        return value


class Reader:
    def __init__(self, table: Table, contents: Contents, given: Mapping[str, str]) -> None:
        self.table, self.contents, self.findings, self.given = table, contents, contents.findings, given
        # Every different cell of each kind, with the first line that it is on.
        days, numbers, self.names, self.results, self.remarks = table.distinct(
            ("date",),
            ("score", "weight", "season_points", "second_score", TIE_BREAK),
            NAME_FIELDS,
            ("result",),
            ("remark",),
        )
        order = dates.settle_order(days | ({given["date"]: 0} if "date" in given else {}), table.findings)
        self.mark = cells.settle_mark(numbers, table.sheet.separator, table.findings)
        self.parsers: dict[str, Parser] = {
            **PARSERS,
            **dict.fromkeys(["date", "event_first_day", "final_of"], partial(dates.when, order=order)),
            "weight": partial(cells.factor, mark=self.mark),
            "season_points": partial(cells.decimal, mark=self.mark),
            TIE_BREAK: partial(cells.tie_break, mark=self.mark),
            "second_score": partial(cells.real, mark=self.mark),
            "bye_points": partial(cells.decimal, mark="."),
            "score": partial(cells.score, mark=self.mark),
        }
        if contents.is_an_export:
            self.parsers |= dict.fromkeys(["game", "team"], cells.words)
        for field, value in given.items():
            try:
                self.parsers.get(seat_of(field)[0], cells.words)(value)
            except cells.BadCell as fault:
                raise table.findings.fatal(f"{field}: {str(fault) % {'value': value}}") from None

    def fields(self, fields: Iterable[str], suffix: str = "", as_text: bool = False) -> RowReader[Values]:
        """A function that reads these fields from a row."""
        indexes = {name: column.index for column in self.table.columns for name in (column.figure, column.field)}
        parsers = {} if as_text else self.parsers
        wanted = [
            (field, indexes.get(name, -1), Memo(parsers.get(field, cells.words), self.given.get(name, "")))
            for field in fields
            if (name := field + suffix) in indexes or name in self.given
        ]

        def read(line: int, row: list[str]) -> Values:
            values: Values = {}
            for field, index, memo in wanted:
                try:
                    if (value := memo[row[index]]) is not None:
                        values[field] = value
                except cells.BadCell as fault:
                    self.fault(str(fault), row[index], line, field + suffix)
                    values[FAULTY] = (*values.get(FAULTY, ()), field)
            return values

        return read

    def columns(self, field: str, parse: Callable[[Column, str], str] | None = None) -> RowReader[list[Value]]:
        """A function that reads from a row every column of a field that several may hold."""
        usual = self.parsers.get(field, cells.words)
        columns = sorted((each for each in self.table.columns if each.field == field), key=lambda each: each.rank)
        wanted = [(column, Memo(partial(parse, column) if parse else usual, "")) for column in columns]

        def value(column: Column, memo: Memo, line: int, cell: str) -> object:
            try:
                return memo[cell]
            except cells.BadCell as fault:
                self.findings.fault(worded(str(fault), cell), line, column.header)
                return None

        return lambda line, row: [value(column, memo, line, row[column.index]) for column, memo in wanted]

    def fault(self, message: str, value: str, line: int, *fields: str) -> None:
        self.findings.fault(worded(message, value), line, self.contents.header_of(*fields))

    def require(self, values: Values, field: str, line: int) -> None:
        if field not in values and field not in values.get(FAULTY, ()):
            message = _("The %(field)s is missing.") % {"field": field}
            self.findings.fault(message, line, self.contents.header_of(field))

    def agree(self, facts: Values, values: Values, line: int, first_line: int) -> None:
        """Add a later row's values to what is known of its game or event."""
        for field, value in values.items():
            known = facts.setdefault(field, value)
            is_spelling = isinstance(value, str) and text.name_key(value) == text.name_key(str(known))
            if field in ("minutes", "location"):  # Where its rows differ, the column is about the players.
                facts[field] = known if known == value or is_spelling else None
            elif known != value and field != FAULTY and not is_spelling:
                message = _("This differs from line %(line)s, which is part of the same result.") % {"line": first_line}
                self.findings.fault(message, line, self.contents.header_of(field))


def worded(message: str, value: str) -> str:
    return message % {"value": shortened(value)}


def shortened(cell: str) -> str:
    return Truncator(text.tidy(cell[:200])).chars(40)


def examples(lines: Mapping[str, int]) -> list[str]:
    """The first few cells, each with its line."""
    first = sorted(lines, key=lines.__getitem__)[:MOST_EXAMPLES]
    return [_("Line %(line)s: “%(cell)s”") % {"line": lines[cell], "cell": shortened(cell)} for cell in first]


def name_in(values: Values) -> str:
    """From one column, or from first and last names in two."""
    name: str = values.get("player") or f"{values.get('first_name', '')} {values.get('last_name', '')}".strip()
    return name


def when_in(values: Values) -> dates.When | None:
    when: dates.When | None = values.get("date")
    if when and "time" in values:
        return dates.When.of(dt.datetime.combine(when.moment.date(), values["time"]))
    return when
