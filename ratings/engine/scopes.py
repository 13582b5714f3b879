"""The ways of dividing games into groups, each of which has standings of its own."""

from dataclasses import dataclass

import numpy as np

from leagues.models import Board, Season
from ratings.engine.records import Array

PLAYERS_IN_A_BLOCK = 512


@dataclass(frozen=True)
class Scope:
    name: str
    table_kind: int  # The numbers under which its standings, its log and its checkpoints are stored.
    log_kind: int
    checkpoint_kind: int
    # The model whose records are its groups, and so the seat's field of the same name. None for one group, 0.
    model: type[Board] | type[Season] | None = None
    is_split: bool = False  # A group can hold everyone, so its standings have a page for each block of players.

    @property
    def prefix(self) -> str:
        """Of its fields in a player's career."""
        return f"{self.name}_" if self.model else ""

    def groups(self, seats: Array) -> Array:
        return seats[self.name] if self.model else np.zeros(len(seats), np.int32)

    def holds(self, seats: Array) -> Array:
        return np.asarray(seats[self.name] > 0) if self.model else np.ones(len(seats), bool)

    def owners(self, groups: Array, players: Array) -> Array:
        """Whose page holds each standing: its group's or, where everyone is in one, a block of players'."""
        return groups if self.model else players // PLAYERS_IN_A_BLOCK

    def parts(self, players: Array) -> Array | None:
        """Which of their owner's pages, where it has several."""
        return players // PLAYERS_IN_A_BLOCK if self.is_split else None


OVERALL, BY_BOARD, BY_SEASON = SCOPES = (
    Scope("overall", 1, 4, 10),
    Scope("board", 2, 5, 11, Board),
    Scope("season", 8, 9, 12, Season, is_split=True),
)
