"""What a rollover offers as the next season, and who qualifies."""

import pytest

from leagues.services.editing import COMMAND_LINE, editing
from leagues.services.league import change_settings
from ratings.engine.recompute import catch_up
from ratings.seasons.honours import Outcome
from tests.factories import entrants, hold_event, make_league
from tests.laurels.seasons.helpers import calendar, change, close, day, season


@pytest.fixture
def winter(league):
    """One season, from 1 November 2023 to 31 October 2024."""
    hold_event(league, "Ann", on="2023-11-20")
    return league


def start_on(league, month_and_day):
    with editing(league, COMMAND_LINE) as edit:
        change_settings(edit, season_start=month_and_day)


def test_a_new_season_start_is_reached_by_one_short_season(winter):
    start_on(winter, "01-01")
    close(winter, "2023-24")
    close(winter, "2024")
    assert calendar(winter)[1:] == ["2024 2024-11-01 2024-12-31 closed", "2025 2025-01-01 2025-12-31"]


@pytest.mark.parametrize(
    ("start", "last_day", "offered"),
    [
        ("01-01", "2023-12-31", "2024 2024-01-01 2024-12-31"),
        ("01-01", "2024-12-31", "2025 2025-01-01 2025-12-31"),
        ("01-01", "2024-10-25", "2024 2024-10-26 2024-12-31"),
        ("09-01", "2024-08-31", "2024-25 2024-09-01 2025-08-31"),
        ("11-01", "2023-12-31", "2023-24 (2) 2024-01-01 2024-10-31"),
        ("11-01", "2024-10-25", "2024-25 2024-10-26 2025-10-31"),
    ],
)
def test_the_offer_follows_the_last_day_and_the_season_start(winter, start, last_day, offered):
    start_on(winter, start)
    close(winter, "2023-24", last_day)
    assert calendar(winter) == [f"2023-24 2023-11-01 {last_day} closed", offered]


def test_ending_very_early_does_not_stretch_a_later_season(winter):
    hold_event(winter, "Bob", on="2024-03-01")
    hold_event(winter, name="Planned", on="2025-06-01")
    start_on(winter, "01-01")
    close(winter, "2023-24", "2023-12-31")
    assert calendar(winter)[1:] == ["2024 2024-01-01 2024-10-31", "2024-25 2024-11-01 2025-10-31"]
    assert winter.events.get(date="2024-03-01").season.name == "2024"


def test_half_years_go_on_across_the_season_start(league):
    change(league, None, name="One", first_day=day("2023-11-01"), last_day=day("2024-04-30"))
    close(league, "One", name="Two")
    close(league, "Two", name="Three")
    assert calendar(league)[1:] == ["Two 2024-05-01 2024-10-31 closed", "Three 2024-11-01 2025-04-30"]


@pytest.mark.parametrize(
    ("starts", "offered"), [([], "2025 2025-01-01 2025-12-31"), (["01-01", "11-01"], "2024-25 2025-01-01 2025-10-31")]
)
def test_november_overrules_a_seasons_own_dates_only_once_it_is_chosen(league, starts, offered):
    change(league, None, name="One", first_day=day("2024-01-01"), last_day=day("2024-12-31"))
    for start in starts:
        start_on(league, start)
    close(league, "One")
    assert calendar(league)[1] == offered


@pytest.mark.django_db
def test_nobody_qualifies_on_no_points():
    league = make_league(scheme="table", points_table="25, 18, 15", qualifiers=16)
    hold_event(league, *entrants(21))
    catch_up(league)
    qualified = league.players.filter(pk__in=Outcome.stored(season(league, "2024-25")).qualified)
    assert sorted(qualified.values_list("name", flat=True)) == entrants(3)
