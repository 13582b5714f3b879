"""Helpers for tests that use a real browser."""

from axe_playwright_python.sync_playwright import Axe

from tests.factories import PASSWORD


def sign_in(page, address, username, password=PASSWORD):
    """Through the real form. Someone with one league ends on its desk."""
    page.goto(f"{address}/admin/login/")
    page.get_by_label("Username").fill(username)
    page.get_by_label("Password").fill(password)
    page.get_by_role("button", name="Sign in").click()
    page.wait_for_url(lambda url: "/login/" not in url)


def accessibility_faults(page):
    """What axe finds serious or critical, each with the first element at fault."""
    violations = Axe().run(page).response["violations"]
    return [(each["id"], each["nodes"][0]["html"]) for each in violations if each["impact"] in ("serious", "critical")]


def go_back(page):
    """Chromium has no history to give while one page is replacing another."""
    page.wait_for_load_state()
    page.go_back()
