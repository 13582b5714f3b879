"""One rule gives a game its places, whichever way it arrives."""

import datetime as dt

import pytest

from leagues.results.entries import GameEntry, SeatEntry


def game(*seats):
    """Each seat is its place, score, status and team, or the first few of them."""
    fields = ("place", "score", "status", "team")
    return GameEntry(
        dt.datetime(2025, 3, 1), [SeatEntry(None, **dict(zip(fields, each, strict=False))) for each in seats]
    )


@pytest.mark.parametrize(
    ("seats", "lowest_wins", "winners", "places", "source"),
    [
        ([(None, 80, "eliminated"), (None, 55)], False, None, [2, 1], "scores"),
        ([(None, 3, "left"), (None, 70), (None, 9, "surrendered"), (None, None)], True, None, [3, 1, 4, 2], "scores"),
        ([(None, 1), (None, 9, "left"), (None, 5)], False, [True, False, False], [1, 3, 2], "winners"),
        ([(None,), (None, None, "left"), (None,)], False, [True, False, False], [1, 2, 2], ""),
        ([(None, 9, "left", "a"), (None, 2, "finished", "a"), (None, 5)], False, None, [2, 2, 1], "scores"),
        ([(None,), (None, None, "left")], False, None, [None, None], ""),
    ],
)
def test_places_from_scores(seats, lowest_wins, winners, places, source):
    entry = game(*seats)
    entry.place_by_scores(lowest_wins, winners)
    assert (entry.places, entry.places_from) == (places, source)


def test_named_winners_stay_first_when_the_board_is_turned_round():
    entry = game((None, 5), (None, 9), (None, 1))
    entry.place_by_scores(False, [True, False, False])
    entry.place_by_scores(True)
    assert entry.places == [1, 3, 2]


def test_team_mates_take_their_best_place():
    entry = game((None, None, "finished", "a"), (2,), (1, None, "finished", "a"), (None,))
    assert (entry.share_team_places(), entry.places, entry.share_team_places()) == (True, [1, 2, 1, None], False)


@pytest.mark.parametrize(
    ("seats", "rows"),
    [
        ([(2, None, "left"), (3,)], [0]),
        ([(1,), (2, None, "left"), (3,)], []),
        ([(1, None, "left"), (2, None, "eliminated")], []),
        ([(1, None, "left", "a"), (1, None, "finished", "a"), (3,)], []),
    ],
)
def test_winners_who_did_not_finish(seats, rows):
    assert game(*seats).unfinished_winners() == rows


@pytest.mark.parametrize(
    ("seats", "contradicts"),
    [
        ([(1, 2), (2, 10)], True),
        ([(1, 10), (2, 3), (3, 4)], True),
        ([(1, 10), (2, 10)], True),
        ([(1, 10), (1, 8)], True),
        ([(1, 2), (None, 10)], True),
        ([(1, 10), (2, 3), (2, 4)], False),
        ([(1, 10), (2, 4), (3, 4)], False),
        ([(1, 2), (2, 10, "surrendered")], False),
        ([(1,), (2, 10)], False),
        ([(None, 2), (None, 10)], False),
        ([(1, 9, "finished", "a"), (1, 1, "finished", "a"), (3, 5)], False),
    ],
)
def test_places_that_contradict_the_scores(seats, contradicts):
    assert game(*seats).contradicts_scores(lowest_wins=False) is contradicts
