import datetime as dt
import re

import pytest
from django.core.management import CommandError
from playwright.sync_api import expect

from leagues.models import League
from tests.browsing import accessibility_faults, sign_in
from tests.factories import entrants, make_user
from tests.laurels.configuring.test_configure import printed, run
from tests.laurels.desk.filling import signed_in
from tests.processes import eventually

SHOWN = ("tables", "minimum_games", "game_word", "board_word", "faction_word", "visibility")


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        ("", "score,h-rating,championship,elo,pgp,season 0 game board faction public"),
        ("--preset club", "elo,h-rating 3 play game role members"),
        ("--preset club --visibility public", "elo,h-rating 3 play game role public"),
        ("--preset circuit", "season,classic-elo 5 game scenario army public"),
        ("--preset ladder", "classic-elo,league-table 5 match board faction public"),
        ("--preset server", "score,h-rating,championship,pgp 10 game map faction public"),
    ],
)
def test_a_preset_picks_tables_a_minimum_and_words_which_all_stay_editable(db, options, expected):
    said = run("create_league", "club", *options.split())
    assert " ".join(map(printed().get, SHOWN)) == expected
    assert ("configure club visibility=public" in said) == expected.endswith("members")
    run("configure", "club", "tables=pgp", "minimum_games=1", "game_word=race", "board_word=track", "visibility=public")
    assert " ".join(map(printed().get, SHOWN[:4])) == "pgp 1 race track"


@pytest.mark.parametrize("options", ["--preset guild", "--preset club --visibility secret"])
def test_an_unknown_choice_makes_no_league(db, options):
    with pytest.raises(CommandError, match=options.split()[-1]):
        run("create_league", "club", *options.split())
    assert not League.objects.exists()


def test_only_a_club_is_asked_who_can_see_it(db):
    owner, typed = signed_in("owner", is_superuser=True), {"time_zone": "UTC", "season_start": "11-01"}
    assert "Choose who can see" in owner.post("/admin/new-league/", typed | {"name": "A", "preset": "club"}).text
    # The second changed their mind, which hid the question.
    for name, preset in (("B", "club"), ("C", "ladder")):
        owner.post("/admin/new-league/", typed | {"name": name, "preset": preset, "visibility": "members"})
    assert dict(League.objects.values_list("name", "visibility")) == {"B": "members", "C": "public"}


def enter_a_game(page, word):
    page.get_by_role("link", name=f"Enter a {word}").click()
    for number, name in enumerate(["Ann Lee", "Bob"], 1):
        page.get_by_label(f"Player {number}", exact=True).fill(name)
    page.get_by_role("button", name="Save", exact=True).click()


def import_standings(page, word):
    rows = (f"Open,{dt.date.today()},{place},{name},Elves" for place, name in enumerate(["Ann Lee", *entrants(9)], 1))
    page.get_by_role("link", name="Import a file").click()
    page.locator("textarea").fill("\n".join(["Event,Date,Rank,Player,Army", *rows]))
    page.locator("form button.primary").click()
    page.get_by_role("button", name="Publish").click()


# How each gets a first result, a word of its menu, its main table, and the winner's value by that table's rules.
JOURNEYS = {
    "Club": (enter_a_game, "play", "Plays", "Elo", "1528"),
    "Circuit": (import_standings, "", "Armies", "Season", "70.00"),
    "Ladder": (enter_a_game, "match", "Matches", "Classic Elo", "1520"),
    "Game server": (enter_a_game, "game", "Games", "Score", "1020"),
}


def test_each_preset_goes_from_an_empty_site_to_a_first_leaderboard_on_a_phone(served, page):
    make_user("owner", is_superuser=True)
    sign_in(page, served, "owner")
    for preset, (add_result, word, in_menu, table, value) in JOURNEYS.items():
        page.goto(f"{served}/admin/")
        page.get_by_role("radio", name=re.compile(f"^{preset}")).check()
        expect(page.get_by_text("Who can see the club?")).to_be_visible(visible=preset == "Club")
        if preset == "Club":
            page.get_by_role("radio", name="Members only").check()
            assert not accessibility_faults(page)
        page.get_by_label("Name", exact=True).fill("North")
        page.get_by_role("button", name="Create the league").click()
        add_result(page, word)
        page.get_by_role("status").wait_for()

        eventually(lambda: page.goto(f"{served}/leagues/north/") and not page.locator(".updating").count())
        expect(page.locator("main h2").first).to_contain_text(table)
        expect(page.locator("nav.menu")).to_contain_text(in_menu)
        page.get_by_role("link", name="Rankings").click()
        expect(page.locator("h1")).to_contain_text(table)
        expect(page.locator(".leaderboard tbody tr").first).to_contain_text(re.compile(f"Ann Lee.*{value}", re.DOTALL))
        assert page.evaluate("document.documentElement.scrollWidth") == 360
        if preset == "Club":
            settings_show_a_tables_own_only_while_it_is_ticked(page, served)
        run("delete_league", "north", "--yes")


def settings_show_a_tables_own_only_while_it_is_ticked(page, served):
    run("configure", "north", "colour=#ffee00")
    page.goto(f"{served}/admin/leagues/north/settings/")
    for table, setting in (("elo", "elo_k"), ("pgp", "amnesty_date"), ("season", "qualifiers")):
        for is_used in (False, True):
            page.locator(f"[name=uses_{table}]").set_checked(is_used)
            expect(page.locator(f"[name={setting}]")).to_be_visible(visible=is_used)
    page.emulate_media(color_scheme="dark")
    assert not accessibility_faults(page)
