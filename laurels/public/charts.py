"""The geometry of charts, which the `chart` macro draws as SVG with the figures beneath.

Positions are percentages of the plot, so that a chart fits any width while its text stays one size.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field
from math import ceil, floor, log10
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from ratings.engine.records import Array

MOST_POINTS = 240


@dataclass
class Chart:
    title: str
    figures: Sequence[Sequence[Any]]  # The same as text: a row of headings, then the rows.
    y_ticks: list[tuple[float, str]]
    x_ticks: list[tuple[float, str]]
    line: str = ""
    is_filled: bool = False
    has_diagonal: bool = False
    dots: list[tuple[float, float]] = field(default_factory=list)
    bars: list[tuple[float, float, float, str]] = field(default_factory=list)  # Left, top, width and tooltip.


def round_ticks(low: float, high: float) -> Array:
    """A few round whole numbers, the outer two of which take in the range."""
    rough = max(high - low, 4) / 4
    power = 10 ** floor(log10(rough))
    step = next(power * times for times in (1, 2, 5, 10) if power * times >= rough)
    first = floor(low / step)
    return np.asarray(np.arange(first, max(ceil(high / step), first + 1) + 1) * step)


def across(values: ArrayLike, low: float, high: float) -> list[float]:
    return list(np.round((np.asarray(values) - low) * (100 / ((high - low) or 1)), 1).tolist())


def y_axis(ticks: Array, values: ArrayLike, unit: str = "") -> tuple[list[tuple[float, str]], list[float]]:
    in_thousands = ticks[-1] >= 10_000 and ticks[1] - ticks[0] >= 1000
    labels = [f"{tick // 1000}k" if in_thousands and tick else f"{tick}{unit}" for tick in ticks.tolist()]
    return list(zip(across(ticks, ticks[-1], ticks[0]), labels, strict=True)), across(values, ticks[-1], ticks[0])


def polyline(xs: list[float], ys: list[float]) -> str:
    return " ".join(f"{x},{y}" for x, y in zip(xs, ys, strict=True))


def telling_points(values: Array) -> Array:
    """Few enough to draw, keeping both ends, the peak and the trough."""
    spread = np.linspace(0, len(values) - 1, min(len(values), MOST_POINTS)).round().astype(int)
    return np.array(sorted({*spread.tolist(), int(values.argmax()), int(values.argmin())}))


def line_chart(
    title: str, xs: Array, values: Array, x_ticks: Sequence[tuple[float, str]], figures: Sequence[Sequence[Any]]
) -> Chart:
    """`xs` rise, and `x_ticks` are on their scale. The peak gets a dot."""
    drawn = telling_points(values)
    y_ticks, ys = y_axis(round_ticks(values.min(), values.max()), values[drawn])
    spots = across(xs[drawn], xs[0], xs[-1])
    places = across([x for x, _ in x_ticks], xs[0], xs[-1])
    labelled = [(place, label) for place, (_, label) in zip(places, x_ticks, strict=True)]
    peak = int(values[drawn].argmax())
    return Chart(title, figures, y_ticks, labelled, polyline(spots, ys), is_filled=True, dots=[(spots[peak], ys[peak])])


def bar_chart(title: str, headings: tuple[str, str], labels: Sequence[str], values: Sequence[int]) -> Chart:
    """One bar for each label, of which there is at least one."""
    y_ticks, tops = y_axis(round_ticks(0, max(values)), values)
    slot, rows = 100 / len(values), list(zip(labels, values, strict=True))
    width = min(slot * 0.76, 12)
    bars = [
        (round(slot * (bar + 0.5) - width / 2, 2), top, round(width, 2), "{}: {}".format(*rows[bar]))
        for bar, top in enumerate(tops)
    ]
    every = ceil(len(labels) / 3)  # More labels than this run together on a phone.
    x_ticks = [(round(slot * (bar + 0.5), 1), labels[bar]) for bar in range(every // 2, len(labels), every)]
    return Chart(title, [headings, *rows], y_ticks, x_ticks, bars=bars)


def calibration_chart(
    title: str, forecast: Sequence[float], happened: Sequence[float], figures: Sequence[Sequence[Any]]
) -> Chart:
    """Percentages against percentages, with the diagonal on which perfect forecasts would lie."""
    ticks = np.arange(0, 101, 25)
    (y_ticks, ys), xs = y_axis(ticks, happened, "%"), across(forecast, 0, 100)
    x_ticks = [(float(tick), f"{tick}%") for tick in ticks.tolist()]
    dots = list(zip(xs, ys, strict=True))
    return Chart(title, figures, y_ticks, x_ticks, polyline(xs, ys), has_diagonal=True, dots=dots)
