"""Dates as people and spreadsheets write them. Day or month first is settled for a whole file, never guessed."""

import datetime as dt
import re
import unicodedata
from collections import Counter
from collections.abc import Mapping
from contextlib import suppress
from functools import lru_cache
from typing import NamedTuple

from dateutil import parser
from django.utils.dates import MONTHS
from django.utils.translation import gettext as _

from leagues import limits
from leagues.files.findings import Findings
from leagues.files.sheets.cells import BadCell

CLOCK = (
    r"(?P<clock>\d{1,2}(?:[:h]\d\d(?::\d\d(?:[.,]\d+)?)?(?: ?[ap]\.?m\.?)?| ?[ap]m))"
    r" ?(?P<zone>z|utc|gmt|(?:utc|gmt) ?[+-]\d(?::\d\d)?|(?:utc|gmt)?[+-]\d\d(?::?\d\d){0,2})?"
)
WITH_TIME = re.compile(rf"(?P<day>.+?)(?:t|,? (?:at )?){CLOCK}")
WEEKDAY = re.compile(r"^(mon|tue|wed|thu|fri|sat|sun)[a-z]*\.?,? ")
YEAR_FIRST = re.compile(r"(\d{4})(?:[-/. 年] ?(\d\d?)[-/. 月] ?(\d\d?)[.日]?|(\d\d)(\d\d))")
YEAR_LAST = re.compile(r"(\d\d?)[-/. ] ?(\d\d?)[-/. ] ?(\d{4}|\d\d)\.?")
SERIAL = re.compile(r"[1-7]\d{4}([.,]\d+)?")
SERIAL_START = dt.datetime(1899, 12, 30)
ISO = re.compile(r"[12]\d{3}-\d\d-\d\d([ T]\d\d:\d\d(:\d\d)?([+-][\d:]+|Z)?)?")
LONGEST_DATE = 60


class When(NamedTuple):
    moment: dt.datetime  # With no zone, it is the league's own time.
    has_time: bool

    @classmethod
    def of(cls, moment: dt.datetime) -> "When":
        """A spreadsheet adds 00:00 to every plain date."""
        return cls(moment, moment.tzinfo is not None or moment.time() != dt.time.min)

    def at(self, zone: dt.tzinfo) -> dt.datetime:
        return self.moment.astimezone(zone) if self.moment.tzinfo else in_zone(self.moment, zone)


@lru_cache(64)
def in_zone(moment: dt.datetime, zone: dt.tzinfo) -> dt.datetime:
    """One copy for all of a day's games."""
    return moment.replace(tzinfo=zone)


def simplified(cell: str) -> str:
    plain = " ".join(unicodedata.normalize("NFKC", cell[:LONGEST_DATE]).lower().split())
    plain = re.sub("[‐-―]", "-", plain).strip("'")
    plain = re.sub(r"(?<=gmt[+-]\d{4}) \(.*", "", plain)  # A browser spells the zone out too.
    # As in the names of files: 2025-03-15_19-30-00, and 250315.
    plain = re.sub(r"[_ t](\d\d)-(\d\d)-(\d\d)$(?<=.{19})", r" \1:\2:\3", plain)
    return re.sub(r"^(\d\d)(\d\d)(\d\d)$", r"\1-\2-\3", plain)


def is_clock_time(cell: str) -> bool:
    return bool(re.fullmatch(CLOCK, simplified(cell)))


def clock_time(cell: str) -> dt.time:
    with suppress(ValueError, OverflowError):
        if found := re.fullmatch(CLOCK, simplified(cell)):
            clock = parser.parse(found["clock"].replace("h", ":")).time().replace(microsecond=0)
            offset = re.sub(r"(?<=[+-])(?=\d\b)", "0", (found["zone"] or "").lstrip("utcgmz ")) or "+00:00"
            return dt.time.fromisoformat(f"{clock}{offset}") if found["zone"] else clock
    raise BadCell(_("“%(value)s” is not a time. Write it like 19:30."))


def is_date(cell: str) -> bool:
    """In either order. A bare number is not, though a spreadsheet may mean one by it."""
    for order in ("dmy", "mdy") if re.search(r"\d", cell) and not re.fullmatch(r"\d+([.,]\d+)?", cell) else ():
        with suppress(BadCell):
            return bool(when(cell, order))
    return False


def when(cell: str, order: str) -> When:
    try:
        moment = dt.datetime.fromisoformat(cell) if ISO.fullmatch(cell) else moment_of(simplified(cell), order)
    except (ValueError, OverflowError):
        raise BadCell(_("“%(value)s” is not a date. Write it like 2025-03-31.")) from None
    if not limits.FIRST_YEAR <= moment.year <= limits.LAST_YEAR:
        raise BadCell(_("The year of “%(value)s” is out of range."))
    return When.of(moment)


def moment_of(cell: str, order: str) -> dt.datetime:
    if SERIAL.fullmatch(cell):
        return SERIAL_START + dt.timedelta(seconds=round(float(cell.replace(",", ".")) * 86_400))
    day, time = day_and_time(cell)
    return dt.datetime.combine(day_of(day, order), clock_time(time) if time else dt.time.min)


def day_and_time(cell: str) -> tuple[str, str]:
    cell = WEEKDAY.sub("", cell)
    found = WITH_TIME.fullmatch(cell)
    return (found["day"], cell[found.start("clock") :]) if found else (cell, "")


def day_of(cell: str, order: str) -> dt.date:
    if found := YEAR_FIRST.fullmatch(cell):
        return dt.date(*map(int, filter(None, found.groups())))
    if found := YEAR_LAST.fullmatch(cell):
        day, month, year = (found[(order or "dmy").index(part) + 1] for part in "dmy")
        return dt.date(int(year) if len(year) == 4 else dt.datetime.strptime(year, "%y").year, int(month), int(day))
    # The parser fills what is missing from its default, so two defaults show whether anything was.
    first, second = (
        parser.parse(cell, default=dt.datetime(2000 + 4 * n, 1 + 2 * n, 1 + n), ignoretz=True) for n in (0, 1)
    )
    if first != second or first.time() != dt.time.min or not re.search("[a-z]{3}", cell):
        raise ValueError(cell)
    return dt.date(first.year, first.month, first.day)


def settle_order(cells: Mapping[str, int], findings: Findings) -> str:
    """From the file's dates, each with the first line that it is on."""
    votes: Counter[str] = Counter()
    unsure, two_digit_years = [], []
    for cell, line in cells.items():
        if not ISO.fullmatch(cell) and (found := YEAR_LAST.fullmatch(day_and_time(simplified(cell))[0])):
            first, second = int(found[1]), int(found[2])
            if len(found[3]) == 2 and "-" in found[0] and first > 12:
                two_digit_years.append((cell.strip(), line))
            elif (first > 12) != (second > 12):
                votes["dmy" if first > 12 else "mdy"] += 1
            elif first != second and 0 < first <= 12 and second:
                unsure.append((cell.strip(), line, first, second))
    if two_digit_years and not votes:  # As in 25-03-15.
        cell, line = two_digit_years[0]
        text = _("Is the day or the year first in “%(date)s”?")
        choices = [("dmy", _("Day first")), ("ymd", _("Year first"))]
    elif unsure and not votes:
        cell, line, first, second = unsure[0]
        text = _("Is the day or the month first in “%(date)s”?")
        choices = [
            ("dmy", _("Day first: %(day)s %(month)s") % {"day": first, "month": MONTHS[second]}),
            ("mdy", _("Month first: %(day)s %(month)s") % {"day": second, "month": MONTHS[first]}),
        ]
    else:
        return findings.options.answers.get("dates") or max(["dmy", "mdy"], key=votes.__getitem__)
    details = [_("It is on line %(line)s. No date in the file settles it.") % {"line": line}] if line else []
    hint = " | ".join(f"--dates {order}" for order, _label in choices)
    return findings.ask("dates", text % {"date": cell}, hint, choices, details=details)
