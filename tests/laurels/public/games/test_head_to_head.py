import pytest

from leagues.history.anonymising import anonymise
from leagues.models import Action, Player
from leagues.names import matching
from leagues.names.merging import merge
from ratings.engine.recompute import catch_up
from tests.factories import make_league, play
from tests.laurels.public.helpers import read
from tests.leagues.history.helpers import correct, do, named


def compare(client, query):
    return read(client, f"/leagues/club/head-to-head/?{query}")


def test_every_shared_game_counts_by_who_finished_ahead(client, league):
    play(league, "Ann", "Bob", board="Delta")
    play(league, "Cy", "Ann", "Di", "Bob", board="Delta")
    play(league, "Bob", "Cy", "Ann", board="Fjord")
    play(league, ("Cy", 1), ("Ann", None), ("Bob", None))
    play(league, "Ann", "Cy")
    play(league, "Bob", "Ann", is_private=True)
    catch_up(league)
    page = compare(client, "a=ann&b=bob")
    assert "Ann 2 Level 1 Bob 1 Who finished ahead, in 4 games together." in page.text
    assert page.rows[-6:] == [
        ["Wins in their games", "1", "1"],
        ["", "Ahead", "Level", "Behind"],
        ["Two-player games", "1", "0", "0"],
        ["Larger games", "1", "1", "1"],
        ["Delta", "2", "0", "0"],
        ["Fjord", "0", "0", "1"],
    ]
    assert "Bob 1 Level 1 Ann 2" in compare(client, "a=bob&b=ann").text


def test_a_game_that_was_just_hidden_is_not_counted(client, league):
    play(league, "Ann", "Bob")
    hidden = play(league, "Bob", "Ann")
    catch_up(league)
    correct(league, hidden, is_private=True)
    assert "Ann 1 Level 0 Bob 0" in compare(client, "a=ann&b=bob").text


def test_players_who_have_not_met_are_still_compared(client, league):
    play(league, "Ann", "Cy")
    play(league, "Bob")
    catch_up(league)
    page = compare(client, "a=ann&b=bob")
    assert "They have not met" in page.text
    assert ["Score", "1020", "–"] in page.rows


def test_their_games_are_paged_newest_first(client, league):
    for day in range(1, 18):
        play(league, "Ann", "Bob", on=f"2025-01-{day:02}")
    catch_up(league)
    assert compare(client, "a=ann&b=bob&page=2").values("time", "datetime") == ["2025-01-02", "2025-01-01"]


@pytest.mark.parametrize(
    ("query", "expected"),
    [
        ("a_name=+ann++LEE&b_name=Søren Holm", "Ann Lee 1 Level 0 Søren Holm 0"),
        ("a=Ann Lee&b=soren-holm", "Ann Lee 1 Level 0 Søren Holm 0"),
        ("a=ann-lee&a_name=Søren Holm&b=soren-holm&b_name=Ann Lee", "Søren Holm 0 Level 0 Ann Lee 1"),
        ("a=ann-lee&b_name=soren", "Nobody is called exactly “soren”. Which do you mean? Søren Holm 1 game, on 1 Jan"),
        ("a=ann-lee&b_name=soren&b=soren-holm", "Ann Lee 1 Level 0 Søren Holm 0"),
        ("a=ann-lee&b_name=Zed", "No player is called “Zed”."),
        ("a=ann-lee&b=ann-lee", "Ann Lee is already chosen."),
        ("a=ann-lee&b_name=Hidden", "No player is called “Hidden”."),
        ("a=ann-lee&b=stranger", "No player is called “stranger”."),
    ],
)
def test_players_are_chosen_by_typing_a_name(client, league, query, expected):
    play(league, "Ann Lee", "Søren Holm")
    play(league, "Ann Lee", "Hidden", is_private=True)
    play(make_league("other"), "Stranger", "Ann Lee")
    catch_up(league)
    assert expected in compare(client, query).text


def test_namesakes_are_a_question_and_the_answer_is_kept(client, league):
    play(league, "Jo", "Bob")
    later = play(league, "Bob", "Cy", on="2025-03-01")
    second = Player(name="Jo")
    do(league, matching.add_all, [second])
    later.seats.filter(place=2).update(player=second)
    catch_up(league)
    page = compare(client, "a_name=jo&b=bob")
    assert "More than one player is called “jo”" in page.text
    assert [tag["value"] for _, tag in page.tags if tag.get("type") == "radio"] == ["jo", second.slug]
    assert "Jo 0 Level 0 Bob 1" in compare(client, f"a_name=jo&a={second.slug}&b=bob").text
    assert "Jo 1 Level 0 Bob 0" in compare(client, "a=jo&b=bob").text


def test_a_link_outlasts_a_merge(client, league):
    play(league, "Annie", "Bob")
    play(league, "Ann", "Bob")
    do(league, merge, named(league, "Annie"), named(league, "Ann"))
    catch_up(league)
    assert "Ann 2 Level 0 Bob 0" in compare(client, "a=annie&b=bob").text


def test_an_anonymised_player_cannot_be_found_by_their_old_name(client, league):
    play(league, "Ann Lee", "Bob")
    do(league, anonymise, named(league, "Ann Lee"), action=Action.ANONYMISE)
    catch_up(league)
    assert "No player is called “Ann Lee”." in compare(client, "a_name=Ann Lee&b=bob").text
    assert "No player is called “ann-lee”." in compare(client, "a=ann-lee&b=bob").text
    stand_in = league.players.get(is_anonymised=True).name
    assert f"{stand_in} 1 Level 0 Bob 0" in compare(client, f"a_name={stand_in}&b=bob").text
