from playwright.sync_api import expect

from leagues.models import Board
from tests.browsing import accessibility_faults, sign_in
from tests.factories import make_league, make_user, play
from tests.leagues.history.helpers import correct, desk, named
from tests.processes import eventually


def test_a_game_is_submitted_without_javascript_accepted_in_one_click_and_undone(served, browser):
    league = make_league(accepts_submissions=True)
    make_user("mo", league)
    with browser.new_context(java_script_enabled=False, viewport={"width": 360, "height": 740}) as context:
        page = context.new_page()
        page.goto(f"{served}/leagues/club/submit/")
        page.get_by_label("Player, row 1").fill("Ann")
        page.get_by_role("button", name="More players").click()
        page.get_by_label("Player, row 6").fill("Bob")
        page.keyboard.press("Enter")
        expect(page.get_by_role("heading", name="Thank you")).to_be_visible()
        sign_in(page, served, "mo")
        page.get_by_role("button", name="Accept").click()
        eventually(lambda: "1020" in context.request.get(f"{served}/leagues/club/rankings/score.csv").text())
        page.get_by_role("link", name="Edited game").click()
        page.get_by_role("button", name="Undo this change").click()
        page.goto(served + desk("home"))
        expect(page.get_by_role("heading", name="1 report is waiting")).to_be_visible()


def test_every_page_is_accessible_and_fits_a_phone(served, page):
    league = make_league(accepts_submissions=True)
    make_user("sam", league, "staff")
    game = play(league, "W" * 150, "Ann", board="Delta")
    play(league, "W" * 149, "Ann")
    edited, long = correct(league, game, note="W" * 150), named(league, "W" * 150).pk
    league.reports.create(game=game, message="W" * 150, sender="W" * 150)
    pages = [
        *(f"/leagues/club/report/?game={game.pk}", "/leagues/club/submit/"),
        *(desk(name) for name in ("home", "players", "player_duplicates", "history", "queue")),
        *(desk(f"player_{name}", long) for name in ("edit", "anonymise", "delete")),
        desk("player_merge", long, into="W" * 149),
        desk("board_edit", named(league, "Delta", Board).pk),
        desk("change", edited.pk),
    ]
    sign_in(page, served, "sam")
    for address in pages:
        assert page.goto(served + address).ok
        assert page.evaluate("document.documentElement.scrollWidth") == 360, address
        assert accessibility_faults(page) == [], address
