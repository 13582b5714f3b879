"""Whose figure rose and fell most in the latest week of play."""

from dataclasses import replace

import numpy as np

from leagues.models import League
from leagues.results.checks import DateCheck
from ratings.engine.reading import Ratings
from ratings.moments import moment_of
from ratings.ranking import Line, Ranking
from ratings.systems.base import System
from ratings.tables import Choice


def so_far(league: League, system: System, now: Ranking) -> Ranking:
    """The table without any games that are stored with a date in the future."""
    dates = DateCheck(league)
    has_any = (now.columns["last_played"] >= moment_of(dates.end)).any()
    return system.rank(Ratings(league, dates.last_day), Choice()) if has_any else now


def movers(league: League, system: System, now: Ranking, risers: int, fallers: int) -> list[Line]:
    """Lines of `now`, each with its "gain", from the greatest down. Not newcomers, nor the provisional."""
    played = so_far(league, system, now)
    assert played.earlier is not None
    earlier, measure = played.earlier(played), "shown" if "shown" in now.columns else "value"
    was, rows = earlier.rows_of(now.columns["player"]), played.rows_of(now.columns["player"])
    gains, is_old = np.zeros(len(now), int), (was >= 0) & now.is_ranked(now.rows)
    gains[is_old] = played.columns[measure][rows[is_old]] - earlier.columns[measure][was[is_old]]
    gained = replace(now, columns={**now.columns, "gain": gains, "loss": -gains})
    rose, fell = gained.at_least("gain", 1), gained.at_least("loss", 1)
    return rose.lines(0, risers, "-gain") + fell.lines(0, fallers, "-loss")[::-1]
