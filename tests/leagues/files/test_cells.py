import datetime as dt

import pytest

from leagues.files.sheets import cells, dates
from tests.factories import make_league
from tests.laurels.importer.files import games, refusal, run


@pytest.mark.parametrize(
    "cell", ["3", "3.0", "3rd", "3RD", "=3", "'=3", "3=", "T3", "T-3", "#3", "3.", "3-4", "third", "３"]
)
def test_third_place_however_it_is_written(cell):
    assert cells.place(cell) == (3, "")


@pytest.mark.parametrize(
    ("cell", "status"),
    [
        ("DNF", "eliminated"),
        ("d.s.q.", "eliminated"),
        ("Dropped", "surrendered"),
        ("quit", "left"),
        ("No-show", "absent"),
    ],
)
def test_a_status_may_stand_for_a_place(cell, status):
    assert cells.place(cell) == (None, status)


@pytest.mark.parametrize(
    ("cell", "mark", "number"),
    [
        ("71,5", ",", 71.5),
        ("1,234", ",", 1.234),
        ("1,234", ".", 1234),
        ("1.234", ",", 1234),
        ("1.2340", ",", 1.234),
        ("1.234,5", ",", 1234.5),
        ("1,234,567", ",", 1234567),
        ("1\u00a0234", ".", 1234),
        ("1,000", ".", 1000),
        ("1.000", ",", 1000),
        ("−4", ".", -4),
        ("2½", ".", 2.5),
        ("12 pts", ".", 12),
    ],
)
def test_scores_as_people_write_them(cell, mark, number):
    assert cells.score(cell, mark).number == number


@pytest.mark.parametrize(
    "cell",
    [
        "2025-03-15",
        "2025/3/15",
        "20250315",
        "15/03/2025",
        "15.3.25",
        "15 Mar 2025",
        "15-Mar-25",
        "Sat, March 15th, 2025",
        "45731",
    ],
)
def test_a_date_however_it_is_written(cell):
    assert dates.when(cell, "dmy") == (dt.datetime(2025, 3, 15), False)


@pytest.mark.parametrize("cell", ["2025-03-15T19:30", "15/03/2025 7:30 PM", "15 March 2025 at 19h30", "45731.8125"])
def test_a_time_may_follow_the_date(cell):
    assert dates.when(cell, "dmy") == (dt.datetime(2025, 3, 15, 19, 30), True)


@pytest.mark.parametrize(
    "cell", ["15 March", "March 2025", "2025", "15/03", "2025-02-30", "0001-01-01", "2025-03-15 19:30 EST"]
)
def test_what_a_date_lacks_is_never_filled_in(cell):
    with pytest.raises(cells.BadCell):
        dates.when(cell, "dmy")


def sheet(*days):
    return "date,winner,loser\n" + "".join(f"{day},Ann,Bob\n" for day in days)


def days(league):
    return [str(league.day_of(game.played_at)) for game in league.games.in_order()]


def test_one_date_settles_the_order_for_the_whole_file(league):
    run(league, sheet("03/04/2025", "03/25/2025"))
    assert days(league) == ["2025-03-04", "2025-03-25"]


def test_where_no_date_settles_it_the_option_does(league):
    run(league, sheet("03/04/2025"), "--dates", "mdy")
    assert days(league) == ["2025-03-04"]


def test_a_date_against_the_files_order_is_a_fault(league):
    assert "Line 4, column “date”" in refusal(league, sheet("25/03/2025", "26/03/2025", "03/27/2025"))


def test_a_date_that_could_start_or_end_with_its_year_is_not_guessed(league):
    assert "--dates" in refusal(league, sheet("25-03-15"))
    run(league, sheet("25-03-15"), "--dates", "dmy")
    assert days(league) == ["2015-03-25"]


def test_times_are_the_leagues_own_unless_they_give_a_zone(db):
    league = make_league(time_zone="Pacific/Auckland")
    run(league, sheet("2025-03-15 23:30", "2025-03-15T23:30:00Z"))
    assert days(league) == ["2025-03-15", "2025-03-16"]


def test_a_number_that_reads_two_ways_is_a_question(league):
    content = "date;player 1;score 1;player 2;score 2\n2025-03-15;Ann;1,234;Bob;900\n"
    assert "--decimal point" in refusal(league, content)
    run(league, content, "--decimal", "point")
    assert games(league) == [{"Ann": 1, "Bob": 2}]
