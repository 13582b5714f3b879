import datetime as dt

import pytest

from leagues.errors import Refused
from tests.factories import entrants, hold_event, make_league, values
from tests.leagues.history.helpers import correct_event, undo, words
from tests.leagues.placings.helpers import order, pairs


def test_twelve_pairs_score_72_66_60(league, client):
    hold_event(league, *pairs(12))
    assert list(values(league, "season", season="2024-25").values()) == [n for n in range(72, 0, -6) for _ in "ab"]
    page = words(client.get("/leagues/club/events/open-2025/"))
    assert "12 teams" in page and "Pair 2 Al 2 Bo 2 66" in page and "72 × 11 ÷ 12" in page
    assert "1st 72 2nd 66 3rd 60" in words(client.get("/leagues/club/calculator/?players=12&of=teams"))


def test_three_teams_of_four_score_nothing(league, client):
    hold_event(league, *((name, at // 4 + 1, {"team": "ABC"[at // 4]}) for at, name in enumerate(entrants(12))))
    assert values(league, "season", season="2024-25") == {}
    assert "at least 10 teams to be ranked, and this has 3" in words(client.get("/leagues/club/events/open-2025/"))


def test_team_mates_share_a_place_within_the_number_of_teams(league):
    with pytest.raises(Refused, match="must share a place"):
        hold_event(league, ("Ann", 1, {"team": "A"}), ("Bob", 2, {"team": "a"}))
    with pytest.raises(Refused, match="beyond the 2 teams"):
        hold_event(league, *pairs(1), ("Cy", 4))
    hold_event(league, *pairs(1), ("Cy", 3), attendance=10)
    assert order(league)["Cy"] == 3


def test_an_undo_brings_the_teams_back(league):
    undo(league, correct_event(league, hold_event(league, *pairs(3)), placings=[]))
    assert (league.events.get().teams, order(league, "team")["Bo 2"]) == (3, "Pair 2")


@pytest.mark.parametrize(
    ("most", "total", "struck_out", "advice"),
    [
        (None, 22, ["4"], "lowest counting score is 6"),
        (2, 20, ["6"], "have to beat your 6"),
        (1, 14, ["6", "6"], "2 of your 3 counting scores"),
        (0, 4, ["10", "6", "6"], "Team events do not count"),
    ],
)
def test_only_so_many_team_events_count(db, client, most, total, struck_out, advice):
    league = make_league(scheme="table", points_table="10,6,4", best_overall=3, best_team_events=most)
    for day, name in enumerate(["Al 1", "Al 2", "Al 2"], 1):
        entered = [("Ann" if each == name else each, *rest) for each, *rest in pairs(2)]
        hold_event(league, *entered, name=f"Doubles {day}", on=f"2025-01-0{day}")
    hold_event(league, "Cy", "Di", "Ann", on="2025-01-04")
    hold_event(league, "Cy", name="Later", on="2025-02-01")
    assert values(league, "season", season="2024-25")["Ann"] == total
    assert values(league, "season", season="2024-25", as_of=dt.date(2025, 1, 9))["Ann"] == total
    profile = client.get("/leagues/club/players/ann/")
    assert [part.split(".")[0] for part in profile.text.split('<del class="dropped">')[1:]] == struck_out
    assert advice in words(profile)
    row = client.get("/leagues/club/rankings/season/").text.split(">Ann<")[1].split("</tr>")[0]
    assert [part.split("<")[0] for part in row.split('<del class="dropped">')[1:]] == struck_out
