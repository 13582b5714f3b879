"""An import logs its results in brief, and the history still knows each as it came in."""

from dataclasses import replace

import pytest

from leagues.history.anonymising import forget
from leagues.history.feed import end_of, touched_since
from leagues.history.log import Depended, Steps
from leagues.results.entries import event_entries, game_entries
from leagues.services import games
from leagues.services.editing import COMMAND_LINE
from tests.laurels.importer.files import run
from tests.leagues.history.helpers import (
    correct,
    correct_event,
    desk,
    do,
    dump,
    everything,
    latest,
    merge,
    named,
    undo,
    words,
)

SHEET = """game,date,board,player,score,game_note
1,2025-03-01,Delta,Ann,31,Brief was late
1,2025-03-01,Delta,Bob,12,
2,2025-03-02,Delta,Brief,44,
2,2025-03-02,Delta,Bob,45,
3,2025-03-03,Delta,Cy,7,
3,2025-03-03,Delta,Ann,5,
4,2025-03-04,Delta,Ann,2,
4,2025-03-04,Delta,Bob,1,
"""


@pytest.fixture
def imported(league):
    run(league, SHEET)
    return latest(league)


def as_logged(change):
    steps = Steps(change, "game")
    return {step.pk: step.after for step in steps.of(steps.added)}


def test_a_game_takes_a_few_bytes_of_history(imported):
    assert [len(item.after) < 15 for item in imported.items.filter(kind="game")] == [True] * 4


def test_the_games_are_known_as_they_came_in_whatever_follows(league, imported, admin_client):
    at_first, page = game_entries(league.games.all()), words(admin_client.get(desk("change", imported.pk, kind="game")))
    first, second, *_ = league.games.in_order()
    correct(league, first, note="Corrected once")
    correct(league, first, note="Corrected twice")
    undo(league, do(league, games.delete_games, [second.pk]))
    do(league, games.delete_games, [second.pk])
    merge(league, "Cy", "Bob")

    assert as_logged(imported) == at_first
    later = words(admin_client.get(desk("change", imported.pk, kind="game")))
    assert "Brief was late" in page and "Brief was late" in later and "Corrected" not in later


def test_an_import_is_undone_only_once_its_games_are_as_it_left_them(league, imported):
    whole = everything(league)
    correction = correct(league, league.games.in_order()[1], note="Corrected")
    with pytest.raises(Depended) as refusal:
        undo(league, imported)
    assert refusal.value.later == correction

    undo(league, correction)
    undone = undo(league, imported)
    assert not league.games.exists()
    assert as_logged(imported) == whole["games"]
    undo(league, undone)
    assert everything(league) == whole


def test_anonymising_reaches_an_imported_game(league, imported):
    stand_in = forget(league, COMMAND_LINE, named(league, "Brief"))

    assert as_logged(imported)[league.games.in_order()[0].pk].note == f"{stand_in} was late"
    assert "brief was late" not in dump()


@pytest.mark.parametrize(("with_drafts", "seen"), [(False, ["1"]), (True, ["1", "3"])])
def test_a_brief_tells_who_may_see_its_game(league, with_drafts, seen):
    start, flags = end_of(league), {1: ",", 2: "yes,", 3: ",yes"}
    rows = [f"{game},2025-03-0{game},{seat},{flags[game]}" for game in flags for seat in ("Ann,1", "Bob,2")]
    run(league, "\n".join(["game,date,player,place,private,draft", *rows]))

    touches, *_ = touched_since(league, start, 100, with_drafts)
    assert [league.games.get(pk=each.pk).reference for each in touches] == seen


def test_an_imported_events_blanks_are_not_logged_yet_filling_one_in_is_a_later_change(league):
    run(league, "event,date,player,place,score\nOpen,2025-03-15,Ann,1,3\nOpen,2025-03-15,Bob,2,0\n")
    change, event, stored = latest(league), league.events.get(), event_entries(league.events.all())
    (step,) = Steps(change, "event").of([event.pk])
    assert "award" not in step.logged_after and step.after == stored[event.pk]

    ann, bob = stored[event.pk].placings
    correction = correct_event(league, event, placings=[ann, replace(bob, award="Best painted")])
    with pytest.raises(Depended):
        undo(league, change)
    undo(league, correction)
    undo(league, change)
    assert not league.events.exists()
