"""The one ranking: every table, at any date, is columns of numbers and an order among them."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple, Protocol, TypeAlias

import numpy as np

from leagues.models import Player
from ratings.engine.arrays import count_ahead, first_of_run
from ratings.engine.records import Array

FAR_BEHIND = 2**50  # More than any two players' first measures differ by.
Name: TypeAlias = tuple[int, str, str, str]  # A player's id, plain name, name and slug.


class Roll(Protocol):
    """What a ranking asks of its Ratings."""

    def names(self, player_ids: list[int]) -> list[Name]: ...

    def alphabetical(self) -> tuple[Array, Array]: ...

    def register(self) -> tuple[Array, list[str]]: ...


class Figures(Protocol):
    """A Line, or its `figures`, which are quicker to read."""

    def __getitem__(self, column: str, /) -> int: ...


@dataclass(slots=True)
class Line:
    """One player's line in a table. `line["games"]` is their figure in a column of the ranking."""

    player: int
    name: str
    slug: str
    rank: int | None  # None while they are provisional.
    figures: Mapping[str, int]
    movement: int | None = 0  # Places gained in the latest week of play; None for one newly ranked.

    def __getitem__(self, column: str) -> int:
        return (self.rank or 0) if column == "rank" else self.figures[column]


class LineAmong(NamedTuple):
    line: Line
    ranked: int  # How many in its table have a rank.


@dataclass
class Ranking:
    """`columns` has "player", sorted, and "value". `order` names the columns that decide rank, higher first.

    The arrays, and the methods that take or give rows, are for this package. The site reads lines and counts.
    """

    roll: Roll
    columns: dict[str, Array]
    order: Sequence[str]
    # Gives this table as it was before the latest week of play, for those that show movement.
    earlier: Callable[["Ranking"], "Ranking"] | None = None
    passing: Array | None = None  # The rows that filters have left, if any were applied.

    def __len__(self) -> int:
        return len(self.columns["player"] if self.passing is None else self.passing)

    @property
    def rows(self) -> Array:
        return np.arange(len(self)) if self.passing is None else self.passing

    @property
    def is_filtered(self) -> bool:
        return len(self) < len(self.columns["player"])

    def at_least(self, column: str, least: int) -> "Ranking":
        """The same table with fewer players listed, which never changes a rank."""
        rows = self.rows
        return replace(self, passing=rows[self.columns[column][rows] >= least])

    def with_minimum(self, games: int) -> "Ranking":
        """Those with fewer games are provisional: they come last, and the ranks close up."""
        if not games:
            return self
        to_go = np.maximum(games - self.columns["games"], 0)
        merit = self.columns[self.order[0]] - FAR_BEHIND * (to_go > 0)
        columns = {**self.columns, "games_to_go": to_go, "merit": merit}
        return replace(self, columns=columns, order=("merit", *self.order[1:]))

    def is_ranked(self, rows: Array) -> Array:
        return self.columns["games_to_go"][rows] == 0 if "games_to_go" in self.columns else np.ones(len(rows), bool)

    @property
    def ranked_count(self) -> int:
        return int(np.count_nonzero(self.is_ranked(self.rows))) if "games_to_go" in self.columns else len(self)

    def players(self) -> list[int]:
        return list(self.columns["player"][self.rows].tolist())

    def rows_of(self, player_ids: Sequence[int] | Array) -> Array:
        """Each player's row, or -1 where they are not in the table."""
        listed = self.columns["player"]
        if not len(listed):
            return np.full(len(player_ids), -1)
        rows = np.searchsorted(listed, np.asarray(player_ids, listed.dtype))  # Of one type, or it copies the table's.
        return np.where(listed.take(rows, mode="clip") == player_ids, rows, -1)

    def ranks(self, rows: Array) -> Array:
        """Shared by equals; 0 if provisional."""
        if not len(rows):
            return rows
        return np.asarray((1 + count_ahead([self.columns[name] for name in self.order], rows)) * self.is_ranked(rows))

    def ahead_and_level(self, row: int, rows: Array | None) -> tuple[int, Array]:
        """How many of `rows`, or else of all, are ahead of this one, and which are level. That takes no sorting."""
        ahead = 0
        for measure in (self.columns[name] for name in self.order):
            values = measure if rows is None else measure[rows]
            level = np.flatnonzero(values == measure[row])
            ahead, rows = ahead + int(np.count_nonzero(values > measure[row])), level if rows is None else rows[level]
        return ahead, np.asarray(rows)

    def line_of(self, player: Player) -> Line | None:
        """Whether or not the filters list them."""
        rows = self.rows_of([player.pk])
        if rows[0] < 0:
            return None
        ahead, _level = self.ahead_and_level(rows[0], None)
        rank = ahead + 1 if self.is_ranked(rows)[0] else None
        return Line(player.pk, player.name, player.slug, rank, self.figures(rows)[0])

    def line_among(self, player: Player) -> LineAmong | None:
        line = self.line_of(player)
        return LineAmong(line, self.ranked_count) if line else None

    def lines(
        self, start: int = 0, stop: int | None = None, sort: str = "rank", with_movement: bool = False
    ) -> list[Line]:
        """A slice of the table, with equals by name. `sort` is "rank", "name" or a column; "-" in front reverses it."""
        stop = len(self) if stop is None else min(stop, len(self))
        if start >= stop:
            return []
        if sort.removeprefix("-") == "name":
            rows = self.in_order_of_name()[:: -1 if sort == "-name" else 1][start:stop]
            named = self.by_name(rows, np.arange(len(rows)))
        else:
            rows, skipped, groups = self.candidates(self.rows, start, stop, sort)
            named = self.by_name(rows, groups)[start - skipped : stop - skipped]
        rows = self.rows_of([name[0] for name in named])
        ranks = self.ranks(rows)
        moves = self.movement(self.earlier(self), rows, ranks) if with_movement and self.earlier else [0] * len(rows)
        facts = zip(named, (rank or None for rank in ranks.tolist()), self.figures(rows), moves, strict=True)
        return [Line(pk, name, slug, rank, figures, moved) for (pk, _, name, slug), rank, figures, moved in facts]

    def whole(self, sort: str = "rank") -> tuple[Array, list[str]]:
        """The rows of all the `lines`, in the same order, and their players' names."""
        if not len(self):
            return self.rows, []
        players, names = self.roll.register()
        found, positions = self.rows_of(players), np.full(len(self.columns["player"]), -1)
        positions[found[found >= 0]] = np.flatnonzero(found >= 0)
        if sort.removeprefix("-") == "name":
            rows = self.in_order_of_name()[:: -1 if sort == "-name" else 1]
        else:
            rows, _skipped, groups = self.candidates(self.rows, 0, len(self), sort)
            rows = rows[np.argsort(groups * (len(names) + 1) + positions[rows])]
        rows = rows[positions[rows] >= 0]
        return rows, [names[at] for at in positions[rows].tolist()]

    def in_order_of_name(self) -> Array:
        """The rows that are listed."""
        players, positions = self.roll.alphabetical()
        rows = np.empty(len(players), int)
        rows[positions] = self.rows_of(players)
        return rows[np.isin(rows, self.rows)]

    def figures(self, rows: Array) -> list[dict[str, int]]:
        values = (column[rows].tolist() for column in self.columns.values())
        return [dict(zip(self.columns, each, strict=True)) for each in zip(*values, strict=True)]

    def position_of(self, player_id: int) -> int | None:
        """How many lines come before the player's, in rank order."""
        rows, (own,) = self.rows, self.rows_of([player_id])
        if own not in rows:
            return None
        ahead, rows = self.ahead_and_level(own, rows)
        level = [name[0] for name in self.by_name(rows, np.zeros(len(rows), int))]
        return ahead + level.index(player_id) if player_id in level else None

    def candidates(self, rows: Array, start: int, stop: int, sort: str) -> tuple[Array, int, Array]:
        """The rows that could be in the slice whatever their names, how many precede them, and their tied groups."""
        column, sign = sort.removeprefix("-"), -1 if sort.startswith("-") else 1
        keys = [(self.columns[name], -sign if column == "rank" else -1) for name in self.order]
        if column != "rank":
            keys.insert(0, (self.provisional_last(column, sign), sign))
        skipped = 0
        for key, direction in keys:
            values = key[rows].astype(np.int64, copy=False) * direction
            low, high = np.sort(values)[[start - skipped, stop - 1 - skipped]]
            rows, skipped = rows[(values >= low) & (values <= high)], skipped + int((values < low).sum())
            if low != high:  # Otherwise all that are left are level, and the next key can narrow them.
                break
        near = [key[rows].astype(np.int64) * direction for key, direction in keys]
        order = np.lexsort(near[::-1])
        groups = first_of_run(*(key[order] for key in near))
        wanted = (groups >= groups[start - skipped]) & (groups <= groups[stop - 1 - skipped])
        return rows[order][wanted], skipped + int(groups[start - skipped]), groups[wanted]

    def provisional_last(self, column: str, sign: int) -> Array:
        """One lucky game must not head the table when it is sorted by a figure."""
        values, to_go = self.columns[column], self.columns.get("games_to_go")
        return values if to_go is None else np.asarray(values + sign * FAR_BEHIND * (to_go > 0))

    def by_name(self, rows: Array, groups: Array) -> list[Name]:
        """Within each group."""
        group_of = dict(zip(self.columns["player"][rows].tolist(), groups.tolist(), strict=True))
        return sorted(self.roll.names(list(group_of)), key=lambda name: (group_of[name[0]], name[1], name[2], name[0]))

    def movement(self, earlier: "Ranking", rows: Array, ranks: Array) -> list[int | None]:
        old_rows = earlier.rows_of(self.columns["player"][rows])
        old_ranks = np.zeros(len(rows), int)
        old_ranks[old_rows >= 0] = earlier.ranks(old_rows[old_rows >= 0])
        pairs = zip(old_ranks.tolist(), ranks.tolist(), strict=True)
        return [0 if not new else old - new if old else None for old, new in pairs]
