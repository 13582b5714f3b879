"""What a system's table is made of. Its page, CSV, JSON, embed and command all follow from its columns."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from decimal import Decimal
from operator import itemgetter
from typing import TYPE_CHECKING, NamedTuple, TypeAlias

import numpy as np

from leagues.models import Board, Faction, Player, Region, Season
from leagues.words import gettext_lazy as _
from ratings.engine.arrays import pick
from ratings.engine.records import Array, Fields
from ratings.engine.scopes import BY_BOARD, BY_SEASON, OVERALL, Scope
from ratings.formulas.numbers import two_places
from ratings.ranking import Figures, LineAmong, Ranking

if TYPE_CHECKING:
    from django_stubs_ext import StrOrPromise

    from ratings.engine.reading import Ratings
    from ratings.systems.base import System

Cell: TypeAlias = int | Decimal | str
Measures: TypeAlias = dict[str, Array]  # Whole numbers, with a row for each standing.
Sheet: TypeAlias = Iterator[Sequence[Cell | None]]  # The headings, and then the rows.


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
    value: Callable[[Figures], Cell]  # In data.
    shown: Callable[[Figures], Cell]  # On pages.
    reads: str  # The one figure that `value` follows from.

    def values(self, figures: Array) -> list[Cell]:
        """Down a whole table, working out each once however many players share it."""
        distinct, rows = np.unique(figures, return_inverse=True)
        cells = np.array([self.value({self.reads: each}) for each in distinct.tolist()], object)
        return list(cells[rows].tolist())


def column(name: str, label: "StrOrPromise", value: Callable[[int], Cell] | None = None, reads: str = "") -> Column:
    """It has the figure of its own name, unless it `reads` another. `value` turns that into its cell."""
    figure = reads or name
    cell: Callable[[Figures], Cell] = (lambda line: value(line[figure])) if value else itemgetter(figure)
    return Column(name, label, cell, cell, figure)


def hundredths(name: str, label: "StrOrPromise") -> Column:
    return column(name, label, two_places)


GAMES, WINS = column("games", _("Games")), column("wins", _("Wins"))


def from_standings(system: "System", ratings: "Ratings", choice: Choice) -> Ranking:
    standings = ratings.table_of(system, *choice.group, ratings.columns)
    columns = {"last_played": standings["last_played"], "form": standings[system.counted.form]}
    now = ranked_by(system, ratings, choice, standings, columns | system.measures(standings))
    least = minimum_in(system, ratings, choice)
    return replace(now, earlier=lambda now: earlier(system, now, ratings.recent(*choice.group)).with_minimum(least))


def line_from_standings(system: "System", ratings: "Ratings", choice: Choice, player: Player) -> LineAmong | None:
    """Everyone's merits give the rank. The other measures are worked out for this player alone."""
    standings = ratings.table_of(system, *choice.group, ratings.columns)
    found = ranked_by(system, ratings, choice, standings, system.merits(standings)).line_among(player)
    if found:
        players = standings["player"]
        own = OneRow(standings, int(np.searchsorted(players, players.dtype.type(player.pk))))
        found.line.figures = {name: each.item() for name, each in system.measures(own).items()} | {**found.line.figures}
    return found


@dataclass
class OneRow:
    standings: Fields
    row: int

    def __getitem__(self, field: str) -> Array:
        return self.standings[field][self.row : self.row + 1]


def ranked_by(system: "System", ratings: "Ratings", choice: Choice, standings: Fields, measures: Measures) -> Ranking:
    """A table of those with at least one game that counts for the system."""
    columns = {"player": standings["player"], "games": standings[system.counted.games], **measures}
    # These two are read whole, again and again, which is several times quicker once they sit together.
    columns |= {name: np.ascontiguousarray(columns[name]) for name in ("player", system.order[0])}
    listed = columns["games"] > 0
    if not listed.all():
        columns = {name: each[listed] for name, each in columns.items()}
    return Ranking(ratings, columns, system.order).with_minimum(minimum_in(system, ratings, choice))


def minimum_in(system: "System", ratings: "Ratings", choice: Choice) -> int:
    return ratings.league_in(*choice.group).minimum_games if system.has_minimum and not choice.board else 0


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
