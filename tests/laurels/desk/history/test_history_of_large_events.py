import datetime as dt

from laurels.desk.history.facts import differences
from leagues.history.log import Step
from leagues.models import Player
from leagues.names import matching
from leagues.results.entries import EventEntry, PlacingEntry
from leagues.services.editing import COMMAND_LINE, as_json, editing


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
        (alone,) = differences(league, [step])
        assert (shown.rows, shown.more, alone.more) == (alone.rows[:14], len(alone.rows[14:]), 0)
    assert len(added.rows) + added.more > 300
