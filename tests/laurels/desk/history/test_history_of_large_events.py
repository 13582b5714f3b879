import datetime as dt
import re

from laurels.desk.history.facts import differences
from leagues.history.log import Step
from leagues.models import Player
from leagues.names import matching
from leagues.results.entries import EventEntry, PlacingEntry
from leagues.services.editing import COMMAND_LINE, as_json, editing
from tests.factories import entrants, hold_event
from tests.laurels.desk.filling import signed_in


def event_of(players):
    placings = [PlacingEntry(player.pk, place) for place, player in enumerate(players, 1)]
    return as_json(EventEntry("Open", dt.date(2025, 1, 1), placings))


def test_a_page_of_large_events_reads_only_the_placings_that_it_shows(league):
    with editing(league, COMMAND_LINE) as edit:
        players = matching.add_all(edit, [Player(name=f"Player {number}") for number in range(1, 301)])
    whole, swapped = event_of(players), event_of([*players[:-2], players[-1], players[-2]])
    steps = [Step("event", 1, "", whole), Step("event", 2, whole, swapped), Step("event", 3, whole, "")]
    added, edited, deleted = together = differences(league, steps)

    assert edited.rows == [("Player 299 ", "299th", "300th"), ("Player 300 ", "300th", "299th")]
    assert [len(each.placings) for each in (added.step.after, edited.step.after, deleted.step.before)] == [14, 2, 14]
    for step, shown in zip(steps, together, strict=True):
        (alone,) = differences(league, [step], slice(300))
        assert (shown.rows, shown.more, alone.more) == (alone.rows[:14], len(alone.rows[14:]), 0)
    assert len(added.rows) + added.more > 300


def test_a_large_event_on_its_own_has_every_placing_once_among_its_pages(league):
    event, staff = hold_event(league, *entrants(260)), signed_in("sam", league, "staff")
    address = f"/admin/leagues/club/history/{league.changes.latest('id').pk}/?kind=event&record={event.pk}"
    pages = [staff.get(f"{address}&page={number}").text for number in (1, 2)]
    named = [re.findall(r'"row">(Player \d+) <', page) for page in pages]
    assert named == [entrants(260)[:250], entrants(260)[250:]]
    assert ['rel="next"' in page for page in pages] == [True, False]
