from playwright.sync_api import expect

from tests.browsing import sign_in
from tests.factories import make_league, make_user
from tests.laurels.importer.files import games

SHEET = """Date,Player 1,Player 2,Score 1,Score 2,Winner
2025-03-01,Ann,Bob,5,9,Ann
2025-03-02,Ann,Zzz Bye,1,0,Ann
2025-03-03,Ann,Bob,0,0,postponed
"""


def test_a_doubtful_sheets_questions_are_answered_on_a_phone(served, page):
    league = make_league()
    make_user("olive", league)
    sign_in(page, served, "olive")
    page.goto(f"{served}/admin/leagues/club/import/")
    page.get_by_label("Paste from a spreadsheet").fill(SHEET)
    page.get_by_role("button", name="Preview").click()
    page.get_by_label("Nobody: it is a bye").check()
    page.get_by_label("By the scores", exact=True).check()
    page.get_by_role("button", name="Continue").click()
    expect(page.get_by_text("Bob beat Ann 9–5").first).to_be_visible()
    page.get_by_role("button", name="Publish").click()
    page.get_by_role("heading", name="Imported").wait_for()
    assert games(league) == [{"Bob": 1, "Ann": 2}]
