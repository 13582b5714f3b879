"""The league table: published seasons, teams, points by place, and what makes it change."""

import csv
from dataclasses import replace

import pytest
from django.core.management import call_command

from leagues.models import League
from leagues.results.entries import game_entries
from leagues.services.editing import COMMAND_LINE, editing
from leagues.services.games import change_game
from leagues.services.league import change_board
from ratings.engine.recompute import catch_up
from tests.factories import make_league, play, values
from tests.laurels.importer.files import run, standings
from tests.laurels.public.helpers import body, read

pytestmark = pytest.mark.django_db


def division(**settings):
    return make_league(uses_league_table=True, season_start="01-01", **settings)


def match(league, home, scored, conceded, away, **fields):
    seats = (home, 1 + (scored < conceded), {"score": scored}), (away, 1 + (conceded < scored), {"score": conceded})
    return play(league, *seats, **fields)


def table(league, *options):
    return [",".join(row.values()) for row in standings(league, "league-table", *options)]


def test_three_seasons_of_matches_give_the_published_tables(data):
    call_command("create_league", "premier", "--season-start", "07-01")
    call_command("configure", "premier", "tables=league-table")
    league = League.objects.get()
    run(league, data / "league-matches.csv")
    published = list(csv.DictReader((data / "league-published.csv").read_text().splitlines()))
    found = [
        {"season": season, "team": row.pop("player"), "points": row.pop("value"), **row}
        for season in ("2016-17", "2017-18", "2018-19")
        for row in standings(league, "league-table", "--season", season)
    ]
    assert len(published) == 60
    assert found == published


def test_level_points_are_split_by_difference_and_then_by_for():
    league = division()
    for winner, scored, conceded in (("Ann", 1, 0), ("Bob", 3, 2), ("Cat", 2, 0), ("Dan", 1, 0)):
        match(league, winner, scored, conceded, "Eve")
    assert ",".join(standings(league, "league-table")[0]) == "rank,player,value,played,won,drawn,lost,for,against"
    assert table(league) == [
        "1,Cat,3,1,1,0,0,2,0",
        "2,Bob,3,1,1,0,0,3,2",
        "3,Ann,3,1,1,0,0,1,0",
        "3,Dan,3,1,1,0,0,1,0",
        "5,Eve,0,4,0,0,4,2,7",
    ]


def test_a_shared_first_is_a_win_unless_every_side_shares_it():
    league = division(table_points="1,0.5,0")
    play(league, ("Ann", 1, {"score": 9}), ("Bob", 1, {"score": 9}), ("Cat", 3, {"score": 2}))
    match(league, "Ann", 1.5, 1.5, "Cat")
    assert table(league) == ["1,Ann,1.5,2,1,1,0,1.5,1.5", "2,Bob,1,1,1,0,0,0,0", "3,Cat,0.5,2,0,1,1,1.5,1.5"]


def test_places_earn_from_the_list_and_a_team_takes_one_place():
    league = division(place_points="5,3,2")
    play(league, "Ann", ("Bob", 2), ("Cat", 2), ("Dan", 4))
    assert values(league, "league-table") == {"Ann": 5, "Bob": 3, "Cat": 3, "Dan": 0}
    red, blue = {"team": "Red"}, {"team": "Blue"}
    seats = ("Ann", 1, red), ("Bob", 1, {**red, "score": 4}), *((name, 3, {**blue, "score": -1}) for name in "XY")
    play(league, *seats, on="2026-01-01")
    assert table(league, "--season", "2026") == [
        "1,Ann,5,1,1,0,0,4,-1",
        "1,Bob,5,1,1,0,0,4,-1",
        "3,X,3,1,0,0,1,-1,4",
        "3,Y,3,1,0,0,1,-1,4",
    ]


def test_a_new_score_or_a_boards_direction_changes_for_and_against():
    league = division()
    game = match(league, "Ann", 2, 1, "Bob", board="Links")
    assert table(league)[0] == "1,Ann,3,1,1,0,0,2,1"
    entry = game_entries(league.games.all())[game.pk]
    with editing(league, COMMAND_LINE) as edit:
        change_game(edit, game.pk, replace(entry, seats=[replace(entry.seats[0], score=7), entry.seats[1]]))
    assert table(league)[0] == "1,Ann,3,1,1,0,0,7,1"
    board = league.boards.get()
    board.lowest_wins = True
    with editing(league, COMMAND_LINE) as edit:
        change_board(edit, board)
    assert table(league)[0] == "1,Ann,3,1,1,0,0,0,0"


def test_scores_add_nothing_where_an_import_with_no_boards_says_that_the_lowest_wins():
    league = division()
    run(league, "date,home,away,home_score,away_score\n2025-03-01,Ann,Bob,70,75\n", "--lowest-wins", "")
    assert table(league) == ["1,Ann,3,1,1,0,0,0,0", "2,Bob,0,1,0,0,1,0,0"]


def test_a_huge_score_breaks_nothing():
    league = division()
    match(league, "Ann", 1e300, -1e300, "Bob")
    assert values(league, "league-table") == {"Ann": 3, "Bob": 0}


def test_it_is_on_every_route(client):
    league = division(minimum_games=5)
    today = league.today()
    match(league, "Bob", 1, 0, "Cat", on="2024-03-01")
    match(league, "Bob", 1, 1, "Ann", on="2024-04-01")
    game = match(league, "Ann", 4, 1, "Bob", on=str(today))
    assert table(league, "--as-of", "2024-03-31") == ["1,Bob,3,1,1,0,0,1,0", "2,Cat,0,1,0,0,1,0,1"]
    catch_up(league)
    site, api = "/leagues/club/", "/api/leagues/club/"
    page = read(client, f"{site}rankings/league-table/?season=2024&min_games=2")
    assert [row[2:-1] for row in page.rows] == [
        ["Player", "Points", "Played", "Won", "Drawn", "Lost", "For", "Against", "Difference"],
        ["Bob", "4", "2", "1", "1", "0", "2", "1", "1"],
    ]
    assert "qualif" not in page.text
    assert read(client, f"{site}rankings/league-table/embed/").rows[0] == ["1", "Ann", "3"]
    assert "1,Ann,3,1,1,0,0,4,1" in body(client.get(f"{site}rankings/league-table.csv"))
    line = {"rank": 1, "value": 3, "played": 1, "won": 1, "drawn": 0, "lost": 0, "for": 4, "against": 1}
    assert client.get(f"{api}tables/league-table").json()["items"][0].items() >= line.items()
    assert client.get(f"{api}players/ann").json()["standings"]["league-table"] == line
    assert f"League table · {today.year} 3 1st of 2" in read(client, f"{site}players/ann/").text
    explained = read(client, f"{site}games/{game.pk}/").text
    assert "For 0 + 4 = 4 Against 0 + 1 = 1 Points for a win 0 + 3 = 3" in explained
    rows = read(client, f"{site}what-if/?a=ann&b=bob").rows
    assert [row[-1] for row in rows if row[0] in ("1st", "2nd", "Draw")][:3] == ["+3", "0", "+1"]
    assert ["Draw", "1"] in read(client, f"{site}how-ranking-works/").rows
    assert "League table" in read(client, site).text
    assert read(client, f"{site}head-to-head/?a=ann&b=bob").rows


def test_a_phone_shows_under_each_name_what_splits_level_points(client):
    league = division(uses_pgp=False)
    game = match(league, "Ann", 4, 1, "Bob")
    play(league, "Cy", "Di")
    catch_up(league)
    records = filter(None, read(client, "/leagues/club/rankings/league-table/").values("th", "data-record"))
    assert list(records) == ["W1 D0 L0 · +3", "W1 D0 L0", "W0 D0 L1", "W0 D0 L1 · −3"]
    assert "Difficulty" not in read(client, f"/leagues/club/games/{game.pk}/").text  # Only PGP reads it.
