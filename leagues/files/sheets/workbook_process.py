"""Run as a program: a workbook in, and out a line of JSON for each visible sheet's name and each of its rows."""

import datetime as dt
import io
import json
import resource
import sys
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from python_calamine import (
    CalamineError,
    CalamineSheet,
    CalamineWorkbook,
    CellError,
    MergedCellsNotSupported,
    SheetTypeEnum,
    SheetVisibleEnum,
)

from leagues.files.sheets.workbook_cells import DAMAGE, Shown, cells_as_shown

UNREADABLE = 3


def as_text(cell: object) -> str:
    if isinstance(cell, float):
        # The extra zero keeps 1.234 from being taken for a thousand and more.
        text = f"{cell:.15g}"
        return f"{text}0" if text[-4:-3] == "." and "e" not in text else text
    if isinstance(cell, dt.datetime):
        return str((cell + dt.timedelta(seconds=0.5)).replace(microsecond=0))
    return cell.value if isinstance(cell, CellError) else str(cell)


def rows_of(book: CalamineWorkbook, name: str, shown: Shown) -> Iterator[tuple[int, list[str]]]:
    sheet: CalamineSheet
    try:
        sheet = book.get_sheet_by_name(name, load_merged_cells=True)
        merged = sheet.merged_cell_ranges
    except MergedCellsNotSupported:
        sheet, merged = book.get_sheet_by_name(name, load_merged_cells=False), []
    rows: list[list[Any]] = sheet.to_python(skip_empty_area=False, preserve_errors=True)
    for (down, across), cell in shown.items():
        rows += [[] for _ in range(down + 1 - len(rows))]
        rows[down] += [""] * (across + 1 - len(rows[down]))
        rows[down][across] = cell
    # A cell merged down several rows, such as a date, belongs to each of them.
    for (first, column), (last, _) in merged:
        for row in rows[first + 1 : last + 1]:
            row[column : column + 1] = rows[first][column : column + 1]
    for number, row in enumerate(rows, 1):
        if row.count("") < len(row):
            yield number, [as_text(cell) for cell in row]


def main(memory: int, seconds: int) -> int:
    # On data, not on address space, of which files that the system maps in, such as its locales, can take any amount.
    for limit, most in (resource.RLIMIT_DATA, memory), (resource.RLIMIT_CPU, seconds), (resource.RLIMIT_CORE, 0):
        with suppress(ValueError):  # The system's own limit is lower.
            resource.setrlimit(limit, (most, most))
    try:
        data = sys.stdin.buffer.read()
        book = CalamineWorkbook.from_filelike(io.BytesIO(data))
        shown = cells_as_shown(data)
        for sheet in book.sheets_metadata:
            if sheet.visible == SheetVisibleEnum.Visible and sheet.typ == SheetTypeEnum.WorkSheet:
                print(json.dumps(sheet.name))
                sys.stdout.writelines(
                    f"{json.dumps(row)}\n" for row in rows_of(book, sheet.name, shown.get(sheet.name, {}))
                )
    except (CalamineError, OSError, *DAMAGE):
        return UNREADABLE
    return 0


if __name__ == "__main__":
    sys.exit(main(*map(int, sys.argv[1:])))
