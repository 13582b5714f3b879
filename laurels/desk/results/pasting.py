"""A pasted list of entrants, as it comes from a message or a web page."""

import re
from collections.abc import Collection, Sequence
from typing import NamedTuple

from laurels.web.rows import Row, is_taken

BULLET = re.compile(r"^[-–—*•·] ")
# “1.”, “2)”, “(3)”, “#4”, “5th”, “T6”, “7=”, “8 -”. A bare number may be part of a name, as in “50 Cent”.
NUMBER = re.compile(
    r"(?P<before>[#(=]|T-?)?(?P<place>[1-9]\d{0,5})"
    r"(?:(?P<after>(?:st|nd|rd|th)(?: place)?[.:)=]?(?: [-–—])? |=?[.):,](?: |(?=\D))|= ?| ?[-–—] )| )(?P<name>.+)"
)
DISQUALIFIED = re.compile(r"\b(dq|dq'd|dsq|disqualified)\b", re.IGNORECASE)
MARKED = re.compile(rf"(?P<name>.+?)[ ,:(\[–—-]+(?P<mark>{DISQUALIFIED.pattern})[)\]]?", re.IGNORECASE)
# “Ann & Bob”, or with the team's name first: “Dragons: Ann, Bob, Cy”.
PARTNERS = re.compile(r" [&+/] | and ")
TEAM = re.compile(r"(?P<team>[^:]+): (?P<members>.+)")
MEMBERS = re.compile(rf", (?:and )?|{PARTNERS.pattern}")
FIGURE = re.compile(r"[-+]?\d[\d.,/%-]*")


class Line(NamedTuple):
    whole: str
    name: str
    place: int | None = None
    is_sure: bool = False


def is_table(pasted: str) -> bool:
    """Copied from a spreadsheet with its points, which would otherwise become part of each name."""
    later_cells = (cell for line in pasted.splitlines() for cell in line.strip().split("\t")[1:])
    return any(FIGURE.fullmatch(cell.strip()) for cell in later_cells)


def pasted_rows(lines: Sequence[str], known: Collection[str], first: int) -> list[Row]:
    """A list's own numbers are its places, ties included. A name that the league has is never taken apart."""
    read = [Line(line, line) if line in known else split(BULLET.sub("", line)) for line in lines]
    if not is_numbered(read):
        read = [line if line.is_sure else Line(line.whole, line.whole) for line in read]
    read = [line for line in read if is_taken({"player": line.name})]
    rows = [{"player": line.name} if line.name in known else entrant(line.name) for line in read]
    teams = [[row] if row["player"] in known else members(row, first + at) for at, row in enumerate(rows)]
    if 2 * sum(len(team) > 1 for team in teams) <= len(teams):  # One “Trinidad and Tobago” among others is a name.
        teams = [[row] for row in rows]
    pairs = zip(teams, places(read, first), strict=True)
    return [row | {"place": str(place or "")} for team, place in pairs for row in team]


def members(row: Row, number: int) -> list[Row]:
    named = TEAM.fullmatch(row["player"])
    names = MEMBERS.split(named["members"] if named else row["player"])
    if len(names) < 2 or not (named or PARTNERS.search(row["player"])):
        return [row]
    return [row | {"player": name, "team": named["team"] if named else str(number)} for name in names]


def is_numbered(lines: Sequence[Line]) -> bool:
    """Whether the numbers that start its lines run on as places do, so that bare ones are places too."""
    numbers = sorted(line.place for line in lines if line.place)
    if len(numbers) < 2 or len(numbers) <= len(lines) / 2:
        return False
    return numbers[0] == 1 or all(number <= numbers[0] + index for index, number in enumerate(numbers))


def split(line: str) -> Line:
    if found := NUMBER.fullmatch(line):
        return Line(line, found["name"], int(found["place"]), bool(found["before"] or found["after"]))
    return Line(line, line)


def entrant(name: str) -> Row:
    found = MARKED.fullmatch(name)
    return {"player": found["name"], "award": found["mark"]} if found else {"player": name}


def places(lines: Sequence[Line], first: int) -> Sequence[int | None]:
    """A list that starts again from 1 follows the rows above it. A line that it left unnumbered has no place."""
    numbers = [line.place for line in lines]
    if set(numbers) in ({None}, {1}):  # Markdown numbers every line 1.
        return range(first, first + len(lines))
    offset = first - 1 if 1 in numbers else 0
    return [number and number + offset for number in numbers]
