"""The Atom feed and the calendar, read by parsers that share no code with what writes them."""

import datetime as dt
import re
from dataclasses import replace

import feedparser
import pytest
import vobject

from laurels.web.links import url
from leagues.models import Change, Player
from leagues.names import changing
from leagues.results.entries import event_entries
from leagues.services import events, games
from tests.factories import hold_event, make_league, play
from tests.laurels.public.helpers import read
from tests.leagues.history.helpers import correct, do, named

RFC_3339 = re.compile(r"\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d(\.\d+)?(Z|[+-]\d\d:\d\d)")
LONG_AGO = dt.datetime(2025, 6, 1, tzinfo=dt.UTC)


def atom(client):
    feed = feedparser.parse(client.get(url("feed", "club")).content)
    assert (feed.bozo, feed.version) == (False, "atom10")
    for time in (feed.feed.updated, *(entry[name] for entry in feed.entries for name in ("updated", "published"))):
        assert RFC_3339.fullmatch(time)
    return feed


def calendar(client, host="testserver"):
    return vobject.readOne(client.get(url("calendar", "club"), headers={"host": host}).text, validate=True)


def correct_event(league, event, **fields):
    entry = event_entries(league.events.all())[event.pk]
    do(league, events.change_event, event.pk, replace(entry, **fields))


@pytest.mark.parametrize("what", ["game", "event", "name"])
def test_a_correction_moves_updated_on_its_entry_alone(client, league, what):
    game, event = play(league, "Ann", "Bob", on="2025-03-01"), hold_event(league, "Cat", on="2025-02-01")
    Change.objects.update(at=LONG_AGO)
    before = atom(client)
    if what == "game":
        correct(league, game, note="Recounted")
    elif what == "event":
        correct_event(league, event, name="Renamed")
    else:
        do(league, changing.change, named(league, "Ann"), "Anne")
    after = atom(client)
    pairs = list(zip(before.entries, after.entries, strict=True))
    assert [new.updated_parsed > old.updated_parsed for old, new in pairs] == [what != "event", what == "event"]
    assert all((old.id, old.published) == (new.id, new.published) for old, new in pairs)
    assert after.feed.updated_parsed > before.feed.updated_parsed


def test_deleting_the_last_result_moves_the_feed_on(client, league):
    game = play(league, "Ann", "Bob")
    Change.objects.update(at=LONG_AGO)
    before = atom(client)
    do(league, games.delete_games, [game.pk])
    assert atom(client).entries == []
    assert atom(client).feed.updated_parsed > before.feed.updated_parsed


def test_the_feed_survives_odd_characters_and_old_times(client, db):
    league = make_league(time_zone="Europe/London", name="Club \ufffe")
    play(league, "Ann", "Bob", on="1840-06-01 12:00")
    Player.objects.filter(name="Ann").update(name="Ann \uffff")
    (entry,) = atom(client).entries
    assert entry.title == "Ann \ufffd won"
    assert entry.published == "1840-06-01T12:01:15+00:00"  # London kept its own mean time, 75 seconds behind.


def test_a_calendar_event_keeps_its_id_on_any_host_and_through_a_correction(client, league, settings):
    settings.ALLOWED_HOSTS = ["testserver", "localhost"]
    event = hold_event(league, name="Cup; of, Ünïcode " * 6, on="2025-07-05", days=2)
    Change.objects.update(at=LONG_AGO)
    before = calendar(client).vevent
    assert (before.summary.value, before.dtend.value) == (event.name, dt.date(2025, 7, 7))
    correct_event(league, event, date=dt.date(2025, 7, 12))
    after = calendar(client, "localhost").vevent
    assert after.uid.value == before.uid.value
    assert after.dtstart.value == dt.date(2025, 7, 12)
    assert int(after.sequence.value) > int(before.sequence.value)
    assert after.dtstamp.value > before.dtstamp.value == LONG_AGO


def test_an_empty_calendar_has_a_component_and_a_link_to_subscribe(client, league):
    assert [part.name for part in calendar(client).components()] == ["VTIMEZONE"]
    assert "webcal://testserver/leagues/club/events.ics" in read(client, url("events", "club")).values("a", "href")
