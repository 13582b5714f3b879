import datetime as dt
from concurrent.futures import ThreadPoolExecutor

import pytest
from django.core.management import call_command
from django.db import connection

from leagues.errors import NotAllowed, Refused
from leagues.seasons.next_season import overdue_seasons
from leagues.services.editing import actor_for
from ratings.engine.check import differences
from ratings.engine.recompute import catch_up, rebuild
from tests.factories import entrants, hold_event, make_league, make_user, values
from tests.laurels.seasons.helpers import calendar, change, close, day, record, season

CLOSED = "2024 2024-01-01 2024-12-31 closed"


def test_it_closes_the_season_and_opens_the_next_with_the_same_rules(circuit):
    change(circuit, "2024", best_overall=1)
    close(circuit, "2024")
    assert calendar(circuit) == [CLOSED, "2025 2025-01-01 2025-12-31"]
    assert season(circuit, "2025").rule_values() == season(circuit, "2024").rule_values()
    assert season(circuit, "2025").best_overall == 1


def test_the_record_includes_a_result_that_no_worker_has_seen(circuit):
    hold_event(circuit, "Dan", on="2024-12-31")
    close(circuit, "2024")
    assert values(circuit, "season", season="2024") == {"Ann": 20, "Bob": 16, "Dan": 12, "Cat": 10}


def test_a_second_click_changes_nothing(circuit):
    close(circuit, "2024")
    lines, history = record(circuit), circuit.changes.count()
    assert close(circuit, "2024", "2024-06-30", name="Other") is None
    assert calendar(circuit) == [CLOSED, "2025 2025-01-01 2025-12-31"]
    assert (record(circuit), circuit.changes.count()) == (lines, history)


@pytest.mark.django_db(transaction=True)
def test_two_tabs_at_once_make_one_new_season(circuit):
    def tab(_):
        try:
            return close(circuit, "2024") is not None
        finally:
            connection.close()

    lines = record(circuit)
    with ThreadPoolExecutor(4) as tabs:
        assert sum(tabs.map(tab, range(4))) == 1
    assert calendar(circuit) == [CLOSED, "2025 2025-01-01 2025-12-31"]
    assert record(circuit) == lines


def test_a_player_who_has_not_played_since_has_no_points_in_the_new_season(circuit):
    close(circuit, "2024")
    assert values(circuit, "season", season="2025") == {}
    hold_event(circuit, "Dan", "Cat", on="2025-01-01")
    assert values(circuit, "season", season="2025") == {"Dan": 10, "Cat": 6}


def test_a_closed_season_is_the_same_a_year_later(circuit, clock):
    clock("2025-01-01 12:00")
    close(circuit, "2024")
    clock("2026-01-01 12:00")
    rebuild(circuit)
    assert values(circuit, "season", season="2024") == {"Ann": 20, "Bob": 16, "Cat": 10, "Dan": 4}


def test_a_later_result_is_in_the_next_season_already_and_the_rollover_adopts_it(circuit):
    hold_event(circuit, "Dan", on="2025-02-01")
    change(circuit, "2025", points_table="50")
    close(circuit, "2024", name="The second year")
    assert calendar(circuit) == [CLOSED, "The second year 2025-01-01 2025-12-31"]
    assert values(circuit, "season", season="The second year") == {"Dan": 50}


def test_a_season_more_than_a_year_on_is_not_taken_for_the_next(circuit):
    hold_event(circuit, "Dan", on="2026-02-01")
    close(circuit, "2024")
    assert calendar(circuit) == [CLOSED, "2025 2025-01-01 2025-12-31", "2026 2026-01-01 2026-12-31"]


@pytest.mark.parametrize("next_exists", [False, True])
def test_ending_early_moves_the_later_events_to_the_next_season(circuit, next_exists):
    if next_exists:
        hold_event(circuit, name="Planned", on="2025-06-01")
    close(circuit, "2024", "2024-09-30")
    assert calendar(circuit) == ["2024 2024-01-01 2024-09-30 closed", "2025 2024-10-01 2025-12-31"]
    assert len(record(circuit, "2025")) == 8  # Before any worker runs, so no reader sees the event in neither.
    assert values(circuit, "season", season="2024") == {"Bob": 16, "Ann": 14, "Cat": 10, "Dan": 4}
    assert values(circuit, "season", season="2025") == {"Ann": 10, "Bob": 6, "Cat": 4, "Dan": 2}


def test_ending_late_takes_events_from_the_next_season(circuit):
    hold_event(circuit, "Dan", on="2025-01-05")
    catch_up(circuit)
    close(circuit, "2024", "2025-01-10")
    assert calendar(circuit) == ["2024 2024-01-01 2025-01-10 closed", "2025 2025-01-11 2025-12-31"]
    assert (values(circuit, "season", season="2024")["Dan"], values(circuit, "season", season="2025")) == (12, {})
    assert list(differences(circuit)) == []


def test_a_quarter_is_followed_by_a_quarter(league):
    change(league, None, name="Winter", first_day=day("2024-11-01"), last_day=day("2025-01-31"))
    close(league, "Winter", name="Spring")
    assert calendar(league)[1] == "Spring 2025-02-01 2025-04-30"


def test_a_break_between_seasons_is_kept(circuit):
    close(circuit, "2024", first_day=day("2025-03-01"))
    assert calendar(circuit) == [CLOSED, "2025 2025-03-01 2025-12-31"]


@pytest.mark.parametrize(
    ("last_day", "following", "message"),
    [
        ("2023-12-31", {}, "before it starts"),
        ("2026-06-01", {}, "cannot overlap"),
        (None, {"name": " 2024 "}, "already a season"),
        (None, {"name": "\0"}, "cannot be blank"),
        (None, {"first_day": day("2024-12-31")}, "must start after"),
        (None, {"last_day": dt.date.max}, "year must be"),
        (None, {"points_table": ""}, "needs points"),
    ],
)
def test_a_refused_rollover_changes_nothing(circuit, last_day, following, message):
    with pytest.raises(Refused, match=message):
        close(circuit, "2024", last_day, **following)
    assert calendar(circuit) == ["2024 2024-01-01 2024-12-31"]


def test_an_organiser_cannot_roll_over(circuit):
    with pytest.raises(NotAllowed):
        close(circuit, "2024", actor=actor_for(make_user("olly", circuit), circuit))
    assert not season(circuit, "2024").is_closed


@pytest.mark.django_db
@pytest.mark.parametrize(
    ("zone", "half_past_eleven", "an_hour_later"),
    [
        ("Pacific/Auckland", "2025-10-31 10:30", "2025-10-31 11:30"),
        ("America/Los_Angeles", "2025-11-01 06:30", "2025-11-01 07:30"),
    ],
)
def test_half_past_eleven_on_the_last_day_is_in_the_old_season(clock, zone, half_past_eleven, an_hour_later):
    league = make_league(time_zone=zone)
    clock(half_past_eleven)
    assert hold_event(league, *entrants(10), on=str(league.today())).season.name == "2024-25"
    assert not overdue_seasons(league)
    clock(an_hour_later)
    assert hold_event(league, *entrants(10), on=str(league.today())).season.name == "2025-26"
    assert [each.name for each in overdue_seasons(league)] == ["2024-25"]


@pytest.mark.django_db
@pytest.mark.parametrize("zone", ["Pacific/Auckland", "America/Los_Angeles"])
def test_an_event_imported_with_that_time_is_in_the_old_season_too(tmp_path, zone):
    league = make_league(time_zone=zone)
    (tmp_path / "late.csv").write_text("event,date,player,place\nLate,2025-10-31 23:30,Ann,1\n")
    call_command("import_results", "club", str(tmp_path / "late.csv"))
    assert league.events.get().season.name == "2024-25"
