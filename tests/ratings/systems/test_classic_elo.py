"""Classic Elo: the rules' worked values, a league's own start and K, and the pages that show it."""

import re
from itertools import repeat

import pytest

from ratings.engine.recompute import catch_up
from ratings.formulas import classic_elo
from tests.factories import entrants, make_league, play, values
from tests.laurels.importer.files import standings
from tests.laurels.public.helpers import body, read

RED, BLUE = {"team": "Red"}, {"team": "Blue"}
FOUR = [1500, 1600, 1400, 1700]


def chess_club(**settings):
    return make_league(uses_classic_elo=True, **settings)


@pytest.mark.parametrize(
    ("before", "sides", "places", "counts_places", "after"),
    [
        ([1500, 1500], [0, 1], [1, 2], (True, False), [1520, 1480]),
        ([1613, 1477], [0, 1], [1, 1], (True, False), [1605.55, 1484.45]),
        (FOUR, [0, 1, 2, 3], [1, 2, 3, 4], (True,), [1523.46, 1603.20, 1403.32, 1670.02]),
        (FOUR, [0, 1, 2, 3], [1, 2, 2, 2], (False,), [1533.85, 1589.06, 1396.54, 1680.55]),
        ([1450, 1450, 1600, 1500], [0, 0, 2, 2], [1, 1, 3, 3], (True, False), [1475.6, 1475.6, 1574.4, 1474.4]),
    ],
)
def test_the_worked_values(before, sides, places, counts_places, after):
    seats = bytes(sides), bytes(places)
    for each in counts_places:
        assert classic_elo.play(each, repeat(40), before, seats) == pytest.approx(after, abs=0.005)


def test_k_goes_by_the_players_own_games_in_that_table(db):
    league = chess_club(classic_start=1200, classic_k="80:1,40:2,20")
    play(league, ("Ann", 1), ("Bob", 1), board="Blitz")
    play(league, ("Ann", 1), ("Bob", 1))
    play(league, "Ann", "Cat", board="Blitz")
    assert values(league, "classic-elo") == {"Ann": 1210, "Bob": 1200, "Cat": 1160}
    assert values(league, "classic-elo", board="Blitz") == {"Ann": 1220, "Bob": 1200, "Cat": 1160}


def test_a_team_is_one_side_and_a_game_that_someone_left_is_rated(db):
    league = chess_club()
    play(league, ("Ann", 1, RED), (None, 1, RED), ("Bob", 3, BLUE), ("Cat", 3, {**BLUE, "status": "left"}), ("Dan", 5))
    assert values(league, "classic-elo") == {"Ann": 1520, "Bob": 1500, "Cat": 1500, "Dan": 1480}


def test_it_is_on_every_route(client, db):
    league = chess_club(classic_start=1200, uses_elo=False)
    play(league, "Ann", "Bob", board="Blitz")
    game = play(league, "Ann", "Bob", board="Blitz", on="2025-02-01")
    assert [list(row.values()) for row in standings(league, "classic-elo", "--as-of", "2025-01-31")] == [
        ["1", "Ann", "1220.00", "", "1"],
        ["2", "Bob", "1180.00", "", "1"],
    ]
    site, api = "/leagues/club/", "/api/leagues/club/"
    assert read(client, f"{site}rankings/classic-elo/?board=blitz&min_games=2").rows[1][2:4] == ["Ann", "1238"]
    assert read(client, f"{site}rankings/classic-elo/embed/").rows[0] == ["1", "Ann", "1238"]
    assert "1,Ann,1237.71,,2" in body(client.get(f"{site}rankings/classic-elo.csv"))
    assert client.get(f"{api}tables/classic-elo").json()["items"][0]["value"] == 1237.71
    changes = client.get(f"{api}players/ann/history").json()["items"][1]["changes"]
    assert changes["classic-elo"] == {"before": 1200, "after": 1220}
    assert "Classic Elo 1238 1st of 2" in read(client, f"{site}players/ann/").text
    assert "Classic Elo: top ten" in read(client, f"{site}boards/blitz/").text
    assert "K is 40 for their game number 2 in this table" in read(client, f"{site}games/{game.pk}/").text
    assert "Everyone starts on 1200" in read(client, f"{site}how-ranking-works/").text
    # A lead of 75.42 on the chess curve is 60.7%; two games bend it only a little.
    odds = read(client, f"{site}what-if/?a=ann&b=bob").rows[1]
    assert odds[:2] == ["Ann", "1238"] and 60 <= int(odds[3].rstrip("%")) <= 63
    assert "their overall classic Elo" in read(client, f"{site}forecasts/").text


@pytest.mark.parametrize("counts", ["places", "winner"])
@pytest.mark.parametrize("size", [5, 12])
def test_every_sum_in_an_explanation_adds_up(client, db, counts, size):
    others = dict.fromkeys(("uses_score", "uses_h_rating", "uses_championship", "uses_elo", "uses_pgp"), False)
    league, names = chess_club(classic_start=10, classic_counts=counts, **others), entrants(size)
    play(league, *names)
    game = play(league, (names[-1], 1, RED), (names[0], 1, RED), (names[1], 1), *names[2:-1])
    catch_up(league)
    html = client.get(f"/leagues/club/games/{game.pk}/").text
    sums = re.findall(r'<span class="sum">(.*?) = <b>(.*?)</b>', html)
    assert len(sums) >= 2 * size
    as_python = str.maketrans({"−": "-", "×": "*", "÷": "/", "^": "**", "½": "0.5"})
    for written, result in sums:
        assert eval(written.translate(as_python)) == pytest.approx(float(result.translate(as_python)), abs=0.011)
