"""How often factions win. Every seat counts, so a faction that meets itself has played twice."""

from typing import NamedTuple

import numpy as np

from leagues.models import Faction, Game, Seat
from leagues.models.games import GameQuerySet
from ratings.engine.records import SEAT, Array
from ratings.engine.seats import read_seats
from ratings.outcomes import Outcome, outcome_of

# The figures come from at most this many games, so that their cost has a limit whatever the length of the history.
MOST_GAMES = 5_000


class WinRate(NamedTuple):
    games: int = 0
    wins: int = 0
    draws: int = 0
    par_wins: float = 0  # Had each game's winners been drawn from a hat.

    @property
    def rate(self) -> float:
        return 100 * self.wins / self.games

    @property
    def par(self) -> float:
        return 100 * self.par_wins / self.games


class Sample(NamedTuple):
    seats: Array
    is_partial: bool


def sample(game_ids: list[int]) -> Sample:
    """From up to one more id than is used, which shows whether any were left out."""
    batches = read_seats(Game.objects.filter(id__among=game_ids[:MOST_GAMES]))
    return Sample(np.concatenate([np.zeros(0, SEAT), *batches]), len(game_ids) > MOST_GAMES)


def latest_of(games: GameQuerySet) -> Sample:
    return sample(list(games.counted().newest_first().values_list("id", flat=True)[: MOST_GAMES + 1]))


def latest_with(faction: Faction) -> Sample:
    """The latest entered: finding the latest played would mean reading them all."""
    seats = Seat.objects.filter(faction=faction, game__counts=True).order_by("-id")
    return sample(list(seats.values_list("game_id", flat=True)[: MOST_GAMES + 1]))


def win_rates(seats: Array, keys: Array) -> dict[int, WinRate]:
    """By key, such as each seat's faction, leaving out 0."""
    ids, rows = np.unique(keys, return_inverse=True)
    outcome = outcome_of(seats)
    drawn = outcome == Outcome.DRAW
    counts = [np.bincount(rows, each).astype(int).tolist() for each in (None, outcome == Outcome.WIN, drawn)]
    par = np.bincount(rows, ~drawn * seats["winners"] / seats["size"]).tolist()
    return {key: WinRate(*figures) for key, *figures in zip(ids.tolist(), *counts, par, strict=True) if key}


def match_ups(seats: Array, faction_id: int) -> dict[int, WinRate]:
    """One faction's two-player games, by the other faction."""
    pairs = seats[seats["size"] == 2].reshape(-1, 2)
    others = pairs["faction"][:, ::-1]
    own = (pairs["faction"] == faction_id) & (others != faction_id)
    return win_rates(pairs[own], others[own])
