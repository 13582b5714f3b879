import re

from playwright.sync_api import expect

from tests.browsing import accessibility_faults, sign_in
from tests.factories import entrants, make_league, make_user, play
from tests.laurels.importer.files import places
from tests.processes import eventually


def test_an_event_is_pasted_corrected_published_seen_and_undone_on_a_phone(served, page):
    league = make_league()
    make_user("olive", league)
    play(league, "John Smith", "Ann Lee")
    rows = [f"{place}\t{name}\tElves" for place, name in enumerate(["Jon Smith", "Ann Lee", *entrants(22)], 1)]
    sign_in(page, served, "olive")
    page.goto(f"{served}/admin/leagues/club/import/")
    page.get_by_label("Paste from a spreadsheet").fill("\n".join(["Rank\tPlayer\tArmy", *rows]))
    page.get_by_role("button", name="Preview").click()
    page.get_by_label("What is the event called?").fill("Spring Open")
    page.get_by_label("On what date was it played?").fill("2025-03-15")
    page.get_by_role("button", name="Continue").click()

    expect(page.get_by_role("row", name="Jon Smith")).to_contain_text("84", timeout=60_000)
    assert page.evaluate("document.documentElement.scrollWidth") <= 360
    assert accessibility_faults(page) == []
    page.get_by_role("group", name="Jon Smith: did you mean John Smith?").get_by_label("John Smith").check()
    page.get_by_role("button", name="Publish").click()
    page.get_by_role("heading", name="Imported").wait_for()
    receipt = page.url
    eventually(lambda: not league.pending.exists())
    page.get_by_role("link", name="See the season table").click()
    expect(page.get_by_role("row", name="John Smith").first).to_contain_text("84", timeout=60_000)
    assert not league.players.filter(name="Jon Smith").exists()

    page.goto(receipt)
    page.get_by_role("link", name="Review or undo this import").click()
    page.get_by_role("button", name="Undo this change").click()
    eventually(lambda: not league.events.exists())
    assert sorted(league.players.values_list("name", flat=True)) == ["Ann Lee", "John Smith"]


AWKWARD = """Winter War
Date\t5 Dec 2025
Rounds\t5
Seat\tCommander\tBattle\tPainting
1\tAda Voss\t9\t4
2\tBo Kerr\t14\t2
3\tCy Lunt\t9\t7
4\tBo Kerr\t14\t2
5\tDi Marsh\tl1\t1
"""


def test_an_awkward_sheet_is_steered_through_on_a_phone(served, page):
    league = make_league()
    make_user("olive", league)
    sign_in(page, served, "olive")
    page.goto(f"{served}/admin/leagues/club/import/")
    page.get_by_label("Paste from a spreadsheet").fill(AWKWARD)

    def go_on():
        assert page.evaluate("document.documentElement.scrollWidth") <= 360
        with page.expect_navigation():
            page.get_by_role("button", name=re.compile("Preview|Continue|Check again")).click()
        page.evaluate("document.querySelectorAll('form details').forEach(fold => fold.open = true)")

    go_on()
    page.get_by_label("The headers are on").select_option("4")
    page.get_by_label("Layout").select_option("standings")
    go_on()
    page.get_by_label("Commander", exact=True).select_option("player")
    page.get_by_label("The order is decided by").select_option("Battle")
    page.get_by_label("Then by").first.select_option("Painting")
    go_on()
    expect(page.get_by_label("What is the event called?")).to_have_value("Winter War")
    expect(page.get_by_label("On what date was it played?")).to_have_value("2025-12-05")
    go_on()
    expect(page.get_by_role("alert")).to_contain_text("Line 9")
    assert accessibility_faults(page) == []
    page.get_by_label("Pasted results").fill(AWKWARD.replace("l1", "11"))
    page.get_by_label("Leave line 8 out").check()
    go_on()
    expect(page.get_by_text("Bo Kerr won Winter War, ahead of Di Marsh, Cy Lunt and Ada Voss")).to_be_visible()
    page.get_by_role("button", name="Publish").click()
    page.get_by_role("heading", name="Imported").wait_for()
    event = league.events.get()
    assert (event.name, str(event.date), event.rounds) == ("Winter War", "2025-12-05", 5)
    assert places(event.placings.all()) == {"Bo Kerr": 1, "Di Marsh": 2, "Cy Lunt": 3, "Ada Voss": 4}
