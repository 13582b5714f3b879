"""What must hold on every kind of public page, whoever wrote it."""

import random
from urllib.parse import parse_qsl, urlencode, urlsplit
from xml.etree import ElementTree

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.urls import get_resolver

from laurels.web.links import url
from leagues.history.anonymising import anonymise
from leagues.models import Action
from leagues.services import events, games
from ratings.engine.recompute import catch_up
from ratings.systems import SYSTEMS
from tests.factories import entrants, hold_event, make_league, play
from tests.laurels.public.helpers import Document, addresses, body, every_page, fill
from tests.leagues.history.helpers import correct, do, named


def test_every_public_address_is_among_those_tested(full):
    names = {name for name in get_resolver("laurels.public.urls").reverse_dict if isinstance(name, str)}
    assert set(every_page(full)) == names - {"colours", "logo"}  # Those are no pages: see test_look.


def test_every_page_and_every_link_on_one_leads_somewhere(client, full):
    links = set()
    for address in addresses(full):
        response = client.get(address)
        assert response.status_code == 200, address
        page = Document(body(response))
        links.update(link.partition("#")[0] for link in page.values("a", "href") if link.startswith("/leagues/"))
        for source in page.values("script", "src") + page.values("img", "src") + page.values("link", "href"):
            assert source.startswith(("/static/", "/leagues/", "http://testserver/")), address
    assert len(links) > 50
    assert [link for link in sorted(links) if not opens(client, link)] == []


def opens(client, address):
    response = client.get(address, follow=True)
    body(response)
    return response.status_code == 200


def query_counts(client, league):
    counts = []
    for address in addresses(league):
        with CaptureQueriesContext(connection) as queries:
            body(client.get(address))
        counts.append(len(queries))
    return counts


def test_no_page_makes_more_queries_in_a_larger_league(client, full):
    larger = fill(make_league("larger", accepts_submissions=True), more=4)
    for address, few, many in zip(
        addresses(full), query_counts(client, full), query_counts(client, larger), strict=True
    ):
        assert many <= few <= 30, address


PARAMETERS = (
    "a b c d active all as_of attendance board chart days difficulty event faction find from game kind min_events "
    "min_games page per_page player players q region result round rounds season since size sort theme to top "
    "turns weight"
)
NONSENSE = [
    *("", " ", "-1", "0", "1", "2", "30", "1.5", "1e999", "nan", "²", "٣", "9" * 19, "9" * 5000, "-", "--value", "a,b"),
    *("\x00", "\n", "%", "_", "\\", "'", '"', "<b>", "{}", "{0}", "%s", "李伟", "😀", "\ufffe", "../..", "None"),
    *("0001-01-01", "1000-01-01", "2999-12-31", "9999-12-31", "2024-02-30", "2024-06-02", "20240602", "2024-W01"),
    *("ann", "bob", "delta", "elves", "2023-24", "-value", "name", "-name", "games", "title", "elo", "win", "player"),
]


def test_nonsense_in_a_query_string_never_breaks_a_page(client, full):
    chance = random.Random(1)
    for address in addresses(full):
        path, given = urlsplit(address).path, dict(parse_qsl(urlsplit(address).query))
        for count in (1, 2, 3, 3, 5, 5, 8, 8, 12, 36):
            names = chance.sample(PARAMETERS.split(), count) + chance.sample(sorted(given), min(len(given), 1))
            asked = f"{path}?{urlencode(given | {name: chance.choice(NONSENSE) for name in names})}"
            response = client.get(asked)
            body(response)
            assert response.status_code in (200, 302, 400, 404), asked


def test_nonsense_in_a_path_is_not_found(client, full):
    for path in (f"games/{'9' * 30}/", "games/0/", "players/nobody/", "rankings/chess/", "rankings/chess.csv", "%00/"):
        assert client.get(f"/leagues/club/{path}").status_code == 404, path
    assert client.get("/leagues/nowhere/").status_code == 404


def test_an_empty_league_has_every_page_that_needs_no_results(client, full):
    make_league("empty", accepts_submissions=True, accepts_proposals=True)
    for address in addresses(full):
        response = client.get(address.replace("/club/", "/empty/"))
        body(response)
        is_plain = "?" not in address and address.count("/") <= 4
        assert response.status_code in ((200,) if is_plain else (200, 400, 404)), address


def showing(client, league, word):
    """The addresses on which a word appears."""
    asked = [url(name, league.slug, q=word[:-1]) for name in ("search", "suggest", "events")]
    asked += [url("ranking_csv", league.slug, table) for table in SYSTEMS]
    asked += [url("ranking", league.slug, table, find=word[:-1]) for table in SYSTEMS]
    asked += [url("ranking", league.slug, "elo", board=word[:-1]), url("head_to_head", league.slug, a=word[:-1])]
    return [address for address in addresses(league) + asked if word in body(client.get(address)).lower()]


def secret_game(league, **fields):
    seats = ("Ann", 1, {"faction": "Zsecret army"}), "Zsecret Player", (None, 3, {"guest_name": "Zsecret guest"})
    return play(league, *seats, "Bob", on="2024-07-01", board="Zsecret board", note="Zsecret note", **fields)


def secret_event(league, **fields):
    placings = ("Zsecret Entrant", 1, {"faction": "Zsecret faction"}), "Ann", *entrants(10)
    return hold_event(league, *placings, name="Zsecret Cup", on="2024-07-01", venue="Zsecret hall", **fields)


def test_drafts_and_private_games_appear_nowhere(client, full):
    hidden = [secret_game(full, is_private=True), secret_game(full, is_draft=True)]
    draft = secret_event(full, is_draft=True)
    play(full, "Ann", "Bob", on="2024-07-01", event_id=draft.pk)
    catch_up(full)
    assert showing(client, full, "zsecret") == []
    own_pages = [("player", "zsecret-player"), ("player", "zsecret-entrant"), ("board", "zsecret-board")]
    own_pages += [("faction", "zsecret-army"), ("event", draft.slug), *(("game", game.pk) for game in hidden)]
    for name, slug in own_pages:
        assert client.get(url(name, "club", slug)).status_code == 404


@pytest.mark.parametrize("how", ["private", "deleted", "deleted event", "anonymised"])
def test_what_has_just_been_hidden_vanishes_before_the_recompute(client, full, how):
    if how == "anonymised":
        play(full, "Zsecret Player", "Ann", on="2024-07-01", board="Delta")
        hold_event(full, "Zsecret Player", *entrants(10), name="Cup", on="2024-07-01")
    else:
        result = secret_event(full) if how == "deleted event" else secret_game(full)
    catch_up(full)
    assert len(showing(client, full, "zsecret")) > 5
    if how == "private":
        correct(full, result, is_private=True)
    elif how == "anonymised":
        do(full, anonymise, named(full, "Zsecret Player"), action=Action.ANONYMISE)
    else:
        do(full, games.delete_games if how == "deleted" else events.delete_events, [result.pk])
    assert showing(client, full, "zsecret") == []


HOSTILE = "=<x-evil onx=\"1\" ony='2'>&amp;\r\n</textarea></title>]]>"


def test_names_holding_markup_stay_text(client, db):
    league = make_league(name=HOSTILE.replace("\r\n", " "), description=HOSTILE, accepts_submissions=True)
    fill(league, *(f"{HOSTILE} {kind}" for kind in ("one", "two", "board", "faction", "event")))
    echoes = [url(name, "club", q=HOSTILE, a=HOSTILE, player=HOSTILE) for name in ("search", "games", "head_to_head")]
    echoes += [url("ranking", "club", "elo", **{name: HOSTILE}) for name in ("find", "board", "as_of", "min_games")]
    for address in addresses(league) + echoes:
        response = client.get(address)
        content, kind = body(response), response["Content-Type"]
        assert "evil onx" not in str(response.headers), address
        if "html" in kind:
            page = Document(content)
            assert not [tag for tag, found in page.tags if tag == "x-evil" or {"onx", "ony"} & set(found)], address
            assert "=<x-evil onx=\"1\" ony='2'>&amp;" in page.text, address
            assert "&lt;x-evil" not in page.text.partition("<iframe")[0], f"Escaped twice: {address}"
        elif "xml" in kind:
            assert not [node for node in ElementTree.fromstring(content).iter() if "evil" in node.tag]
        elif "csv" in kind:
            assert """1,"'=<x-evil""" in content
