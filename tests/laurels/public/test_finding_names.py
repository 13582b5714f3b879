"""One forgiving search, wherever a visitor types a name."""

import pytest

from laurels.web.links import url
from leagues.names import changing
from ratings.engine.recompute import catch_up
from tests.factories import entrants, hold_event, play
from tests.laurels.public.helpers import read
from tests.leagues.history.helpers import do

TYPED = [
    ("obrien", "O'Brien"),
    ("o'brien", "O’Brien"),
    ("O'Neil", "ONeil"),
    ("aj smith", "A.J. Smith"),
    ("aj smith", "A. J. Smith"),
    ("A.J. Smith", "AJ Smith"),
    ("Senna, Ayrton", "Ayrton Senna"),
    ("ayrton senna", "Senna, Ayrton"),
    ("jean luc", "Jean-Luc"),
    ("desouza", "de Souza"),
    ("sao paulo", "São Paulo"),
    ("???", "???"),
]


@pytest.mark.parametrize(("typed", "name"), TYPED)
def test_every_box_finds_a_name_however_it_is_typed(client, league, typed, name):
    play(league, (name, 1, {"faction": name}), "Zed", board=name)
    catch_up(league)
    text = read(client, url("search", "club", q=typed)).text
    assert f"Players {name} Boards {name} Factions {name}" in text
    found = read(client, url("ranking", "club", "score", find=typed, board=typed))
    assert ("tr", {"id": "found"}) in found.tags
    assert "On this board" in read(client, url("what_if", "club", a_name=typed, b="zed", board=typed)).text
    assert f"1 {name} 2 Zed" in read(client, url("games", "club", player_name=typed, board=typed, faction=typed)).text
    assert client.get("/api/leagues/club/tables/elo", {"board": typed}).json()["board"] == name


def test_a_word_does_not_match_across_the_middle_of_two_others(client, league):
    play(league, "Dan North", "Joanna")
    assert client.get(url("suggest", "club", q="ann")).json()["names"] == ["Joanna"]


def test_the_very_name_is_found_among_many_that_hold_it(client, league):
    play(league, *(f"Aaron Smithson {number} Lee" for number in range(40)), "Lee Smith")
    assert client.get(url("suggest", "club", q="Smith, Lee")).json()["names"][0] == "Lee Smith"


def test_a_board_in_doubt_is_a_question_and_part_of_one_gets_offers(client, league):
    play(league, "Ann", "Bob", board="São Paulo")
    play(league, "Ann", "Bob", board="Sāo Paulo")
    assert "could be any of: São Paulo, Sāo Paulo" in read(client, url("games", "club", board="sao paulo")).text
    assert "Did you mean one of these? São Paulo" in read(client, url("what_if", "club", board="paulo")).text


def test_a_year_narrows_an_events_editions_and_all_can_be_reached(client, league):
    for year in range(1980, 2015):
        hold_event(league, "Ann", name="Monaco Grand Prix", on=f"{year}-05-01")
    for name in ("search", "events"):
        links = read(client, url(name, "club", q="monaco 1981")).values("a", "href")
        assert [link for link in links if "monaco-" in link] == ["/leagues/club/events/monaco-grand-prix-1981/"]
    (every,) = [link for link in read(client, url("search", "club", q="monaco")).values("a", "href") if "?q=" in link]
    assert "1 May 1980" in read(client, f"{every}&page=2").text


def test_namesakes_can_be_told_apart(client, league):
    play(league, "Ann Lee", "Bob", on="2025-03-01")
    hold_event(league, "Cat", "Bob", on="2025-04-01")
    do(league, changing.change, league.players.get(name="Cat"), "Ann Lee", as_namesake=True)
    catch_up(league)
    first, second = "1 game, on 1 Mar 2025 · ann-lee", "1 event, on 1 Apr 2025 · cat"
    for address in (
        url("search", "club", q="ann lee"),
        url("what_if", "club", a_name="lee, ann"),
        url("games", "club", player_name="Ann Lee"),
    ):
        text = read(client, address).text
        assert f"Ann Lee {first}" in text, address
        assert f"Ann Lee {second}" in text, address
    assert f"Ann Lee ({second}) is not in" in read(client, url("ranking", "club", "elo", find="Ann Lee")).text


def test_namesakes_in_one_table_show_their_addresses(client, league):
    play(league, "Ann", "Cat", "Bob")
    do(league, changing.change, league.players.get(name="Cat"), "Ann", as_namesake=True)
    catch_up(league)
    page = read(client, url("ranking", "club", "elo", find="ann"))
    assert [row[2] for row in page.rows[1:]] == ["Ann ann", "Ann cat", "Bob"]
    assert "Others that match: Ann (1 game, on 1 Jan 2025 · cat)" in page.text


@pytest.mark.parametrize(
    ("table", "asked", "reason"),
    [
        ("elo", {"board": "delta"}, "They have no game on Delta that counts for Elo."),
        ("elo", {"as_of": "2024-06-01"}, "As of 1 Jun 2024: They have no game that counts for Elo."),
        ("score", {"min_games": 2}, "They are 1st, but the filters leave them out. Show them without the filters"),
        ("championship", {}, "They hold no Championship Points."),
        ("season", {}, "They have no ranked event in season 2024-25."),
    ],
)
@pytest.mark.parametrize("typed", ["cat-ng", "Ng, Cat"])
def test_find_says_why_a_real_player_is_not_in_the_table(client, league, table, asked, reason, typed):
    play(league, "Ann", "Cat Ngata", on="2024-01-01", board="Delta")
    play(league, "Cat Ng", "Ann", "Cat Ngata")
    hold_event(league, *entrants(10))
    catch_up(league)
    page = read(client, url("ranking", "club", table, find=typed, **asked))
    assert f"Cat Ng is not in this table. {reason}" in page.text
    assert url("player", "club", "cat-ng") in page.values("a", "href")
