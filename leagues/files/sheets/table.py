"""The table in a sheet: its header, what is written above that, and its rows among the blanks and footers."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass
from itertools import dropwhile, pairwise
from statistics import median_high

from django.utils.translation import gettext as _

from leagues import text
from leagues.files.findings import HEADER_LINE, Findings
from leagues.files.layouts.headers import LONGEST_HEADER, recognise, squeezed
from leagues.files.layouts.mapping import Column, columns_of
from leagues.files.sheets import cells
from leagues.files.sheets.dates import is_date, when
from leagues.files.sheets.rows import Row, Sheet
from leagues.progress import Progress

MOST_COLUMNS = 1_000
COUNTS = ("rounds", "days", "players")
RULE = re.compile(r"[-=_:`\s]*")
FOOTER = re.compile(
    r"\W*((grand |sub)?totals?|sum|summe|gesamt|averages?|avg|mean|count)\W*(\d+|(players|games|entrants)\W*\d*)?"
    r"|\W*(generated|exported|printed|created|powered|last updated) (by|on|at|with|from)\b.*|page \d+( of \d+)?",
    re.IGNORECASE,
)


class FieldCounter:
    """Counts the different fields that a row would name, were it the header."""

    def __init__(self, remembered: Mapping[str, str], findings: Findings) -> None:
        chosen = [squeezed(header) for _, header in findings.options.columns]
        self.taught = {key.partition(" ")[0] for key in (*remembered, *chosen)} - {""}

    def __call__(self, row: list[str]) -> int:
        titles = [cell for cell in row[:MOST_COLUMNS] if cell]
        fields = {recognise(cell)[0] or (squeezed(cell) if squeezed(cell) in self.taught else "") for cell in titles}
        # "1st" is far more often a place than a header, so by itself it counts for nothing.
        return len(fields - {""}) - (sum(field.startswith("placed_") for field in fields) == 1)


def filled(row: list[str]) -> list[str]:
    return [cell for cell in (text.tidy(each[:LONGEST_HEADER]) for each in row[:MOST_COLUMNS]) if cell]


def glimpse(row: list[str]) -> str:
    return ", ".join(filled(row)[:8])


def extent(row: list[str]) -> int:
    return max((index for index, cell in enumerate(row[:MOST_COLUMNS], 1) if cell.strip()), default=0)


def holds_values(row: list[str]) -> bool:
    return any(cells.is_number(each) or cells.PLACE.fullmatch(each.lower()) or is_date(each) for each in filled(row))


def find_header(sheet: Sheet, top: list[Row], known: FieldCounter, findings: Findings) -> Row:
    """Line 0, with no cells, where the sheet has none."""
    typed = findings.options.answers.get(HEADER_LINE)
    line, header = chosen_header(typed, sheet, findings) if typed else likely_header(top, known)
    if not typed:
        ask_about_rows_above(line, header, top, findings)
    return line, header if sheet.separator else header[:MOST_COLUMNS]


def chosen_header(typed: str, sheet: Sheet, findings: Findings) -> Row:
    wanted = text.whole_number(typed)
    if wanted == 0:
        return 0, []
    for line, row in sheet.rows():
        if line == wanted and filled(row):
            return line, row
    raise findings.fatal(_("Line %(line)s cannot be the header: there is nothing on it.") % {"line": typed[:20]})


def likely_header(top: list[Row], known: FieldCounter) -> Row:
    """The row that names most fields; or else the first that is as wide as the results, if it has only words."""
    rows = [(line, row) for line, row in top if not is_facts(row)] or top
    named = [each for each in rows if known(each[1]) > 1 and not any(map(is_date, filled(each[1])[:2]))]
    # 1st and 2nd may be headers, but only once.
    if sum(any(map(cells.ORDINAL.fullmatch, filled(row))) for _, row in rows) > 1:
        named = [each for each in named if not holds_values(each[1])] or named[: named[:1] == rows[:1]]
    if named:
        best = max(named, key=lambda each: known(each[1]))
        below = [each for each in rows[rows.index(best) + 1 :][:1] if not holds_values(each[1])]
        return next((each for each in below if known(each[1]) > 1 and with_groups(each[1], best[1]) != each[1]), best)
    width = median_high([extent(row) for _, row in rows if holds_values(row)] or [extent(row) for _, row in rows])
    line, row = next((each for each in rows if extent(each[1]) >= width <= 2 * len(filled(each[1]))), rows[0])
    return (line, row) if known(row) > 1 or not holds_values(row) else (0, [])


def ask_about_rows_above(line: int, header: list[str], top: list[Row], findings: Findings) -> None:
    """A second table further down must not hide the first."""
    above = [(number, row) for number, row in top if number < line and not is_facts(row)]
    for (number, row), (_next, below) in pairwise(above):
        is_as_wide = len(filled(row)) >= len(filled(below)) >= max(3, len(filled(header)) // 2)
        if is_as_wide and holds_values(below) and not holds_values(row):
            choices = [(str(at), f"{at}: {glimpse(own)}") for at, own in [(number, row), (line, header)]]
            hint = f"--header-line {number} | --header-line {line}"
            findings.ask(HEADER_LINE, _("There is more than one table. Which line is the header?"), hint, choices)
            return


def with_groups(header: list[str], above: list[str]) -> list[str]:
    """A header in two rows, with a name over each run of repeated headers, as one."""
    counts = Counter(map(squeezed, filter(str.strip, header)))
    repeated = [index for index, cell in enumerate(header) if counts[squeezed(cell)] > 1]
    groups = [cell.strip() for cell in above] + [""] * len(header)
    for index in range(1, len(groups)):
        groups[index] = groups[index] or groups[index - 1]
    joined = {index: f"{groups[index]} {header[index]}" for index in repeated if groups[index]}
    if len(set(joined.values())) < len(repeated) or len(filled(above)) < 2 or is_facts(above):
        return header
    return [joined.get(index, cell) for index, cell in enumerate(header)]


def labelled(row: list[str]) -> dict[str, str]:
    """As in “Event name, Winter Clash” and “Date: 5 Dec 2025, Rounds: 5”."""
    parts = [part for cell in filled(row)[:20] for part in re.split(r": +|:$", cell, maxsplit=1) if part]
    found: dict[str, str] = {}
    for label, value in pairwise(parts):
        field = "event" if squeezed(label) in ("name", "title") and len(parts) == 2 else recognise(label)[0]
        if (
            (field == "event" and not recognise(value)[0])
            or (field == "date" and is_date(value))
            or (field in COUNTS and re.fullmatch("[1-9][0-9]{0,3}", value))
        ):
            found.setdefault(field, value)
    return found


def is_facts(row: list[str]) -> bool:
    """Event beside an unknown word may be a header too, but not Date beside a date."""
    found = labelled(row)
    return bool(found.keys() - {"event"} or (found and len(filled(row)) <= 2 and squeezed(row[0]) != "name"))


def facts_in(rows: Iterable[list[str]]) -> dict[str, str]:
    """By field. With no labels, a date is the date and the first title is the event's name."""
    facts: dict[str, str] = {}
    bare: dict[str, str] = {}
    for row in rows:
        found = labelled(row)
        facts = found | facts
        for cell in () if found else filled(row)[:3]:
            if count := re.fullmatch(r"([1-9][0-9]{0,3}) (rounds|days|players)", cell.lower()):
                bare.setdefault(count[2], count[1])
            elif is_date(cell):
                bare.setdefault("date", cell)
            elif any(map(str.isalpha, cell)) and not cell.startswith("sep="):
                bare.setdefault("event", cell)
    facts = bare | facts
    return facts | ({"date": plain_date(facts["date"])} if "date" in facts else {})


def plain_date(cell: str) -> str:
    """As 2025-12-05, if it reads only one way."""
    days = set()
    for order in "dmy", "mdy":
        with suppress(cells.BadCell):
            days.add(when(cell, order).moment.date().isoformat())
    return days.pop() if len(days) == 1 else cell


def is_aside(row: list[str]) -> bool:
    """A rule or a total, which is no sample of what its columns hold."""
    first = next(filter(None, map(str.strip, row)))
    return bool(RULE.fullmatch("".join(row)) or FOOTER.fullmatch(first))


@dataclass
class Table:
    sheet: Sheet
    findings: Findings
    header: list[str]
    header_line: int
    columns: list[Column]
    facts: dict[str, str]

    @classmethod
    def of(cls, sheet: Sheet, top: list[Row], known: FieldCounter, findings: Findings) -> "Table":
        line, header = find_header(sheet, top, known, findings)
        if len(header) > MOST_COLUMNS:
            raise findings.fatal(_("A sheet can have at most %(most)s columns.") % {"most": MOST_COLUMNS}, line)
        above, below = [row for number, row in top if number < line], sheet.top(after=line)
        width = min(max((len(row) for _, row in below), default=0), MOST_COLUMNS)
        header = header or [""] * width
        titles = with_groups(header, above[-1]) if above else header
        columns = columns_of(titles, [row for _, row in below if row != header and not is_aside(row)])
        return cls(sheet, findings, header, line, columns, facts_in(above))

    def body(self) -> Iterator[Row]:
        return dropwhile(lambda each: each[0] <= self.header_line, self.sheet.rows())

    def skipped_between(self, first: int, last: int) -> int:
        return sum(line in self.sheet.left_out for line in range(first + 1, last))

    def distinct(self, *groups: tuple[str, ...]) -> list[dict[str, int]]:
        """For each group of fields, every different cell with the first line that it is on."""
        found: list[dict[str, int]] = [{} for _ in groups]
        wanted = [
            (column.index, cells.setdefault)
            for cells, fields in zip(found, groups, strict=True)
            for column in self.columns
            if column.stem in fields
        ]
        for line, row in self.body():
            for index, note in wanted:
                if index < len(row):
                    note(row[index], line)
        return found

    def rows(self, progress: Progress) -> Iterator[Row]:
        """Each as wide as the header, with one blank cell more."""
        width, previous = len(self.header), self.header_line
        date = next((column.index for column in self.columns if column.field == "date"), width)
        for line, row in self.body():
            if not line % 4096:
                progress(line, self.sheet.lines)
            if len(row) > width and self.sheet.separator and "".join(row[width:]).strip():
                message = _(
                    "The row has more cells than the header. A cell that holds “%(separator)s” needs quotation marks."
                )
                self.findings.fault(message % {"separator": self.sheet.separator}, line)
                continue
            if len(row) != width:
                row[:] = (row + [""] * width)[:width]
            row.append("")
            if row[date][:1].isdigit() and row.count("") < width:
                yield line, row
            elif RULE.fullmatch("".join(row)) or row[:width] == self.header:
                continue
            elif self.is_remark(row, row[date], is_apart=line > previous + 1):
                self.findings.skip(_("a title, total or remark"), line)
                continue
            else:
                yield line, row
            previous = line

    def is_remark(self, row: list[str], date: str, is_apart: bool) -> bool:
        """A lone name straight under the others is an entrant with no place. Any other lone cell is a remark."""
        used = [index for index, cell in enumerate(row) if cell.strip()]
        first = row[used[0]].strip()
        if date.strip() in ("", first):
            if FOOTER.fullmatch(first) and not self.cell(row, "place")[:1].isdigit():
                return True
            if first.lower() in ("total", "totals") and self.cell(row, "player").strip() in ("", first):
                return True
        names = [column.index for column in self.columns if column.field in ("player", "first_name", "last_name")]
        return len(used) == 1 and (used[0] not in names or is_apart)

    def cell(self, row: list[str], field: str) -> str:
        return next((row[column.index] for column in self.columns if column.field == field), "")
