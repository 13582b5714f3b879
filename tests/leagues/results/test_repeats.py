import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from leagues.results.entries import event_entries, game_entries
from leagues.results.repeats import same_games, similar_events
from leagues.services import games
from tests.factories import entrants, hold_event, make_league, play
from tests.leagues.history.helpers import do

EIGHT = entrants(8)
SWAPPED = [EIGHT[1], EIGHT[0], *EIGHT[2:]]


def like(league, game, **options):
    return same_games(league, game_entries(league.games.filter(pk=game.pk))[game.pk], but=game.pk, **options)


def scored(ann, bob):
    return ("Ann", 1, {"score": ann}), ("Bob", 2, {"score": bob})


@pytest.mark.parametrize(
    ("players", "fields", "is_same"),
    [
        (scored(9, 4), {"on": "2025-01-01 19:30", "board": "Delta", "round": 1, "reference": "7"}, True),
        (("Ann", "Bob"), {}, True),
        ((("Bob", 5), ("Ann", 2)), {"is_draft": True, "note": "Again"}, True),
        (("Bob", "Ann"), {}, False),
        ((("Ann", 1), ("Bob", 1)), {}, False),
        (("Ann", "Bob", "Cy"), {}, False),
        (("Ann",), {}, False),
        (scored(9, 5), {}, False),
        (("Ann", "Bob"), {"on": "2025-01-02"}, False),
        (("Ann", "Bob"), {"on": "2025-01-01 20:30"}, False),
        (("Ann", "Bob"), {"board": "Echo"}, False),
        (("Ann", "Bob"), {"round": 2}, False),
        (("Ann", "Bob"), {"reference": "8"}, False),
    ],
)
def test_a_game_is_the_same_unless_something_that_both_give_differs(db, players, fields, is_same):
    league = make_league(time_zone="Pacific/Auckland")
    first = play(league, *scored(9, 4), on="2025-01-01 19:30", board="Delta", round=1, reference="7")
    second = play(league, *players, **fields)
    assert (like(league, second), like(league, first)) == (([first.pk], [second.pk]) if is_same else ([], []))


def test_a_time_that_is_only_when_it_was_saved_tells_nothing(league):
    first, second = (play(league, "Ann", "Bob", on=f"2025-01-01 19:3{minute}") for minute in (0, 4))
    assert like(league, second, any_time=True) == [first.pk]


def test_guests_go_by_name_and_other_leagues_not_at_all(league):
    def guests(where, *names):
        return play(where, *((None, place, {"guest_name": name}) for place, name in enumerate(names, 1)))

    first = guests(league, "Gus", "Hal")
    guests(league, "Gus", "Ivy"), guests(make_league("other"), "Gus", "Hal")
    assert like(league, guests(league, "gus ", "HAL")) == [first.pk]


def test_the_same_game_is_found_in_a_crowded_day_through_indexes(league):
    first, other = play(league, "Ann", "Bob"), play(league, "Bob", "Ann")
    crowd = [game_entries(league.games.filter(pk=other.pk))[other.pk] for _ in range(250)]
    for game in crowd:
        game.uid = ""
    do(league, games.add_games, crowd)
    last = play(league, "Ann", "Bob")
    with CaptureQueriesContext(connection) as queries:
        assert like(league, last) == [first.pk]
    assert len(queries) == 4
    if connection.vendor == "sqlite":
        plan = str(connection.cursor().execute(f"EXPLAIN QUERY PLAN {queries[2]['sql']}").fetchall())
        assert "game_in_order (league_id=? AND played_at>? AND played_at<?)" in plan and "SCAN" not in plan


@pytest.mark.parametrize(
    ("players", "name", "on", "is_like"),
    [
        (EIGHT, "Autumn Clash", "2025-10-04", True),
        ([], "autumn  clash", "2025-10-04", True),
        (SWAPPED, "Autumn Clash 2025", "2025-10-04", True),
        (SWAPPED, "Autumn Clash", "2025-10-05", True),
        (SWAPPED, "Herbstturnier", "2025-10-03", True),
        ([*SWAPPED[:7], "Late Comer"], "Autum Clash", "2025-10-10", True),
        (EIGHT[:3], "The Autumn Clash", "2025-10-04", True),
        (EIGHT, "Herbstturnier", "2025-10-09", True),
        (SWAPPED, "Herbstturnier", "2025-10-09", False),
        (EIGHT, "Autumn Clash", "2025-10-11", False),
        (EIGHT[:3], "Side Event", "2025-10-04", False),
        (entrants(16)[6:], "Autumn Clash Juniors", "2025-10-04", False),
    ],
)
def test_much_the_same_event(league, players, name, on, is_like):
    first = hold_event(league, *EIGHT, name="Autumn Clash", on="2025-10-04")
    second = hold_event(league, *players, name=name, on=on)
    entries = list(event_entries(league.events.filter(pk=second.pk)).values())
    assert similar_events(league, entries, but={second.pk}) == [[first.pk] if is_like else []]


def test_any_number_of_events_takes_three_queries(league, django_assert_num_queries):
    held = [hold_event(league, "Ann", "Bob", on=f"2025-{month:02}-01") for month in range(1, 9)]
    entries = list(event_entries(league.events.order_by("id")).values())
    with django_assert_num_queries(3):
        assert similar_events(league, entries) == [[event.pk] for event in held]
