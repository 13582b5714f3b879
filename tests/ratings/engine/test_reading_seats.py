from itertools import permutations

import numpy as np
import pytest

from ratings.engine.seats import as_records, read_seats
from tests.factories import make_league, play

# Its id, moment, board, difficulty, turns and whether it has teams.
GAME = np.array([[1, 1000, 0, 100, 50, 1]]).T
# The game's position, place, player, faction, turns submitted, status and side. Three guests share a place.
SEATS = [(0, 1, 0, 0, -1, 0, 11), (0, 1, 0, 0, -1, 0, 12), (0, 1, 0, 5, -1, 0, 13), (0, 1, 7, 0, -1, 0, 11)]


def test_guests_who_tie_come_out_the_same_in_whatever_order_the_database_gives_them():
    read = {as_records(GAME, np.array(rows).T, ["side"]).tobytes() for rows in permutations(SEATS)}
    assert len(read) == 1


@pytest.mark.parametrize("strays", [0, 1, 9])
def test_only_the_games_asked_for_are_read_however_many_others_were_entered_among_them(league, strays):
    other, played = make_league("other"), []
    for day in range(9, 0, -1):
        played.append(play(league, "Ann", "Bob", on=f"2025-01-0{day}"))
        if 1 < day <= 1 + strays:
            play(other, "Cy", "Di", "Ed")
            play(league, "Bob", "Ann", is_private=True)
    (seats,) = read_seats(league.games.counted())
    ann, bob = (league.players.get(name=name).pk for name in ("Ann", "Bob"))
    assert seats[["game", "player"]].tolist() == [(game.pk, each) for game in played[::-1] for each in (ann, bob)]
