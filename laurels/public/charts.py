"""The geometry of charts, which the `chart` macro draws as SVG with the figures beneath.

Positions are percentages of the plot, so that a chart fits any width while its text stays one size.
"""

import datetime as dt
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from math import ceil, floor, log10

from django.utils.dateformat import format as format_date

from laurels.web import wording
from leagues.models import League
from leagues.words import gettext as _
from ratings.moments import moment_of
from ratings.stats.career import Career
from ratings.stats.forecast import Tenth
from ratings.stats.win_rates import Periods
from ratings.systems.base import System

MOST_POINTS, MOST_FIGURES = 240, 10
Ticks = list[tuple[float, str]]


@dataclass
class Chart:
    title: str
    figures: Sequence[Sequence[object]]  # The same as text: a row of headings, then the rows.
    y_ticks: Ticks
    x_ticks: Ticks
    line: str = ""
    is_filled: bool = False
    has_diagonal: bool = False
    dots: list[tuple[float, float]] = field(default_factory=list)
    bars: list[tuple[float, float, float, str]] = field(default_factory=list)  # Left, top, width and tooltip.


def round_ticks(low: float, high: float) -> range:
    """A few round whole numbers, the outer two of which take in the range."""
    rough = max(high - low, 4) / 4
    power = 10 ** floor(log10(rough))
    step = next(power * times for times in (1, 2, 5, 10) if power * times >= rough)
    first = floor(low / step)
    return range(first * step, max(ceil(high / step), first + 1) * step + 1, step)


def across(values: Iterable[float], low: float, high: float) -> list[float]:
    scale = 100 / ((high - low) or 1)
    return [round((value - low) * scale * 10) / 10 for value in values]


def y_axis(ticks: range, values: Iterable[float], unit: str = "") -> tuple[Ticks, list[float]]:
    in_thousands = ticks[-1] >= 10_000 and ticks.step >= 1000
    labels = [f"{tick // 1000}k" if in_thousands and tick else f"{tick}{unit}" for tick in ticks]
    return list(zip(across(ticks, ticks[-1], ticks[0]), labels, strict=True)), across(values, ticks[-1], ticks[0])


def polyline(xs: list[float], ys: list[float]) -> str:
    return " ".join(f"{x},{y}" for x, y in zip(xs, ys, strict=True))


def rating_chart(league: League, career: Career, system: System) -> Chart | None:
    """A player's progress. The peak gets a dot."""
    marks = career.marks(system, MOST_POINTS, with_trough=True)
    if len(marks) < 2:
        return None
    nths, moments, values = zip(*marks, strict=True)
    first, last = marks[0].day(league), marks[-1].day(league)
    # Over a few days, a time axis would stack the games on top of each other.
    xs = moments if (last - first).days > 30 else nths
    ticks = year_ticks(league, first, last) or {xs[0]: wording.day(first), xs[-1]: wording.day(last)}
    x_ticks = list(zip(across(ticks, xs[0], xs[-1]), ticks.values(), strict=True))
    (y_ticks, ys), spots = y_axis(round_ticks(min(values), max(values)), values), across(xs, xs[0], xs[-1])
    rows = [(wording.day(mark.day(league)), mark.nth, mark.value) for mark in career.marks(system, MOST_FIGURES)]
    title = _("%(system)s from %(first)s to %(last)s") % {
        "system": system.label,
        "first": rows[0][0],
        "last": rows[-1][0],
    }
    figures, peak = [(_("Date"), _("Game"), system.label), *rows], values.index(max(values))
    return Chart(title, figures, y_ticks, x_ticks, polyline(spots, ys), is_filled=True, dots=[(spots[peak], ys[peak])])


def year_ticks(league: League, first: dt.date, last: dt.date) -> dict[int, str]:
    span = last.year - first.year
    if span < 2:
        return {}
    step = next(step for step in (1, 2, 5, 10, 25, 50, 100, 500) if span <= 5 * step)
    years = [year for year in range(first.year + 1, last.year + 1) if year % step == 0]
    return {moment_of(league.start_of(dt.date(year, 1, 1))): str(year) for year in years}


def activity_chart(periods: Periods) -> Chart | None:
    if not periods.games:
        return None
    by_year, by_month = (_("Games each year"), _("Year"), "Y"), (_("Games each month"), _("Month"), "M Y")
    title, heading, pattern = by_year if periods.is_by_year else by_month
    labels, values = [format_date(day, pattern) for day in periods.games], periods.games.values()
    y_ticks, tops = y_axis(round_ticks(0, max(values)), values)
    slot, rows = 100 / len(values), list(zip(labels, values, strict=True))
    width = min(slot * 0.76, 12)
    bars = [
        (round(slot * (bar + 0.5) - width / 2, 2), top, round(width, 2), "{}: {}".format(*rows[bar]))
        for bar, top in enumerate(tops)
    ]
    every = ceil(len(labels) / 3)  # More labels than this run together on a phone.
    x_ticks = [(round(slot * (bar + 0.5), 1), labels[bar]) for bar in range(every // 2, len(labels), every)]
    return Chart(title, [(heading, _("Games")), *rows], y_ticks, x_ticks, bars=bars)


def calibration_chart(tenths: list[Tenth]) -> Chart:
    """Percentages against percentages, with the diagonal on which perfect forecasts would lie."""
    title = _("How often players won, against the chance that they were given")
    figures = [(_("Forecast"), _("Won")), *((f"{tenth.said:.1f}%", f"{tenth.won:.1f}%") for tenth in tenths)]
    ticks, xs = range(0, 101, 25), across((tenth.said for tenth in tenths), 0, 100)
    y_ticks, ys = y_axis(ticks, (tenth.won for tenth in tenths), "%")
    x_ticks, dots = [(float(tick), f"{tick}%") for tick in ticks], list(zip(xs, ys, strict=True))
    return Chart(title, figures, y_ticks, x_ticks, polyline(xs, ys), has_diagonal=True, dots=dots)
