"""What the pages of boards and factions share."""

from collections.abc import Callable
from typing import NamedTuple

from django.utils.dateformat import format as format_date
from django.utils.translation import gettext as _

from laurels.public.charts import Chart, bar_chart
from leagues.models import Board, Faction, Player
from ratings.stats.win_rates import Periods, WinRate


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
    by: Callable[[WinRate], tuple[int, int]] = most_games,
) -> list[RateLine]:
    """The first few of these players, boards or factions."""
    named, wanted = model.objects, sorted(rates, key=lambda pk: by(rates[pk]))[:most]
    lines = named.filter(id__among=wanted).order_by("plain_name").values_list("id", "name", "slug")
    return sorted((RateLine(name, slug, rates[pk]) for pk, name, slug in lines), key=lambda line: by(line.figures))


def activity_chart(periods: Periods) -> Chart | None:
    if not periods.games:
        return None
    by_year, by_month = (_("Games each year"), _("Year"), "Y"), (_("Games each month"), _("Month"), "M Y")
    title, heading, pattern = by_year if periods.is_by_year else by_month
    labels = [format_date(day, pattern) for day in periods.games]
    return bar_chart(title, (heading, _("Games")), labels, list(periods.games.values()))
