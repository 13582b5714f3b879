import re
from urllib.robotparser import RobotFileParser

import pytest

from ratings.engine.recompute import catch_up
from tests.factories import make_user, play

PAGES = ["/", "/leagues/club/", "/leagues/club/rankings/elo/", "/admin/login/", "/api/docs", "/api/leagues", "/nothing"]
INLINE = re.compile(
    r"""<style|<script(?![^>]*(src=|application/json))|\sstyle=["']|\son[a-z]+=["']|(src)=["']https?:"""
)


@pytest.fixture(autouse=True)
def results(league):
    play(league, "Ann", "Bob")
    catch_up(league)


@pytest.mark.parametrize("path", PAGES)
def test_every_page_has_the_strict_policy_and_cannot_be_framed(client, path):
    for response in (client.get(path), client.get(path)):  # The second may come from the cache.
        policy = response["Content-Security-Policy"]
        assert "default-src 'none'" in policy and policy.endswith("frame-ancestors 'none'") and "unsafe" not in policy
        assert response["X-Frame-Options"] == "DENY"


def test_the_embed_can_be_framed(client):
    for response in (client.get("/leagues/club/rankings/elo/embed/") for _ in range(2)):
        assert response["Content-Security-Policy"].endswith("frame-ancestors *") and "X-Frame-Options" not in response


def test_no_template_holds_what_the_policy_would_block(settings):
    templates = list((settings.ASSETS / "templates").rglob("*.html"))
    assert templates and [path for path in templates if INLINE.search(path.read_text())] == []


def test_only_an_organiser_may_send_a_large_request_and_nobody_a_huge_one(client, league):
    def post(megabytes):
        return client.post("/admin/", "", "text/plain", CONTENT_LENGTH=str(megabytes * 2**20)).status_code

    assert post(5) == 413
    client.force_login(make_user("sam", league))
    assert (post(21), post(65)) == (302, 413)


def test_crawlers_are_asked_to_leave_the_costly_pages_alone(client):
    robots = RobotFileParser()
    robots.parse(client.get("/robots.txt").text.splitlines())
    assert robots.can_fetch("*", "/leagues/club/") and not robots.can_fetch("*", "/api/leagues/club/games")
    assert "Disallow: /*?\n" in client.get("/robots.txt").text
