"""One game played again, by the replay's own code, from the standings that the replay logged before it."""

from dataclasses import dataclass
from fractions import Fraction
from typing import NamedTuple

import numpy as np

from leagues.db import raw_rows
from leagues.models import Game
from ratings.engine.arrays import opaque, pick
from ratings.engine.play import Batch, Settings
from ratings.engine.reading import Ratings
from ratings.engine.records import BOARD_LOG, OVERALL_LOG, Array, Kind, Point
from ratings.engine.seats import read_seats
from ratings.engine.standings import slot, starting
from ratings.engine.store import unpack
from ratings.formulas import score
from ratings.formulas.numbers import half_up


class Moved(NamedTuple):
    """Each seat's standing before and after its game, overall or on the board."""

    before: Array
    after: Array


@dataclass(frozen=True)
class Played:
    """SEAT records in finishing order, and what happened to them."""

    seats: Array
    settings: Settings
    overall: Moved
    board: Moved | None


def play_apart(seats: Array, standings: Array, settings: Settings) -> Moved:
    """Every seat has a standing of its own, so no game here affects another."""
    return Moved(*Batch(standings.copy(), np.arange(len(seats)), seats, settings).play())


def explain(ratings: Ratings, game: Game) -> Played | None:
    """For a game that counts. None while the tables have yet to catch up with it, or with the league's settings."""
    (seats,), settings = read_seats(Game.objects.filter(pk=game.pk)), Settings.of(ratings.league)
    moves = []
    for log, board_id in [(OVERALL_LOG, 0), *([(BOARD_LOG, game.board_id)] if game.board_id else [])]:
        standings = logged_standings(ratings, log, board_id, seats)
        if standings is None:
            return None
        moves.append(play_apart(seats, standings, settings))
    played = Played(seats, settings, moves[0], moves[1] if game.board_id else None)
    return None if ratings.is_updating and not is_as_stored(ratings, game, played) else played


def logged_standings(ratings: Ratings, log: Kind, board_id: int, seats: Array) -> Array | None:
    """Guests get starting values. None if the log has other players at this game."""
    point = Point(int(seats["moment"][0]), int(seats["game"][0]))
    # A game has fewer seats than a page has records, so it lies within two.
    records = unpack(log, (data for (data,) in raw_rows(ratings.store.pages(log, since=point).values_list("data")[:2])))
    logged = pick(records, (records["game"] == point.game) & (records["moment"] == point.moment))["before"]
    standings, is_player = starting(logged.dtype, slot(board_id, seats["player"])), seats["player"] > 0
    if logged[["board", "player"]].tolist() != standings[["board", "player"]][is_player].tolist():
        return None
    opaque(standings)[is_player] = opaque(logged.copy())
    return standings


def is_as_stored(ratings: Ratings, game: Game, played: Played) -> bool:
    rows = np.flatnonzero(played.seats["player"])
    stored = ratings.at_game(game, played.seats["player"][rows].tolist())
    careers = [stored[player] for player in played.seats["player"][rows].tolist()]
    found = {field: played.overall.after[field] for field in ("score", "elo", "pgp", "level")}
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
