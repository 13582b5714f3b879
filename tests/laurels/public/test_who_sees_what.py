"""Every public and API address, opened by every kind of visitor, in a public league and in a members-only one."""

import re
from types import SimpleNamespace

import pytest
from django.http import HttpResponse
from django.test import Client, RequestFactory
from django.urls import URLResolver, get_resolver

from laurels.configuring.logo import set_logo
from laurels.models import Token
from laurels.public.caching import CacheStamp, PageCache
from leagues.services import claims
from leagues.services.league import change_settings
from tests.factories import make_league
from tests.laurels.accounts.players import player_client
from tests.laurels.desk.filling import signed_in
from tests.laurels.public.helpers import addresses, body, fill
from tests.leagues.history.helpers import do

SECRETS = ("Zsecret", "zsecret")
MEMBERS = ("player", "organiser", "staff", "owner")
READINGS = ("", "/players", "/players/zsecret-ann", "/games", "/events", "/boards", "/tables/score")


def routes(patterns, prefix="/"):
    for each in patterns:
        route = prefix + str(each.pattern)
        yield from routes(each.url_patterns, route) if isinstance(each, URLResolver) else [route]


def every_address_of_the_league():
    """From the URL patterns, so that a new page is tried without being listed. Its other arguments are made up."""
    own = [route for route in routes(get_resolver().url_patterns) if re.match("/(api/)?leagues/<", route)]
    return [re.sub("<[^>]+>", "1", re.sub("<[^>]+>", "club", route, count=1)) for route in own]


@pytest.fixture
def site(db):
    league = make_league(name="Zsecret League", description="Zsecret words", accepts_submissions=True)
    fill(league, "Zsecret Ann", "Zsecret Bob", "Zsecret board", "Zsecret army", "Zsecret Cup")
    other = make_league("other")
    visitors = {
        "visitor": Client(),
        "account with no league": signed_in("nobody"),
        "other league's player": player_client(other, "Cy"),
        "other league's staff": signed_in("rival", other, "staff"),
        "other league's token": Client(headers={"Authorization": f"Bearer {Token.issue(other, 'Bot', 'a test')}"}),
        "claim that waits": player_client(league, "Zsecret Bob", "hopeful", is_approved=False),
        "player": player_client(league, "Zsecret Ann", "phone-of-ann"),
        "organiser": signed_in("some-organiser", league),
        "staff": signed_in("some-staff", league, "staff"),
        "owner": signed_in("some-owner", is_superuser=True),
    }
    personal = re.compile("/(me|log|join|submit|report|propose|deliver)/")
    pages = [address for address in addresses(league) if not personal.search(address)]
    pages += [f"/api/leagues/club{path}" for path in READINGS]
    return SimpleNamespace(league=league, visitors=visitors, pages=pages)


def close(league):
    do(league, change_settings, visibility="members")


def tells_nothing(response):
    """An address that was asked for may come back, in the way on from signing in."""
    text = re.sub(r'next=[^"]*', "", body(response))
    return not any(secret in text for secret in SECRETS)


def test_a_public_page_is_the_same_for_everyone_whoever_warmed_the_cache(site):
    for address in site.pages:
        # The owner goes first, since theirs would be the worst copy to share.
        responses = [client.get(address) for client in reversed(site.visitors.values())]
        assert {response.status_code for response in responses} == {200}, address
        assert not [response for response in responses if response.cookies], address
        texts = {body(response) for response in responses}
        assert len(texts) == 1, address
        assert not re.search("some-owner|csrfmiddlewaretoken", texts.pop()), address


def test_closing_a_league_shuts_out_all_but_its_members_though_the_cache_is_warm(site):
    tags = {address: site.visitors["visitor"].get(address).get("ETag", "") for address in site.pages}
    close(site.league)
    for number, address in enumerate(site.pages):
        response = site.visitors[MEMBERS[number % len(MEMBERS)]].get(address)
        assert response.status_code == 200, address
        assert {"private", "no-store"} <= set(response["Cache-Control"].split(", ")), address
        assert "Access-Control-Allow-Origin" not in response, address
        for who, client in site.visitors.items():
            if who not in MEMBERS:
                response = client.get(address, headers={"If-None-Match": tags[address]})
                is_signed_out = who in ("visitor", "other league's token")
                wanted = 404 if address.startswith("/api/") else 302 if is_signed_out else 403
                assert response.status_code == wanted, (who, address)
                assert tells_nothing(response), (who, address)


@pytest.mark.parametrize("method", ["GET", "POST"])
def test_no_address_of_a_members_only_league_tells_an_outsider_anything(site, method):
    close(site.league)
    outsiders = {who: client for who, client in site.visitors.items() if who not in MEMBERS}
    for number, address in enumerate(every_address_of_the_league()):
        for who, client in outsiders.items():
            # From many places, so that no answer is merely the limit on wrong secrets.
            response = client.generic(method, address, REMOTE_ADDR=f"127.0.1.{number}")
            assert response.status_code in (302, 401, 403, 404, 405, 410, 422), (who, address)
            assert tells_nothing(response), (who, address)


def test_the_lists_of_leagues_name_a_members_only_one_to_its_members_alone(site):
    close(site.league)
    for who, client in site.visitors.items():
        assert ("Zsecret League" in body(client.get("/", follow=True))) == (who in MEMBERS), who
        assert [each["slug"] for each in client.get("/api/leagues").json()["items"]] == ["other"], who


def test_the_logo_of_a_league_that_closes_is_for_its_members(league, client, staff):
    do(league, set_logo, b"pixels")
    address = f"/logos/{league.logos.get().token}.png"
    assert client.get(address).content == b"pixels"
    close(league)
    assert (client.get(address).status_code, staff.get(address).content) == (404, b"pixels")


def test_a_site_with_only_a_members_only_league_offers_to_sign_in(client, db):
    make_league(name="Zsecret League", visibility="members")
    page = client.get("/")
    assert 'href="/sign-in/"' in page.text
    assert tells_nothing(page)
    assert "club" not in page.text


def test_a_visitor_is_sent_to_sign_in_and_then_on_to_the_page(client, db):
    make_league(visibility="members")
    assert client.get("/leagues/club/games/?page=2").url == "/sign-in/?next=/leagues/club/games/%3Fpage%3D2"


def test_the_leagues_own_token_reads_it(site):
    close(site.league)
    bot = Client(headers={"Authorization": f"Bearer {Token.issue(site.league, 'Bot', 'a test')}"})
    assert {bot.get(f"/api/leagues/club{path}").status_code for path in READINGS} == {200}


def test_a_player_is_shut_out_once_unlinked_or_once_the_password_changes(db):
    league = make_league(visibility="members")
    ann, bob = player_client(league, "Ann"), player_client(league, "Bob")
    assert [client.get("/leagues/club/").status_code for client in (ann, bob)] == [200, 200]
    do(league, claims.unlink, ann.claim)
    bob.user.set_unusable_password()
    bob.user.save()
    assert [client.get("/leagues/club/").status_code for client in (ann, bob)] == [403, 302]


def test_the_cache_keeps_no_page_that_looked_at_who_was_asking(db):
    league, visitors = make_league(), iter(["Ann", "Bob"])

    def careless_view(request):
        request.stamp = CacheStamp.of(league)
        return HttpResponse(next(visitors), headers={"Vary": "Cookie"})

    pages = [PageCache(careless_view)(RequestFactory().get("/leagues/club/")).text for _visit in range(2)]
    assert pages == ["Ann", "Bob"]
