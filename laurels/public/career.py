"""What a profile works out from a player's CAREER records."""

import datetime as dt
from typing import NamedTuple

import numpy as np
from django.utils.translation import gettext as _

from laurels.public.charts import Chart, line_chart
from laurels.web import wording
from leagues.db import whole_numbers
from leagues.models import League, Player
from ratings.engine.arrays import pick
from ratings.engine.reading import Ratings
from ratings.engine.records import Array
from ratings.formulas import h_rating, pgp
from ratings.formulas.numbers import scaled
from ratings.moments import moment_of, time_of
from ratings.outcomes import Outcome, outcome_of
from ratings.ranking import Line
from ratings.systems.pgp import pgp_title

SYSTEMS = ("score", "elo", "pgp")  # Those that each game changes. Each names a table and a field of the records.
FIGURES = 10


def public_career(ratings: Ratings, player: Player) -> Array:
    """Until a recompute catches up, the stored career can hold a game that was just hidden or deleted."""
    career = ratings.career(player.pk)
    if not ratings.is_updating:
        return career
    (counted,) = whole_numbers(player.seats.filter(game__counts=True), "game_id")
    return pick(career, np.isin(career["game"], counted))


def day_at(league: League, moment: int) -> dt.date:
    return league.day_of(time_of(moment))


def counts_for(career: Array, system: str) -> Array:
    return np.ones(len(career), bool) if system == "pgp" else career["scored" if system == "score" else "rated"]


def shown(career: Array, field: str) -> Array:
    return np.asarray(scaled(career[field]) if "elo" in field else career[field])


class Peak(NamedTuple):
    value: int
    day: dt.date


def peak(league: League, career: Array, system: str) -> Peak | None:
    games = np.flatnonzero(counts_for(career, system))
    if not len(games):
        return None
    values = shown(career, system)[games]
    return Peak(int(values.max()), day_at(league, career["moment"][games[values.argmax()]]))


def rating_chart(league: League, career: Array, system: str, label: str) -> Chart | None:
    games = pick(career, counts_for(career, system))
    if len(games) < 2:
        return None
    moments, values = games["moment"], shown(games, system)
    first, last = day_at(league, moments[0]), day_at(league, moments[-1])
    rows = sorted({*np.linspace(0, len(games) - 1, FIGURES).round().astype(int).tolist(), int(values.argmax())})
    figures = [(wording.day(day_at(league, moments[row])), row + 1, int(values[row])) for row in rows]
    # Over a few days, a time axis would stack the games on top of each other.
    xs = moments if (last - first).days > 30 else np.arange(len(games))
    ticks = year_ticks(league, first, last) or [(xs[0], wording.day(first)), (xs[-1], wording.day(last))]
    title = _("%(system)s from %(first)s to %(last)s") % {
        "system": label,
        "first": figures[0][0],
        "last": figures[-1][0],
    }
    return line_chart(title, xs, values, ticks, [(_("Date"), _("Game"), label), *figures])


def year_ticks(league: League, first: dt.date, last: dt.date) -> list[tuple[float, str]]:
    span = last.year - first.year
    if span < 2:
        return []
    step = next(step for step in (1, 2, 5, 10, 25, 50, 100, 500) if span <= 5 * step)
    years = [year for year in range(first.year + 1, last.year + 1) if year % step == 0]
    return [(moment_of(league.start_of(dt.date(year, 1, 1))), str(year)) for year in years]


class Tally(NamedTuple):
    key: int
    games: int
    wins: int


def tallies(career: Array, field: str) -> list[Tally]:
    """Games and wins for each board or faction, most played first."""
    keys, groups, games = np.unique(career[field], return_inverse=True, return_counts=True)
    wins = np.bincount(groups, outcome_of(career) == Outcome.WIN, len(keys)).astype(int)
    columns = (column.tolist() for column in (keys, games, wins))
    return sorted((Tally(*row) for row in zip(*columns, strict=True) if row[0]), key=lambda tally: -tally.games)


def board_values(career: Array, system: str) -> dict[int, int]:
    """By board, on those where the player has a game that counts for the system."""
    rows = np.flatnonzero(counts_for(career, system))[::-1]
    boards, latest = np.unique(career["board"][rows], return_index=True)
    return dict(zip(boards.tolist(), shown(career.take(rows[latest]), f"board_{system}").tolist(), strict=True))


class TableSize(NamedTuple):
    size: int
    games: int
    wins: int
    h_rating: int  # In hundredths.


def table_sizes(career: Array) -> list[TableSize]:
    games = pick(career, career["scored"])
    place, size, winners = (games[field].astype(np.int64) for field in ("place", "size", "winners"))
    won, lost = (np.bincount(size, credit) for credit in h_rating.credit(place, size, winners))
    played, wins = np.bincount(size), np.bincount(size, outcome_of(games) == Outcome.WIN).astype(int)
    sizes = np.flatnonzero(played)
    columns = (sizes, played[sizes], wins[sizes], h_rating.hundredths(won[sizes], lost[sizes]))
    return [TableSize(*row) for row in zip(*(column.tolist() for column in columns), strict=True)]


def promotions(league: League, career: Array) -> list[tuple[str, dt.date, int]]:
    """Each rank reached, with its day and game, latest first."""
    risen = pick(career, career["level"] > career["level_before"])[["level", "moment", "game"]].tolist()
    return [(pgp_title(level), day_at(league, moment), game) for level, moment, game in reversed(risen)]


class NextRank(NamedTuple):
    title: str
    minimums: list[tuple[str, float, int, str]]  # Label, the player's figure, the minimum and their unit.


def next_rank(line: Line) -> NextRank | None:
    """From the player's line in the PGP table. None at the top."""
    if line["level"] == len(pgp.RANKS):
        return None
    rank = pgp.RANKS[line["level"]]
    minimums = [
        (_("PGP"), line["value"], rank.pgp, ""),
        (_("Turn rate"), line["turn_rate"] / 100, rank.turn_rate, "%"),
        (_("Played turns"), line["played_turns"], rank.turns, ""),
    ]
    return NextRank(pgp_title(rank.level), minimums)
