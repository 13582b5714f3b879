"""Columns whose headers are not the usual ones, but whose cells say who won, or that a game was not played."""

import re

from leagues import text
from leagues.files.layouts.headers import NAME_FIELDS, ORDER_FIELDS, recognise, vocabulary
from leagues.files.layouts.mapping import Column, columns_for
from leagues.files.layouts.sides import words_of
from leagues.files.layouts.verdicts import SCORELINE
from leagues.files.questions.remarks import PLAYED, subject_of
from leagues.files.sheets import cells
from leagues.files.sheets.dates import is_date

WINNING = vocabulary("winner winners won wins win victor victory champion sieger gewinner ganador gagnant winnaar")
# What is won besides the game.
PRELUDES = vocabulary("toss roll lag flip coin bid first initiative break draw last previous predicted award bonus")
SET_HEADER = re.compile(r"(set|game|frame|score|satz|s|g) ?_?\d|\d(st|nd|rd|th) (set|game)", re.IGNORECASE)


def read_by_cells(columns: list[Column]) -> None:
    read_sets(columns)
    for column in (column for column in columns if not column.field and not column.is_chosen):
        if is_a_remark(column, columns):
            column.field = "remark"
        elif not column.title and not columns_for(columns, "date") and column.mostly(is_date):
            column.field = "date"
        elif not columns_for(columns, "winner", "placed", "loser") and columns_for(columns, *ORDER_FIELDS):
            column.field = verdict_in(column, columns)


def read_sets(columns: list[Column]) -> None:
    """Set 1, Set 2 and Set 3 are together the result."""
    sets = [
        column
        for column in columns
        if not column.is_chosen and SET_HEADER.fullmatch(column.title)
        if column.mostly(SCORELINE.match) or not column.samples
    ]
    if sets and sets[0].samples and set(columns_for(columns, "result", "score")) <= set(sets):
        for column in sets:
            column.field = "result" if column is sets[0] else "set"


def is_a_remark(column: Column, columns: list[Column]) -> bool:
    """As in Type over League, Cup and Walkover; Stage over Played and Scheduled; or is_forfeit."""
    subject = subject_of(column)
    if recognise(subject)[0] == "remark" and (subject in PLAYED or cells.status_word(subject)):
        return is_flags(column) or names_a_seat(column, columns)
    if column.holds_numbers or column.mostly(cells.ORDINAL.fullmatch):
        return False
    patterns = [cells.NOT_PLAYED.search]
    # With no column of names, it may be a player's own.
    patterns += [cells.SEAT_ENDINGS.match] if columns_for(columns, *NAME_FIELDS) else []
    patterns += [cells.DRAWN.search] if columns_for(columns, "loser") else []
    statuses = set(map(cells.status_word, column.samples))
    is_progress = statuses >= {"finished", cells.UNPLAYED} and column.mostly(cells.status_word)
    return is_progress or any(pattern(cell) for pattern in patterns for cell in column.samples)


def is_flags(column: Column) -> bool:
    return bool(column.samples) and all(cells.word(cell) in cells.FLAGS for cell in column.samples)


def names_a_seat(column: Column, columns: list[Column]) -> bool:
    names = {text.name_key(cell) for each in columns_for(columns, *NAME_FIELDS) for cell in each.samples}
    return column.mostly(lambda cell: text.name_key(cell) in names)


def verdict_in(column: Column, columns: list[Column]) -> str:
    """The field, if it says who won, so that it is compared with the places or scores."""
    words, written = set(words_of(column.title)), {cells.word(cell) for cell in column.samples}
    if words & PRELUDES:
        return ""
    if words & WINNING and names_a_seat(column, columns):
        return "winner"
    if columns_for(columns, "result") or any(each.seat for each in columns_for(columns, "player")):
        return ""  # In a row per game, nothing says whose a W is.
    if len(words) == 1 and words & WINNING and is_flags(column):
        return "winner"
    outcomes = {cells.OUTCOMES.get(cell) for cell in written}
    return "result" if {"yes", "no"} <= outcomes and None not in outcomes and not written & cells.FLAGS.keys() else ""
