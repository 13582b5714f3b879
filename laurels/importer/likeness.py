"""The ways in which two games can be alike. Each gives keys that such games share, so that the work is linear."""

import datetime as dt
from collections.abc import Callable, Hashable, Sequence
from functools import lru_cache
from math import inf
from typing import NamedTuple, TypeAlias

from leagues import text
from leagues.names import duplicates
from leagues.results.entries import GameEntry

key_of = lru_cache(4096)(text.name_key)


def players_of(game: GameEntry) -> tuple[int, ...]:
    return tuple(sorted([seat.player_id or 0 for seat in game.seats]))


class Shape(NamedTuple):
    """What is compared of a game."""

    day: dt.date
    time: float | None
    reference: str
    event: str
    round: int
    board: int | None
    players: tuple[int, ...]
    seats: tuple[tuple[int, float, float], ...]  # Player, place and score, by player.

    @classmethod
    def of(cls, game: GameEntry, day: dt.date, event: str) -> "Shape":
        seats = sorted(
            [(seat.player_id or 0, seat.place or 0, inf if seat.score is None else seat.score) for seat in game.seats]
        )
        time = game.played_at.timestamp() if game.has_time else None
        players = tuple([seat[0] for seat in seats])
        return cls(day, time, key_of(game.reference), event, game.round, game.board_id, players, tuple(seats))

    @property
    def scores(self) -> tuple[tuple[float, float], ...]:
        """Places and scores, whoever had them."""
        return tuple(sorted([seat[1:] for seat in self.seats]))

    @property
    def has_telling_scores(self) -> bool:
        """Half of all games end 1–0, so that says no more than who won."""
        return any(1 < abs(score) < inf for _, _, score in self.seats)

    def but_for_one_name(self) -> list[Hashable]:
        return [(self.seats[:at] + self.seats[at + 1 :], seat[1:]) for at, seat in enumerate(self.seats)]


Likeness: TypeAlias = Callable[[Shape], Sequence[Hashable]]


def identical(game: Shape) -> list[Hashable]:
    if game.reference:
        return [(game.reference, game.day, game.event, game.round, game.seats)]
    return [(game.day, game.time, game.event, game.round, game.board, game.seats)]


def identical_but_for_time(game: Shape) -> list[Hashable]:
    return [game._replace(time=None)]


def same_reference(game: Shape) -> list[Hashable]:
    return [(game.reference, game.day, game.event, game.round)] if game.reference else []


def same_reference_and_players(game: Shape) -> list[Hashable]:
    return [(game.reference, game.players)] if game.reference else []


def same_result(game: Shape) -> list[Hashable]:
    return [game.seats]


def same_result_that_day(game: Shape) -> list[Hashable]:
    return [(game.day, game.seats)]


def same_players(game: Shape) -> list[Hashable]:
    return [game.players]


def same_players_that_day(game: Shape) -> list[Hashable]:
    return [(game.day, game.players)]


def same_players_round_and_board(game: Shape) -> list[Hashable]:
    return [(game.day, game.players, game.round, game.board)]


def only_one_name_differs(game: Shape) -> list[Hashable]:
    facts = game.day, game.time, game.reference, game.event, game.round, game.board
    return [(facts, seats) for seats in game.but_for_one_name()]


def one_name_differs_that_day(game: Shape) -> list[Hashable]:
    return [(game.day, seats) for seats in game.but_for_one_name()]


def one_name_differs(game: Shape) -> list[Hashable]:
    """On any day, so something besides the other players must tie the two together."""
    is_told = game.has_telling_scores or game.reference
    return [(game.reference, seats) for seats in game.but_for_one_name()] if is_told else []


def same_scores_that_day(game: Shape) -> list[Hashable]:
    return [(game.day, game.scores)] if game.has_telling_scores else []


def all_scores_but_one_that_day(game: Shape) -> list[Hashable]:
    own = tuple([(player, score) for player, _place, score in game.seats])
    some = [own, *(own[:at] + own[at + 1 :] for at in range(len(own)))]
    return [(game.day, each) for each in some if each[1:]] if game.has_telling_scores else []


def a_player_that_day(game: Shape) -> list[Hashable]:
    return [(game.day, player) for player in game.players if player]


def shares_a_player(one: Shape, other: Shape) -> bool:
    return any(player and player in other.players for player in one.players)


def has_most_players(one: Shape, other: Shape) -> bool:
    shared = len(set(one.players) & set(other.players))
    return one.players == other.players or 2 * shared > max(len(set(one.players)), len(set(other.players)))


def is_respelt(one: str, other: str) -> bool:
    """Of two plain names."""
    return bool(one) and duplicates.likeness(one, other) >= duplicates.LEAST_LIKENESS
