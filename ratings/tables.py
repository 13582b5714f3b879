"""Each table, described once. Its page, CSV, JSON, embed and command all follow from this."""

from collections.abc import Callable
from dataclasses import dataclass
from operator import itemgetter
from typing import Any, NamedTuple

import numpy as np
from django.utils.translation import gettext_lazy as _

from leagues.db import whole_numbers
from leagues.models import Board, Faction, League, Season
from ratings.engine.arrays import pick
from ratings.engine.reading import Ratings
from ratings.engine.records import Array
from ratings.engine.scopes import scope_of
from ratings.formulas import h_rating, pgp
from ratings.formulas.numbers import scaled, two_places
from ratings.ranking import Line, Ranking
from ratings.seasons import totals
from ratings.systems import SYSTEMS
from ratings.systems.contenders import HOLDERS
from ratings.systems.score import score_order
from ratings.titles import elo_title, pgp_title

Columns = dict[str, Array]


class Choice(NamedTuple):
    """Which of a table's versions is wanted."""

    board: Board | None = None
    season: Season | None = None
    faction: Faction | None = None


class Column(NamedTuple):
    name: str  # In data. Where the ranking has a column of this name, the table can be sorted by it.
    label: Any
    value: Callable[[Line], Any]


def whole(name: str, label: Any) -> Column:
    return Column(name, label, itemgetter(name))


def hundredths(name: str, label: Any) -> Column:
    return Column(name, label, lambda line: two_places(line[name]))


@dataclass(frozen=True)
class Table:
    name: str
    label: Any
    columns: tuple[Column, ...]  # After rank and player. The first is the value.
    rank: Callable[[Ratings, Choice], Ranking]
    by_board: bool = False
    by_season: bool = False

    def is_used_by(self, league: League) -> bool:
        return bool(getattr(league, f"uses_{self.name.replace('-', '_')}"))

    @property
    def header(self) -> list[str]:
        return ["rank", "player", *(column.name for column in self.columns)]

    def row(self, line: Line) -> list[Any]:
        return [line["rank"], line["name"], *(column.value(line) for column in self.columns)]


def from_standings(
    system: str, measures: Callable[[Array], Columns], *order: str
) -> Callable[[Ratings, Choice], Ranking]:
    """A table of those with at least game that counts for the system."""
    games, form = SYSTEMS[system].counted[:2]

    def ranking(ratings: Ratings, standings: Array) -> Ranking:
        common = {name: standings[name] for name in ("player", "last_played")}
        common["form"] = standings[form]
        columns, listed = {**common, "games": standings[games], **measures(standings)}, standings[games] > 0
        # These two are read whole, again and again, which is several times quicker once they sit together.
        columns |= {name: np.ascontiguousarray(columns[name]) for name in ("player", order[0])}
        if not listed.all():
            columns = {name: column[listed] for name, column in columns.items()}
        return Ranking(ratings.names, columns, order)

    def rank(ratings: Ratings, choice: Choice) -> Ranking:
        board_id = choice.board.pk if choice.board else 0
        standings = ratings.standings(scope_of(board_id), board_id)
        now = ranking(ratings, standings if ratings.has(SYSTEMS[system]) else standings[:0])
        now.earlier = lambda table: earlier(table, ratings.recent(board_id))
        return now

    def earlier(now: Ranking, before: Array) -> Ranking:
        """Only those who have played since are put back, and only in the columns that are compared."""
        rows = now.rows_of(before["player"])
        before, rows = pick(before, rows >= 0), rows[rows >= 0]
        columns = {"player": now.columns["player"]}
        for name, old in measures(before).items():
            if name in (*order, "value", "shown"):
                columns[name] = now.columns[name].copy()
                columns[name][rows] = old
        listed = np.ones(len(now), bool)
        listed[rows] = before[games] > 0
        return Ranking(now.names, {name: column[listed] for name, column in columns.items()}, order)

    return rank


def score_measures(standings: Array) -> Columns:
    score, h, last_scored = score_order(standings)
    return {"value": score, "h_rating": h, "last_scored": last_scored, "wins": standings["wins"]}


def h_rating_measures(standings: Array) -> Columns:
    return {"value": h_rating.hundredths(standings["won"], standings["lost"]), "wins": standings["wins"]}


def elo_measures(standings: Array) -> Columns:
    # Compared to a millionth, so that floating point cannot part two equal ratings.
    elo = standings["elo"]
    return {"value": scaled(elo, 100), "shown": scaled(elo), "millionths": scaled(elo, 1_000_000)}


def pgp_measures(standings: Array) -> Columns:
    return {
        "value": standings["pgp"],
        "level": standings["level"],
        "played_turns": standings["played_turns"],
        "turn_rate": pgp.turn_rate(standings["turns_submitted"], standings["turns_due"]),
    }


def rank_championship(ratings: Ratings, choice: Choice) -> Ranking:
    held = ratings.summary(HOLDERS)
    players, rows = np.unique(held["player"], return_inverse=True)
    columns = {
        "player": players,
        "value": np.bincount(rows, held["points"]).astype(int),
        "boards": np.bincount(rows),
        "boards_led": np.bincount(rows, held["rank"] == 1).astype(int),
    }
    return Ranking(ratings.names, columns, ["value"])


def rank_season(ratings: Ratings, choice: Choice) -> Ranking:
    assert choice.season is not None
    stored = choice.season.standings.filter(faction=choice.faction)
    if ratings.has_whole(choice.season):
        rows = whole_numbers(stored, "player_id", "rank", "total", "events")
    else:
        assert ratings.as_of
        lines = totals.lines_as_of(choice.season, stored, ratings.as_of)
        rows = np.array([line[1:5] for line in lines], int).reshape(-1, 4).T
    player, rank, total, events = rows[:, np.argsort(rows[0])]
    return Ranking(ratings.names, {"player": player, "value": total, "events": events, "merit": -rank}, ["merit"])


GAMES, WINS = whole("games", _("Games")), whole("wins", _("Wins"))
TABLES = {
    table.name: table
    for table in (
        Table(
            "score",
            _("Score"),
            (whole("value", _("Score")), hundredths("h_rating", _("H rating")), GAMES, WINS),
            from_standings("score", score_measures, "value", "h_rating", "last_scored"),
            by_board=True,
        ),
        Table(
            "h-rating",
            _("H rating"),
            (hundredths("value", _("H rating")), GAMES, WINS),
            from_standings("h-rating", h_rating_measures, "value"),
            by_board=True,
        ),
        Table(
            "championship",
            _("Championship"),
            (whole("value", _("Points")), whole("boards", _("Boards")), whole("boards_led", _("Boards led"))),
            rank_championship,
        ),
        Table(
            "elo",
            _("Elo"),
            (hundredths("value", _("Elo")), Column("title", _("Title"), lambda line: elo_title(line["shown"])), GAMES),
            from_standings("elo", elo_measures, "millionths"),
            by_board=True,
        ),
        Table(
            "pgp",
            _("PGP"),
            (
                whole("value", _("PGP")),
                Column("title", _("Title"), lambda line: pgp_title(line["level"])),
                GAMES,
                whole("played_turns", _("Played turns")),
                hundredths("turn_rate", _("Turn rate")),
            ),
            from_standings("pgp", pgp_measures, "value"),
        ),
        Table(
            "season",
            _("Season"),
            (hundredths("value", _("Points")), whole("events", _("Events"))),
            rank_season,
            by_season=True,
        ),
    )
}
