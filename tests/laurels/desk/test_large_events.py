"""A large event's form shows a page of its rows, and saves them all."""

from copy import deepcopy

import pytest
from playwright.sync_api import expect

from leagues.models import Season
from leagues.names import changing
from leagues.results.entries import event_entries
from leagues.services.editing import COMMAND_LINE, editing
from ratings.seasons.rollover import roll_over
from tests.browsing import accessibility_faults, sign_in
from tests.factories import entrants, hold_event, make_league, make_user
from tests.laurels.desk.filling import Inputs, fill, reply, send, signed_in

SIZE = 260


@pytest.fixture
def url(league):
    return f"/admin/leagues/club/events/{hold_event(league, *entrants(SIZE)).pk}/"


def stored(league):
    return next(iter(event_entries(league.events.all()).values()))


def awards(league):
    return {each.place: each.award for each in stored(league).placings if each.award}


def shown(page):
    return [name for box, name in Inputs(page).values.items() if box.startswith("player-") and name]


def test_changes_on_several_pages_are_saved_together_and_nothing_else_changes(league, staff, url):
    expected, first = deepcopy(stored(league)), staff.get(url)
    second = send(staff, first, award_0="Cup", turn="2")
    assert (shown(first), shown(second)) == (entrants(SIZE)[:200], entrants(SIZE)[200:])
    assert stored(league) == expected
    send(staff, second, award_259="Spoon")
    expected.placings[0].award, expected.placings[259].award = "Cup", "Spoon"
    assert stored(league) == expected


@pytest.mark.parametrize(
    ("sought", "found"), [("251, PLAYER", ["Player 251"]), ("260", ["Player 260"]), ("nobody", []), ("\x00", None)]
)
def test_rows_are_found_by_name_or_place_and_saving_those_keeps_the_rest(league, staff, url, sought, found):
    before, page = stored(league), fill(staff, url, sought=sought, turn="1")
    assert shown(page) == (entrants(200) if found is None else found)
    assert send(staff, page).status_code == 302
    assert stored(league) == before


def test_a_column_that_is_switched_off_keeps_what_another_page_has_in_it(league, staff, url):
    send(staff, fill(staff, url, turn="2"), award_259="Spoon")
    fill(staff, url, show=[], note="Tidied")
    assert (awards(league), stored(league).note) == ({260: "Spoon"}, "Tidied")


def test_a_fault_or_a_question_is_shown_whichever_page_its_row_is_on(league, staff, url):
    asked = send(staff, fill(staff, url, award_4="DQ", turn="2"))
    assert shown(asked) == ["Player 05", *entrants(SIZE)[200:]]
    reply(staff, asked, "move")
    assert [each.place for each in stored(league).placings] == [1, 2, 3, 4, None, *range(5, SIZE)]

    refused = fill(staff, url, "Player 250")
    assert shown(refused)[-1] == "Player 250" and 'aria-invalid="true"' in refused.text


def test_someone_who_is_added_again_is_shown_with_their_row_from_another_page(staff, url):
    refused = send(staff, fill(staff, url, turn="2"), player_260="Player 07")
    assert "listed twice" in refused.text
    assert shown(refused) == ["Player 07", *entrants(SIZE)[200:], "Player 07"]


def test_more_rows_come_after_the_last_page(league, staff, url):
    more = fill(staff, url, sought="7", more="")
    assert Inputs(more).values["player-261"] == ""
    send(staff, more, player_261="Zebedee", place_261="0.5")
    names = league.events.get().placings.order_by("place").values_list("player__name", flat=True)
    assert list(names) == ["Zebedee", *entrants(SIZE)]


def test_a_second_editor_is_told_and_keeps_what_the_first_did_on_another_page(league, staff, url):
    mine = fill(staff, url, award_0="Cup", turn="2")
    fill(signed_in("sue", league, "staff"), url, award_1="Plate")
    told = send(staff, mine, award_259="Spoon")
    assert "their version with your changes on top" in told.text
    assert (awards(league), shown(told)) == ({2: "Plate"}, entrants(SIZE)[200:])
    send(staff, told)
    assert awards(league) == {1: "Cup", 2: "Plate", 260: "Spoon"}


def test_an_entrant_on_another_page_who_is_renamed_meanwhile_keeps_their_place(league, staff, url):
    before, page = stored(league).placings, staff.get(url)
    with editing(league, COMMAND_LINE) as edit:
        changing.change(edit, league.players.get(name="Player 250"), "Zebedee")
    assert send(staff, page, note="Checked").status_code == 302
    assert stored(league).placings == before


def test_a_form_that_arrives_damaged_saves_nothing(league, staff, url):
    page = staff.get(url)
    refused = send(staff, page, every_row=Inputs(page).values["every_row"][:-9])
    assert "nothing was saved" in refused.text
    assert len(stored(league).placings) == SIZE


def test_a_closed_event_can_still_be_read_to_its_end(league, staff, url):
    roll_over(league, COMMAND_LINE, Season.objects.get().pk)
    assert 'href="?page=2"' in staff.get(url).text
    assert shown(staff.get(f"{url}?page=2")) == entrants(SIZE)[200:]


def test_in_a_browser_a_reload_loses_no_page_and_rows_are_added_at_the_end(served, page):
    league = make_league()
    make_user("sam", league, "staff")
    event = hold_event(league, *entrants(SIZE))
    sign_in(page, served, "sam")
    page.goto(f"{served}/admin/leagues/club/events/{event.pk}/")
    page.get_by_label("Awards").check()
    page.get_by_label("Award 1", exact=True).fill("Cup")
    page.get_by_label("Find a name or a place").fill("255")
    page.keyboard.press("Enter")
    expect(page.get_by_text("1 row matches.")).to_be_visible()
    page.get_by_label("Award 255", exact=True).fill("Spoon")
    page.goto(page.url)
    expect(page.get_by_text("This is what you typed earlier.")).to_be_visible()
    expect(page.get_by_label("Award 255", exact=True)).to_have_value("Spoon")
    assert not accessibility_faults(page)

    page.get_by_role("button", name="More rows").click()
    page.get_by_label("Player 271", exact=True).fill("Yolanda")  # The last, so another appears.
    page.get_by_label("Player 272", exact=True).fill("Zebedee")
    page.get_by_label("Close any gaps in the places").check()
    page.get_by_role("button", name="Save", exact=True).click()
    expect(page.get_by_text("The event is saved.")).to_be_visible()
    assert awards(league) == {1: "Cup", 255: "Spoon"}
    names = event.placings.order_by("place").values_list("player__name", flat=True)
    assert list(names) == [*entrants(SIZE), "Yolanda", "Zebedee"]
