import datetime as dt

import pytest

from ratings.engine import store
from tests.factories import lines, play


@pytest.mark.parametrize("room", [0, 500, store.MOST_BYTES_IN_MEMORY])
def test_an_earlier_championship_is_whole_across_batches_with_any_room_in_memory(league, monkeypatch, room):
    monkeypatch.setattr(store, "PAGES_IN_A_BATCH", 2)
    monkeypatch.setattr(store, "MOST_BYTES_IN_MEMORY", room)
    for board in "ABCDE":
        play(league, "Ann", "Bob", "Cy", "Di", "Ed", "Flo", board=board, on="2025-01-01")
    then = lines(league, "championship")
    assert [(line["name"], line["boards_led"]) for line in then] == [("Ann", 5)]
    for board in "ACE":
        play(league, "Bob", "Ann", "Cy", "Di", "Ed", "Flo", board=board, on="2025-02-01")
    for _ in range(2):
        assert lines(league, "championship", as_of=dt.date(2025, 1, 15)) == then
    assert sum(map(len, store.memory.pages.values())) == store.memory.size <= room
