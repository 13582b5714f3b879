"""The demo's events that are placed from their games: a doubles day, and a Swiss weekend that is under way."""

import datetime as dt
import random
from collections.abc import Sequence

from leagues.models import Bye
from leagues.results.entries import EventEntry, GameEntry, PlacingEntry, SeatEntry
from leagues.services import events, games
from leagues.services.editing import Edit

PAIRS = "Owls Herons Badgers Otters Ravens Stoats Hares Foxes Wrens Adders Newts Moths"
SINGLES, ROUNDS_SO_FAR, BATTLE_POINTS = 15, 3, 20
Side = tuple[str, Sequence[int]]  # A team's name, and its players.


def hold_tournaments(edit: Edit, players: Sequence[int]) -> None:
    chance, today = random.Random(11), edit.league.today()
    entered = chance.sample(players, 2 * len(PAIRS.split()))
    doubles = EventEntry("Lantern Doubles", today - dt.timedelta(days=12), rounds=3, venue="Harbour Rooms")
    doubles.game_points, doubles.tie_breaks = "3,1,0", "score-for,second-score"
    hold(edit, doubles, [(name, entered[2 * at : 2 * at + 2]) for at, name in enumerate(PAIRS.split())], chance)
    swiss = EventEntry("Millbrook Swiss", today - dt.timedelta(days=1), days=2, rounds=5, venue="Millbrook Hall")
    swiss.game_points, swiss.tie_breaks = "3,1,0", "sos,extended-sos,second-score"
    swiss.placings = [
        PlacingEntry(pk, list_link=f"https://example.org/lists/{at}") for at, pk in enumerate(entered[:4])
    ]
    hold(edit, swiss, [("", [pk]) for pk in entered[:SINGLES]], chance, walkover_in=ROUNDS_SO_FAR)


def hold(edit: Edit, event: EventEntry, sides: list[Side], chance: random.Random, walkover_in: int = 0) -> None:
    event_id, time, played = events.add_event(edit, event).pk, edit.league.start_of(event.date), []
    for round in range(1, ROUNDS_SO_FAR + 1):
        sides.insert(1, sides.pop())  # So that nobody meets twice.
        half = len(sides) // 2
        unplayed = [(sides[half], Bye.BYE)] if len(sides) % 2 else []
        pairs = list(zip(sides[:half], sides[::-1], strict=False))
        if round == walkover_in:
            unplayed.append((pairs.pop()[0], Bye.WALKOVER))
        for pair in pairs:
            score = chance.randint(3, BATTLE_POINTS - 3)
            seats = [*seats_of(pair[0], score, chance), *seats_of(pair[1], BATTLE_POINTS - score, chance)]
            played.append(GameEntry(time, seats, round=round, event_id=event_id))
            played[-1].place_by_scores(lowest_wins=False)
        for (_, members), kind in unplayed:
            seats = [SeatEntry(pk) for pk in members]
            played.append(GameEntry(time, seats, round=round, event_id=event_id, bye=kind.value))
    games.add_games(edit, played)


def seats_of(side: Side, score: int, chance: random.Random) -> list[SeatEntry]:
    kills = 90 * score + 5 * chance.randint(0, 80)
    return [SeatEntry(pk, score=score, team=side[0], second_score=kills) for pk in side[1]]
