"""Co-operative and solo games, and a play's length and location, by the forms and the API."""

import datetime as dt
from copy import deepcopy
from dataclasses import replace

import pytest
from django.urls import reverse

from laurels.models import Token
from laurels.reports import submissions
from laurels.web.links import url
from leagues.errors import Refused
from leagues.history.anonymising import forget
from leagues.models import Board, Game
from leagues.names import changing
from leagues.results.entries import game_entries
from leagues.services import games
from leagues.services.editing import COMMAND_LINE, editing
from leagues.services.league import change_settings
from tests.factories import play, values
from tests.laurels.api.conftest import Caller
from tests.laurels.desk.filling import fill, reply, signed_in
from tests.laurels.public.helpers import read
from tests.leagues.history.helpers import correct, do, latest, named, undo

BOTH = [("Ann", None), ("Bob", None)]


@pytest.fixture
def vault(league):
    return do(league, changing.add, Board(name="Vault", is_cooperative=True))


@pytest.fixture
def desk(league):
    return signed_in("staff", league, "staff")


@pytest.fixture
def bot(league):
    return Caller(league, Token.issue(league, "Bot", "staff"))


def stored():
    game = Game.objects.latest("id")
    return game.cooperative, game.counts, [seat.place for seat in game.seats.order_by("id")]


def test_the_desk_takes_a_shared_result_with_its_length_and_location(league, desk):
    add = reverse("desk:game_add", args=["club"])
    assert fill(desk, add, "Ann", "Bob", cooperative="lost", minutes="95", location="The Crown").status_code == 302
    assert stored() == ("lost", False, [None, None])
    assert Game.objects.values_list("minutes", "location").get() == (95, "The Crown")
    listed = read(desk, reverse("desk:games", args=["club"])).text
    assert "Ann & Bob lost together" in listed and "does not count" not in listed
    edit = reverse("desk:game_edit", args=["club", Game.objects.get().pk])
    fill(desk, edit)
    assert Game.objects.get().version == 1
    fill(desk, edit, cooperative="", place_0="2", place_1="1")
    assert stored() == ("", True, [2, 1])


@pytest.mark.parametrize(
    ("answer", "expected"), [("won", ("won", False, [None, None])), ("neither", ("", True, [1, 2]))]
)
def test_a_cooperative_board_asks_how_it_ended_once(league, desk, vault, answer, expected):
    page = fill(desk, reverse("desk:game_add", args=["club"]), "Ann", "Bob", board="Vault")
    assert "Was this game won or lost?" in page.text and not Game.objects.exists()
    assert reply(desk, page, answer).status_code == 302
    assert stored() == expected
    assert fill(desk, reverse("desk:game_edit", args=["club", Game.objects.get().pk]), score_0="3").status_code == 302


def test_a_visitor_submits_a_solo_game(client, league):
    do(league, change_settings, accepts_submissions=True)
    assert "say whether it was won or lost" in fill(client, url("submit", "club"), "Ann").text
    assert (
        fill(client, url("submit", "club"), "Ann", cooperative="won", minutes="20", location="Hut").status_code == 302
    )
    do(league, submissions.accept, league.reports.get())
    assert stored() == ("won", False, [None])
    assert Game.objects.public().values_list("minutes", "location").get() == (20, "Hut")


def posted(bot, *seats, **fields):
    seats = [{"player": name, **seat} for name, seat in zip(("Ann", "Bob"), seats, strict=False)]
    return bot.send("post", "games", {"date": "2025-03-01", "seats": seats, **fields})


WON, LOST = {"winner": True}, {"winner": False}


@pytest.mark.parametrize(
    ("seats", "fields", "result", "places"),
    [
        ([{"score": 3}, {"score": 9}], {"cooperative": "lost"}, "lost", [None, None]),
        ([{"place": 1}, {"place": 1}], {"cooperative": "won"}, "won", [None, None]),
        ([WON], {}, "won", [None]),
        ([WON, WON], {}, "", [1, 1]),
        ([WON, WON], {"board": "Vault"}, "won", [None, None]),
        ([{"place": 1}, {"place": 1}], {"board": "Vault"}, "won", [None, None]),
        ([LOST, LOST], {"board": "Vault"}, "lost", [None, None]),
        ([WON, {}], {"board": "Vault"}, "", [1, 2]),
        ([WON, WON], {"board": "Vault", "cooperative": None}, "", [1, 1]),
    ],
)
def test_the_api_takes_the_result_as_sent_or_by_the_board(bot, vault, seats, fields, result, places):
    assert posted(bot, *seats, **fields).json()["cooperative"] == (result or None)
    assert stored() == (result, not result, places)


@pytest.mark.parametrize(
    ("seats", "fields"),
    [
        ([{"place": 1}, {"place": 2}], {"cooperative": "won"}),
        ([WON, WON], {"cooperative": "lost"}),
        ([{}, {}], {"cooperative": "drawn"}),
        ([{}, {}], {"board": "Vault"}),
        ([WON, {}], {"minutes": 0}),
        ([WON, {}], {"location": "x" * 151}),
    ],
)
def test_the_api_refuses_what_contradicts_itself_or_says_too_little(bot, vault, seats, fields):
    assert posted(bot, *seats, **fields).status_code in (400, 422)
    assert not Game.objects.exists()


def test_a_location_is_public_only_by_choice_and_survives_a_correction(client, league, bot):
    pk = posted(bot, WON, {}, location="7 Elm Road", minutes=45).json()["id"]
    seats = [{"player": "Bob", "place": 1}, {"player": "Ann", "place": 2}]
    assert bot.read(f"games/{pk}")["location"] is None
    assert "45 minutes" in (text := read(client, url("game", "club", pk)).text) and "Elm" not in text
    assert bot.send("put", f"games/{pk}", {"date": "2025-03-01", "seats": seats, "location": None}).status_code == 200
    do(league, change_settings, shows_locations=True)
    assert bot.read(f"games/{pk}")["location"] == "7 Elm Road"
    assert "7 Elm Road" in read(client, url("game", "club", pk)).text


def test_it_moves_no_rating_even_when_corrected_and_undone(league):
    game = play(league, "Ann", "Bob")
    play(league, *BOTH, cooperative="won")
    assert values(league, "score") == {"Ann": 1020, "Bob": 980}
    with pytest.raises(Refused, match="places cannot differ"):
        correct(league, game, cooperative="won")
    other = Game.objects.latest("id")
    correct(league, other, cooperative="lost")
    undo(league, latest(league))
    assert stored() == ("won", False, [None, None])
    assert values(league, "score") == {"Ann": 1020, "Bob": 980}


def test_anonymising_reaches_a_location(league):
    play(league, "Ann Lee", "Bob", location="Ann Lee's flat")
    forget(league, COMMAND_LINE, named(league, "Ann Lee"))
    assert "Ann" not in Game.objects.get().location


def test_a_profile_counts_every_game_played_together_and_lists_the_latest(client, league):
    first = play(league, ("Ann", None), cooperative="won", on="2025-02-01")
    entry = game_entries(league.games.all())[first.pk]
    earlier = replace(entry, played_at=entry.played_at - dt.timedelta(days=1), cooperative="lost", uid="")
    with editing(league, COMMAND_LINE) as edit:
        games.add_games(edit, [deepcopy(earlier) for _ in range(1001)])
    text = read(client, url("player", "club", "ann")).text
    assert "1 won, 1001 lost" in text and text.index("Won solo") < text.index("Lost solo")


def test_every_page_says_won_or_lost_and_no_figure_counts_them(client, league, vault):
    orcs = {"faction": "Orcs", "score": 7}
    won = play(league, ("Ann", None, orcs), ("Bob", None, orcs), board="Vault", cooperative="won")
    play(league, ("Ann", None, {"score": 99}), board="Vault", cooperative="lost", on="2025-01-02")
    play(league, "Ann", "Cy", board="Delta")
    values(league, "score")
    for address in url("games", "club"), url("player", "club", "ann"), url("board", "club", "vault"):
        text = read(client, address).text
        assert "Won together" in text and "Lost solo" in text and "Draw" not in text
    assert "Won together" in read(client, url("game", "club", won.pk)).text
    assert "Vault: Ann, Bob won together" in (feed := client.get(url("feed", "club")).text) and "Ann lost solo" in feed
    profile = read(client, url("player", "club", "ann"))
    assert "1 game · 1 win" in profile.text and "1 won, 1 lost" in profile.text
    assert ["Cy", "1", "1", "0"] in profile.rows and not any(row[0] == "Bob" for row in profile.rows)
    assert "1 won, 0 lost" in read(client, url("player", "club", "bob")).text
    board = read(client, url("board", "club", "vault")).text
    assert "1 won 1 lost" in board and "Best co-operative or solo win 7" in board and "Win rates" not in board
    assert "Cy" not in read(client, url("games", "club", kind="cooperative")).text
