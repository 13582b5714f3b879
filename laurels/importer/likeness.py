"""The ways in which two games can be alike. Each gives keys that such games share, so that the work is linear."""

import datetime as dt
from collections.abc import Callable, Hashable, Sequence
from functools import lru_cache
from math import inf
from typing import NamedTuple, TypeAlias

from leagues import text
from leagues.names import duplicates
from leagues.results.entries import GameEntry

# In place of a place, so that a co-operative win is not like a loss.
UNPLACED = {"": 0, "won": -1, "lost": -2}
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
        unplaced = UNPLACED[game.cooperative]
        seats = sorted(
            [
                (seat.player_id or 0, seat.place or unplaced, inf if seat.score is None else seat.score)
                for seat in game.seats
            ]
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

    def identical(self) -> list[Hashable]:
        if self.reference:
            return [(self.reference, self.day, self.event, self.round, self.seats)]
        return [(self.day, self.time, self.event, self.round, self.board, self.seats)]

    def identical_but_for_time(self) -> list[Hashable]:
        return [self._replace(time=None)]

    def same_reference(self) -> list[Hashable]:
        return [(self.reference, self.day, self.event, self.round)] if self.reference else []

    def same_reference_and_players(self) -> list[Hashable]:
        return [(self.reference, self.players)] if self.reference else []

    def same_result(self) -> list[Hashable]:
        return [self.seats]

    def same_result_that_day(self) -> list[Hashable]:
        return [(self.day, self.seats)]

    def same_players(self) -> list[Hashable]:
        return [self.players]

    def same_players_that_day(self) -> list[Hashable]:
        return [(self.day, self.players)]

    def same_players_round_and_board(self) -> list[Hashable]:
        return [(self.day, self.players, self.round, self.board)]

    def only_one_name_differs(self) -> list[Hashable]:
        facts = self.day, self.time, self.reference, self.event, self.round, self.board
        return [(facts, seats) for seats in self.but_for_one_name()]

    def one_name_differs_that_day(self) -> list[Hashable]:
        return [(self.day, seats) for seats in self.but_for_one_name()]

    def one_name_differs(self) -> list[Hashable]:
        """On any day, so something besides the other players must tie the two together."""
        is_told = self.has_telling_scores or self.reference
        return [(self.reference, seats) for seats in self.but_for_one_name()] if is_told else []

    def same_scores_that_day(self) -> list[Hashable]:
        return [(self.day, self.scores)] if self.has_telling_scores else []

    def all_scores_but_one_that_day(self) -> list[Hashable]:
        own = tuple([(player, score) for player, _place, score in self.seats])
        some = [own, *(own[:at] + own[at + 1 :] for at in range(len(own)))]
        return [(self.day, each) for each in some if each[1:]] if self.has_telling_scores else []

    def anything_that_day(self) -> list[Hashable]:
        """The loosest of those that count against any game of the same day. Each of the others implies one of these."""
        keys = self.same_players_that_day() + self.only_one_name_differs() + self.all_scores_but_one_that_day()
        return keys + self.same_reference()

    def anything_in_a_sheet(self) -> list[Hashable]:
        """Likewise, of those that count against an earlier version of the sheet."""
        keys = self.same_players() + self.one_name_differs_that_day() + self.one_name_differs()
        return keys + self.same_scores_that_day() + self.a_player_that_day()

    def a_player_that_day(self) -> list[Hashable]:
        return [(self.day, player) for player in self.players if player]

    def shares_a_player(self, other: "Shape") -> bool:
        return any(player and player in other.players for player in self.players)

    def has_most_players(self, other: "Shape") -> bool:
        shared = len(set(self.players) & set(other.players))
        return self.players == other.players or 2 * shared > max(len(set(self.players)), len(set(other.players)))


Likeness: TypeAlias = Callable[[Shape], Sequence[Hashable]]


def is_respelt(one: str, other: str) -> bool:
    """Of two plain names."""
    return bool(one) and duplicates.likeness(one, other) >= duplicates.LEAST_LIKENESS
