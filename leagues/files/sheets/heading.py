"""The top of a sheet: which line is the header, and what is written above it."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping
from itertools import pairwise
from statistics import median_high

from django.utils.translation import gettext as _

from leagues import text
from leagues.files.findings import HEADER_LINE, Findings
from leagues.files.layouts.headers import LONGEST_HEADER, recognise, squeezed
from leagues.files.sheets import cells, dates
from leagues.files.sheets.rows import Row, Sheet

MOST_COLUMNS = 1_000
COUNTS = ("rounds", "days", "players")


class HeaderCounter:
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


def extent(row: list[str]) -> int:
    return max((index for index, cell in enumerate(row[:MOST_COLUMNS], 1) if cell.strip()), default=0)


def holds_values(row: list[str]) -> bool:
    return any(
        cells.is_number(cell) or cells.PLACE.fullmatch(cell.lower()) or dates.is_date(cell) for cell in filled(row)
    )


def header_of(sheet: Sheet, top: list[Row], known: HeaderCounter, findings: Findings) -> Row:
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


def likely_header(top: list[Row], known: HeaderCounter) -> Row:
    """The row that names most fields; or else the first that is as wide as the results, if it has only words."""
    rows = [(line, row) for line, row in top if not is_facts(row)] or top
    named = [each for each in rows if known(each[1]) > 1 and not any(map(dates.is_date, filled(each[1])[:2]))]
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
            choices = [
                (str(each), f"{each}: {', '.join(filled(own)[:8])}") for each, own in [(number, row), (line, header)]
            ]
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
            or (field == "date" and dates.is_date(value))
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
            elif dates.is_date(cell):
                bare.setdefault("date", cell)
            elif any(map(str.isalpha, cell)) and not cell.startswith("sep="):
                bare.setdefault("event", cell)
    facts = bare | facts
    return facts | ({"date": plain_date(facts["date"])} if "date" in facts else {})


def plain_date(cell: str) -> str:
    """As 2025-12-05, if it reads only one way."""
    days = set()
    for order in "dmy", "mdy":
        try:
            days.add(dates.when(cell, order).moment.date().isoformat())
        except cells.BadCell:
            continue
    return days.pop() if len(days) == 1 else cell
