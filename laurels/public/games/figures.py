"""What the pages of boards and factions share."""

import datetime as dt
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
from dateutil.relativedelta import relativedelta
from django.utils.dateformat import format as format_date
from django.utils.translation import gettext as _

from laurels.public.charts import Chart, bar_chart
from leagues.models import Board, Faction, League, Player
from ratings.engine.records import Array
from ratings.moments import moment_of, time_of
from ratings.stats.win_rates import WinRate

MOST_MONTHS = 60


class RateLine(NamedTuple):
    name: str
    slug: str
    figures: WinRate


def most_games(figures: WinRate) -> tuple[int, int]:
    return -figures.games, -figures.wins


def most_wins(figures: WinRate) -> tuple[int, int]:
    return -figures.wins, figures.games


def top(
    model: type[Player | Board | Faction],
    rates: dict[int, WinRate],
    most: int,
    by: Callable[[WinRate], Any] = most_games,
) -> list[RateLine]:
    """The first few of these players, boards or factions."""
    named, wanted = model.objects, sorted(rates, key=lambda pk: by(rates[pk]))[:most]
    lines = named.filter(id__among=wanted).order_by("plain_name").values_list("id", "name", "slug")
    return sorted((RateLine(name, slug, rates[pk]) for pk, name, slug in lines), key=lambda line: by(line.figures))


def activity(league: League, moments: Array) -> Chart | None:
    """Games by month, or by year where that would be too many bars."""
    if not len(moments):
        return None
    first, last = (league.day_of(time_of(moment)) for moment in (moments.min(), moments.max()))
    months = 12 * (last.year - first.year) + last.month - first.month + 1
    if months <= MOST_MONTHS:
        starts = [first + relativedelta(day=1, months=month) for month in range(months)]
        title, heading, labels = _("Games each month"), _("Month"), [format_date(day, "M Y") for day in starts]
    else:
        starts = [dt.date(year, 1, 1) for year in range(first.year, last.year + 1)]
        title, heading, labels = _("Games each year"), _("Year"), [str(day.year) for day in starts]
    bars = np.searchsorted([moment_of(league.start_of(day)) for day in starts], moments, side="right") - 1
    return bar_chart(title, (heading, _("Games")), labels, np.bincount(bars).tolist())
