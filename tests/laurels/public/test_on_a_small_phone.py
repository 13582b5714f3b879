from laurels.web.links import url
from ratings.engine.recompute import catch_up
from tests.factories import make_league, play
from tests.laurels.public.helpers import addresses, fill
from tests.laurels.public.test_in_a_browser import NOT_HTML, UNFOLD


def test_every_page_fits_320_pixels(live_server, page):
    league = fill(make_league(accepts_submissions=True), "Bartholomew Featherstonehaugh", "Maximiliana Wojciechowska")
    page.set_viewport_size({"width": 320, "height": 640})
    for address in addresses(league):
        if not any(kind in address for kind in NOT_HTML):
            page.goto(live_server.url + address)
            page.evaluate(UNFOLD)
            assert page.evaluate("document.documentElement.scrollWidth") <= 320, address


def test_a_sort_and_a_filter_last_from_one_table_to_the_next(live_server, page):
    league = make_league()
    for pair in (("Ann", "Bob"), ("Ann", "Bob"), ("Cat", "Bob")):
        play(league, *pair)
    catch_up(league)
    page.goto(live_server.url + url("ranking", "club", "score"))
    page.get_by_role("link", name="Games").last.click()
    page.get_by_text("More filters").click()
    page.get_by_label("Minimum games").fill("2")
    page.get_by_role("button", name="Apply").click()
    page.wait_for_url("**min_games=2*")
    assert page.locator("tbody th a").all_inner_texts() == ["Bob", "Ann"]
    page.get_by_role("link", name="Elo").click()
    page.wait_for_url("**/elo/*")
    assert page.locator("tbody th a").all_inner_texts() == ["Bob", "Ann"]


def test_a_season_in_which_a_player_is_provisional_fits(live_server, page):
    league = make_league(season_ladders=True, minimum_games=10)
    play(league, "Ann", "Bob")
    catch_up(league)
    page.set_viewport_size({"width": 320, "height": 640})
    page.goto(live_server.url + url("player", "club", "ann"))
    assert "9 more games" in page.locator("#ladders").inner_text()
    assert page.evaluate("document.documentElement.scrollWidth") <= 320
