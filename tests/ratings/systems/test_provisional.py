"""With a minimum of games, those who have fewer are listed last, with no rank."""

import pytest
from django.core.management import call_command

from ratings.engine.recompute import catch_up
from tests.factories import lines, make_league, play
from tests.laurels.importer.files import standings
from tests.laurels.public.helpers import body, read
from tests.laurels.seasons.helpers import close

SITE, API = "/leagues/club/", "/api/leagues/club/"


@pytest.fixture
def ladder(db):
    """Zed has the best figures, from one game. Ann and Bob have three and four."""
    league = make_league(minimum_games=3, uses_classic_elo=True, season_ladders=True, season_start="01-01")
    play(league, ("Ann", 1), ("Bob", 1), board="Delta", on="2025-01-01")
    play(league, ("Ann", 1), ("Bob", 1), board="Delta", on="2025-01-02")
    play(league, ("Ann", 1), ("Bob", 1), board="Delta", on="2025-01-03")
    play(league, "Zed", ("Bob", 2), (None, 2), (None, 2), board="Delta", on="2025-02-01")
    catch_up(league)
    return league


def ranks(league, *arguments):
    return [(row["rank"], row["player"]) for row in standings(league, *arguments)]


@pytest.mark.parametrize("table", ["score", "h-rating", "elo", "classic-elo"])
def test_overall_and_season_ranks_close_up_but_a_boards_do_not(ladder, table):
    assert ranks(ladder, table) == ranks(ladder, table, "--season", "2025") == [("1", "Ann"), ("2", "Bob"), ("", "Zed")]
    assert ranks(ladder, table, "--board", "Delta") == [("1", "Zed"), ("2", "Ann"), ("3", "Bob")]
    assert ranks(ladder, table, "--as-of", "2025-01-02") == [("", "Ann"), ("", "Bob")]


def test_other_tables_have_no_minimum(ladder):
    assert ranks(ladder, "championship") == [("1", "Zed")]
    assert [rank for rank, _ in ranks(ladder, "pgp")] == ["1", "2", "3"]


def test_someone_is_new_in_the_week_that_they_gain_a_rank(ladder):
    assert {line["name"]: line["movement"] for line in lines(ladder, "score")} == {"Ann": 0, "Bob": -1, "Zed": 0}
    for _ in range(2):
        play(ladder, "Zed", None, on="2025-03-01")
    assert {line["name"]: line["movement"] for line in lines(ladder, "score")} == {"Zed": None, "Ann": -1, "Bob": -1}


def test_no_page_gives_a_provisional_player_a_rank(client, ladder):
    table = f"{SITE}rankings/score/"
    assert read(client, table).rows[3][:4] == ["–", "", "Zed Provisional", "1060"]
    for sort, ranked in (("-value", ["1", "2"]), ("value", ["2", "1"])):
        assert [row[0] for row in read(client, f"{table}?sort={sort}").rows[1:4]] == [*ranked, "–"]
    assert read(client, f"{table}embed/").rows[2] == ["–", "Zed Provisional", "1060"]
    assert body(client.get(f"{table[:-1]}.csv")).splitlines()[3].startswith(",Zed,1060,")
    assert '<tr id="found"' in client.get(f"{table}?find=zed").text
    assert "They are provisional, and the filters" in read(client, f"{table}?find=zed&min_games=2").text
    assert [line["rank"] for line in client.get(f"{API}tables/score").json()["items"]] == [1, 2, None]
    assert client.get(f"{API}players/zed").json()["standings"]["score"]["rank"] is None
    home = read(client, SITE).rows
    assert home.index(["1", "Ann", "1000"]) < home.index(["–", "Zed Provisional", "1060"])
    for address in (SITE, table, f"{SITE}players/zed/"):
        assert "None" not in client.get(address).text
    assert "fewer than 3 games" in read(client, f"{SITE}how-ranking-works/").text


def test_a_provisional_player_is_never_champion_even_if_the_minimum_is_lowered_later(client, ladder):
    close(ladder, "2025")
    call_command("configure", "club", "minimum_games=0")
    assert ranks(ladder, "score")[0] == ("1", "Zed")
    assert ranks(ladder, "score", "--season", "2025") == [("1", "Ann"), ("2", "Bob"), ("", "Zed")]
    assert "Score champion 2025" in read(client, f"{SITE}players/ann/").text
    assert "champion 2025" not in read(client, f"{SITE}players/zed/").text


def test_a_profile_says_how_many_games_remain(client, ladder):
    assert "Score 1060 Provisional: 2 more games for a rank" in read(client, f"{SITE}players/zed/").text
    assert "Score 1000 1st of 2" in read(client, f"{SITE}players/ann/").text
