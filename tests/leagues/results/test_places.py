import pytest
from hypothesis import given
from hypothesis import strategies as st

from leagues.results.places import event_places, game_places, places_from_scores

PLACES = st.lists(st.none() | st.integers(2, 20).map(lambda halves: halves / 2), max_size=12)


@pytest.mark.parametrize("typed", [[1, 1, 2], [1.5, 1.5, 3], [1, 1, 3]])
def test_every_way_of_writing_a_tie_means_the_same(typed):
    assert game_places(typed) == event_places(typed) == [1, 1, 3]


def test_a_game_closes_gaps_and_an_event_keeps_them():
    assert game_places([4, 1, None, 3]) == [3, 1, None, 2]
    assert event_places([4, 1, None, 3]) == [4, 1, None, 3]


@pytest.mark.parametrize(
    ("typed", "kept"),
    [
        ([1, 3, 3, 3, 5], [1, 2, 2, 2, 5]),
        ([1, 3, 3, 5], [1, 3, 3, 5]),
        ([1, 1, 2, 7], [1, 1, 3, 7]),
        ([1, 4.5, 4.5], [1, 4, 4]),
    ],
)
def test_an_event_puts_only_its_ties_right(typed, kept):
    assert event_places(typed) == kept


@given(PLACES)
@pytest.mark.parametrize("settle", [game_places, event_places])
def test_settling_keeps_the_order_and_doing_it_again_changes_nothing(settle, typed):
    kept = settle(typed)
    assert settle(kept) == kept
    pairs = [(old, new) for old, new in zip(typed, kept, strict=True) if old]
    assert all((a < b) == (x < y) for a, x in pairs for b, y in pairs)


def test_winners_come_first_and_then_scores_in_the_boards_direction():
    assert places_from_scores([5, 9, 9, None], lowest_wins=False) == [3, 1, 1, 4]
    assert places_from_scores([5, 9, 7], lowest_wins=True, winners=[False, True, False]) == [2, 1, 3]
    assert places_from_scores([None] * 3, False, winners=[True, False, False]) == [1, 2, 2]
    assert places_from_scores([8, None, 5], False, teams=["a", "a", "b"]) == [1, 1, 3]
