"""A confirmation saves what its preview showed or nothing, and a form writes only what its user changed."""

from decimal import Decimal

import pytest

from laurels.desk.seasons import settings
from leagues.models import Action
from leagues.services.editing import COMMAND_LINE, editing
from leagues.services.events import delete_events
from leagues.services.league import change_settings
from ratings.engine.recompute import catch_up
from ratings.seasons.rollover import reopen
from tests.factories import hold_event, play, values
from tests.laurels.seasons.helpers import Fields, calendar, change, close, day, run_jobs, season, submit, words
from tests.laurels.seasons.test_desk import DESK, at

SETTINGS = f"{DESK}settings/"
OUTDATED = "Nothing is saved yet, because this has changed"


def colleague_saves(league, **fields):
    with editing(league, COMMAND_LINE) as edit:
        change_settings(edit, **fields)


def stored(league, *names):
    league.refresh_from_db()
    return [getattr(league, name) for name in names]


def withdraw_winter(league):
    with editing(league, COMMAND_LINE, Action.DELETE) as edit:
        delete_events(edit, [league.events.get(name="Winter").pk])


@pytest.mark.parametrize(
    ("meanwhile", "difference"),
    [
        (lambda league: hold_event(league, "Bob", name="Late", on="2024-12-20"), "Champion: was Ann, is now Bob."),
        (lambda league: hold_event(league, "Dan", name="Late", on="2024-12-20"), "was Winter, is now Late."),
        (lambda league: hold_event(league, "Dan", on="2024-12-20", is_draft=True), "Unfinished events: was none"),
        (withdraw_winter, "Champion: was Ann, is now Bob."),
        (lambda league: change(league, "2024", qualifiers=1), "This season, qualifiers: was 2, is now 1."),
        (lambda league: change(league, "2024", last_day=day("2024-12-15")), "This season, last day: was 2024-12-31"),
        (lambda league: colleague_saves(league, season_start="07-01"), "The next season, last day: was 2025-12-31"),
    ],
)
def test_a_rollover_is_previewed_again_when_what_it_rests_on_has_changed(circuit, staff, meanwhile, difference):
    preview = staff.get(at(circuit, "2024", "rollover/"))
    meanwhile(circuit)
    again = submit(staff, preview, confirm="")
    run_jobs()
    assert difference in words(again)
    assert not season(circuit, "2024").is_closed
    submit(staff, again, confirm="")
    run_jobs()
    assert season(circuit, "2024").is_closed


def test_an_event_that_arrives_while_the_rollover_waits_for_the_worker_stops_it(circuit, staff):
    address = at(circuit, "2024", "rollover/")
    waiting = submit(staff, submit(staff, staff.get(address), next_name="Two", next_best_overall=""), confirm="")
    hold_event(circuit, "Bob", name="Late", on="2024-12-20")
    run_jobs()
    again = staff.get(waiting.url)
    assert "Champion: was Ann, is now Bob." in words(again)
    assert calendar(circuit) == ["2024 2024-01-01 2024-12-31"]
    submit(staff, again, address, confirm="")
    run_jobs()
    assert (season(circuit, "2024").is_closed, season(circuit, "Two").best_overall) == (True, None)


def test_games_other_seasons_and_the_worker_do_not_hold_a_rollover_up(circuit, staff):
    hold_event(circuit, ("Eve", 1), ("Fay", 1), ("Abe", 1), on="2024-02-01")
    preview = staff.get(at(circuit, "2024", "rollover/"))
    catch_up(circuit)
    play(circuit, "Bob", "Ann", on="2024-06-01")
    hold_event(circuit, "Dan", on="2025-02-01")
    colleague_saves(circuit, description="New", elo_k=Decimal("0.1"))
    submit(staff, preview, confirm="")
    run_jobs()
    assert season(circuit, "2024").is_closed


def test_closing_keeps_a_colleagues_rules_for_the_next_season(circuit, staff):
    hold_event(circuit, "Dan", on="2025-02-01")
    preview = submit(staff, staff.get(at(circuit, "2024", "rollover/")), next_name="Two")
    change(circuit, "2025", points_table="50")
    again = submit(staff, preview, confirm="")
    assert "The next season, points table: was 10, 6, 4, 2, is now 50." in words(again)
    submit(staff, again, confirm="")
    run_jobs()
    assert values(circuit, "season", season="Two") == {"Dan": 50}


def test_the_offer_follows_a_new_last_day_on_the_page(circuit, staff):
    colleague_saves(circuit, season_start="09-01")
    preview = submit(staff, staff.get(at(circuit, "2024", "rollover/")), last_day="2024-08-31")
    shown = words(preview)
    assert "Next: season 2024-25 1 Sep 2024 to 31 Aug 2025." in shown.replace("Sept", "Sep")
    assert "starts with the events that move into it" in shown
    assert "no points" not in shown
    assert "Ann – → 1 – → 10 Bob – → 2 – → 6" in shown.partition("The table of season 2024-25")[2]


def test_moving_a_boundary_previews_both_tables_and_rests_on_both(circuit, staff):
    hold_event(circuit, "Dan", on="2025-02-01")
    preview = submit(staff, staff.get(at(circuit, "2024")), last_day="2024-10-31")
    first, second = words(preview).split("The table of season ")[1:]
    assert first.startswith("2024") and "Ann 1 → 2 20 → 14" in first
    assert second.startswith("2025") and "Dan 1 10 → 12" in second
    hold_event(circuit, "Cat", on="2025-03-01")
    assert "The table of season 2025: changed." in words(submit(staff, preview, confirm=""))
    assert season(circuit, "2024").last_day == day("2024-12-31")


def test_a_new_name_neither_waits_for_nor_undoes_a_colleagues_rules(circuit, staff):
    preview = submit(staff, staff.get(at(circuit, "2024")), name="First")
    change(circuit, "2024", best_overall=1, last_day=day("2024-12-15"))
    hold_event(circuit, "Dan", on="2024-02-01")
    assert [submit(staff, preview, confirm="").status_code for _click in range(2)] == [302, 302]
    assert (calendar(circuit), season(circuit, "First").best_overall) == (["First 2024-01-01 2024-12-15"], 1)


def test_new_rules_are_previewed_again_after_a_colleagues_and_keep_them(circuit, staff):
    preview = submit(staff, staff.get(at(circuit, "2024")), points_table="3, 2, 1")
    change(circuit, "2024", best_overall=1)
    again = submit(staff, preview, confirm="")
    assert "Results that count: was 2, is now 1." in words(again)
    assert values(circuit, "season")["Ann"] == 10
    submit(staff, again, confirm="")
    assert values(circuit, "season") == {"Ann": 3, "Bob": 3, "Cat": 2, "Dan": 0}


def test_adding_a_season_twice_adds_one(circuit, staff):
    form = staff.get(f"{DESK}seasons/add/")
    assert [submit(staff, form).status_code for _click in range(2)] == [302, 200]
    assert len(calendar(circuit)) == 2


def test_a_season_that_a_colleague_has_corrected_and_closed_again_is_not_reopened_unasked(circuit, staff):
    close(circuit, "2024")
    form = staff.get(at(circuit, "2024", "reopen/"))
    reopen(circuit, COMMAND_LINE, season(circuit, "2024").pk, "The same slip")
    close(circuit, "2024")
    again = submit(staff, form, reason="A slip")
    assert OUTDATED in words(again) and season(circuit, "2024").is_closed
    submit(staff, again)
    assert not season(circuit, "2024").is_closed


def test_a_description_is_saved_without_undoing_a_colleagues_settings(circuit, staff):
    preview = submit(staff, staff.get(SETTINGS), description="Tuesdays", uses_elo=None)
    colleague_saves(circuit, elo_k=Decimal("0.1"), uses_pgp=False, accepts_submissions=True)
    play(circuit, "Ann", "Bob")
    assert [submit(staff, preview, confirm="").status_code for _click in range(2)] == [302, 302]
    names = ("description", "uses_elo", "elo_k", "uses_pgp", "accepts_submissions")
    assert stored(circuit, *names) == ["Tuesdays", False, Decimal("0.1"), False, True]


def test_a_form_left_open_previews_only_its_own_change_and_shows_the_colleagues(circuit, staff):
    form = staff.get(SETTINGS)
    colleague_saves(circuit, elo_k=Decimal("0.1"))
    preview = submit(staff, form, description="Tuesdays")
    assert "Elo K:" not in words(preview)
    assert Decimal(Fields(preview).values["elo_k"]) == Decimal("0.1")


@pytest.mark.parametrize("is_large", [False, True])
@pytest.mark.parametrize(
    ("meanwhile", "difference"),
    [
        (lambda league: colleague_saves(league, elo_k=Decimal("0.1")), "Elo K: was 0.06, is now 0.1."),
        (lambda league: play(league, "Bob", "Ann"), "Games: was"),
    ],
)
def test_a_new_k_is_previewed_again(circuit, staff, monkeypatch, is_large, meanwhile, difference):
    def settled(answer):
        run_jobs()
        return staff.get(answer.url) if is_large else answer

    if is_large:
        monkeypatch.setattr(settings, "MOST_GAMES_WHILE_WAITING", 0)
    play(circuit, "Ann", "Bob")
    preview = settled(submit(staff, staff.get(SETTINGS), elo_k="0.3"))
    meanwhile(circuit)
    again = settled(submit(staff, preview, SETTINGS, confirm=""))
    assert difference in words(again)
    assert stored(circuit, "elo_k") != [Decimal("0.3")]
    submit(staff, again, SETTINGS, confirm="")
    assert stored(circuit, "elo_k") == [Decimal("0.3")]


def test_one_more_game_does_not_hold_up_a_large_leagues_new_k(circuit, staff, monkeypatch):
    monkeypatch.setattr(settings, "MOST_GAMES_WHILE_WAITING", 50)
    for _game in range(100):
        play(circuit, "Ann", "Bob")
    waiting = submit(staff, staff.get(SETTINGS), elo_k="0.3")
    run_jobs()
    play(circuit, "Bob", "Ann")
    submit(staff, staff.get(waiting.url), SETTINGS, confirm="")
    assert stored(circuit, "elo_k") == [Decimal("0.3")]


@pytest.fixture
def moving_zone(circuit, staff, monkeypatch):
    """The answer to confirming Auckland time, for more games than are done at once or in one batch."""
    monkeypatch.setattr("laurels.desk.waiting.MOST_RECORDS_AT_ONCE", 2)
    monkeypatch.setattr("leagues.progress.BATCH", 2)
    for number in range(1, 6):
        play(circuit, "Ann", "Bob", on=f"2024-03-0{number}")
    return submit(staff, submit(staff, staff.get(SETTINGS), time_zone="Pacific/Auckland"), confirm="")


def test_a_new_time_zone_for_many_games_is_the_workers_job(circuit, staff, moving_zone):
    assert stored(circuit, "time_zone") == ["UTC"]
    run_jobs()
    assert "The settings are saved." in words(staff.get(moving_zone.url, follow=True))
    assert stored(circuit, "time_zone") == ["Pacific/Auckland"]
    times = [game.played_at for game in circuit.games.in_order()]
    assert times == [circuit.start_of(day(f"2024-03-0{number}")) for number in range(1, 6)]


def test_the_worker_checks_the_settings_again(circuit, staff, moving_zone):
    colleague_saves(circuit, time_zone="Europe/Paris")
    run_jobs()
    assert "Time zone: was UTC, is now Europe/Paris." in words(staff.get(moving_zone.url, follow=True))
    assert stored(circuit, "time_zone") == ["Europe/Paris"]


def test_a_stored_game_dated_in_the_future_does_not_stop_a_new_time_zone(circuit, staff):
    play(circuit, "Ann", "Bob")
    circuit.games.update(played_at=circuit.start_of(day("2952-01-01")))
    submit(staff, submit(staff, staff.get(SETTINGS), time_zone="Pacific/Auckland"), confirm="")
    assert stored(circuit, "time_zone") == ["Pacific/Auckland"]
    assert circuit.games.get().played_at == circuit.start_of(day("2952-01-01"))
