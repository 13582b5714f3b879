import datetime as dt

from django.core.cache import caches
from django.utils import timezone, translation

from laurels.public.caching import BoundedCache
from ratings.engine.recompute import catch_up
from tests.factories import hold_event, make_league, make_user, play

HOME, SCORES = "/leagues/club/", "/leagues/club/rankings/score/"


def test_a_cached_page_costs_one_query_and_keeps_its_headers(client, full, django_assert_num_queries):
    fresh = client.get(SCORES)
    with django_assert_num_queries(1):
        cached = client.get(SCORES)
    assert (cached.content, dict(cached.headers)) == (fresh.content, dict(fresh.headers))
    assert {"Content-Security-Policy", "X-Frame-Options", "X-Content-Type-Options"} <= set(cached.headers)


def test_an_unchanged_page_is_a_304_in_any_process_until_it_changes(client, full):
    known = {"if-none-match": client.get(SCORES)["ETag"]}
    assert client.get(SCORES, headers=known).status_code == 304
    caches["pages"].clear()
    assert client.get(SCORES, headers=known).status_code == 304
    play(full, "Bob", "Ann")
    assert client.get(SCORES, headers=known).status_code == 200


def test_a_save_and_a_recompute_each_retire_a_cached_page(client, league):
    assert "Ann" not in client.get(HOME).text
    play(league, "Ann", "Bob")
    assert "Ann" in client.get(HOME).text
    assert "1020" not in client.get(SCORES).text
    catch_up(league)
    assert "1020" in client.get(SCORES).text


def test_a_cached_page_ends_with_the_leagues_day(client, db, monkeypatch):
    league = make_league(time_zone="Pacific/Auckland")
    hold_event(league, name="Summer Cup", on="2030-01-05")
    catch_up(league)
    midnight = league.start_of(dt.date(2030, 1, 6))
    monkeypatch.setattr(timezone, "now", lambda: midnight - dt.timedelta(seconds=1))
    before = client.get(HOME).text
    assert "Summer Cup" in before and "Results still to come" not in before
    monkeypatch.setattr(timezone, "now", lambda: midnight)
    assert "Summer Cup" in client.get(HOME).text.partition("Results still to come")[2]


def test_each_host_and_language_has_its_own_copy(client, league):
    for host in ("localhost", "127.0.0.1:8000"):
        assert f"http://{host}{HOME}" in client.get(HOME, headers={"host": host}).text
    for language in ("en-gb", "fr"):
        with translation.override(language):
            assert f'<html lang="{language}">' in client.get(HOME).text


def test_an_organiser_sees_the_same_page_as_anyone(client, full):
    anyones = client.get(SCORES)
    caches["pages"].clear()
    client.force_login(make_user("staff", full, "staff"))
    own = client.get(SCORES)
    assert (own.content, own.get("Vary"), bool(own.cookies)) == (anyones.content, None, False)


def test_junk_addresses_cannot_grow_the_cache_or_push_out_a_page_in_use(client, league, settings):
    settings.CACHES = {**settings.CACHES, "pages": {**settings.CACHES["pages"], "OPTIONS": {"MAX_BYTES": 30_000}}}
    client.get(HOME)
    cache = caches["pages"]
    *_its_lasting_parts, in_use = cache._cache
    for number in range(30):
        client.get(f"{HOME}?junk={number}{'x' * 500}")
        assert in_use in cache._cache
        client.get(HOME)
    assert isinstance(cache, BoundedCache)
    assert 20_000 < sum(map(len, cache._cache.values())) <= 30_000
