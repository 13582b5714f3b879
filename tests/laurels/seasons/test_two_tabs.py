"""Previews in a real browser, with a second tab, Back and reloading."""

from decimal import Decimal

from playwright.sync_api import expect

from tests.browsing import accessibility_faults, go_back, sign_in
from tests.factories import hold_event, make_user, play
from tests.laurels.seasons.helpers import season
from tests.laurels.seasons.test_confirming import SETTINGS, colleague_saves, stored
from tests.laurels.seasons.test_desk import DESK, at


def press(page, name):
    with page.expect_navigation():
        page.get_by_role("button", name=name).click()


def two_tabs(page, address):
    tabs = [page, page.context.new_page()]
    for tab in tabs:
        tab.goto(address)
    return tabs


def test_what_each_tab_saves_is_what_it_showed(served, circuit, page):
    make_user("sam", circuit, "staff")
    colleague_saves(circuit, description="Two\nlines", elo_k=Decimal("0.2"))
    sign_in(page, served, "sam")
    for check in (settings_in_two_tabs, rules_in_two_tabs, a_board_in_two_tabs, a_rollover_and_a_late_event):
        check(page, served, circuit)


def settings_in_two_tabs(page, served, league):
    one, other = two_tabs(page, served + SETTINGS)
    one.get_by_label("Description").fill("Tuesdays")
    press(one, "Preview the changes")
    other.get_by_label("Elo K", exact=True).fill("0.1")
    press(other, "Preview the changes")
    expect(other.locator(".points li")).to_have_text(["Elo K: 0.2 → 0.1"])
    press(other, "Save these changes")
    one.reload()
    expect(one.get_by_label("Elo K", exact=True)).to_have_value("0.100")
    press(one, "Save these changes")
    assert stored(league, "description", "elo_k") == ["Tuesdays", Decimal("0.1")]

    one.get_by_label("Elo K", exact=True).fill("0.3")
    press(one, "Preview the changes")
    go_back(one)
    colleague_saves(league, description="Fridays")
    one.get_by_label("Elo K", exact=True).fill("0.4")
    press(one, "Preview the changes")
    colleague_saves(league, elo_k=Decimal("0.5"))
    press(one, "Save these changes")
    expect(one.get_by_role("alert")).to_contain_text("Elo K: was 0.1, is now 0.5.")
    press(one, "Save these changes")
    assert stored(league, "description", "elo_k") == ["Fridays", Decimal("0.4")]


def rules_in_two_tabs(page, served, league):
    one, other = two_tabs(page, served + at(league, "2024"))
    one.get_by_label("Qualifiers").fill("3")
    other.get_by_label("Faction leader's threshold").fill("5")
    for tab in (one, other):
        press(tab, "Preview the changes")
    for tab in (other, one):
        press(tab, "Save these changes")
    expect(one.get_by_role("alert")).to_contain_text("was 9, is now 5.")
    press(one, "Save these changes")
    assert (season(league, "2024").qualifiers, season(league, "2024").faction_threshold) == (3, 5)


def a_board_in_two_tabs(page, served, league):
    board = play(league, "Ann", "Bob", board="Delta").board
    one, other = two_tabs(page, f"{served}{DESK}boards/{board.pk}/")
    other.get_by_label("Lowest score wins").check()
    press(other, "Save")
    one.get_by_label("Name", exact=True).fill("Estuary")
    press(one, "Save")
    assert stored(board, "name", "lowest_wins") == ["Estuary", True]


def a_rollover_and_a_late_event(page, served, league):
    page.goto(served + at(league, "2024", "rollover/"))
    expect(page.locator(".champion")).to_have_text("Ann")
    hold_event(league, "Bob", name="Late", on="2024-12-20")
    press(page, "Close 2024 and open 2025")
    expect(page.get_by_role("alert")).to_contain_text("Champion: was Ann, is now Bob.")
    page.reload()
    assert not league.jobs.exists()
    assert accessibility_faults(page) == []
    press(page, "Close 2024 and open 2025")
    page.get_by_text("Season 2024 is closed, and 2025 is open.").wait_for()
