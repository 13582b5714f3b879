"""PGP plays a whole batch of games at once, and must agree with playing them one by one."""

import datetime as dt
import random

import pytest

from leagues.models import Player
from leagues.names import matching
from leagues.results.entries import GameEntry, SeatEntry
from leagues.services import games
from leagues.services.editing import COMMAND_LINE, editing
from ratings.engine.reading import Ratings
from ratings.engine.recompute import catch_up
from tests.factories import make_league
from tests.ratings.by_the_rules import standings_by_the_rules

FIRST = dt.datetime(2025, 1, 1, 12, tzinfo=dt.UTC)


def any_game(chance, players, most_seats, most_turns, difficulty):
    turns = chance.randint(1, most_turns)
    table = chance.sample([*players, None], chance.randint(2, most_seats))
    places = sorted([1, *(chance.randint(1, len(table)) for _ in table[1:])])
    seats = [
        SeatEntry(player, 1 + places.index(place), guest_name="" if player else "Guest")
        for player, place in zip(table, places, strict=True)
    ]
    seats[-1].turns_submitted = chance.randint(turns // 2, turns)
    return GameEntry(FIRST + dt.timedelta(chance.randrange(300)), seats, turns=turns, difficulty=difficulty)


@pytest.mark.parametrize(
    ("count", "most_seats", "most_turns", "difficulty"),
    [(400, 6, 80, 100), (60, 40, 30, 5), (60, 40, 10_000, 1000)],
    ids=["small tables", "large tables", "sums beyond 64 bits"],
)
def test_promotions_within_a_batch_change_what_later_games_earn(db, count, most_seats, most_turns, difficulty):
    league, chance = make_league(points_per_turn=1), random.Random(count + most_turns)
    with editing(league, COMMAND_LINE) as edit:
        players = [each.pk for each in matching.add_all(edit, [Player(name=f"P{n}") for n in range(40)])]
        played = [any_game(chance, players, most_seats, most_turns, difficulty) for _ in range(count)]
        games.add_games(edit, played)
    catch_up(league)
    expected = {pk: (it.pgp, it.level) for pk, it in standings_by_the_rules(league, played, {})[None].items()}
    assert min(level for _, level in expected.values()) >= 3
    found = Ratings(league).overall[["player", "pgp", "level"]].tolist()
    assert {pk: (total, level) for pk, total, level in found} == expected
