import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

import pytest
from django.urls import resolve

from laurels.hosting import throttle
from laurels.hosting.later import TooMany
from laurels.hosting.throttle import COSTLY_PAGES, SUGGESTIONS, Limit, visitor
from ratings.engine.recompute import catch_up
from tests.factories import play


@pytest.mark.parametrize(
    ("site", "proxies", "peer", "forwarded", "expected"),
    [
        ("", 1, "127.0.0.1", "192.0.2.1", "127.0.0.1"),
        ("https://example.org", 1, "127.0.0.1", "192.0.2.66, 192.0.2.1", "192.0.2.1"),
        ("https://example.org", 1, "172.17.0.1", "192.0.2.1", "192.0.2.1"),
        ("https://example.org", 1, "100.128.0.1", "192.0.2.1", "100.128.0.1"),
        ("https://example.org", 2, "127.0.0.1", "192.0.2.66, 192.0.2.1, 192.0.2.2", "192.0.2.1"),
        ("https://example.org", 0, "127.0.0.1", "192.0.2.1", "127.0.0.1"),
        ("http://192.168.1.20:8000", 1, "192.168.1.7", "192.0.2.1", "192.168.1.7"),
        ("https://example.org", 1, "::1", "2001:db8:0:1:2:3:4:5", "2001:db8:0:1::/64"),
        ("https://example.org", 1, "::1", "::ffff:192.0.2.1", "192.0.2.1"),
        ("https://example.org", 1, "::1", "203.0.113.9:51234", "203.0.113.9"),
        ("https://example.org", 1, "::1", "[2001:db8:0:1::9]:51234", "2001:db8:0:1::/64"),
        ("https://example.org", 1, "::1", "[2001:db8:0:1::9]", "2001:db8:0:1::/64"),
        ("https://example.org", 1, "::1", "nonsense", "unknown"),
    ],
)
def test_only_what_our_own_proxy_forwards_is_believed(rf, settings, site, proxies, peer, forwarded, expected):
    settings.LAURELS_URL, settings.PROXIES = site, proxies
    assert visitor(rf.get("/", REMOTE_ADDR=peer, HTTP_X_FORWARDED_FOR=forwarded)) == expected


def test_simultaneous_requests_cannot_slip_past_a_limit():
    def passes(_):
        with suppress(TooMany):
            Limit("test", 5, seconds=3600).take("Ann")
            return True
        return False

    with ThreadPoolExecutor(8) as pool:
        assert sum(pool.map(passes, range(40))) == 5


def test_a_limit_says_when_it_ends_and_then_starts_afresh(monkeypatch):
    limit, file = Limit("test", 2, seconds=600), throttle.stores()[-1]
    monkeypatch.setattr(throttle, "stores", lambda: [file])  # Redis has a clock of its own.
    monkeypatch.setattr(time, "time", lambda: 1000)
    limit.take("Ann")
    limit.take("Ann")
    monkeypatch.setattr(time, "time", lambda: 1301)
    with pytest.raises(TooMany, match="5 minutes") as refusal:
        limit.take("Ann")
    assert (refusal.value.seconds, limit.wait("Bob")) == (300, 0)
    monkeypatch.setattr(time, "time", lambda: 1601)
    assert [limit.count("Ann") for _ in range(3)] == [True, True, False]


COSTLY = [
    "/api/leagues/club/tables/elo?as_of=2025-01-01",
    "/leagues/club/rankings/elo/?as_of=2025-01-01",
    "/leagues/club/rankings/elo/embed/?as_of=2025-01-01",
    "/leagues/club/rankings/elo.csv",
    "/leagues/club/search/?q=ann",
    "/leagues/club/search/names/?q=ann",
    "/leagues/club/what-if/",
    "/leagues/club/head-to-head/?a=ann&b=bob",
    "/leagues/club/forecasts/",
]


@pytest.mark.parametrize("path", COSTLY)
def test_a_visitor_past_the_allowance_waits_for_that_kind_of_page_only(client, league, path):
    play(league, "Ann", "Bob")
    catch_up(league)
    limit, most = (SUGGESTIONS, 3000) if "names" in path else (COSTLY_PAGES, 600)
    limit.count(f"127.0.0.1 {resolve(path.partition('?')[0]).view_name}", most)
    refused = client.get(path)
    assert refused.status_code == 429 and int(refused["Retry-After"]) > 0
    assert client.get("/leagues/club/rankings/elo/").status_code == 200
    assert 429 not in {client.get(other).status_code for other in COSTLY if other != path}
    assert client.get(path, REMOTE_ADDR="192.0.2.1").getvalue() != refused.content
