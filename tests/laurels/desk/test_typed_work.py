"""In Chromium: what was typed survives leaving the form, and the form on a phone shows what it will save."""

import pytest
from playwright.sync_api import expect

from leagues.services.editing import COMMAND_LINE, editing
from tests.browsing import accessibility_faults, go_back, sign_in
from tests.factories import PASSWORD, make_league, make_user, play

DESK = "/admin/leagues/club"


@pytest.fixture
def club(served, page):
    league = make_league(accepts_submissions=True)
    make_user("sam", league, "staff")
    sign_in(page, served, "sam")
    return league


def box(page, label):
    return page.get_by_label(label, exact=True)


def type_in(page, **columns):
    for column, cells in columns.items():
        for number, cell in enumerate(cells, 1):
            box(page, f"{column} {number}").fill(str(cell))


def save(page):
    with page.expect_navigation():
        page.get_by_role("button", name="Save", exact=True).click()


def order(league):
    return list(league.games.latest("pk").seats.order_by("place").values_list("player__name", flat=True))


def test_an_event_survives_back_and_a_reload_until_it_is_saved(served, page, club):
    names = [f"Entrant {letter * 4}" for letter in "abcdefghijkl"]
    page.goto(f"{served}{DESK}/events/add/")
    box(page, "Name").fill("Open")
    page.keyboard.press("Enter")
    expect(box(page, "Player 1")).to_be_focused()
    page.get_by_label("Factions").check()
    type_in(page, Player=names, Faction=["Elves"])
    page.get_by_role("link", name="Games", exact=True).click()
    page.wait_for_url("**/games/")
    go_back(page)
    expect(page.get_by_text("what you typed earlier")).to_be_visible()
    page.reload()
    expect(box(page, "Player 12")).to_have_value(names[-1])
    save(page)
    assert list(club.events.get().placings.order_by("place").values_list("player__name", flat=True)) == names
    assert club.factions.get().name == "Elves"
    go_back(page)
    expect(box(page, "Name")).to_have_value("")


def test_a_game_survives_a_question_and_can_be_dropped(served, page, club):
    page.goto(f"{served}{DESK}/games/add/")
    type_in(page, Player=["Ann", "Bob"], Score=[2, 10])
    save(page)
    assert accessibility_faults(page) == []
    page.get_by_role("link", name="Games", exact=True).click()
    page.wait_for_url("**/games/")
    for _ in range(2):
        go_back(page)
        expect(box(page, "Score 2")).to_have_value("10")
    page.get_by_role("link", name="Start afresh").click()
    expect(box(page, "Player 1")).to_have_value("")
    assert not club.games.exists()


def test_a_game_survives_being_signed_out_and_signing_in_elsewhere(served, page, club):
    page.goto(f"{served}{DESK}/games/add/")
    type_in(page, Player=["Ann", "Bob"])
    page.context.clear_cookies(name="sessionid")
    save(page)
    box(page, "Username").fill("sam")
    box(page, "Password").fill(PASSWORD)
    page.get_by_role("button", name="Sign in").click()
    expect(box(page, "Player 2")).to_have_value("Bob")

    other = page.context.new_page()
    other.goto(f"{served}{DESK}/")
    other.locator(".menu summary").click()
    other.get_by_role("button", name="Sign out").click()
    sign_in(other, served, "sam")
    save(page)
    assert order(club) == ["Ann", "Bob"]


def test_a_game_survives_a_site_that_is_too_busy_to_save(served, page, club):
    page.goto(f"{served}{DESK}/games/add/")
    type_in(page, Player=["Ann", "Bob"])
    with editing(club, COMMAND_LINE), page.expect_response(lambda response: response.status == 503):
        save(page)
    assert "Bob" in page.evaluate("Object.values(sessionStorage).join()")
    page.get_by_role("button", name="Send again").click()
    expect(page.get_by_text("The game is saved")).to_be_visible()
    page.goto(f"{served}{DESK}/games/add/")
    expect(box(page, "Player 1")).to_have_value("")
    assert order(club) == ["Ann", "Bob"]


def test_two_tabs_on_one_game_and_a_reload_in_between(served, page, club):
    page.goto(f"{served}{DESK}/games/add/")
    type_in(page, Player=["Ann", "Bob", "Cy"], Score=[10, 8, 6])
    page.get_by_label("By the scores").check()
    expect(box(page, "Place 1")).to_be_hidden()
    save(page)
    other = page.context.new_page()
    for tab, score in ((page, "8"), (other, "12")):
        tab.goto(f"{served}{DESK}/games/{club.games.get().pk}/")
        box(tab, "Score 3").fill(score)
    box(page, "Board").fill("Delta")
    save(page)
    other.reload()
    save(other)
    expect(other.get_by_text("sam changed this result")).to_be_visible()
    save(other)
    assert (order(club), club.games.get().board.name) == (["Cy", "Ann", "Bob"], "Delta")


def test_the_public_form_survives_back_with_its_extra_rows(served, page, club):
    page.goto(f"{served}/leagues/club/submit/")
    page.get_by_role("button", name="More players").click()
    for number, name in ((1, "Ann"), (7, "Bob")):
        box(page, f"Player, row {number}").fill(name)
    page.locator(".brand").click()
    page.wait_for_url(f"{served}/leagues/club/")
    go_back(page)
    expect(box(page, "Player, row 7")).to_have_value("Bob")
    page.get_by_role("button", name="Send to the organisers").click()
    page.get_by_role("link", name="Submit another").click()
    expect(box(page, "Player, row 1")).to_have_value("")
    assert club.games.get().seats.count() == 2


def test_team_and_score_boxes_hold_their_text_on_a_phone(served, page, club):
    game = play(club, ("Ann", 1, {"team": "Red Dragons", "score": 123456.5}), "Bob")
    page.goto(f"{served}{DESK}/games/{game.pk}/")
    assert [box(page, each).evaluate("box => box.scrollWidth - box.clientWidth") for each in ("Team 1", "Score 1")] == [
        0,
        0,
    ]
    page.get_by_label("Teams").uncheck()
    save(page)
    assert not game.seats.exclude(team="").exists()


def test_enter_does_not_publish_an_event_without_javascript(served, browser, club):
    with browser.new_context(java_script_enabled=False) as context:
        page = context.new_page()
        sign_in(page, served, "sam")
        page.goto(f"{served}{DESK}/events/add/")
        box(page, "Name").fill("Open")
        page.keyboard.press("Enter")
        type_in(page, Player=["Ann"])
        save(page)
    assert club.events.get().placings.count() == 1


def test_a_game_deleted_in_one_tab_and_saved_as_new_in_another_is_never_there_twice(served, page, club):
    game, other = play(club, "Ann", "Bob"), page.context.new_page()
    for tab in page, other:
        tab.goto(f"{served}{DESK}/games/{game.pk}/")
    page.get_by_role("link", name="Delete").click()
    page.get_by_role("button", name="Yes, delete").click()
    expect(page.get_by_text("Deleted 1 result")).to_be_visible()
    page.goto(f"{served}{DESK}/history/{club.changes.latest('pk').pk}/")
    box(other, "Player 2").fill("Cy")
    save(other)
    expect(other.get_by_text("deleted while you were editing")).to_be_visible()
    save(other)
    page.get_by_role("button", name="Undo this change").click()
    expect(page.get_by_text("cannot be undone")).to_be_visible()
    assert (club.games.count(), order(club)) == (1, ["Ann", "Cy"])


def test_a_paste_survives_a_reload_until_it_has_a_preview(served, page, club):
    sheet = "Date,Winner,Loser\n2025-03-01,Ann,Bob\n"
    page.goto(f"{served}{DESK}/import/")
    page.get_by_label("Paste from a spreadsheet").fill(sheet)
    page.reload()
    expect(page.get_by_label("Paste from a spreadsheet")).to_have_value(sheet)
    page.get_by_role("button", name="Preview").click()
    expect(page.get_by_text("Ann beat Bob")).to_be_visible()
    page.goto(f"{served}{DESK}/import/")
    expect(page.get_by_label("Paste from a spreadsheet")).to_have_value("")
