from playwright.sync_api import expect

from ratings.engine.recompute import catch_up
from tests.factories import make_league, play
from tests.processes import serving


def test_without_javascript_a_player_opens_a_sum_and_tries_a_rematch(transactional_db, browser):
    league = make_league()
    play(league, "Søren Holm", "Ann", on="2025-01-01")
    game = play(league, "Ann", "Bob", on="2025-01-02", board="Delta")
    catch_up(league)
    with serving() as server, browser.new_context(java_script_enabled=False) as context:
        page = context.new_page()
        page.goto(f"{server.url}/leagues/club/games/{game.pk}/")
        payment = page.get_by_text("20 × 1000 ÷ 980 = 20.40… → 20").first
        expect(payment).to_be_hidden()
        page.get_by_text("Why +20?").click()
        expect(payment).to_be_visible()

        page.get_by_role("link", name="What if they played again?").click()
        page.get_by_label("Player 2").fill("soren")
        page.get_by_role("button", name="Work it out").click()
        page.get_by_role("radio", name="Søren Holm").check()
        page.get_by_role("button", name="Work it out").click()
        expect(page.get_by_role("heading", name="Søren Holm")).to_be_visible()
        expect(page.locator("select[name=board]")).to_have_value("delta")
