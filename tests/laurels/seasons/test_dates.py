import datetime as dt
from contextlib import suppress
from itertools import pairwise

import pytest
from django.db import IntegrityError, transaction
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from leagues.errors import Refused
from leagues.models import Season
from leagues.seasons.plans import delete_season
from leagues.services.editing import COMMAND_LINE, editing
from ratings.engine.check import differences
from ratings.engine.recompute import catch_up
from tests.factories import hold_event, make_league, values
from tests.laurels.seasons.helpers import calendar, change, close, day, record, season


def test_a_season_is_made_for_as_much_of_its_year_as_is_free(league):
    change(league, None, name="2024-25", first_day=day("2025-01-01"), last_day=day("2025-03-31"), best_overall=7)
    hold_event(league, on="2024-12-31")
    hold_event(league, on="2025-04-01")
    assert calendar(league) == [
        "2024-25 (2) 2024-11-01 2024-12-31",
        "2024-25 2025-01-01 2025-03-31",
        "2024-25 (3) 2025-04-01 2025-10-31",
    ]
    assert [each.best_overall for each in league.seasons.all()] == [4, 7, 7]


def test_an_overlap_is_refused_naming_the_other_season(circuit):
    with pytest.raises(Refused, match="season 2024 runs from 2024-01-01 to 2024-12-31"):
        change(circuit, None, name="Extra", first_day=day("2024-12-31"), last_day=day("2025-06-30"))


def test_the_database_refuses_an_overlap_too_but_only_within_a_league(circuit):
    later = Season.objects.create(league=circuit, name="B", first_day="2025-01-01", last_day="2025-12-31")
    Season.objects.create(league=make_league("other"), name="A", first_day="2024-06-01", last_day="2025-06-01")
    with pytest.raises(IntegrityError, match="seasons_never_overlap"), transaction.atomic():
        Season.objects.create(league=circuit, name="C", first_day="2023-06-01", last_day="2024-01-01")
    with pytest.raises(IntegrityError, match="seasons_never_overlap"), transaction.atomic():
        Season.objects.filter(pk=later.pk).update(first_day="2024-12-31")


def test_moving_a_date_moves_the_open_neighbour_and_the_events_between(circuit):
    hold_event(circuit, "Dan", on="2025-06-01")
    change(circuit, "2025", first_day=day("2024-11-01"))
    assert calendar(circuit) == ["2024 2024-01-01 2024-10-31", "2025 2024-11-01 2025-12-31"]
    assert values(circuit, "season", season="2025") == {"Dan": 12, "Ann": 10, "Bob": 6, "Cat": 4}
    assert values(circuit, "season", season="2024")["Ann"] == 14


def test_dates_never_reach_into_a_closed_season(circuit):
    close(circuit, "2024")
    with pytest.raises(Refused, match=r"season 2024 .* reopen it"):
        change(circuit, "2025", first_day=day("2024-11-01"))


def test_events_left_out_beside_a_closed_season_get_a_season_of_their_own(circuit):
    close(circuit, "2024")
    early = hold_event(circuit, "Dan", on="2025-01-10")
    change(circuit, "2025", first_day=day("2025-03-01"))
    early.refresh_from_db()
    assert calendar(circuit)[:2] == ["2024 2024-01-01 2024-12-31 closed", "2025 (2) 2025-01-01 2025-02-28"]
    assert early.season.name == "2025 (2)"


def test_only_an_empty_season_can_be_deleted(circuit):
    close(circuit, "2024")
    hold_event(circuit, on="2026-01-01")
    with editing(circuit, COMMAND_LINE) as edit:
        delete_season(edit, season(circuit, "2025").pk)
    with pytest.raises(Refused, match="has events"), editing(circuit, COMMAND_LINE) as edit:
        delete_season(edit, season(circuit, "2026").pk)
    assert [each.name for each in circuit.seasons.all()] == ["2024", "2026"]


DAYS = st.dates(dt.date(2023, 6, 1), dt.date(2026, 6, 1))
STEPS = st.tuples(st.sampled_from(["event", "first_day", "last_day", "close"]), st.integers(0, 5), DAYS)


@settings(max_examples=25, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.lists(STEPS, min_size=4, max_size=10))
def test_whatever_is_done_each_event_is_in_its_season_and_records_stand(circuit, steps):
    records = {}
    with transaction.atomic():
        for what, number, when in steps:
            seasons = list(circuit.seasons.all())
            name = seasons[number % len(seasons)].name
            with suppress(Refused):
                if what == "event":
                    hold_event(circuit, "Dan", "Ann", on=str(when))
                elif what == "close":
                    close(circuit, name, str(when) if number % 2 else None)
                    records.setdefault(name, record(circuit, name))
                else:
                    change(circuit, name, **{what: when})
        catch_up(circuit)
        assert all(first.last_day < second.first_day for first, second in pairwise(circuit.seasons.all()))
        assert all(event.season.holds(event.date) for event in circuit.events.all())
        assert {name: record(circuit, name) for name in records} == records
        assert list(differences(circuit)) == []
        transaction.set_rollback(True)
