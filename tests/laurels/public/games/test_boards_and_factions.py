import datetime as dt

from leagues.results.entries import GameEntry, SeatEntry
from leagues.services.games import add_games
from ratings.engine.recompute import catch_up
from tests.factories import entrants, hold_event, make_league, play
from tests.laurels.public.helpers import read
from tests.leagues.history.helpers import do

ELVES, ORCS = {"faction": "Elves"}, {"faction": "Orcs"}


def play_a_little(league):
    play(league, ("Ann", 1, ELVES), ("Bob", 2, ORCS), "Cy", "Di", board="Delta", on="2025-01-31 23:30")
    play(league, ("Ann", 1, ELVES), ("Bob", 1, ORCS), board="Delta", on="2025-03-01")
    play(league, ("Bob", 1, ORCS), ("Ann", 2, ELVES), board="Fjord", on="2025-03-02")
    play(league, ("Bob", 1, ORCS), ("Ann", 2, ELVES), board="Delta", on="2025-04-01", is_private=True)
    catch_up(league)


def test_a_board_shows_its_top_ten_activity_and_win_rates(client, db):
    play_a_little(make_league(time_zone="America/Los_Angeles"))
    page = read(client, "/leagues/club/boards/delta/")
    assert "2 games · 4 ranked players" in page.text
    assert page.rows[1] == ["1", "Ann", "2", "1060", "1"]
    assert page.rows[-6:] == [
        ["Jan 2025", "1"],
        ["Feb 2025", "0"],
        ["Mar 2025", "1"],
        ["Faction", "Games", "Wins", "Win rate", "Par"],
        ["Elves", "2", "1", "50%", "13%"],
        ["Orcs", "2", "0", "0%", "13%"],
    ]


def test_a_long_history_is_counted_by_year_and_only_ten_are_listed(client, league):
    play(league, *entrants(12), board="Delta", on="2010-12-31")
    play(league, *entrants(12), board="Delta", on="2020-01-01")
    catch_up(league)
    rows = read(client, "/leagues/club/boards/delta/").rows
    assert rows[-11:] == [["2010", "1"], *([str(year), "0"] for year in range(2011, 2020)), ["2020", "1"]]
    assert sum(row[1].startswith("Player 0") or row[1].startswith("Player 1") for row in rows) == 20


def test_the_lists_put_the_most_played_first(client, league):
    play_a_little(league)
    hold_event(league, ("Ann", 1, ORCS), ("Bob", 2, {"faction": "Imps"}))
    hold_event(league, ("Ann", 1, ELVES), name="Draft", is_draft=True)
    assert read(client, "/leagues/club/boards/").rows[1:] == [
        ["Delta", "Ann", "1 Mar 2025", "2"],
        ["Fjord", "–", "2 Mar 2025", "1"],
    ]
    assert read(client, "/leagues/club/factions/").rows[1:] == [
        ["Orcs", "3", "1", "33%", "25%", "1", "1"],
        ["Elves", "3", "1", "33%", "25%", "0", "0"],
        ["Imps", "0", "0", "–", "–", "1", "0"],
    ]


def test_a_faction_shows_its_players_boards_and_match_ups(client, league):
    play_a_little(league)
    page = read(client, "/leagues/club/factions/elves/")
    assert "Win rate 33% Par is 25% Games 3 1 won, 1 drawn" in page.text
    for row in (["Ann", "3", "1", "33%", "25%"], ["Fjord", "1", "0", "0%", "50%"], ["Orcs", "2", "0", "0%", "25%"]):
        assert row in page.rows


def test_a_faction_known_only_from_events_shows_its_season_table(client, league):
    hold_event(league, ("Ann", 1, ELVES), *entrants(19))
    catch_up(league)
    page = read(client, "/leagues/club/factions/elves/")
    assert ["1", "Ann", "1", "80"] in page.rows
    assert ["Open", "Ann", "1"] in page.rows
    assert "Win rate" not in page.text


def test_a_board_and_a_faction_with_no_counted_game_have_pages(client, league):
    play(league, ("Ann", 1, ELVES), board="Delta")
    assert "1 game · 0 ranked players" in read(client, "/leagues/club/boards/delta/").text
    assert "no counted results yet" in read(client, "/leagues/club/factions/elves/").text


def test_win_rates_cover_a_very_long_history(client, league):
    first = play(league, ("Ann", 1, ELVES), ("Bob", 2, ORCS), board="Delta")
    seats = [(seat.player_id, 3 - seat.place, seat.faction_id) for seat in first.seats.all()]
    later = first.played_at + dt.timedelta(days=1)
    entries = [
        GameEntry(later, [SeatEntry(*seat[:2], faction_id=seat[2]) for seat in seats], board_id=first.board_id)
        for _ in range(5000)
    ]
    do(league, add_games, entries)
    catch_up(league)
    for address in ("boards/delta/", "factions/", "factions/elves/"):
        page = read(client, f"/leagues/club/{address}")
        assert ["5001", "1", "0%", "50%"] in [row[1:] for row in page.rows]
