import datetime as dt
from decimal import Decimal

from tests.factories import entrants, hold_event, make_league, play
from tests.laurels.public.helpers import read

HOW = "/leagues/club/how-ranking-works/"


def test_the_defaults_are_the_published_rules(client, league):
    page = read(client, HOW)
    assert "new rating = 0.06 × (table level + success) + 0.94 × old rating" in page.text
    assert "goes to 1528.2." in page.text
    assert "maximum = 60 + the number of players, counting up to 30" in page.text
    assert "Your best 4 scores" in page.text
    assert "earn half" not in page.text
    for row in (["1st", "1500", "20"], ["Master", "2000"], ["15", "Admiral", "50000", "90%", "500"]):
        assert row in page.rows


def test_it_follows_the_leagues_own_settings(client, db):
    dates = {"old_games_date": dt.date(2020, 2, 1), "amnesty_date": dt.date(2021, 3, 4)}
    make_league(elo_k=Decimal("0.1"), points_per_turn=Decimal("2.5"), scheme="published", best_overall=None, **dates)
    text = read(client, HOW).text
    for words in (
        "0.1 × (table level + success) + 0.9 × old rating",
        "goes to 1547.",
        "adds 2.5 more",
        "Games before 1 Feb 2020 earn half",
        "leaves out games before 4 Mar 2021",
        "points that were published",
        "All your scores make your total",
    ):
        assert words in text


def test_season_rules_are_those_of_the_latest_season_to_have_begun(client, league):
    hold_event(league, *entrants(2), on="2020-01-01")
    hold_event(league, on="2900-01-01")
    league.seasons.filter(name="2019-20").update(scheme="table", points_table="25,18,7.5")
    text = read(client, HOW).text
    assert "the rules of 2019-20" in text
    assert "25, 18, 7.5" in text


def test_systems_that_the_league_does_not_use_are_left_out(client, db):
    make_league(**{f"uses_{name}": False for name in ("score", "h_rating", "championship", "elo", "pgp")})
    assert read(client, HOW).values("section", "id") == ["season", "tables"]


def test_a_pure_circuit_and_a_pure_club_each_read_only_what_applies(client, league):
    hold_event(league, "Ann", "Bob")
    play(make_league("casual"), "Ann", "Bob")
    assert read(client, HOW).values("section", "id") == ["season", "tables"]
    topics = read(client, HOW.replace("club", "casual")).values("section", "id")
    assert topics == ["games", "score", "h-rating", "championship", "elo", "pgp", "tables"]


def test_sentences_that_depend_on_the_rules_do_not_run_together(client, league):
    assert "make your total. A faction" in read(client, HOW).text
