import pytest

from laurels.desk.seasons import settings
from leagues.models import Action, Reopening
from ratings.engine.recompute import catch_up
from tests.factories import hold_event, make_league, play, values
from tests.laurels.seasons.helpers import calendar, close, record, run_jobs, season, submit, words

DESK = "/admin/leagues/club/"


def at(league, name, page=""):
    return f"{DESK}seasons/{season(league, name).pk}/{page}"


def test_the_rollover_preview_shows_honours_and_what_is_unfinished(circuit, staff):
    hold_event(circuit, "Dan", name="Unsure", on="2024-05-01", is_draft=True)
    hold_event(circuit, name="Forgotten", on="2024-06-01")
    shown = words(staff.get(at(circuit, "2024", "rollover/")))
    assert "Champion Ann Faction winners Dwarfs Dan 4 Elves Ann 20 Orcs Cat 10 Qualifiers (3) Ann, Bob, Cat" in shown
    assert "1 Ann Q 20 2 Bob Q 16 3 Cat F 10 4 Dan 4" in shown
    assert "Unsure (a draft) Forgotten (no placings)" in shown
    assert "Next: season 2025 1 Jan 2025 to 31 Dec 2025. Points table (10, 6, 4, 2); the best 2 results count" in shown


def test_a_double_click_makes_one_new_season(circuit, staff):
    preview = staff.get(at(circuit, "2024", "rollover/"))
    first, second = (submit(staff, preview, confirm="") for _ in range(2))
    assert staff.get(first.url)["Refresh"] == "1"
    run_jobs()
    assert "Season 2024 is closed, and 2025 is open." in words(staff.get(first.url, follow=True))
    assert "Season 2024 is already closed." in words(staff.get(second.url, follow=True))
    assert calendar(circuit) == ["2024 2024-01-01 2024-12-31 closed", "2025 2025-01-01 2025-12-31"]
    assert circuit.changes.get(action=Action.ROLLOVER).who == "sam"


def test_a_change_made_after_the_preview_is_previewed_before_it_is_confirmed(circuit, staff):
    preview = staff.get(at(circuit, "2024", "rollover/"))
    again = submit(staff, preview, confirm="", last_day="2024-09-30", next_name="Long", next_points_table="3, 2, 1")
    assert "Champion Bob" in words(again)
    assert "Winter (1 Dec 2024) moves from 2024 to Long." in words(again)
    assert not circuit.jobs.exists()
    submit(staff, again, confirm="")
    run_jobs()
    assert calendar(circuit) == ["2024 2024-01-01 2024-09-30 closed", "Long 2024-10-01 2025-12-31"]
    assert values(circuit, "season", season="Long") == {"Ann": 3, "Bob": 2, "Cat": 1, "Dan": 0}


@pytest.mark.parametrize(
    ("typed", "message"),
    [
        ({"last_day": "2020-01-01"}, "before it starts"),
        ({"last_day": "9999-12-31"}, "year must be between"),
        ({"next_name": "2024"}, "already a season"),
        ({"next_name": "a\0b"}, "Null characters"),
        ({"next_first_day": "2024-06-01"}, "must start after"),
        ({"next_base": "9" * 30}, "less than or equal"),
    ],
)
def test_a_faulty_rollover_says_why_and_offers_no_confirmation(circuit, staff, typed, message):
    answer = submit(staff, staff.get(at(circuit, "2024", "rollover/")), confirm="", **typed)
    assert message in words(answer)
    assert 'name="confirm"' not in answer.text


def test_someone_who_stops_being_staff_before_the_job_runs_closes_nothing(circuit, staff):
    submit(staff, staff.get(at(circuit, "2024", "rollover/")), confirm="")
    circuit.memberships.update(role="organiser")
    run_jobs()
    assert not season(circuit, "2024").is_closed


def test_staff_alone_are_reminded_of_a_season_past_its_end(circuit, staff):
    reminder = "Season 2024 ended on 31 Dec 2024 and is still open."
    assert reminder in words(staff.get(DESK))
    circuit.memberships.update(role="organiser")
    assert reminder not in words(staff.get(DESK))
    circuit.memberships.update(role="staff")
    close(circuit, "2024")
    assert reminder not in words(staff.get(DESK))


def test_new_rules_are_previewed_and_only_then_saved(circuit, staff):
    lines = record(circuit)
    preview = submit(staff, staff.get(at(circuit, "2024")), points_table="10, 9", best_overall="", qualifiers="1")
    shown = words(preview)
    assert "Results that count: 2 → (blank)" in shown
    assert "Top of the table: Ann (20) → Bob (28)" in shown
    assert "No longer qualifying: Cat" in shown
    assert "Bob 2 → 1 16 → 28 Ann 1 → 2 20 Cat 3 10 → 9 Dan 4 4 → 0" in shown
    catch_up(circuit)
    assert record(circuit) == lines
    submit(staff, preview, confirm="")
    assert values(circuit, "season") == {"Bob": 28, "Ann": 20, "Cat": 9, "Dan": 0}


def test_new_dates_show_the_events_that_they_move(circuit, staff):
    shown = words(submit(staff, staff.get(at(circuit, "2024")), last_day="2024-10-31"))
    assert "A new season, 2024 (2), holds the events left out. It runs from 1 Nov 2024 to 31 Dec 2024." in shown
    assert "Winter (1 Dec 2024) moves from 2024 to 2024 (2)." in shown


def test_a_season_can_be_added_ahead_and_deleted_while_empty(circuit, staff):
    submit(staff, staff.get(f"{DESK}seasons/add/"), best_overall="5")
    assert (calendar(circuit)[1], season(circuit, "2025").best_overall) == ("2025 2025-01-01 2025-12-31", 5)
    staff.post(at(circuit, "2025", "delete/"))
    assert len(calendar(circuit)) == 1


def test_a_rules_form_left_open_cannot_alter_a_season_closed_since(circuit, staff):
    preview = submit(staff, staff.get(at(circuit, "2024")), best_overall="1")
    close(circuit, "2024")
    assert "staff can reopen it" in words(submit(staff, preview, confirm=""))
    assert season(circuit, "2024").best_overall == 2


def test_reopening_logs_its_reason_and_the_changes_are_shown_before_closing_again(circuit, staff):
    close(circuit, "2024")
    form = staff.get(at(circuit, "2024", "reopen/"))
    assert "required" in words(submit(staff, form, reason=" "))
    submit(staff, form, reason="An event was missed")
    assert circuit.changes.get(action=Action.REOPEN).note == "An event was missed"
    assert "Every rank and total in the table stays the same." in words(staff.get(at(circuit, "2024", "rollover/")))

    hold_event(circuit, "Bob", name="Missed", on="2024-09-01")
    preview = staff.get(at(circuit, "2024", "rollover/"))
    assert "“An event was missed”" in words(preview)
    assert "Top of the table: Ann (20) → Bob (20)" in words(preview)
    assert "Bob 2 → 1 16 → 20 Ann 1 → 2 20" in words(preview)
    submit(staff, preview, confirm="")
    run_jobs()
    assert calendar(circuit) == ["2024 2024-01-01 2024-12-31 closed", "2025 2025-01-01 2025-12-31"]
    assert not Reopening.objects.exists()


def test_a_reopened_season_closes_again_though_the_next_is_closed(circuit, staff):
    close(circuit, "2024")
    close(circuit, "2025")
    before = calendar(circuit)
    staff.post(at(circuit, "2024", "reopen/"), {"reason": "To check"})
    submit(staff, staff.get(at(circuit, "2024", "rollover/")), confirm="")
    run_jobs()
    assert calendar(circuit) == before


def test_another_leagues_season_is_not_found(circuit, staff):
    other = hold_event(make_league("other"), "Zed").season_id
    for page in ("", "rollover/", "reopen/", "delete/"):
        assert staff.post(f"{DESK}seasons/{other}/{page}", {"reason": "x", "confirm": ""}).status_code == 404


@pytest.mark.parametrize("in_the_worker", [False, True])
def test_new_settings_are_previewed_and_only_then_saved(circuit, staff, monkeypatch, in_the_worker):
    if in_the_worker:
        monkeypatch.setattr(settings, "MOST_GAMES_WHILE_WAITING", 0)
    play(circuit, "Ann", "Bob", "Cat", "Dan")
    catch_up(circuit)
    preview = submit(staff, staff.get(f"{DESK}settings/"), elo_k="0.1", old_games_date="2026-01-01", uses_score=None)
    if in_the_worker:
        assert "Trying the new settings" in words(staff.get(preview.url))
        run_jobs()
        preview = staff.get(preview.url)
    shown = words(preview)
    assert "Elo K: 0.06 → 0.1" in shown
    assert "Show scores: yes → no" in shown
    assert "Ann 1 1528.2 → 1547" in shown
    assert "Ann 1 727 → 364" in shown
    assert values(circuit, "pgp")["Ann"] == 727
    submit(staff, preview, f"{DESK}settings/", confirm="")
    circuit.refresh_from_db()
    assert (values(circuit, "elo")["Ann"], values(circuit, "pgp")["Ann"], circuit.uses_score) == (1547, 364, False)


def test_an_amnesty_shows_who_would_be_promoted(circuit, staff):
    play(circuit, ("Ann", 1, {"turns_submitted": 0}), "Bob", turns=500, on="2020-01-01")
    play(circuit, "Ann", "Bob", "Cat", "Dan")
    catch_up(circuit)
    preview = submit(staff, staff.get(f"{DESK}settings/"), amnesty_date="2021-01-01")
    assert "Ann Spaceman Recruit → Spaceman " in words(preview)


def test_default_rules_leave_existing_seasons_alone(circuit, staff):
    preview = submit(staff, staff.get(f"{DESK}settings/"), best_overall="1")
    assert "Existing seasons keep their own dates and rules." in words(preview)
    submit(staff, preview, confirm="")
    assert values(circuit, "season")["Ann"] == 20


@pytest.mark.parametrize(
    "typed",
    [
        {"elo_k": "0"},
        {"elo_k": "NaN"},
        {"time_zone": "../x"},
        {"season_start": "02-29"},
        {"name": "\u200b"},
        {"amnesty_date": "0001-01-01"},
        {"points_table": "a"},
        {"points_table": ""},
        {"description": "x" * 3000},
    ],
)
def test_a_faulty_setting_is_marked_and_cannot_be_confirmed(staff, typed):
    answer = submit(staff, staff.get(f"{DESK}settings/"), **typed)
    assert f'id="id_{next(iter(typed))}_error"' in answer.text
    assert 'name="confirm"' not in answer.text
