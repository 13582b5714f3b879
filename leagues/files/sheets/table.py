"""The table in a sheet: its columns, and its rows among the blanks and footers."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass

from django.utils.translation import gettext as _

from leagues.files.findings import Findings
from leagues.files.layouts.mapping import Column, columns_of
from leagues.files.sheets.heading import MOST_COLUMNS, HeaderCounter, facts_in, header_of, with_groups
from leagues.files.sheets.rows import Row, Sheet

RULE = re.compile(r"[-=_:`\s]*")
FOOTER = re.compile(
    r"\W*((grand |sub)?totals?|sum|summe|gesamt|averages?|avg|mean|count)\W*(\d+|(players|games|entrants)\W*\d*)?"
    r"|\W*(generated|exported|printed|created|powered|last updated) (by|on|at|with|from)\b.*|page \d+( of \d+)?",
    re.IGNORECASE,
)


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
    def of(cls, sheet: Sheet, top: list[Row], known: HeaderCounter, findings: Findings) -> "Table":
        line, header = header_of(sheet, top, known, findings)
        if len(header) > MOST_COLUMNS:
            raise findings.fatal(_("A sheet can have at most %(most)s columns.") % {"most": MOST_COLUMNS}, line)
        above, below = [row for number, row in top if number < line], sheet.top(after=line)
        width = min(max((len(row) for _, row in below), default=0), MOST_COLUMNS)
        header = header or [""] * width
        titles = with_groups(header, above[-1]) if above else header
        columns = columns_of(titles, [row for _, row in below if row != header and not is_aside(row)])
        return cls(sheet, findings, header, line, columns, facts_in(above))

    def body(self) -> Iterator[Row]:
        return (each for each in self.sheet.rows() if each[0] > self.header_line)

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

    def rows(self, progress: Callable[[int, int], None]) -> Iterator[Row]:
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
        filled = [index for index, cell in enumerate(row) if cell.strip()]
        first = row[filled[0]].strip()
        if FOOTER.fullmatch(first) and (date.strip() in ("", first)) and not self.cell(row, "place")[:1].isdigit():
            return True
        if (
            first.lower() in ("total", "totals")
            and date.strip() in ("", first)
            and self.cell(row, "player").strip() in ("", first)
        ):
            return True
        names = [column.index for column in self.columns if column.field in ("player", "first_name", "last_name")]
        return len(filled) == 1 and (filled[0] not in names or is_apart)

    def cell(self, row: list[str], field: str) -> str:
        return next((row[column.index] for column in self.columns if column.field == field), "")
