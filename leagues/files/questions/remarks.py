"""Columns beside the results, such as Status, Notes and Forfeit, that may say that a game was not played out."""

import re
from collections.abc import Callable

from django.utils.translation import gettext as _

from leagues.files.layouts.headers import SIDES, vocabulary
from leagues.files.layouts.mapping import Column, Layout
from leagues.files.layouts.sides import label_of
from leagues.files.sheets import cells
from leagues.files.sheets.values import Reader, examples

NO_GAME = (cells.UNPLAYED, cells.FORFEIT, cells.ABANDONED)
DRAW = "draw"
DRAWS = ("draw", "drawn", "tie", "tied")
PLAYED = ("played", "finished", "completed")
ASIDES = vocabulary("is was has by game match 1 2 3 4 5 6 a b") | SIDES.keys()


def subject_of(column: Column) -> str:
    """What a header such as is_forfeit, “Conceded by” or “P1 DQ?” is about."""
    return "".join(word for word in label_of(column.title) if word not in ASIDES)


def remark_reader(reader: Reader) -> Callable[[int, list[str]], str]:
    """A function that gives the status which a row's remarks amount to, if any."""
    layout = reader.contents.layout
    left_out = set() if layout == Layout.STANDINGS else ask_about_remarks(reader)
    draws = ask_about_draws(reader)

    def status(column: Column, cell: str) -> str:
        if cell in left_out:
            return cells.UNPLAYED
        if cell in draws or (layout == Layout.WIDE and cells.word(cell) in DRAWS):
            return DRAW
        return status_by_header(column, cell, layout == Layout.LONG) or status_of(cell, layout == Layout.STANDINGS)

    read = reader.columns("remark", status)
    return lambda line, row: next(filter(None, read(line, row)), "")


def status_by_header(column: Column, cell: str, is_a_seat: bool) -> str:
    """Under a header such as Forfeit, anything but no says so. Under Conceded, a number is of goals."""
    written, name = cells.word(cell), subject_of(column)
    is_no = cells.FLAGS.get(written) == "no"
    if name in PLAYED:
        return ("eliminated" if is_a_seat and name != "played" else cells.UNPLAYED) if is_no else ""
    is_a_count = column.holds_numbers and (name in ("conceded", "eliminated") or not {*column.samples} <= {"0", "1"})
    return "" if is_no or is_a_count or written in cells.NOTHING else cells.status_word(name)


def entrant_status(cell: str) -> str:
    return status_of(cell, is_an_entrant=True) or cells.status_word(cell)


def status_of(cell: str, is_an_entrant: bool) -> str:
    if is_an_entrant and re.search(r"(?i)\b(dq|dsq|disqualified)\b", cell):
        return cells.DISQUALIFIED
    status = cells.status_word(cell)
    return status if status in NO_GAME or cells.SEAT_ENDINGS.fullmatch(cell) else ""


def ask_about_remarks(reader: Reader) -> set[str]:
    """“Postponed from May” was played, and “Postponed, rain” was not. Returns the remarks that leave a game out."""
    contents = reader.contents
    is_by_score = not contents.fields & {"place", "placed", "winner", "result"}

    def is_doubtful(cell: str) -> bool:
        status = cells.status_word(cell)
        is_plain = status in NO_GAME or (contents.layout == Layout.LONG and bool(status))
        return not is_plain and bool(cells.NOT_PLAYED.search(cell) or (is_by_score and cells.SEAT_ENDINGS.search(cell)))

    doubtful = {cell.strip(): line for cell, line in reader.remarks.items() if is_doubtful(cell)}
    if not doubtful:
        return set()
    question = _("Some remarks suggest that a game was not played to its end. Should those games count?")
    choices = {"skip": _("No: leave them out"), "keep": _("Yes: as they stand")}
    answer = contents.findings.choose("remarks", question, choices, examples(doubtful))
    return set(doubtful) if answer == "skip" else set()


def ask_about_draws(reader: Reader) -> set[str]:
    """Winner and Loser have to be filled in even after a draw. Returns the remarks that make one."""
    remarks = reader.remarks if "placed" in reader.contents.fields else {}
    drawn = [cell for cell in remarks if cells.DRAWN.search(cell) and cells.word(cell) not in DRAWS]
    doubtful = {cell.strip(): remarks[cell] for cell in drawn}
    question, choices = _("Some remarks speak of a draw. Were those games drawn?"), {"yes": _("Yes"), "no": _("No")}
    is_drawn = doubtful and reader.findings.choose("draws", question, choices, examples(doubtful)) == "yes"
    return set(doubtful) if is_drawn else set()
