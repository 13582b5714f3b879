"""Which season is shown when none is named, and what a closed, renamed or hidden one shows."""

import io

import pytest
from django.core.management import CommandError, call_command

from laurels.web.links import url
from leagues.models import League
from ratings.engine.recompute import catch_up
from tests.factories import hold_event, make_league, play
from tests.laurels.public.helpers import body, read
from tests.laurels.seasons.helpers import change, close
from tests.leagues.history.helpers import latest, undo

ELVES, ORCS = {"faction": "Elves"}, {"faction": "Orcs"}


@pytest.fixture
def circuit(db, clock):
    clock("2025-06-01 12:00")
    rules = {"scheme": "table", "points_table": "10, 6, 4", "best_overall": 2, "qualifiers": 1, "faction_threshold": 5}
    league = make_league(season_start="01-01", **rules)
    hold_event(league, ("Ann", 1, ELVES), ("Bob", 2, ORCS), name="Spring", on="2025-03-01")
    catch_up(league)
    return league


def standings():
    printed = io.StringIO()
    call_command("standings", "club", "season", stdout=printed)
    return printed.getvalue()


def test_results_stored_with_a_future_date_take_over_nothing(client, circuit, clock):
    play(circuit, "Ann", "Bob", on="2025-01-01")
    play(circuit, "Ann", "Bob", on="2025-05-01", board="Delta")
    clock("2026-06-01 12:00")
    hold_event(circuit, ("Bob", 1, ELVES), "Ann", name="Mistyped", on="2026-03-01")
    slip = play(circuit, "Bob", "Ann", on="2026-03-01", board="Delta")
    catch_up(circuit)
    clock("2025-06-01 12:00")
    home = read(client, url("league", "club"))
    assert "Season 2025 Full table 1 Ann 10.00" in home.text
    # The movers are those of 1 May: 0.06 × (1500 + 470 − 1528.2) takes Ann from 1528 to 1555.
    assert [(row[0], row[2]) for row in home.rows[-2:]] == [("Ann", "+27"), ("Bob", "−27")]
    for address in (url("league", "club"), url("feed", "club"), url("board", "club", "delta")):
        assert url("game", "club", slip.pk) not in body(client.get(address))
        assert "Mistyped" not in body(client.get(address))
    for name in ("ranking", "ranking_embed"):
        assert "Season · 2025" in read(client, url(name, "club", "season")).text
    assert "Season · 2025" in read(client, url("ranking", "club", "season", as_of="2026-12-01")).text
    assert "1,Ann,10.00" in body(client.get(url("ranking_csv", "club", "season")))
    assert standings().startswith("rank,player,value,events,qualified,invitation\n1,Ann,10.00")
    assert client.get("/api/leagues/club/tables/season").json()["season"] == "2025"
    assert client.get("/api/leagues/club/players/ann").json()["standings"]["season"]["rank"] == 1
    assert "Scores in 2025" in read(client, url("player", "club", "ann")).text
    assert "Top ten in 2025" in read(client, url("faction", "club", "elves")).text
    assert "1 Bob" in read(client, url("ranking", "club", "season", season="2026")).text


def test_with_no_season_begun_none_is_shown(client, circuit, clock):
    clock("2024-06-01 12:00")
    assert "Season 2025" not in read(client, url("league", "club")).text
    assert "No season has begun yet." in read(client, url("ranking", "club", "season")).text
    assert "Scores in" not in read(client, url("player", "club", "ann")).text
    assert "season" not in client.get("/api/leagues/club/players/ann").json()["standings"]
    with pytest.raises(CommandError, match="No season has begun yet"):
        standings()


def test_after_a_rollover_the_closed_season_is_marked_and_the_next_is_offered(client, circuit, clock):
    close(circuit, "2025", "2025-06-01", name="Summer", points_table="50, 20")
    for address in (url("league", "club"), url("ranking", "club", "season"), url("calculator", "club")):
        text = read(client, address).text
        assert "Final" in text, address
        assert "Season Summer starts on 2 Jun 2025." in text, address
    assert "Season Summer starts on 2 Jun 2025." in read(client, url("player", "club", "ann")).text
    assert "2025 Final" in read(client, url("ranking_embed", "club", "season")).text
    assert "Top ten in 2025 Final" in read(client, url("faction", "club", "elves")).text

    clock("2025-06-02 12:00")
    home = read(client, url("league", "club")).text
    assert "Season 2025 Final" in home
    assert "Season Summer began on 2 Jun 2025, and has no points yet." in home
    profile = read(client, url("player", "club", "ann"))
    assert "You have no scores in season Summer yet" in profile.text
    assert "Scores in 2025 Final" in profile.text
    (calculator,) = [link for link in profile.values("a", "href") if "calculator" in link]
    assert "1st 50 2nd 20" in read(client, calculator).text


def test_a_renamed_seasons_old_names_still_find_it(client, circuit):
    change(circuit, "2025", name="First")
    change(circuit, "First", name="Premier")
    change(circuit, "Premier", name="Mistake")
    undo(circuit, latest(circuit))
    for old in ("2025", "first", "Mistake"):
        for name in ("ranking", "ranking_embed"):
            assert "Season · Premier" in read(client, url(name, "club", "season", season=old)).text
        assert "Spring" in read(client, url("events", "club", season=old)).text
        assert client.get(url("calculator", "club", season=old)).status_code == 200
        assert "1,Ann" in body(client.get(url("ranking_csv", "club", "season", season=old)))
        assert client.get("/api/leagues/club/tables/season", {"season": old}).json()["season"] == "Premier"
    hold_event(circuit, "Cat", on="2024-03-01")
    change(circuit, "2024", name="First")
    catch_up(circuit)
    assert "1 Cat" in read(client, url("ranking", "club", "season", season="First")).text


def test_a_table_as_of_a_date_has_that_days_marks_and_is_not_final(client, circuit):
    hold_event(circuit, ("Cat", 1, ORCS), ("Ann", 2, ELVES), name="May", on="2025-05-01")
    close(circuit, "2025", "2025-06-01")
    page = read(client, url("ranking", "club", "season", as_of="2025-04-01"))
    assert [row[1] for row in page.rows[1:3]] == ["Ann Q 10", "Bob F 6"]
    assert "Faction leaders" in page.text
    assert "Final" not in page.text
    assert [row[1] for row in read(client, url("ranking", "club", "season")).rows[2:4]] == ["Cat F 10", "Bob 6"]


def test_nobody_is_marked_as_qualifying_on_no_points(client, circuit):
    hold_event(circuit, ("Cat", None), "Ann", name="May", on="2025-05-01")
    change(circuit, "2025", qualifiers=16)
    catch_up(circuit)
    assert [row[1] for row in read(client, url("ranking", "club", "season")).rows[2:4]] == ["Bob Q 6", "Cat 0"]


def test_hidden_season_points_have_no_archive(client, circuit):
    League.objects.update(uses_season=False)
    for name in ("seasons", "hall_of_fame", "calculator"):
        assert client.get(url(name, "club")).status_code == 404


def test_a_seasons_events_include_those_to_come(client, circuit):
    for day in range(1, 9):
        hold_event(circuit, name=f"Heat {day}", on=f"2025-07-0{day}")
    hold_event(circuit, name="Next year", on="2026-01-01")
    page = read(client, url("events", "club", season="2025"))
    assert "Heat 1" in page.text
    (more,) = [link for link in page.values("a", "href") if "upcoming" in link]
    assert "Heat 8" in read(client, more).text
    assert "Next year" not in read(client, more).text
    assert "No events match" not in read(client, url("events", "club", season="2026")).text


@pytest.mark.parametrize(("day", "is_listed"), [(1, True), (2, True), (3, True), (4, False)])
def test_a_three_day_event_is_coming_up_until_it_is_over(client, circuit, clock, day, is_listed):
    event = hold_event(circuit, name="Marathon", on="2025-07-01", days=3)
    clock(f"2025-07-0{day} 12:00")
    assert ("Marathon" in read(client, url("events", "club")).text.partition("Results")[0]) == is_listed
    for name in ("league", "upcoming"):
        assert ("Marathon" in read(client, url(name, "club")).text.partition("Results still to come")[0]) == is_listed
    assert ("Results will appear" in read(client, url("event", "club", event.slug)).text) == is_listed
