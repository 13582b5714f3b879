"""Columns beside the results, such as Status, Notes and Forfeit, that may say that a game was not played out."""

import re
from collections.abc import Callable
from functools import partial

from django.utils.translation import gettext as _

from leagues.files import cells
from leagues.files.headers import squeezed
from leagues.files.mapping import Column, Layout
from leagues.files.values import Reader, examples

SEAT_ENDINGS = re.compile(r"\b(dq|dsq|dnf|disqualified|conceded|resigned)\b", re.IGNORECASE)
NO_GAME = (cells.UNPLAYED, cells.FORFEIT, cells.ABANDONED)
DRAW = "draw"


def remark_reader(reader: Reader) -> Callable[[int, list[str]], str]:
    """A function that gives the status which a row's remarks amount to, if any."""
    layout = reader.contents.layout
    left_out = set() if layout == Layout.STANDINGS else ask_about_remarks(reader)

    def status(column: Column, cell: str) -> str:
        if cell in left_out:
            return cells.UNPLAYED
        if layout == Layout.WIDE and cells.word(cell) in ("draw", "drawn", "tie", "tied"):
            return DRAW
        return status_by_header(column, cell, layout == Layout.LONG) or status_of(cell, layout == Layout.STANDINGS)

    read = reader.each("remark", lambda column: partial(status, column))
    return lambda line, row: next(filter(None, read(line, row)), "")


def status_by_header(column: Column, cell: str, is_a_seat: bool) -> str:
    """Under a header such as Forfeit, anything but no says so. Under Conceded, a number is of goals."""
    written, name = cells.word(cell), squeezed(column.title)
    is_no = cells.FLAGS.get(written) == "no"
    if name in ("played", "finished", "completed"):
        return ("eliminated" if is_a_seat and name != "played" else cells.UNPLAYED) if is_no else ""
    is_a_count = column.holds_numbers and (name in ("conceded", "eliminated") or not {*column.samples} <= {"0", "1"})
    return "" if is_no or is_a_count or written in cells.NOTHING else cells.status_word(column.title)


def status_of(cell: str, is_an_entrant: bool) -> str:
    if is_an_entrant and re.search(r"(?i)\b(dq|dsq|disqualified)\b", cell):
        return cells.DISQUALIFIED
    status = cells.status_word(cell)
    return status if status in NO_GAME or SEAT_ENDINGS.fullmatch(cell) else ""


def ask_about_remarks(reader: Reader) -> set[str]:
    """“Postponed from May” was played, and “Postponed, rain” was not. Returns the remarks that leave a game out."""
    contents = reader.contents
    is_by_score = not contents.fields & {"place", "placed", "winner", "result"}

    def is_doubtful(cell: str) -> bool:
        status = cells.status_word(cell)
        is_plain = status in NO_GAME or (contents.layout == Layout.LONG and bool(status))
        return not is_plain and bool(cells.NOT_PLAYED.search(cell) or (is_by_score and SEAT_ENDINGS.search(cell)))

    doubtful = {cell.strip(): line for cell, line in reader.remarks.items() if is_doubtful(cell)}
    if not doubtful:
        return set()
    answer = contents.findings.choose(
        "remarks",
        _("Some remarks suggest that a game was not played to its end. Should those games count?"),
        {"skip": _("No: leave them out"), "keep": _("Yes: as they stand")},
        examples(doubtful),
    )
    return set(doubtful) if answer == "skip" else set()
