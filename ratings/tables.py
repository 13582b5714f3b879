"""What a system's table is made of. Its page, CSV, JSON, embed and command all follow from its columns."""

from collections.abc import Callable
from dataclasses import replace
from decimal import Decimal
from operator import itemgetter
from typing import TYPE_CHECKING, NamedTuple, TypeAlias

import numpy as np

from leagues.models import Board, Faction, Region, Season
from leagues.words import gettext_lazy as _
from ratings.engine.arrays import pick
from ratings.engine.records import Array
from ratings.engine.scopes import BY_BOARD, BY_SEASON, OVERALL, Scope
from ratings.formulas.numbers import two_places
from ratings.ranking import Line, Ranking

if TYPE_CHECKING:
    from django_stubs_ext import StrOrPromise

    from ratings.engine.reading import Ratings
    from ratings.systems.base import System

Cell: TypeAlias = int | Decimal | str
Measures: TypeAlias = dict[str, Array]  # Whole numbers, with a row for each standing.


class Choice(NamedTuple):
    """Which of a table's versions is wanted."""

    board: Board | None = None
    season: Season | None = None
    faction: Faction | None = None
    region: Region | None = None

    @property
    def group(self) -> tuple[Scope, int]:
        """Whose standings make a game system's table."""
        if self.season:
            return BY_SEASON, self.season.pk
        return (BY_BOARD, self.board.pk) if self.board else (OVERALL, 0)


class Column(NamedTuple):
    name: str  # In data. Where the ranking has a column of this name, the table can be sorted by it.
    label: "StrOrPromise"
    value: Callable[[Line], Cell]  # In data.
    shown: Callable[[Line], Cell]  # On pages.


def column(name: str, label: "StrOrPromise", value: Callable[[Line], Cell] | None = None) -> Column:
    return Column(name, label, value or itemgetter(name), value or itemgetter(name))


def hundredths(name: str, label: "StrOrPromise") -> Column:
    return column(name, label, lambda line: two_places(line[name]))


GAMES, WINS = column("games", _("Games")), column("wins", _("Wins"))


def from_standings(system: "System", ratings: "Ratings", choice: Choice) -> Ranking:
    """A table of those with at least one game that counts for the system."""
    standings = ratings.table_of(system, *choice.group)
    games = standings[system.counted.games]
    columns = {name: standings[name] for name in ("player", "last_played")}
    columns |= {"form": standings[system.counted.form], "games": games, **system.measures(standings)}
    # These two are read whole, again and again, which is several times quicker once they sit together.
    columns |= {name: np.ascontiguousarray(columns[name]) for name in ("player", system.order[0])}
    listed = games > 0
    if not listed.all():
        columns = {name: each[listed] for name, each in columns.items()}
    least = ratings.league_in(*choice.group).minimum_games if system.has_minimum and not choice.board else 0
    now = Ranking(ratings, columns, system.order).with_minimum(least)
    return replace(now, earlier=lambda now: earlier(system, now, ratings.recent(*choice.group)).with_minimum(least))


def earlier(system: "System", now: Ranking, before: Array) -> Ranking:
    """Only those who have played since are put back, and only in the columns that are compared."""
    rows = now.rows_of(before["player"])
    before, rows = pick(before, rows >= 0), rows[rows >= 0]
    columns = {"player": now.columns["player"]}
    for name, old in {**system.measures(before), "games": before[system.counted.games]}.items():
        if name in (*system.order, "value", "shown", "games"):
            columns[name] = now.columns[name].copy()
            columns[name][rows] = old
    listed = columns["games"] > 0
    return Ranking(now.roll, {name: each[listed] for name, each in columns.items()}, system.order)
