"""Seeded, made-up leagues of a given size, entered through the same services as real ones."""

import datetime as dt
import random
from collections.abc import Iterator
from itertools import accumulate, islice
from typing import NamedTuple

from laurels.hosting.demo import FIRST_NAMES, LAST_NAMES
from leagues.models import Action, Board, Faction, League, Player
from leagues.names import matching
from leagues.progress import collector_paused
from leagues.results.entries import EventEntry, GameEntry, PlacingEntry, SeatEntry
from leagues.services import events, games
from leagues.services.editing import COMMAND_LINE, Edit, editing
from leagues.services.league import create_league
from ratings.engine.recompute import catch_up

FIRST_GAME = dt.datetime(2016, 11, 1, tzinfo=dt.UTC)
SPAN = dt.timedelta(days=3650)
SYLLABLES = [start + vowel for start in "bcdfghklmnprstvw" for vowel in "aeiou"]


class Size(NamedTuple):
    games: int
    players: int
    boards: int
    events: int


SIZES = {
    "club": Size(2_000, 40, 12, 40),
    "site": Size(100_000, 5_000, 200, 2_000),
    "huge": Size(1_000_000, 50_000, 2_000, 20_000),
}


def generate(slug: str, size: str | Size, seed: int = 1) -> League:
    league = create_league(COMMAND_LINE, slug, description="Made up, for timing.")
    with editing(league, COMMAND_LINE, Action.IMPORT) as edit, collector_paused():
        maker = Maker(edit, SIZES[size] if isinstance(size, str) else size, seed)
        events.add_events(edit, list(maker.events()))
        played = maker.games()
        while batch := list(islice(played, 20_000)):
            games.add_games(edit, batch)
    catch_up(league)
    return league


def skewed(count: int, power: float) -> list[float]:
    """Cumulative weights under which a few are very active and most are not."""
    return list(accumulate((rank + 3) ** -power for rank in range(count)))


class Maker:
    def __init__(self, edit: Edit, size: Size, seed: int) -> None:
        self.size, self.random = size, random.Random(seed)
        players = matching.add_all(edit, [Player(name=name) for name in self.names(size.players)])
        self.players = self.random.sample([player.pk for player in players], size.players)
        self.boards = [
            each.pk for each in matching.add_all(edit, [Board(name=f"Board {n}") for n in range(size.boards)])
        ]
        self.factions = [each.pk for each in matching.add_all(edit, [Faction(name=f"Faction {n}") for n in range(20)])]
        self.skill = {player: self.random.gauss(0, 0.5) for player in self.players}
        self.activity, self.popularity = skewed(size.players, 0.75), skewed(size.boards, 0.9)

    def names(self, count: int) -> list[str]:
        made: dict[str, None] = {}
        firsts, lasts = FIRST_NAMES.split(), LAST_NAMES.split()
        while len(made) < count:
            stem = "".join(self.random.choices(SYLLABLES, k=2)).title()
            made[f"{self.random.choice(firsts)} {stem}{self.random.choice(lasts)[-4:]}"] = None
        return list(made)

    def finishers(self, count: int) -> list[int]:
        chosen: dict[int, None] = {}
        while len(chosen) < count:
            chosen |= dict.fromkeys(self.random.choices(self.players, cum_weights=self.activity, k=count - len(chosen)))
        return sorted(chosen, key=lambda player: -self.random.gauss(self.skill[player], 1))

    def faction_of(self, player: int) -> int:
        return self.factions[player % 20] if self.random.random() < 0.7 else self.random.choice(self.factions)

    def games(self) -> Iterator[GameEntry]:
        for number in range(self.size.games):
            players = self.finishers(self.random.randint(2, 6))
            seats = [SeatEntry(each, place, faction_id=self.faction_of(each)) for place, each in enumerate(players, 1)]
            if self.random.random() < 0.03:
                seats[1].place = 1
            yield GameEntry(
                FIRST_GAME + SPAN * (number / self.size.games),
                seats,
                has_time=True,
                board_id=self.random.choices(self.boards, cum_weights=self.popularity)[0],
                turns=self.random.randint(10, 80),
            )

    def events(self) -> Iterator[EventEntry]:
        for number in range(self.size.events):
            players = self.finishers(self.random.randint(10, min(40, self.size.players // 2)))
            placings = [PlacingEntry(each, place, self.faction_of(each)) for place, each in enumerate(players, 1)]
            day = (FIRST_GAME + SPAN * (number / self.size.events)).date()
            yield EventEntry(f"Open {number}", day, placings, rounds=self.random.randint(3, 6))
