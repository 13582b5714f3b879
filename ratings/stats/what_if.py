"""Games that have not been played, put through the replay's own code."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from django.utils import timezone

from leagues.models import Board
from leagues.seasons.dates import season_between
from ratings.engine.reading import Ratings
from ratings.engine.records import Array
from ratings.engine.scopes import BY_BOARD, BY_SEASON, OVERALL
from ratings.engine.seasons import Seasons
from ratings.engine.seats import FINISHED, as_records
from ratings.formulas import chances
from ratings.moments import moment_of
from ratings.stats.championship import Stakes, stakes_in
from ratings.stats.explain import Change, groups_of, moved_by, play_apart
from ratings.systems.base import System


class Finish(NamedTuple):
    place: int | None  # None for a draw.
    changes: list[Change]
    promotion: str
    stakes: Stakes | None


class ImaginedGame:
    """What each would get if they played now, from the standings in these ratings.

    Its arrays have a row for each seat, a column for each place that it could take and then a draw.
    """

    def __init__(self, ratings: Ratings, players: Sequence[int], guests: int, board: Board | None, turns: int) -> None:
        self.size = size = len(players) + guests
        seats, everyone = seats_of(every_finish(size), board, turns), [*players, *[0] * guests]
        listed = seats["player"] - 1
        # Where each of the listed players sits in each game, and then in the games that are about them.
        at = np.lexsort([listed, seats["game"]]).reshape(-1, size)
        games = np.array([[*range(seat * size, (seat + 1) * size), -1] for seat in range(size)])
        own, plays, self.stakes = at[games, np.arange(size)[:, None]], {}, None
        if ratings.kept_in(BY_SEASON):
            ratings.seasons = seasons_with_today(ratings)
        for scope, group in groups_of(ratings, seats).items():
            standings = ratings.standings_of(scope, group, everyone).take(listed)
            every = play_apart(seats, standings, ratings.league_in(scope, group), ratings.kept_in(scope))
            plays[scope] = every._replace(
                seats=seats.take(own), before=every.before.take(own), after=every.after.take(own)
            )
            if scope is BY_BOARD:
                self.stakes = stakes_in(ratings, seats, players, every.after.take(at[games]))
        self.overall, self.moved = plays[OVERALL], moved_by(ratings, plays)
        self.finishes = [[self.finish(seat, column) for column in range(size + 1)] for seat in range(len(players))]
        # The systems in which this would be somebody's first rating.
        self.unrated_in = [*dict.fromkeys(each.system for each in self.moved if None in each.before[: len(players), 0])]

    def finish(self, seat: int, column: int) -> Finish:
        before, after = self.overall.before[seat, column], self.overall.after[seat, column]
        promotions = (each.system.promotion(before, after) for each in self.moved if each.scope == OVERALL.name)
        return Finish(
            column + 1 if column < self.size else None,
            [each.change(seat, column) for each in self.moved],
            ", ".join(filter(None, promotions)),
            self.stakes[seat][column] if self.stakes else None,
        )

    def odds(self, system: System, scale: float) -> list[tuple[float, float]]:
        """Each seat's Elo, and its chance of winning in per cent."""
        elos = self.overall.before[system.figure][:, 0]
        return list(zip(elos.tolist(), (100 * chances.of_winning(elos, np.array([0]), scale)).tolist(), strict=True))


def seasons_with_today(ratings: Ratings) -> Seasons:
    """With the season that a game played now would make, if it would."""
    league, every = ratings.league, list(ratings.seasons.by_id.values())
    if any(season.holds(league.today()) for season in every):
        return ratings.seasons
    return Seasons(league, [*every, season_between(league, every, league.today())])


def every_finish(size: int) -> Array:
    """Places by seat, in a row for each seat in each place while the others keep their order, and last for a draw."""
    places = np.arange(1, size + 1)
    rows = [np.insert(places[places != place], seat, place) for seat in range(size) for place in places]
    return np.array([*rows, np.ones(size, int)])


def seats_of(places: Array, board: Board | None, turns: int) -> Array:
    """Everyone finishes and submits every turn. Players are numbered from 1, as listed."""
    game, listed = np.indices(places.shape).reshape(2, -1)
    on_board = (board.pk, board.difficulty) if board else (0, 100)
    games = np.broadcast_arrays(np.arange(len(places)), moment_of(timezone.now()), *on_board, turns, False)
    return as_records(
        np.array(games), np.array(np.broadcast_arrays(game, places.ravel(), listed + 1, 0, turns, FINISHED))
    )
