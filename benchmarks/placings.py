"""Standings from an event's games, at the size of a very large Swiss tournament."""

import random
from collections.abc import Iterator

from benchmarks.timing import Bench, Figure, everywhere, median_time
from leagues.models import League, Player
from leagues.names import matching
from leagues.placings.following import standings_of, worked_out
from leagues.placings.method import TIE_BREAKS, Method
from leagues.placings.placing import place
from leagues.results.entries import EventEntry, GameEntry, SeatEntry
from leagues.services import events, games
from leagues.services.editing import COMMAND_LINE, editing
from leagues.services.league import create_league

ENTRANTS, ROUNDS = 1_000, 9


def figures(bench: Bench, _league: League) -> Iterator[Figure]:
    league, chance = create_league(COMMAND_LINE, "swiss"), random.Random(1)
    method, time = Method(tie_breaks=",".join(TIE_BREAKS)), league.start_of(league.today())
    with editing(league, COMMAND_LINE) as edit:
        players = [each.pk for each in matching.add_all(edit, [Player(name=f"Entrant {n}") for n in range(ENTRANTS)])]
        event = events.add_event(edit, EventEntry("Nationals", league.today())).pk

    def game(pair: list[int], round: int) -> GameEntry:
        seats = [SeatEntry(pk, at, 20 / at, second_score=chance.randrange(2000)) for at, pk in enumerate(pair, 1)]
        return GameEntry(time, seats, round=round, event_id=event)

    def enter(played: list[GameEntry]) -> None:
        with editing(league, COMMAND_LINE) as edit:
            games.add_games(edit, played)

    def save() -> None:
        with editing(league, COMMAND_LINE) as edit:
            place(edit, event, method)

    for round in range(1, ROUNDS + 1):
        chance.shuffle(players)
        enter([game(players[at : at + 2], round) for at in range(0, ENTRANTS, 2)])
    work = f"Standings for {ENTRANTS:,} entrants over {ROUNDS} rounds"
    yield bench.pages(
        work, median_time(lambda: standings_of(event, method), 5, worked_out.cache_clear), **everywhere(20)
    )
    yield bench.pages(f"{work}, saved", median_time(save, 1, worked_out.cache_clear), **everywhere(20))
    following = median_time(lambda: enter([game(chance.sample(players, 2), ROUNDS)]), 3)
    yield bench.pages(f"{work}, after a new game", following, **everywhere(20))
