"""Data stored by a released version opens whole. Each format has a folder here, written by that version's own code."""

import csv
import json
from pathlib import Path

import pytest
from django.db import connection

from tests.browsing import sign_in
from tests.processes import eventually
from tests.upgrade.sites import Site, cells_in

RELEASE = Path(__file__).parent / "format-1"
FACTS = json.loads((RELEASE / "facts.json").read_text())
TABLES = {
    **{name: [name] for name in ("score", "h-rating", "championship", "elo", "pgp")},
    "elo-on-a-board": ["elo", "--board", "Amber Coast"],
    "score-as-of": ["score", "--as-of", "2024-04-06"],
    "closed-season": ["season", "--season", "2024"],
    "closed-faction": ["season", "--season", "2024", "--faction", "Wardens"],
    "open-season": ["season", "--season", "2025"],
}
# Columns that a migration changes on purpose. What they hold is checked by using it.
REWRITTEN = {
    *((f"leagues_{kind}", "key") for kind in ("player", "board", "faction", "alias")),
    ("leagues_changeitem", "before"),
    ("leagues_changeitem", "after"),
    ("leagues_league", "revision"),
}
# Worked out from the results, and rebuilt when their layout changes.
DERIVED = {"ratings_page", "ratings_tables"}


@pytest.fixture(params=[Site.load_database, Site.load_backup], ids=["database", "backup"])
def site(request, tmp_path):
    (tmp_path / "data").mkdir()
    site = Site(tmp_path / "data", request.getfixturevalue("postgres") if connection.vendor == "postgresql" else None)
    request.param(site, RELEASE)
    with site.serving():
        yield site


def test_a_released_site_opens_whole(site, page, tmp_path):
    """One test, because starting a site is the slow part."""
    eventually(lambda: page.request.get(f"{site.url}/healthz").json()["oldest_pending_seconds"] is None)
    every_stored_value_is_kept(site, tmp_path)
    tables_are_the_same(site)
    old_files_import_as_no_change(site, tmp_path)
    names_still_match(site, page)
    token_works(site, page)
    sign_in(page, site.url, "sam", FACTS["password"])
    waiting_reports_can_be_answered(site, page)
    old_changes_can_be_undone(site, page)


def every_stored_value_is_kept(site, folder):
    site.run("backup", folder / "now.gz")
    then, now = cells_in(RELEASE / "backup.jsonl.gz"), cells_in(folder / "now.gz")
    kept = {cell: value for cell, value in then.items() if cell[0] not in DERIVED and cell[:2] not in REWRITTEN}
    assert [(cell, value, now.get(cell)) for cell, value in kept.items() if now.get(cell, "lost") != value] == []


def tables_are_the_same(site):
    for name, arguments in TABLES.items():
        printed = site.run("standings", "club", *arguments)
        assert_holds(printed, (RELEASE / "tables" / f"{name}.csv").read_text())
    site.run("recompute", "--check")


def assert_holds(now, then):
    """A later release may add columns, and two of the players have since become namesakes."""
    columns = set(then.splitlines()[0].split(",")) - {"has_namesake"}

    def rows(sheet):
        return [{name: row[name] for name in columns} for row in csv.DictReader(sheet.splitlines())]

    assert rows(now) == rows(then)


def old_files_import_as_no_change(site, folder):
    """One sheet names the anonymised player and a renamed one, and has a game that has since moved to another day."""
    for file in [*(RELEASE / "sheets").iterdir(), *(RELEASE / "export").iterdir()]:
        site.run("import_results", "club", file)
    site.run("export_results", "club", folder / "export")
    for old in (RELEASE / "export").iterdir():
        assert_holds((folder / "export" / old.name).read_text("utf-8-sig"), old.read_text())


def names_still_match(site, page):
    def called(name):
        found = page.request.get(f"{site.url}/api/leagues/club/players", params={"name": name}).json()
        return sorted(player["name"] for player in found["items"])

    assert called("NIA O'DELL") == ["Nia O’Dell"]
    assert called("ILKAY IŞIK-DEMIR") == ["İlkay Işık-Demir"]
    assert called("Pat O'Hara") == ["Pat O'Hara", "Pat O’Hara"], "They stay two, as namesakes"
    for board, loser in [("King's Road", "Pat O’Hara"), ("King’s Road", "Bo Kerr")]:
        assert site.run("standings", "club", "score", "--board", board).splitlines()[-1].startswith(f"2,{loser},")


def token_works(site, page):
    def post(game):
        headers = {"Authorization": f"Bearer {FACTS['token']}"}
        return page.request.post(f"{site.url}/api/leagues/club/games", data=game, headers=headers).status

    assert post(FACTS["posted"]) == 200, "Its reference is remembered"
    assert post(FACTS["posted"] | {"reference": "1043", "date": "2025-09-06"}) == 201


def waiting_reports_can_be_answered(site, page):
    page.goto(f"{site.url}/admin/leagues/club/reports/")
    assert "Cy scored 37, not 27." in page.content()
    page.click(f"form[action$='/reports/{FACTS['submission']}/'] [name=accept]")
    page.wait_for_load_state()
    (game,) = [game for game in games(site, page) if game["date"].startswith("2025-08-01")]
    assert (game["board"]["name"], game["seats"][0]["faction"]["name"]) == ("Iron Hills", "Nomads")
    assert seated(game) == ["Fay Newcomer", "Bo Kerr"]


def old_changes_can_be_undone(site, page):
    for name in ("deletion", "moved game", "alike names", "rename", "game of a newcomer", "merge", "alias", "K"):
        page.goto(f"{site.url}/admin/leagues/club/history/{FACTS['changes'][name]}/")
        page.get_by_role("button", name="Undo this change").click()
        page.wait_for_load_state()
        assert f"Change {FACTS['changes'][name]} is undone." in page.content(), (name, page.inner_text("body"))
    by_day = {game["date"][:10]: seated(game) for game in games(site, page)}
    assert by_day["2025-05-02"] == ["Dee Marsh", "Bo Kerr"]
    assert by_day["2024-04-12"] == ["Nia O’Dell", "İlkay Işık"]
    assert by_day["2025-02-07"] == ["Ada Vos", "Bo Kerr"]
    assert by_day.keys().isdisjoint(["2025-02-14", "2025-03-07", "2025-03-14"])
    page.goto(f"{site.url}/admin/leagues/club/players/")
    assert "Souza" not in page.content() and "Hara" not in page.content(), "Players whom those games added go too"
    found = page.request.get(f"{site.url}/api/leagues/club/players", params={"name": "İlkay Işık"}).json()
    assert [player["name"] for player in found["items"]] == ["İlkay Işık"]


def games(site, page):
    return page.request.get(f"{site.url}/api/leagues/club/games").json()["items"]


def seated(game):
    return [seat["player"] and seat["player"]["name"] for seat in game["seats"]]
