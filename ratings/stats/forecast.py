"""Fitting the chances to a league's own history, and checking how they would have held up."""

from dataclasses import dataclass
from itertools import pairwise
from math import sqrt
from typing import NamedTuple

import numpy as np

from leagues.models import League
from ratings.engine.arrays import run_bounds
from ratings.engine.reading import Ratings
from ratings.engine.records import Array
from ratings.engine.scopes import OVERALL
from ratings.formulas import chances
from ratings.systems.classic_elo import CLASSIC_ELO
from ratings.systems.elo import ELO, Elo

# Only about this many of the latest are used, so that the cost has a limit whatever the length of the history.
SEATS = 100_000
PARTS = 5
ENOUGH_GAMES = 100
ENOUGH_IN_A_TENTH = 30


class Fit(NamedTuple):
    scale: float
    games: int

    @property
    def doubling_lead(self) -> float:
        """The lead in rating that makes one player twice as likely to win as another."""
        return float(self.scale * np.log(2))

    @property
    def is_rough(self) -> bool:
        return self.games < ENOUGH_GAMES


@dataclass(frozen=True)
class Decided:
    """The ratings before games that had one winner, oldest first. Each game's winner comes first."""

    ratings: Array
    bounds: Array  # Where each game starts, and then where the last one stops.
    usual_scale: float = chances.USUAL_SCALE

    def __len__(self) -> int:
        return len(self.bounds) - 1

    def part(self, start: int, stop: int) -> "Decided":
        bounds = self.bounds[start : stop + 1]
        return Decided(self.ratings[bounds[0] : bounds[-1]], bounds - bounds[0], self.usual_scale)

    def scale(self) -> float:
        return chances.fitted_scale(self.ratings, self.bounds[:-1], self.usual_scale)

    def fit(self) -> Fit:
        return Fit(self.scale(), len(self))

    def forecasts(self, scale: float) -> Array:
        return np.asarray(chances.of_winning(self.ratings, self.bounds[:-1], scale))


def forecaster(league: League) -> Elo | None:
    """The Elo from which a league's chances come, if it uses either."""
    return next((system for system in (ELO, CLASSIC_ELO) if system.is_used_by(league)), None)


def decided_games(ratings: Ratings, system: Elo = ELO) -> Decided:
    """The log holds no guests. That leaves the odds between the others as they were, so one who lost is not missed."""
    if not ratings.has(system):  # It was just switched on.
        return Decided(np.zeros(0), np.zeros(1, int), system.usual_scale)
    pages, rating = SEATS // ratings.layout.shapes[OVERALL].log.per_page + 1, f"before.{system.figure}"
    log = ratings.latest(OVERALL, pages, ["place", "rated", rating])
    bounds = run_bounds(log["game"])
    sizes, winners = np.diff(bounds), np.diff(np.append(0, np.cumsum(log["place"] == 1))[bounds])
    wanted = (sizes > 1) & (winners == 1) & log["rated"][bounds[:-1]]
    return Decided(log[rating][np.repeat(wanted, sizes)], np.append(0, np.cumsum(sizes[wanted])), system.usual_scale)


class Tenth(NamedTuple):
    """The forecasts from `start` to `start` + 10 per cent: their mean, and the share that won, both in per cent."""

    start: int
    forecasts: int
    said: float
    won: float

    @property
    def gap(self) -> float:
        return self.won - self.said

    @property
    def luck(self) -> float:
        """Two standard errors: true forecasts would miss by less than this about 19 times in 20."""
        return 2 * sqrt(self.said * (100 - self.said) / self.forecasts)

    @property
    def is_telling(self) -> bool:
        return self.forecasts >= ENOUGH_IN_A_TENTH


def tenths(games: Decided, forecasts: Array) -> list[Tenth]:
    """Every seat is a forecast, so both sides of a game count."""
    tenth = np.minimum(forecasts * 10, 9).astype(int)
    counts, said = np.bincount(tenth), np.bincount(tenth, forecasts)
    won = np.bincount(tenth[games.bounds[:-1]], minlength=len(counts))
    return [
        Tenth(10 * number, count, float(100 * said[number] / count), float(100 * won[number] / count))
        for number, count in enumerate(counts.tolist())
        if count
    ]


class TrackRecord(NamedTuple):
    """How the forecasts did. The last three are per cent of `games`."""

    games: int
    tenths: list[Tenth]
    favourite_won: float
    favourite_expected: float
    by_lot: float


def track_record(games: Decided) -> TrackRecord | None:
    """Each fifth of the games but the first, forecast with a scale fitted to those before it. None for too few."""
    cuts = [len(games) * part // PARTS for part in range(1, PARTS + 1)]
    tested = games.part(cuts[0], len(games))
    if len(tested) < ENOUGH_GAMES:
        return None
    forecasts = np.concatenate(
        [games.part(start, stop).forecasts(games.part(0, start).scale()) for start, stop in pairwise(cuts)]
    )
    starts, sizes = tested.bounds[:-1], np.diff(tested.bounds)
    best = np.maximum.reduceat(forecasts, starts)
    is_favourite = forecasts == np.repeat(best, sizes)
    # Joint favourites share the credit.
    won = is_favourite[starts] / np.add.reduceat(is_favourite, starts, dtype=int)
    shares = (float(100 * each.mean()) for each in (won, best, 1 / sizes))
    return TrackRecord(len(tested), tenths(tested, forecasts), *shares)
