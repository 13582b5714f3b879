import pytest

from laurels.web.links import url
from leagues.names import changing
from tests.factories import hold_event, make_league, play
from tests.laurels.public.helpers import read
from tests.leagues.history.helpers import do, named


def suggested(client, typed, kind=""):
    return client.get(url("suggest", "club", q=typed, kind=kind)).json()["names"]


@pytest.mark.parametrize(
    ("typed", "name"),
    [("jerome", "Jérôme"), ("lukasz", "Łukasz"), ("soren", "Søren Holm"), ("HOLM  søren", "Søren Holm"), ("%", "100%")],
)
def test_search_forgives_case_accents_and_word_order(client, league, typed, name):
    play(league, "Jérôme", "Łukasz", "Søren Holm", "100%")
    assert suggested(client, typed) == [name]
    assert f"Players {name} How" in read(client, url("search", "club", q=typed)).text


def test_search_covers_aliases_boards_factions_and_events_of_this_league_only(client, league):
    play(league, ("Ann", 1, {"faction": "Northmen"}), "Bob", board="North Sea")
    hold_event(league, "Ann", name="Northern Open")
    do(league, changing.add_alias, named(league, "Bob"), "Northy")
    play(make_league("other"), "North Elsewhere", "Cat")
    text = read(client, url("search", "club", q="north")).text
    assert "Players Bob also known as Northy Boards North Sea Factions Northmen Events 1 Jan 2025 Northern Open" in text
    assert suggested(client, "north", "board") == ["North Sea"]


def test_the_likeliest_names_come_first_however_many_match(client, league):
    play(league, *(f"Alison {number}" for number in range(40)), "Son", "Sonia", "Ab Sonne")
    assert suggested(client, "son")[:4] == ["Son", "Sonia", "Ab Sonne", "Alison 0"]
    assert "There are more" in read(client, url("search", "club", q="son")).text
