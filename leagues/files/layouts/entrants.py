"""The columns of an event's standings that would mean something else in a sheet of games."""

import re

from leagues.files.layouts.headers import squeezed
from leagues.files.layouts.mapping import Column, columns_for, unchosen
from leagues.files.sheets import cells

FIGURES = cells.meanings(
    wins="wins, win, won, w, matcheswon",
    draws="draws, draw, drawn, d, ties, tied",
    losses="losses, loss, lost, l, matcheslost",
    second_score="kills, kp, attrition, attritionpoints, totalkillpoints",
    list_link="list, armylist, listurl, armylisturl, decklist",
)
MEMBER = re.compile("player|name|p[0-9]", re.IGNORECASE)
FRACTION = re.compile(r"[.,⁄/]\d|%")
WEB_ADDRESS = re.compile("https?://", re.IGNORECASE)


def read_figures(columns: list[Column]) -> None:
    """No season points rest on these, so a column that holds something else is ignored, not refused."""
    for column in unchosen(columns):
        field = FIGURES.get(squeezed(column.title), column.field)
        if field in FIGURES.values():
            column.field = field if holds(column, field) else ""


def holds(column: Column, field: str) -> bool:
    is_empty = all(cells.word(cell) in cells.NOTHING for cell in column.samples)
    if field in ("list_link", "second_score"):
        return is_empty or column.mostly(WEB_ADDRESS.match if field == "list_link" else cells.is_number)
    # Half a win for a draw is no count of wins.
    return is_empty or (column.holds_numbers and not any(FRACTION.search(cells.word(cell)) for cell in column.samples))


def read_members(columns: list[Column]) -> None:
    """Player 1 and Player 2 are partners, where their row has one place and nothing else says who won."""
    members = columns_for(columns, "player")
    places = [each for each in columns if each.field == "place" and each.title != "#" and each.mostly(is_a_place)]
    figures = [each for each in columns_for(columns, "score", "winner", "result") if not each.holds_numbers]
    numbered = [each for each in columns_for(columns, "score", "winner", "result", "place") if each.seat]
    is_a_game = figures or numbered or columns_for(columns, "game", "round", "result", "placed", "loser")
    if places and not is_a_game and members[1:] and all(MEMBER.match(each.title) and each.seat for each in members):
        for column in members:
            column.field = "player" if column is members[0] else "partner"


def is_a_place(cell: str) -> bool:
    return bool(cells.PLACE.fullmatch(cells.word(cell)))
