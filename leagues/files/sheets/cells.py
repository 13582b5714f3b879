"""What a cell means: numbers, places, statuses and flags, as people write them."""

import re
import unicodedata
from collections.abc import Mapping
from decimal import Decimal
from functools import lru_cache
from typing import NamedTuple

from django.utils.translation import gettext as _

from leagues import limits, text
from leagues.files.findings import Findings
from leagues.files.layouts.headers import ORDINALS
from leagues.files.sheets.workbook_process import UNSAVED
from leagues.files.spreadsheet import SPREADSHEET_ERROR, unguard
from leagues.models import Bye, PlacesFrom


def meanings(**words: str) -> dict[str, str]:
    return {word: meaning for meaning, listed in words.items() for word in listed.split(", ")}


ABSENT = "absent"  # No seat at all.
# These say more than a seat's status can. What each comes to depends on the rest of its game.
UNPLAYED, FORFEIT, ABANDONED, DISQUALIFIED = "unplayed", "forfeit", "abandoned", "disqualified"
AS_SEAT_STATUS = {FORFEIT: "surrendered", ABANDONED: "left", DISQUALIFIED: "eliminated"}
STATUSES = meanings(
    finished="finished, finish, final, ft, ok, complete, completed, active, played, classified, won, win, "
    "winner, lost, loss",
    eliminated="eliminated, elim, dnf, did not finish, nc, not classified, out, ret, retired",
    disqualified="dq, dsq, disq, dqed, dq'd, disqualified, disqualification, excluded, expelled",
    surrendered="surrendered, surrender, resigned, resign, conceded, concede, dropped, drop, dropped out, withdrew, "
    "withdrawn, wd",
    forfeit="forfeit, forfeited, ff, default, defaulted, walkover, walk over, w/o, wo, kampflos, forfait",
    left="left, quit, booted, kicked",
    abandoned="abandoned, aborted, unfinished, adjourned, suspended",
    unplayed="unplayed, not played, postponed, ppd, pp, p p, cancelled, canceled, canc, called off, void, voided, "
    "annulled, no game, no result, no contest, rained off, rained out, double forfeit, double default, double loss, "
    "fixture, scheduled, rescheduled, upcoming, pending, not started, to be played, in progress, tbd, tba, tbc, "
    "planned, ongoing, not yet played, yet to play, to play, open, unreported, not reported, awaiting result, "
    "abgesagt, both lost, neither, h w, a w, hw, aw",
    absent="bye, dns, did not start, no show, noshow, absent, dnp, did not play",
)
FLAGS = meanings(
    yes="yes, y, true, t, 1, x, ✓, ✔, ✅, ja, oui, si, wahr, vrai", no="no, n, false, f, 0, nein, non, falsch, faux"
)
OUTCOMES = FLAGS | meanings(
    yes="w, win, won, winner, victory, 🏆",
    no="l, loss, lost, lose, loser, defeat",
    draw="d, draw, drawn, drew, tie, tied, remis, stalemate, jigo, 0.5, .5, 0,5, 1⁄2, 1/2, =",
)
COOPERATIVE = FLAGS | meanings(
    won="won, win, w, victory",
    lost="lost, loss, lose, l, defeat",
    yes="co-op, coop, co-operative, cooperative, solo",
    no="competitive",
)
LENGTH = re.compile(
    r"(?:(?P<hours>[0-9]{1,5}) ?(?:h|hrs?|hours?) ?)?"
    r"(?:(?P<minutes>[0-9]{1,7}|[0-9]{1,3}[., ][0-9]{3}) ?(?:m|mins?|minutes?)?)?"
)
NOT_PLAYED = re.compile(
    r"\b(forfeit\w*|walk[ -]?over|w/o|w\.o|by default|postponed|cancell?ed|abandoned|voided|not played|unplayed"
    r"|no[ -]?show|(rained|called) off|rained out|ppd)\b",
    re.IGNORECASE,
)
SEAT_ENDINGS = re.compile(
    r"\b(dq|dsq|dnf|disqualified|conceded|resigned|retired|surrendered|withdrew)\b", re.IGNORECASE
)
DRAWN = re.compile(r"\b(draw|drawn|stalemate|remis|jigo)\b", re.IGNORECASE)
# As in +/-, -:+, 1-0 FF, 1F-0F, 1-0 (def), B+F, P-P and the * of a game that goes on.
NO_GAME = re.compile(r"[-+] ?[-/:]? ?[-+]|[+*?]|vs?\.?|([pa]) ?- ?\1|p|.*[\d+] ?\(?(ff?|def|d|wo|k)\.?\)?(-.*)?")
NOTHING = ("", "-", "--", "n/a", "na", "nan", "null", "none")
PLACE = re.compile(
    r"(?:[=#]|t-?|tied? |joint )? ?(\d+(?:[.,]\d+)?)(?:st|nd|rd|th|[.oa°]|er?)?(?: place)? ?(?:[=t*]|\(tied?\))?"
)
ORDINAL = re.compile(r"\d+(st|nd|rd|th)", re.IGNORECASE)
SHARED_PLACES = re.compile(r"(\d{1,6})\.? ?- ?(\d{1,6})")
NUMBER = re.compile(r"[+-]?(\d+\.?\d*|\.\d+)(e[+-]?\d{1,3})?", re.ASCII)
GROUPED = re.compile(r"[+-]?[1-9]\d{0,2}([., '’])\d{3}(\1\d{3})*((?!\1)[.,]\d+)?")
# A thousand and more, or one and a bit?
TWO_WAYS = re.compile(r"[+-]?[1-9]\d{0,2}([.,])\d{3}")
LONGEST_WORD = 40


class BadCell(ValueError):
    """Its message has a place for the cell's `value`."""


class Figure(NamedTuple):
    """A place or a score, or the status written instead of it."""

    number: float | None = None
    status: str = ""


@lru_cache(4096)
def word(cell: str) -> str:
    folded = text.name_key(unguard(cell.strip())[: LONGEST_WORD + 1])
    return re.sub(r"(?<=\d)\.0+$", "", re.sub("[‐-―−]", "-", folded))


@lru_cache(4096)
def status_word(cell: str) -> str:
    return STATUSES.get(re.sub("[-_]", " ", word(cell)).replace(".", "").strip("()"), "")


def says_unplayed(cell: str) -> bool:
    """Of a cell that speaks for a whole game."""
    is_status = status_word(cell) in (UNPLAYED, FORFEIT, ABANDONED, ABSENT)
    return is_status or bool(NOT_PLAYED.search(cell) or NO_GAME.fullmatch(word(cell)))


def require_value(cell: str) -> None:
    if cell == UNSAVED:
        raise BadCell(_("This formula has no saved value. Open the file in a spreadsheet program and save it again."))
    if SPREADSHEET_ERROR.fullmatch(cell):
        raise BadCell(_("“%(value)s” is a spreadsheet's error. Put the cell right."))


def words(cell: str) -> str:
    tidied = text.tidy(unguard(cell.strip()))
    if len(tidied) > limits.NAME_LENGTH:
        raise BadCell(_("“%(value)s” is too long."))
    require_value(cell.strip())
    return tidied


def label(cell: str) -> str:
    """A reference or a team, which a spreadsheet may have turned from 12 into 12.0."""
    if cell.isascii() and cell.isdecimal() and len(cell) <= limits.NAME_LENGTH:  # As a million references may be.
        return cell
    return re.sub(r"^(\d+)\.0$", r"\1", words(cell))


def uid(cell: str) -> str:
    if len(value := words(cell)) > 64:
        raise BadCell(_("“%(value)s” is too long."))
    return value


def long_text(cell: str) -> str:
    return unguard(cell).strip()


def decimal(cell: str, mark: str) -> Decimal | None:
    digits = word(re.sub(r"(?<=\.\d{3})0+\s*$", "e0", cell.replace("½", ".5")))
    if digits in NOTHING:
        return None
    grouped = GROUPED.fullmatch(unicodedata.normalize("NFKC", cell).strip())
    if grouped and (grouped[1] != mark or grouped[2] or grouped[3]):
        digits = grouped[0].replace(grouped[1], "")
    digits = digits.replace(",", ".")
    if len(digits) > LONGEST_WORD or not NUMBER.fullmatch(digits):
        raise BadCell(_("“%(value)s” is not a number."))
    return Decimal(digits)


def real(cell: str, mark: str) -> float | None:
    return score(cell, mark).number


def link(cell: str) -> str:
    return "" if word(cell) in NOTHING else long_text(cell)


def bye(cell: str) -> str:
    if word(cell) not in Bye.values:
        raise BadCell(_("“%(value)s” should be bye, walkover or blank."))
    return word(cell)


def factor(cell: str, mark: str) -> Decimal | None:
    number = decimal(cell.removesuffix("%"), mark)
    return number / 100 if number and cell.endswith("%") else number


def whole(cell: str) -> int | None:
    number = decimal(re.sub(r"(?i)^\s*(round|rnd|rd|r)\.? ?(?=\d)|\s*(%|days?|rounds?)\s*$", "", cell), "")
    if number is not None and not (abs(number) < 10**15 and number == int(number)):
        raise BadCell(_("“%(value)s” is not a whole number."))
    return None if number is None else int(number)


def score(cell: str, mark: str) -> Figure:
    if status := status_word(cell) or {"p": UNPLAYED, "f": FORFEIT}.get(word(cell)):
        return Figure(None, status)
    if word(cell) == "1/2":
        return Figure(0.5)
    number = decimal(re.sub(r"(?i)(?<=\d)\s*(pts?|points|vps?|%)\.?\s*$", "", cell), mark)
    return Figure(None if number is None else float(number))


def place(cell: str) -> Figure:
    written = word(cell)
    if written in ORDINALS or written == "winner":
        return Figure(ORDINALS.get(written, 1))
    if (status := status_word(cell)) and (status != "finished" or written == status):
        return Figure(None, "eliminated" if status == DISQUALIFIED else status)
    if (shared := SHARED_PLACES.fullmatch(written)) and int(shared[1]) < int(shared[2]):
        return Figure(int(shared[1]))
    found = PLACE.fullmatch(written)
    try:
        number = decimal(found[1] if found else cell, "." if "." in written else "")
    except BadCell:
        raise BadCell(_("“%(value)s” is not a place. Write a number such as 3, 3rd or =3, or DNF.")) from None
    return Figure(None if number is None else float(number))


def tie_break(cell: str, mark: str) -> float | None:
    """A number, a time such as 1:23.4, or yes or no."""
    if re.fullmatch(r"\d{1,4}(:\d\d){1,2}([.,]\d{1,9})?", cell, re.ASCII):
        return sum(float(part) * 60.0**power for power, part in enumerate(cell.replace(",", ".").split(":")[::-1]))
    if word(cell).isalpha() and word(cell) in OUTCOMES:
        return {"yes": 1, "draw": 0.5, "no": 0}[OUTCOMES[word(cell)]]
    return score(cell, mark).number


def is_number(cell: str) -> bool:
    return bool(re.fullmatch(r"[-+−]?([\d.,][\d., ]*½?|½|1/2)%?", cell))


def status(cell: str) -> str:
    if word(cell) not in NOTHING and not status_word(cell):
        raise BadCell(_("“%(value)s” is not a status. Use finished, eliminated, surrendered or left."))
    return status_word(cell)


def flag(cell: str) -> bool | None:
    if word(cell) in NOTHING:
        return None
    if word(cell) not in (*FLAGS, "guest", "private", "draft"):
        raise BadCell(_("“%(value)s” is neither yes nor no."))
    return FLAGS.get(word(cell)) != "no"


def cooperative(cell: str) -> str:
    """Won or lost; yes, where another column says which; or no."""
    if word(cell) not in (*NOTHING, *COOPERATIVE):
        raise BadCell(_("“%(value)s” should be won, lost, yes, no or blank."))
    return COOPERATIVE.get(word(cell), "")


def minutes(cell: str) -> int | None:
    """As in 90, 90 min or 1h 30. Not 1:30, which may be either hours or minutes."""
    if word(cell) in NOTHING:
        return None
    if not (found := LENGTH.fullmatch(word(cell))):
        raise BadCell(_("“%(value)s” is not a length. Write it in minutes, such as 90."))
    return 60 * int(found["hours"] or 0) + int(re.sub("[., ]", "", found["minutes"] or "0")) or None


def places_from(cell: str) -> str:
    if word(cell) not in PlacesFrom.values:
        raise BadCell(_("“%(value)s” should be scores, winners or blank."))
    return word(cell)


def settle_mark(cells: Mapping[str, int], separator: str, findings: Findings) -> str:
    """The decimal mark, from the file's numbers, each with the first line that it is on."""
    marks, unsure = set(), []
    for cell, line in cells.items():
        if found := TWO_WAYS.fullmatch(cell.strip()):
            unsure.append((found[0], found[1], line))
        elif found := re.fullmatch(r"[+-]?(?:\d*|\d+([.,])[\d.,]*)((?!\1)[.,])\d+", cell.strip()):
            marks.add(found[2])
    if len(marks) == 1:
        return marks.pop()
    # A file whose cells are separated by commas does not mark thousands with points.
    unsure = [each for each in unsure if each[1] == "," or separator != ","]
    if not unsure:
        return "."
    number, mark, line = unsure[0]
    as_decimal, as_thousands = _("%(number)s and a fraction") % {"number": number[:-4]}, number.replace(mark, "")
    point, comma = (as_decimal, as_thousands) if mark == "." else (as_thousands, as_decimal)
    question = _("Which decimal mark does “%(number)s”, on line %(line)s, use?") % {"number": number, "line": line}
    choices = [
        ("point", _("A point: it is %(value)s") % {"value": point}),
        ("comma", _("A comma: it is %(value)s") % {"value": comma}),
    ]
    return "," if findings.ask("decimal", question, "--decimal point | --decimal comma", choices) == "comma" else "."
