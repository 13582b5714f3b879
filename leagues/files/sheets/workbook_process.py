"""Run as a program: a workbook in, and out a line of JSON for each visible sheet's name and each of its rows."""

import datetime as dt
import io
import json
import re
import resource
import sys
import zlib
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from itertools import product
from typing import Any, TypeAlias
from xml.etree.ElementTree import Element, ParseError, fromstring, iterparse
from zipfile import BadZipFile, ZipFile

import python_calamine as calamine

Shown: TypeAlias = dict[tuple[int, int], str]  # By row and column, from 0.

UNSAVED = "#UNSAVED!"
DAMAGE = (BadZipFile, ParseError, zlib.error, EOFError, LookupError, ValueError, NotImplementedError)
BUILT_IN_PERCENTAGES = {"9", "10"}
UNREADABLE = 3


def cells_as_shown(data: bytes) -> dict[str, Shown]:
    """By sheet, the cells of an xlsx or ods that the library reads otherwise than the sheet shows them.

    A percentage comes as its fraction, and a formula's error or unsaved value as a blank, which would pass for a bye.
    """
    if not data.startswith(b"PK"):
        return {}
    book = ZipFile(io.BytesIO(data))
    if "content.xml" in book.namelist():
        return in_ods(book.read("content.xml"))
    return in_xlsx(book) if "xl/workbook.xml" in book.namelist() else {}


def local(name: str) -> str:
    return name.rpartition("}")[2]


def attributes(element: Element) -> dict[str, str]:
    return {local(name): value for name, value in element.items()}


def elements_in(xml: bytes, *tags: str) -> Iterator[Element]:
    """Each is let go once it has been used."""
    for _event, element in iterparse(io.BytesIO(xml)):
        if local(element.tag) in tags:
            yield element
            element.clear()


def percentage(fraction: str) -> str:
    return f"{round(float(fraction) * 100, 2):.15g}%"


def in_xlsx(book: ZipFile) -> dict[str, Shown]:
    paths = {each.get("Id"): each.get("Target", "") for each in fromstring(book.read("xl/_rels/workbook.xml.rels"))}
    styles, shown = percent_styles(book), {}
    for sheet in map(attributes, fromstring(book.read("xl/workbook.xml")).iterfind("{*}sheets/{*}sheet")):
        xml = book.read("xl/" + paths[sheet["id"]].removeprefix("/").removeprefix("xl/"))
        if styles or re.search(rb"[<:]f[ >/]", xml):
            shown[sheet["name"]] = dict(in_worksheet(xml, styles))
    return shown


def percent_styles(book: ZipFile) -> set[str]:
    if "xl/styles.xml" not in book.namelist():
        return set()
    styles = fromstring(book.read("xl/styles.xml"))
    formats = BUILT_IN_PERCENTAGES | {
        each.get("numFmtId", "")
        for each in styles.iterfind("{*}numFmts/{*}numFmt")
        if "%" in re.sub(r'"[^"]*"|\\.', "", each.get("formatCode", ""))  # One in quotation marks is only text.
    }
    return {str(at) for at, each in enumerate(styles.iterfind("{*}cellXfs/{*}xf")) if each.get("numFmtId") in formats}


def in_worksheet(xml: bytes, styles: set[str]) -> Iterator[tuple[tuple[int, int], str]]:
    down = 0
    for row in elements_in(xml, "row"):
        down, across = int(row.get("r", down + 1)), 0
        for cell in row:
            across = column_number(cell.get("r", "")) or across + 1
            parts, kind = {local(part.tag): part.text for part in cell}, cell.get("t", "n")
            # A formula that gives blank text has saved that.
            if "f" in parts and not parts.get("v") and (kind == "n" or not parts.keys() & {"v", "is"}):
                yield (down - 1, across - 1), UNSAVED
            elif kind == "n" and cell.get("s", "0") in styles and (value := parts.get("v")):
                yield (down - 1, across - 1), percentage(value)


def column_number(reference: str) -> int:
    letters = reference.rstrip("0123456789").upper()
    return sum((ord(letter) - ord("A") + 1) * 26**power for power, letter in enumerate(reversed(letters)))


def in_ods(xml: bytes) -> dict[str, Shown]:
    shown: dict[str, Shown] = defaultdict(dict)
    own: Shown = {}
    down = 0
    for element in elements_in(xml, "table", "table-row") if re.search(rb'formula=|"percentage"|"error"', xml) else ():
        if local(element.tag) == "table":
            shown[attributes(element)["name"]], own, down = own, {}, 0
            continue
        height, across = int(attributes(element).get("number-rows-repeated", 1)), 0
        for cell in element:
            width = int(attributes(cell).get("number-columns-repeated", 1))
            if text := ods_text(cell):
                own |= dict.fromkeys(product(range(down, down + height), range(across, across + width)), text)
            across += width
        down += height
    return shown


def ods_text(cell: Element) -> str:
    """Blank where the library reads the cell rightly."""
    given, kinds = attributes(cell), [value for name, value in cell.items() if local(name) == "value-type"]
    text = "".join(part for paragraph in cell.iterfind("{*}p") for part in paragraph.itertext()).strip()
    if "error" in kinds or ("formula" in given and re.fullmatch(r"#\S+[!?]|#N/?[AVD]|Err:\d+", text)):
        return text if text in ("#N/A", "#REF!", "#NAME?", "#DIV/0!", "#NUM!") else "#VALUE!"
    if "formula" in given and not kinds and not len(cell):
        return UNSAVED
    return percentage(given["value"]) if "percentage" in kinds and "value" in given else ""


def as_text(cell: object) -> str:
    if isinstance(cell, float):
        # The extra zero keeps 1.234 from being taken for a thousand and more.
        text = f"{cell:.15g}"
        return f"{text}0" if text[-4:-3] == "." and "e" not in text else text
    if isinstance(cell, dt.datetime):
        return str((cell + dt.timedelta(seconds=0.5)).replace(microsecond=0))
    return cell.value if isinstance(cell, calamine.CellError) else str(cell)


def rows_of(book: calamine.CalamineWorkbook, name: str, shown: Shown) -> Iterator[tuple[int, list[str]]]:
    try:
        sheet = book.get_sheet_by_name(name, load_merged_cells=True)
        merged = sheet.merged_cell_ranges
    except calamine.MergedCellsNotSupported:
        sheet, merged = book.get_sheet_by_name(name, load_merged_cells=False), []
    rows: list[list[Any]] = sheet.to_python(skip_empty_area=False, preserve_errors=True)  # Cells of nine types.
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
        book = calamine.CalamineWorkbook.from_filelike(io.BytesIO(data))
        shown = cells_as_shown(data)
        for sheet in book.sheets_metadata:
            if sheet.visible == calamine.SheetVisibleEnum.Visible and sheet.typ == calamine.SheetTypeEnum.WorkSheet:
                print(json.dumps(sheet.name))
                for row in rows_of(book, sheet.name, shown.get(sheet.name, {})):
                    sys.stdout.write(f"{json.dumps(row)}\n")
    except (calamine.CalamineError, OSError, *DAMAGE):
        return UNREADABLE
    return 0


if __name__ == "__main__":
    sys.exit(main(*map(int, sys.argv[1:])))
