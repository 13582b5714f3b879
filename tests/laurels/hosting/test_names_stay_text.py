"""Follows every link on a site whose names are all hostile, as a visitor and as staff."""

import csv
import io
import json
import re
from html.parser import HTMLParser
from urllib.parse import parse_qs, urljoin, urlsplit
from xml.etree import ElementTree

import icalendar
from django.urls import resolve

from laurels.models import Token
from ratings.engine.recompute import catch_up
from tests.factories import entrants, hold_event, make_league, make_user, play

NASTY = "=1+1 \"'><evil evil=1></script></textarea></title>]]>,;\r\nEvil: 1"


def nasty(kind):
    return f"{NASTY} {kind}"


class Page(HTMLParser):
    def __init__(self, text):
        super().__init__()
        self.links = []
        self.feed(text)

    def handle_starttag(self, tag, attributes):
        assert tag != "evil" and "evil" not in dict(attributes)
        self.links += [value for name, value in attributes if name == "href"]


def check(response):
    """Returns the page's links."""
    kind, text = response["Content-Type"].split(";")[0], response.getvalue().decode("utf-8-sig")
    assert not re.search("[\r\n<]", "".join(response.headers.values()))
    if kind == "text/html":
        return Page(text).links
    if kind == "text/csv":
        assert not [cell for row in csv.reader(io.StringIO(text)) for cell in row if cell.startswith(("=", "Evil"))]
    elif kind == "text/calendar":
        assert not any("EVIL" in part or part.errors for part in icalendar.Calendar.from_ical(text).walk())
    elif kind.endswith("xml"):
        for element in ElementTree.fromstring(text).iter():
            assert not element.tag.endswith("evil")
            if element.get("type") == "html":
                Page(element.text or "")
    else:
        json.loads(text)
    return []


def crawl(client, *starts):
    """Each kind of address, with each set of parameters, twice at most. Returns the names of those that it met."""
    waiting, seen, met = list(starts), set(), []
    while waiting:
        address = waiting.pop(0)
        parts = urlsplit(address)
        if address in seen or parts.netloc not in ("", "testserver") or parts.path.startswith("/static/"):
            continue
        seen.add(address)
        kind = (resolve(parts.path).view_name, *sorted(parse_qs(parts.query)))
        if met.count(kind) < 2:
            met.append(kind)
            response = client.get(address, follow=True)
            assert response.status_code == 200, address
            waiting += [urljoin(address, link).split("#")[0] for link in check(response)]
    return {name for name, *_ in met}


def test_html_quotes_line_breaks_and_formulas_stay_text_everywhere(client, db):
    league = make_league(name=nasty("league"), description=nasty("description"))
    first = (nasty("player"), 1, {"faction": nasty("faction"), "award": nasty("award")})
    event = hold_event(league, first, *entrants(11), name=nasty("event"), rounds=3, venue=nasty("venue"), note=NASTY)
    league.seasons.update(name=NASTY[:50])
    for day in ("2025-01-01", "2025-02-01", "2025-03-01"):
        seats = [(nasty("player"), 1, {"faction": nasty("faction")}), nasty("rival"), (None, 3, {"guest_name": NASTY})]
        play(league, *seats, on=day, board=nasty("board"), note=NASTY, reference=NASTY, event_id=event.pk)
    play(
        league,
        (nasty("player"), 1, {"team": NASTY}),
        (nasty("rival"), 1, {"team": NASTY}),
        "Player 01",
        on="2025-04-01",
    )
    club, region = (each.create(name=nasty("group"), slug="group") for each in (league.clubs, league.regions))
    league.players.update(club=club, region=region)
    Token.issue(league, NASTY, NASTY)
    catch_up(league)

    public = crawl(client, "/leagues/club/", "/leagues/club/search/?q=evil", "/leagues/club/rankings/elo/embed/")
    assert {"player", "game", "event", "board", "faction", "feed", "ranking_csv", "search", "club", "region"} <= public
    crawl(client, "/leagues/club/events.ics", "/api/leagues/club/games")
    client.force_login(make_user("sam", league, "staff"))
    assert {"desk:game_edit", "desk:change", "desk:export_file", "desk:tokens"} <= crawl(client, "/admin/leagues/club/")
