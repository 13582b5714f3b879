"""A circuit's year on a phone, against a real server and worker."""

import datetime as dt
import re

from playwright.sync_api import expect

from tests.browsing import accessibility_faults, sign_in
from tests.factories import entrants, hold_event, make_league, make_user
from tests.processes import eventually


def fits(page):
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth"), page.url


def test_from_an_announced_event_through_its_link_to_a_pass_down(served, page, browser):
    league = make_league(qualifiers=2)
    make_user("sam", league, "staff")
    season = hold_event(league, name="Spring Open", on=str(league.today() - dt.timedelta(days=3))).season
    sign_in(page, served, "sam")
    page.get_by_role("link", name="Hand over").click()
    page.get_by_role("button", name="Make a link").click()
    fits(page)
    with browser.new_context(viewport=page.viewport_size) as context:
        host = context.new_page()
        host.goto(page.locator("#link").input_value())
        fits(host)
        host.get_by_role("link", name="Type the placings").click()
        host.get_by_text("Paste a list of names").click()
        host.get_by_label("Names in finishing order").fill("\n".join(entrants(10)))
        fits(host)
        host.get_by_role("button", name="Preview").click()
        host.get_by_role("button", name="Send for approval").click()
        expect(host.get_by_text("Waiting for approval")).to_be_visible()
        assert accessibility_faults(host) == []

    page.goto(f"{served}/admin/leagues/club/")
    page.get_by_role("button", name="Review").click()
    fits(page)
    page.get_by_role("button", name="Approve").click()
    eventually(season.standings.exists)
    page.get_by_role("link", name="See the season table").click()
    expect(page.get_by_role("row", name="Player 02")).to_contain_text("63")  # 70 × 9 ÷ 10

    page.goto(f"{served}/admin/leagues/club/seasons/{season.pk}/rollover/")
    page.get_by_role("button", name=re.compile("^Close")).click()
    eventually(league.seasons.exclude(closed_at=None).exists)
    page.goto(f"{served}/admin/leagues/club/seasons/")
    page.get_by_role("link", name=f"Invitations {season.name}").click()
    page.get_by_role("button", name=re.compile("Declined.*Player 02")).click()
    expect(page.locator(".invitee", has_text="Player 03")).to_contain_text("Passed down")
    fits(page)
    page.get_by_role("link", name="Public page").click()
    expect(page.get_by_role("row", name="Player 03")).to_contain_text("Passed down")
    expect(page.locator("section", has_text="Next in line")).to_contain_text("Player 04")
    fits(page)
