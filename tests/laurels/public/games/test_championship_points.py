"""A game's page and what-if say who wins and loses Championship Points, and what-if keeps its promise."""

import pytest

from laurels.web.links import url
from leagues.models import League
from ratings.engine.recompute import catch_up
from tests.factories import entrants, play
from tests.laurels.desk.filling import fill
from tests.laurels.public.helpers import read

GUESTS = [None] * 3


@pytest.fixture
def full_board(league):
    """Ten players on 1060, each holding 1 point. Player 01's game is the oldest, so they are tenth."""
    for day, name in enumerate(entrants(10), 1):
        play(league, name, *GUESTS, on=f"2025-01-{day:02}", board="Delta")
    play(league, "Ann", "Bob", on="2024-01-01")
    catch_up(league)
    return league


def page_of(client, league, game):
    catch_up(league)
    return read(client, url("game", "club", game.pk))


def test_a_game_names_its_winner_and_the_bystander_pushed_out_even_after_later_games(client, full_board):
    game = play(full_board, "Ann", *[None] * 5, on="2025-02-01", board="Delta")  # Five guests pay 20 each.
    expected = [
        ["Ann Ended 1st on this board, with a score of 1100.", "+2", "0 → 2"],
        ["Player 01 Did not play. Pushed out of the top 10.", "−1", "1 → 0"],
    ]
    assert page_of(client, full_board, game).rows[1:] == expected
    loss = play(full_board, None, "Ann", on="2025-03-01", board="Delta")  # She pays 22, and is on 1078.
    assert page_of(client, full_board, game).rows[1:] == expected
    assert [row[1:] for row in page_of(client, full_board, loss).rows[1:]] == [["−1", "2 → 1"]]


def test_a_game_that_moves_none_says_so_unless_none_were_at_stake(client, full_board):
    game = play(full_board, "Ann", "Bob", on="2025-02-01", board="Delta")
    assert "This game changed nobody’s points." in page_of(client, full_board, game).text
    assert "Championship" not in page_of(client, full_board, play(full_board, "Ann", "Bob")).text
    League.objects.update(uses_championship=False, revision="new")
    assert "Championship" not in page_of(client, full_board, game).text


def test_what_if_names_everyone_whose_points_would_move(client, full_board):
    text = read(client, url("what_if", "club", a="ann", b="player-10", guests=4, board="delta")).text
    # Ann would take 80 from the guests and 21 from Player 10, who falls below 1050 and so makes room.
    assert "0 held on this board now 1st: Ann +2 , Player 10 −1" in text
    text = read(client, url("what_if", "club", a="ann", guests=5, board="delta")).text
    assert "0 held on this board now 1st: Ann +2 , Player 01 −1 In each row" in text
    assert "No place changes anyone’s" in read(client, url("what_if", "club", a="ann", b="bob", board="delta")).text
    assert "Championship" not in read(client, url("what_if", "club", a="ann", b="bob")).text


def test_what_if_leaves_out_later_games_until_their_time_comes(client, league, clock):
    clock("2026-06-01 12:00")
    play(league, "Ann", "Bob", on="2025-01-01")
    play(league, "Ann", *[None] * 5, on="2025-05-01 20:00", board="Delta")
    catch_up(league)
    address = url("what_if", "club", a="ann", guests=3, board="delta")
    clock("2025-05-01 19:00")
    page = read(client, address)
    (now,) = [row for row in page.rows if row[0] == "Now"]
    assert (now[1], now[5]) == ("1020", "1000")
    assert "0 held on this board now 1st: Ann +1" in page.text
    assert "Games dated later than now are left out" in page.text
    clock("2025-05-01 20:01")
    page = read(client, address)
    (now,) = [row for row in page.rows if row[0] == "Now"]
    assert (now[1], now[5]) == ("1120", "1100")
    assert "2 held on this board now" in page.text


def test_what_if_is_what_the_desk_then_saves_for_today(admin_client, league, clock):
    clock("2025-05-01 19:00")
    play(league, "Ann", "Bob", on="2025-05-01 10:00")
    play(league, "Ann", "Bob", on="2025-05-01 22:00")
    catch_up(league)
    promised = [row[1] for row in read(admin_client, url("what_if", "club", a="bob", b="ann")).rows if row[0] == "1st"]
    assert promised[0] == "+21"  # 20 × 1020 ÷ 980.
    fill(admin_client, "/admin/leagues/club/games/add/", "Bob", "Ann")
    assert "Score +21 980 → 1001" in page_of(admin_client, league, league.games.latest("id")).text
