import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from laurels.web.links import url
from ratings.engine.recompute import catch_up
from tests.factories import entrants, make_league, play
from tests.laurels.public.helpers import addresses, fill

NOT_HTML = (".csv", ".ics", ".atom", "/search/names/")
UNFOLD = "document.querySelectorAll('details').forEach(details => details.open = true)"


@pytest.mark.parametrize(("scheme", "width"), [("light", 1280), ("dark", 360)])
def test_every_page_is_accessible_and_fits_the_screen(live_server, page, scheme, width):
    league = make_league(name="League" * 20, accepts_submissions=True, is_demo=True)
    fill(league, "W" * 150, "Bob with a name that goes on " * 4, "Board" * 25, "Faction" * 20, "Event" * 25)
    make_league("empty")
    pages = [address for address in addresses(league) if not any(kind in address for kind in NOT_HTML)]
    pages += ["/", "/leagues/empty/", "/leagues/club/players/nobody/", url("ranking", "club", "elo", board="oar")]
    page.emulate_media(color_scheme=scheme)
    page.set_viewport_size({"width": width, "height": 800})
    faults, axe = [], Axe()
    page.on("console", lambda message: "404" in message.text or faults.append((page.url, message.text)))
    page.on("pageerror", lambda error: faults.append((page.url, error.message)))
    for address in pages:
        page.goto(live_server.url + address)
        page.evaluate(UNFOLD)
        if page.evaluate("document.documentElement.scrollWidth") > width:
            faults.append((address, "wider than the screen"))
        for found in axe.run(page).response["violations"]:
            if found["impact"] in ("serious", "critical"):
                faults.append((address, found["id"], found["nodes"][0]["html"][:120]))
    assert not faults, "\n".join(map(str, faults))


@pytest.mark.parametrize("has_script", [False, True])
def test_a_player_finds_their_row_and_their_profile_by_keyboard(live_server, browser, has_script):
    league = make_league()
    play(league, *entrants(70), "Søren Holm")
    catch_up(league)
    with browser.new_context(java_script_enabled=has_script) as context:
        page = context.new_page()
        page.goto(live_server.url + url("ranking", "club", "elo"))
        page.get_by_label("Find a player").press_sequentially("soren")
        if has_script:
            page.wait_for_selector("datalist option[value='Søren Holm']", state="attached")
        page.keyboard.press("Enter")
        page.wait_for_url("**find=soren*")
        expect(page.locator("#found")).to_be_in_viewport()
        page.keyboard.press("Tab")
        page.keyboard.press("Enter")
        page.wait_for_url("**/players/soren-holm/")
        assert "71st of 71" in page.inner_text("main")


def test_a_long_heading_leaves_room_for_names_on_a_phone(live_server, page):
    league = make_league(uses_classic_elo=True)
    play(league, "Southampton", "Ann", on="2020-01-01")
    for _ in range(5):
        play(league, "Ann", "Southampton", on="2020-03-01")
    catch_up(league)
    page.goto(live_server.url + url("ranking", "club", "classic-elo"))
    assert page.get_by_role("link", name="Southampton").evaluate("link => link.getClientRects().length") == 1
