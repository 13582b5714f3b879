"""Games that have not been played, put through the replay's own code."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from django.utils import timezone

from leagues.models import Board
from ratings.engine.reading import Ratings
from ratings.engine.records import Array
from ratings.engine.scopes import BY_BOARD, OVERALL, Scope
from ratings.engine.seats import FINISHED, as_records
from ratings.moments import moment_of
from ratings.stats.explain import Moved, Played, play_apart


def finishes(size: int) -> Array:
    """Places by seat, in a row for each seat in each place while the others keep their order, and last for a draw."""
    places = np.arange(1, size + 1)
    rows = [np.insert(places[places != place], seat, place) for seat in range(size) for place in places]
    return np.array([*rows, np.ones(size, int)])


@dataclass(frozen=True)
class Imagined:
    """Every array has a row per player, and a column per place, then a draw."""

    played: Played
    # In each of those games, every seat's BOARD_STANDING record afterwards. None with no board.
    tables: Array | None


def imagine(ratings: Ratings, player_ids: Sequence[int], board: Board | None, turns: int) -> Imagined:
    """What each would get if they played now, from the standings in these ratings."""
    size, league = len(player_ids), ratings.league
    seats = seats_of(finishes(size), board, turns)
    listed = seats["player"] - 1
    # Where each of the listed players sits in each game, and then in the games that are about them.
    at = np.lexsort([listed, seats["game"]]).reshape(-1, size)
    games = np.array([[*range(seat * size, (seat + 1) * size), -1] for seat in range(size)])
    own = at[games, np.arange(size)[:, None]]

    def moved(scope: Scope, board_id: int) -> Moved:
        return play_apart(scope, seats, ratings.standings_of(scope, board_id, player_ids).take(listed), league)

    def own_of(every: Moved) -> Moved:
        return Moved(*(each.take(own) for each in every))

    on_board = moved(BY_BOARD, board.pk) if board else None
    played = Played(seats.take(own), league, own_of(moved(OVERALL, 0)), own_of(on_board) if on_board else None)
    return Imagined(played, on_board.after.take(at[games]) if on_board else None)


def seats_of(places: Array, board: Board | None, turns: int) -> Array:
    """Everyone finishes and submits every turn. Players are numbered from 1, as listed."""
    game, listed = np.indices(places.shape).reshape(2, -1)
    on_board = (board.pk, board.difficulty) if board else (0, 100)
    games = np.broadcast_arrays(np.arange(len(places)), moment_of(timezone.now()), *on_board, turns, False)
    return as_records(
        np.array(games), np.array(np.broadcast_arrays(game, places.ravel(), listed + 1, 0, turns, FINISHED))
    )
