"""The desk in Chromium, at the width of a phone, against a real server and its worker."""

import re

from django.contrib.auth.models import User
from playwright.sync_api import expect

from laurels.accounts.invitations import invite
from ratings.engine.recompute import catch_up
from tests.browsing import accessibility_faults, sign_in
from tests.factories import PASSWORD, hold_event, make_league, make_user, play
from tests.processes import eventually, serving


def player(page, number):
    return page.get_by_label(f"Player {number}", exact=True)


def save(page):
    page.get_by_role("button", name="Save", exact=True).click()


def text_at(page, url):
    page.goto(url)
    return page.locator("main").inner_text()


def test_a_game_entered_at_the_desk_reaches_the_leaderboard_and_the_profile(served, page):
    league = make_league()
    make_user("olly", league)
    play(league, "Ann Lee", "Bob")
    leaderboard, profile = f"{served}/leagues/club/rankings/score/", f"{served}/leagues/club/players/ann-lee/"
    eventually(lambda: re.search("1,?020", text_at(page, leaderboard)))
    assert re.search("1,?020", text_at(page, profile))

    sign_in(page, served, "olly")
    page.get_by_role("link", name="Enter a game").click()
    player(page, 1).fill("lee")
    page.get_by_role("option", name="Ann Lee").click()
    player(page, 2).fill("bo")
    expect(page.get_by_role("option", name="Bob")).to_be_visible()
    page.keyboard.press("ArrowDown")
    page.keyboard.press("Enter")
    for number, name in [(3, "Cy"), (4, "Di"), (5, "Ed")]:  # The fifth row appears as the fourth is filled.
        player(page, number).fill(name)
    save(page)
    expect(page.get_by_text("New players: Cy, Di, Ed.")).to_be_visible()

    # On 1020, Ann is paid 19 by Bob on 980, and 20 by each of three newcomers.
    eventually(lambda: re.search(r"Ann Lee\s+1,?099", text_at(page, leaderboard)))
    assert re.search("1,?099", text_at(page, profile))


def test_a_first_start_prints_a_link_that_leads_to_a_first_game_without_javascript(transactional_db, browser, tmp_path):
    log = tmp_path / "serve.log"
    with log.open("w") as output, serving(output=output), browser.new_context(java_script_enabled=False) as context:
        page = context.new_page()
        page.set_default_timeout(60_000)
        page.goto(re.search(r"http\S+/join/\S+", log.read_text())[0])
        for label, typed in [("Username", "owner"), ("Password", PASSWORD), ("Password confirmation", PASSWORD)]:
            page.get_by_label(label, exact=True).fill(typed)
        page.get_by_role("button", name="Make the account").click()
        page.get_by_label("Name").fill("North")
        page.get_by_role("button", name="Create the league").click()
        page.get_by_role("link", name="Enter a game").click()
        page.get_by_role("button", name="More rows").click()
        page.get_by_label("Factions").check()
        page.get_by_label("Faction 1").fill("Elves")
        player(page, 1).fill("Ann")
        player(page, 8).fill("Bob")
        page.keyboard.press("Enter")
        expect(page.get_by_role("link", name="Ann, Bob")).to_be_visible()
    assert User.objects.get().is_superuser


def test_every_page_is_accessible_and_fits_a_phone_in_light_and_dark(served, page):
    league, long_name = make_league(name="A league with rather a long name"), "Wolfeschlegelstein" * 8
    owner, organiser = make_user("owner", is_superuser=True), make_user("olly", league)
    game = play(league, ("John Smith", 1, {"team": "A", "score": 3}), long_name, None, board=long_name, is_draft=True)
    event = hold_event(league, ("John Smith", 1, {"award": "Best painted"}), name=long_name, is_draft=True)
    catch_up(league)
    faults, complaints = {}, []
    page.on("pageerror", lambda error: complaints.append(error))

    def check(name):
        for scheme in ("light", "dark"):
            page.emulate_media(color_scheme=scheme)
            faults[name, scheme] = accessibility_faults(page)
        faults[name] = page.evaluate("document.documentElement.scrollWidth > innerWidth") and "too wide"

    def visit(*paths):
        for path in paths:
            page.goto(served + path)
            check(path)

    visit("/admin/login/", invite(league, "staff", owner), "/admin/join/wrong/")
    sign_in(page, served, "owner")
    visit("/admin/leagues/", "/admin/new-league/", "/admin/password_change/")
    visit("/admin/auth/user/", f"/admin/auth/user/{organiser.pk}/change/")
    pages = ["", "organisers/", "games/", f"games/{game.pk}/", f"games/selected/?selected={game.pk}", "events/"]
    visit(*(f"/admin/leagues/club/{each}" for each in [*pages, f"events/{event.pk}/", "games/add/"]))
    player(page, 1).fill("Jon Smith")
    save(page)
    expect(page.get_by_text("Did you mean")).to_be_visible()
    player(page, 2).fill("wolfe")
    expect(page.get_by_role("listbox")).to_be_visible()
    check("a question and suggestions")
    assert {name: found for name, found in faults.items() if found} == {}
    assert complaints == []
