"""One game played again, by the replay's own code, from the standings that the replay logged before it."""

from dataclasses import dataclass
from fractions import Fraction
from typing import NamedTuple

import numpy as np

from leagues.models import Game, League
from ratings.engine.batch import Batch
from ratings.engine.reading import Ratings
from ratings.engine.records import Array
from ratings.engine.scopes import SCOPES, Scope
from ratings.engine.seats import read_seats
from ratings.engine.standings import play
from ratings.formulas import score
from ratings.formulas.numbers import half_up
from ratings.systems import replayed_for


class Moved(NamedTuple):
    """Each seat's standing before and after its game, overall or on the board."""

    before: Array
    after: Array


@dataclass(frozen=True)
class Played:
    """SEAT records in finishing order, and what happened to them."""

    seats: Array
    league: League
    overall: Moved
    board: Moved | None


def play_apart(scope: Scope, seats: Array, standings: Array, league: League) -> Moved:
    """Every seat has a standing of its own, so no game here affects another."""
    return Moved(*play(scope, replayed_for(league), Batch(standings.copy(), np.arange(len(seats)), seats, league)))


def explain(ratings: Ratings, game: Game) -> Played | None:
    """For a game that counts. None while the tables have yet to catch up with it, or with the league's settings."""
    (seats,), league = read_seats(Game.objects.filter(pk=game.pk)), ratings.league
    moves = []
    for scope in (scope for scope in SCOPES if scope.holds(seats).all()):
        standings = ratings.before_game(scope, seats)
        if standings is None:
            return None
        moves.append(play_apart(scope, seats, standings, league))
    played = Played(seats, league, moves[0], moves[1] if game.board_id else None)
    return None if ratings.is_updating and not is_as_stored(ratings, game, played) else played


def is_as_stored(ratings: Ratings, game: Game, played: Played) -> bool:
    rows = np.flatnonzero(played.seats["player"])
    stored = ratings.at_game(game, played.seats["player"][rows].tolist())
    careers = [stored[player] for player in played.seats["player"][rows].tolist()]
    kept = (field.name for system in replayed_for(played.league) for field in system.fields if field.in_careers)
    found = {field: played.overall.after[field] for field in kept}
    found |= {field: played.seats[field] for field in ("place", "size", "winners", "scored", "rated")}
    return all([career[field] for career in careers] == values[rows].tolist() for field, values in found.items())


class Payment(NamedTuple):
    loser: int  # Both are seats.
    winner: int
    due: Fraction
    paid: int

    @property
    def is_capped(self) -> bool:
        return bool(self.paid < half_up(*self.due.as_integer_ratio()))


def payments(scores: list[int], winners: int, seat: int) -> list[Payment]:
    """Those that one seat makes or receives. The winners come first."""
    losers = range(winners, len(scores))
    pairs = [(loser, seat) for loser in losers] if seat < winners else [(seat, winner) for winner in range(winners)]
    return [
        Payment(
            loser,
            winner,
            Fraction(score.STAKE * scores[loser], scores[winner] * winners),
            score.payment(scores[loser], scores[winner], winners),
        )
        for loser, winner in pairs
    ]
