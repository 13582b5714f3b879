"""From an invitation to a confirmed game on the leaderboard and in the chat, with nobody at the desk."""

from tests.browsing import accessibility_faults, sign_in
from tests.chat import Discord
from tests.factories import make_league, make_user, play
from tests.laurels.accounts.players import NEW_PASSWORD
from tests.processes import eventually, serving

PHONE = {"viewport": {"width": 360, "height": 740}, "has_touch": True, "is_mobile": True}


def fits(page):
    return not accessibility_faults(page) and page.evaluate("document.documentElement.scrollWidth") <= 360


def make_account(phone):
    phone.get_by_label("Password", exact=True).fill(NEW_PASSWORD)
    phone.get_by_label("Password confirmation").fill(NEW_PASSWORD)
    phone.get_by_role("button", name="Make the account").tap()
    phone.get_by_text("Welcome").wait_for()


def invitations(desk, address):
    """Ann's own link, and the league's."""
    sign_in(desk, address, "sam")
    desk.get_by_role("link", name="Players", exact=True).click()
    desk.get_by_role("link", name="Accounts", exact=True).click()
    desk.get_by_role("button", name="Let players log games").click()
    desk.get_by_label("Player", exact=True).fill("Ann")
    desk.get_by_role("option", name="Ann Lee").click()
    for button in ("Make a link", "Show the league's link"):
        desk.get_by_role("button", name=button).click()
        yield desk.get_by_label("Or send this link").input_value()
        desk.wait_for_load_state()
        assert desk.get_by_alt_text("QR code").evaluate("code => code.naturalWidth") > 0
        desk.get_by_role("link", name="Done").click()


def test_two_phones_go_from_an_invitation_to_the_leaderboard_and_the_chat(transactional_db, browser, page):
    league = make_league()
    make_user("sam", league, "staff")
    play(league, "Ann Lee", "Cy", board="Delta")
    with (
        Discord() as discord,
        serving(**discord.environment) as site,
        browser.new_context(**PHONE) as one,
        browser.new_context(**PHONE) as other,
    ):
        discord.connect(league)
        for context in (one, other):
            context.set_default_timeout(60_000)
        ann, bob = one.new_page(), other.new_page()
        anns_link, leagues_link = invitations(page, site.url)
        ann.goto(anns_link)
        make_account(ann)
        bob.goto(f"{leagues_link}?name=Cy")
        assert fits(bob)
        bob.get_by_label("Your name").fill("Bob Quill")
        bob.get_by_role("button", name="Continue").tap()
        bob.get_by_role("link", name="I am new").tap()
        make_account(bob)

        ann.goto(f"{site.url}/leagues/club/games/")
        ann.get_by_role("link", name="Log a game").tap()
        ann.wait_for_selector(".chips [aria-pressed]")
        for name in ("Delta", "Bob Quill", "Ann Lee"):
            ann.get_by_role("button", name=name).tap()
        assert fits(ann)
        ann.get_by_role("button", name="Log the game").tap()
        ann.get_by_text("Waiting for Bob Quill").wait_for()
        assert not any("Bob Quill" in text for text in discord.texts)

        bob.reload()
        assert fits(bob)
        bob.get_by_role("button", name="Confirm").tap()
        bob.get_by_text("The game is confirmed").wait_for()

        leaderboard = f"{site.url}/leagues/club/rankings/elo/"
        eventually(lambda: bob.goto(leaderboard) and bob.get_by_role("table").get_by_text("Bob Quill").count())
        eventually(lambda: any("Bob Quill won" in text and "Delta" in text for text in discord.texts))
    assert not league.reports.for_organisers(league).exists()
    assert league.changes.filter(who="sam").count() == 1  # Switching it on.
