from decimal import Decimal

import pytest
from django.utils import timezone

from tests.factories import entrants, hold_event, values
from tests.laurels.importer.files import event_sheet, places, refusal, run

AN_EVENT = ("--set", "event=Open", "--set", "date=2025-03-15")
PUBLISHED = "event,date,player,place,season_points\nOpen,2018-03-15,Ann,1,61.5\n"


def test_the_preview_shows_attendance_gaps_and_season_points(league):
    report = run(league, "Rank,Name\n1,Ann\n3,Bob\n", "--dry-run", "--set", "players=20", *AN_EVENT)
    assert "Entrants (N): 20" in report and "nobody is placed 2" in report
    assert [line.split() for line in report.splitlines() if line.startswith("      ")] == [
        ["1", "Ann", "80"],
        ["3", "Bob", "72"],
    ]


def test_a_place_beyond_the_entrants_is_refused(league):
    sheet = event_sheet(entrants(18)).replace(",18\n", ",20\n")
    assert "Line 19, column “place”: Place 20 is beyond the 18 entrants" in refusal(league, sheet)


def test_the_same_player_twice_names_the_row(league):
    assert "Line 4, column “player”" in refusal(league, event_sheet(["Ann", "Bob", "ANN"]))


def test_ties_are_put_right_and_only_those_who_played_are_entrants(league):
    run(league, "Pos,Name\n1.5,Ann\n1.5,Bob\n3,Cy\n,Di\nDNS,Ed\n5,BYE\n6,\nTotal: 4 players,\n", *AN_EVENT)
    assert places(league.events.get().placings.all()) == {"Ann": 1, "Bob": 1, "Cy": 3, "Di": None}


def test_columns_that_only_look_like_ours_do_no_harm(league):
    run(league, "#,Player,1st,2nd,PF,PA,Score,Status,Team\n1,Ann,3,0,9,1,3-0-0,paid,North\n", *AN_EVENT)
    assert places(league.events.get().placings.all()) == {"Ann": 1}


def test_points_are_never_taken_for_season_points(league):
    run(league, "Rank,Name,Points\n1,Ann,999\n", "--set", "players=20", *AN_EVENT)
    assert values(league, "season") == {"Ann": 80}


def test_a_season_made_by_a_file_with_season_points_takes_them_as_published(league):
    run(league, PUBLISHED)
    assert values(league, "season") == {"Ann": Decimal("61.5")}


def test_season_points_that_would_go_unused_are_refused(league):
    hold_event(league, "Bob", on="2018-03-01")
    assert "would go unused: season 2017-18" in refusal(league, PUBLISHED)


@pytest.mark.parametrize("sheet", [event_sheet(["Ann"]), "event,date,winner,loser\nCup,2025-03-15,Ann,Bob\n"])
def test_a_closed_season_takes_no_new_event(league, sheet):
    hold_event(league, "Bob", name="Earlier")
    league.seasons.update(closed_at=timezone.now())
    assert "reopen" in refusal(league, sheet, "--dry-run")


def test_standings_fill_the_event_that_its_games_made(league):
    run(league, "event,date,winner,loser\nOpen,2025-03-15,Ann,Bob\n")
    run(league, event_sheet(["Ann", "Bob"], date="2025-03-16"))
    event = league.events.get()
    assert (event.games.count(), event.placings.count()) == (1, 2)


def test_standings_fill_an_announced_event_and_keep_its_venue(league):
    hold_event(league, on="2025-03-15", venue="The Crown")
    run(league, event_sheet(["Ann", "Bob"]))
    assert (league.events.get().venue, league.events.get().placings.count()) == ("The Crown", 2)
