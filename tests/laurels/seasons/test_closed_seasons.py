"""The services and the import. The admin's forms, the API, undo and merging each have the same test of their own."""

from dataclasses import replace

import pytest
from django.core.management import CommandError, call_command

from leagues.errors import NotAllowed, SeasonClosed
from leagues.history.undo import undo
from leagues.models import Action
from leagues.results.entries import event_entries
from leagues.seasons.plans import delete_season, save_season
from leagues.services import events
from leagues.services.editing import COMMAND_LINE, actor_for, editing
from ratings.engine.recompute import rebuild
from ratings.seasons.rollover import reopen
from tests.factories import hold_event, make_user, play, values
from tests.laurels.seasons.helpers import calendar, change, close, day, record, season


def stored(league):
    return event_entries(league.events.all()), record(league), calendar(league), league.changes.count()


def alter(edit, name, **fields):
    ((pk, entry),) = event_entries(edit.league.events.filter(name=name)).items()
    events.change_event(edit, pk, replace(entry, **fields))


CHANGES = {
    "add": lambda edit: hold_event(edit.league, "Dan", on="2024-12-31"),
    "add a draft": lambda edit: hold_event(edit.league, "Dan", on="2024-01-01", is_draft=True),
    "change": lambda edit: alter(edit, "Spring", placings=[]),
    "unpublish": lambda edit: alter(edit, "Spring", is_draft=True),
    "move out": lambda edit: alter(edit, "Spring", date=day("2025-03-01")),
    "move in": lambda edit: alter(edit, "Later", date=day("2024-03-02")),
    "delete": lambda edit: events.delete_events(edit, [event.pk for event in edit.league.events.all()]),
    "rules": lambda edit: save_season(edit, season(edit.league, "2024").pk, best_overall=1),
    "dates": lambda edit: save_season(edit, season(edit.league, "2024").pk, last_day=day("2024-06-30")),
    "delete the season": lambda edit: delete_season(edit, season(edit.league, "2024").pk),
}


@pytest.mark.parametrize("kind", CHANGES)
def test_every_change_is_refused_with_how_to_reopen(circuit, kind):
    hold_event(circuit, "Dan", name="Later", on="2025-02-01")
    close(circuit, "2024")
    before = stored(circuit)
    with pytest.raises(SeasonClosed, match="reopen it under Seasons"), editing(circuit, COMMAND_LINE) as edit:
        CHANGES[kind](edit)
    assert stored(circuit) == before


@pytest.mark.parametrize(
    ("rows", "option"),
    [
        ("New,2024-05-01,Zed,1\nFine,2025-05-01,Yan,1", "--add"),
        ("Spring,2024-03-01,Dan,1\nSpring,2024-03-01,Ann,2", "--update"),
        ("\n".join(f"Summer,2025-07-01,{row}" for row in ("Bob,1", "Cat,2", "Ann,3", "Dan,4")), "--update"),
    ],
)
def test_an_import_that_adds_changes_or_moves_an_event_is_refused_whole(circuit, tmp_path, rows, option):
    close(circuit, "2024")
    before = stored(circuit)
    (tmp_path / "events.csv").write_text(f"event,date,player,place\n{rows}\n")
    with pytest.raises(CommandError, match="reopen it under Seasons"):
        call_command("import_results", "club", str(tmp_path / "events.csv"), option)
    assert stored(circuit) == before


def test_new_rules_next_door_a_late_game_and_a_rebuild_leave_the_record_alone(circuit):
    close(circuit, "2024")
    lines = record(circuit)
    change(circuit, "2025", points_table="1", qualifiers=0)
    play(circuit, "Dan", "Ann", on="2024-03-01", event_id=circuit.events.get(name="Spring").pk)
    rebuild(circuit)
    assert record(circuit) == lines


def test_only_staff_reopen_and_then_the_table_follows_the_results_again(circuit):
    closed = close(circuit, "2024").closing
    with pytest.raises(NotAllowed):
        reopen(circuit, actor_for(make_user("olly", circuit), circuit), closed.pk, "Please")
    for _ in range(2):
        reopen(circuit, COMMAND_LINE, closed.pk, "A late result")
    hold_event(circuit, "Dan", on="2024-12-31")
    assert values(circuit, "season", season="2024")["Dan"] == 12
    assert circuit.changes.filter(action=Action.REOPEN).count() == 1


def test_adding_a_season_can_be_undone_after_it_was_closed_and_reopened(league):
    added = change(league, None, name="Trial", first_day=day("2024-01-01"), last_day=day("2024-12-31"))
    adding = league.changes.latest("id")
    close(league, "Trial")
    reopen(league, COMMAND_LINE, added.pk, "By mistake")
    with editing(league, COMMAND_LINE, Action.UNDO) as edit:
        undo(edit, adding.pk)
    assert calendar(league) == ["2025 2025-01-01 2025-12-31"]
