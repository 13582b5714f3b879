from itertools import permutations

import numpy as np

from ratings.engine.seats import as_records

# Its id, moment, board, difficulty, turns and whether it has teams.
GAME = np.array([[1, 1000, 0, 100, 50, 1]]).T
# The game's position, place, player, faction, turns submitted, status and side. Three guests share a place.
SEATS = [(0, 1, 0, 0, -1, 0, 11), (0, 1, 0, 0, -1, 0, 12), (0, 1, 0, 5, -1, 0, 13), (0, 1, 7, 0, -1, 0, 11)]


def test_guests_who_tie_come_out_the_same_in_whatever_order_the_database_gives_them():
    read = {as_records(GAME, np.array(rows).T, ["side"]).tobytes() for rows in permutations(SEATS)}
    assert len(read) == 1
