"""Every address under /admin/ and /api/, opened by every kind of visitor."""

import json
from copy import deepcopy
from types import SimpleNamespace

import pytest
from django.db import transaction
from django.test import Client
from django.urls import URLResolver, get_resolver, reverse

from laurels.accounts.invitations import invite
from laurels.accounts.player_links import league_link
from laurels.desk import waiting
from laurels.desk.seasons.rollover import close_season
from laurels.desk.seasons.settings import try_settings
from laurels.handover.links import make_link
from laurels.jobs import tasks
from laurels.models import Token
from leagues.services.editing import actor_for, editing
from ratings.engine.recompute import catch_up
from tests.factories import hold_event, make_league, make_user, play
from tests.laurels.accounts.players import link, player_client
from tests.laurels.api import conftest as bodies
from tests.laurels.desk.filling import signed_in

ANYONE, SIGNED_IN, ORGANISER, STAFF, OWNER = range(5)
NAMED = ("player", "board", "faction", "club", "region")
# Each URL name: the least role that may use it, then its arguments after the league's slug. An argument is a key of
# `records`, or else stands for itself (less a leading “=”). Whoever adds an address adds its row.
ROWS = {
    "admin:index": [SIGNED_IN],
    "admin:login": [ANYONE],
    "admin:logout": [ANYONE],
    "admin:password_change": [SIGNED_IN],
    "admin:password_change_done": [SIGNED_IN],
    "admin:app_list": [SIGNED_IN, "auth"],
    "admin:auth_user_changelist": [OWNER],
    "admin:auth_user_change": [OWNER, "account"],
    "desk:join": [ANYONE, "secret"],
    **{
        f"desk:{name}": [ANYONE, "event_link"]
        for name in ("event_link", "link_placings", "link_round", "link_standings")
    },
    "desk:link_names": [ANYONE, "event_link", "=player"],
    "desk:link_preview": [ANYONE, "event_link", "upload"],
    "desk:hand_over": [STAFF, "event"],
    "desk:answer_sheet": [STAFF, "sheet"],
    "desk:leagues": [SIGNED_IN],
    "desk:league_add": [OWNER],
    "desk:league_delete": [OWNER],
    "desk:league_deleting": [OWNER, "large_change"],
    "desk:home": [ORGANISER],
    "desk:names": [ORGANISER, "=player"],
    "desk:games": [ORGANISER],
    "desk:game_add": [ORGANISER],
    "desk:game_edit": [ORGANISER, "game"],
    "desk:games_selected": [ORGANISER],
    "desk:events": [ORGANISER],
    "desk:event_add": [ORGANISER],
    "desk:event_edit": [ORGANISER, "event"],
    "desk:event_standings": [ORGANISER, "event"],
    "desk:events_selected": [ORGANISER],
    **{f"desk:{kind}{page}": [STAFF] for kind in NAMED for page in ("s", "_add", "_duplicates")},
    **{f"desk:{kind}_{page}": [STAFF, kind] for kind in NAMED for page in ("edit", "merge", "delete")},
    "desk:player_anonymise": [STAFF, "player"],
    "desk:player_accounts": [STAFF],
    "desk:player_account": [STAFF, "claim"],
    "desk:player_link": [STAFF, "player_link"],
    "desk:answer_claim": [ORGANISER, "claim"],
    "desk:history": [ORGANISER],
    "desk:change": [ORGANISER, "change"],
    "desk:large_change": [ORGANISER, "large_change"],
    "desk:queue": [ORGANISER],
    "desk:answer_report": [ORGANISER, "report"],
    "desk:seasons": [STAFF],
    "desk:season_add": [STAFF],
    "desk:season_edit": [STAFF, "season"],
    "desk:season_delete": [STAFF, "season"],
    "desk:season_reopen": [STAFF, "season"],
    "desk:invitations": [STAFF, "season"],
    "desk:rollover": [STAFF, "season"],
    "desk:rollover_job": [STAFF, "rollover_job"],
    "desk:settings": [STAFF],
    "desk:logo": [STAFF],
    "desk:settings_job": [STAFF, "settings_job"],
    "desk:import": [ORGANISER],
    "desk:import_preview": [ORGANISER, "upload"],
    "desk:export": [STAFF],
    "desk:export_file": [STAFF, "games"],
    "desk:members": [STAFF],
    "desk:member": [STAFF, "member"],
    "desk:revoke_invitation": [STAFF, "invitation"],
    "desk:announcements": [STAFF],
    "desk:webhook": [STAFF, "webhook"],
    "desk:webhook_edit": [STAFF, "webhook"],
    "desk:tokens": [STAFF],
    "desk:token_revoke": [STAFF, "token"],
}
# The API knows no accounts. Anyone may GET; any other method needs the league's token.
GAME, EVENT = bodies.game("Ann", "Cy"), bodies.event("Ann", "Cy")
API_ROWS = {
    "api": ["GET", None],
    "api_docs": ["GET", None],
    "api:openapi-json": ["GET", None],
    "api:list_leagues": ["GET", None],
    "api:get_league": ["GET", None],
    "api:list_boards": ["GET", None],
    "api:list_factions": ["GET", None],
    "api:list_clubs": ["GET", None],
    "api:list_regions": ["GET", None],
    "api:get_club_table": ["GET", None],
    "api:move_player": ["PATCH", {"club": "North"}, "ann"],
    "api:get_table": ["GET", None, "score"],
    "api:get_field": ["GET", None],
    "api:list_players": ["GET", None],
    "api:get_player": ["GET", None, "ann"],
    "api:get_history": ["GET", None, "ann"],
    "api:list_games": ["GET", None],
    "api:get_game": ["GET", None, "game"],
    "api:list_changes": ["GET", None],
    "api:post_results": ["POST", {"games": [GAME], "events": [EVENT]}],
    "api:post_game": ["POST", GAME],
    "api:correct_game": ["PUT", GAME, "game"],
    "api:withdraw_game": ["DELETE", None, "game"],
    "api:list_events": ["GET", None],
    "api:get_event": ["GET", None, "event"],
    "api:post_event": ["POST", EVENT],
    "api:correct_event": ["PUT", EVENT, "event"],
    "api:withdraw_event": ["DELETE", None, "event"],
}
# One is hidden behind `api`, at the same address; the other is the 404 for everything else.
NO_PAGES = {"api:api-root", "api_nowhere"}


def records(league, organiser, staff):
    """One of everything that an address can name."""
    actor = actor_for(organiser, league)
    game = play(league, ("Ann", 1, {"faction": "Elves"}), "Bob", board="Delta", actor=actor)
    event = hold_event(league, "Ann", "Bob", actor=actor)
    secret = invite(league, "organiser", staff).split("/")[-2]
    bearer = Token.issue(league, "Bot", "command line")
    with editing(league, actor_for(staff, league)) as edit:
        make_link(edit, event, f"{league.slug}-link", league.today())
    return {
        "event_link": f"{league.slug}-link",
        "sheet": league.sent_sheets.create(event=event, text="Place,Player", options="{}", placings=1, games=0).pk,
        "bearer": bearer,
        "game": game.pk,
        "event": event.pk,
        "season": event.season_id,
        "player": league.players.first().pk,
        "board": league.boards.get().pk,
        "faction": league.factions.get().pk,
        "club": league.clubs.create(name="North", slug="north").pk,
        "region": league.regions.create(name="North", slug="north").pk,
        "change": league.changes.latest("pk").pk,
        "claim": link(league, make_user(f"{league.slug}-bob"), "Bob").pk,
        "player_link": league_link(league, staff).pk,
        "member": organiser.memberships.get().pk,
        "invitation": league.invitations.get().pk,
        "secret": secret,
        "large_change": tasks.start(league, staff, waiting.run, onward="/admin/").pk,
        "report": league.reports.create(game=game, message="Bob won").pk,
        "account": organiser.pk,
        "token": league.tokens.get().pk,
        "webhook": league.webhooks.create(service="json", why_off="staff").pk,
        "upload": league.uploads.create(user=organiser, content=b"", is_large=False).pk,
        "rollover_job": tasks.start(league, staff, close_season).pk,
        "settings_job": tasks.start(league, staff, try_settings).pk,
    }


def routes(patterns, prefix="", namespace=""):
    for each in patterns:
        route = prefix + str(each.pattern).removeprefix("^")
        if isinstance(each, URLResolver):
            yield from routes(each.url_patterns, route, namespace + (f"{each.namespace}:" if each.namespace else ""))
        elif route.startswith(("admin", "api")):
            yield f"{namespace}{each.name}", route


ROUTES = dict(routes(get_resolver().url_patterns))


def is_in_a_league(name):
    return "leagues/<" in ROUTES[name]


def address(name, arguments, known):
    own = [known.get(each, each.removeprefix("=")) for each in arguments]
    return reverse(name, args=["club", *own] if is_in_a_league(name) else own)


@pytest.fixture
def site(league):
    other = make_league("other")
    visitors = {
        "anonymous": Client(),
        "outsider": signed_in("outsider", is_staff=True),
        "other league's staff": signed_in("rival", other, "staff"),
        "player": player_client(league, "Ann"),
        "player who waits for approval": player_client(league, "Cy", is_approved=False),
        "other league's player": player_client(other, "Di"),
        "organiser": signed_in("organiser", league),
        "staff": signed_in("staff", league, "staff"),
        "owner": signed_in("owner", is_superuser=True),
    }
    for number, client in enumerate(visitors.values(), 1):
        client.defaults["REMOTE_ADDR"] = f"127.0.0.{number}"  # Each has tries of their own at signing in.
    ours = records(league, visitors["organiser"].user, visitors["staff"].user)
    theirs = records(other, make_user("their organiser", other), visitors["other league's staff"].user)
    catch_up(league)
    return SimpleNamespace(visitors=visitors, ours=ours, theirs=theirs)


def outcome(client, method, url, body=None, **headers):
    """Whatever the request does is rolled back, so that each visitor meets the same site."""
    with transaction.atomic():
        cookies = deepcopy(client.cookies)
        sent = {"data": json.dumps(body), "content_type": "application/json"} if body else {}
        response = client.generic(method, url, headers=headers, **sent)
        if response.streaming:
            b"".join(response.streaming_content)
        client.cookies = cookies
        transaction.set_rollback(True)
    if response.status_code == 302 and response.url.startswith("/admin/login/"):
        return "sign in"
    if response.status_code == 405:
        return "wrong method"
    # A 409 is a refusal on the merits, such as of an empty form.
    return "allowed" if response.status_code < 400 or response.status_code == 409 else response.status_code


def expected(name, least, visitor):
    role = {"anonymous": ANYONE, "organiser": ORGANISER, "staff": STAFF, "owner": OWNER}.get(visitor, SIGNED_IN)
    if role >= least:
        return "allowed"
    if role == ANYONE:
        return "sign in"
    return 404 if role == SIGNED_IN and is_in_a_league(name) else 403


def test_every_address_has_a_name_of_its_own_and_a_row():
    assert sorted(name for name, _route in routes(get_resolver().url_patterns)) == sorted([*ROWS, *API_ROWS, *NO_PAGES])


@pytest.mark.parametrize("method", ["GET", "POST"])
def test_each_page_opens_for_its_role_and_those_above(site, method):
    found, wanted = {}, {}
    for name, (least, *arguments) in ROWS.items():
        for visitor, client in site.visitors.items():
            result = outcome(client, method, address(name, arguments, site.ours))
            found[name, visitor] = "allowed" if result == "wrong method" else result
            wanted[name, visitor] = expected(name, least, visitor)
    assert found == wanted


def test_anyone_reads_the_api_and_only_the_leagues_token_writes(site):
    tokens = [{"Authorization": f"Bearer {each['bearer']}"} for each in (site.theirs, site.ours)]
    for name, (method, body, *arguments) in API_ROWS.items():
        url = address(name, arguments, site.ours)
        found = [outcome(client, method, url, body) for client in site.visitors.values()]
        found += [outcome(Client(), method, url, body, **token) for token in tokens]
        assert found == (["allowed"] * 11 if method == "GET" else [401] * 9 + [403, "allowed"]), name


def test_another_leagues_records_are_not_found_through_ones_own_addresses(site):
    requests = [(name, ("GET", "POST"), None, arguments) for name, (_least, *arguments) in ROWS.items()]
    requests += [(name, [method], body, arguments) for name, (method, body, *arguments) in API_ROWS.items()]
    token = {"Authorization": f"Bearer {site.ours['bearer']}"}
    found = {}
    for name, methods, body, arguments in requests:
        if is_in_a_league(name) and site.theirs.keys() & set(arguments):
            url = address(name, arguments, site.theirs)
            for visitor in ("staff", "owner"):
                # An address that takes only one method turns the other away before it looks for anything.
                outcomes = [outcome(site.visitors[visitor], method, url, body, **token) for method in methods]
                found[name, visitor] = set(outcomes) - {"wrong method"}
    assert found == {key: {404} for key in found}
