from importlib import import_module

from django.apps import apps

from laurels.desk.history.headlines import headlines
from leagues.history.anonymising import forget
from leagues.models import Action, ChangeItem
from leagues.services import events
from leagues.services.editing import COMMAND_LINE
from tests.factories import hold_event
from tests.leagues.history.helpers import correct_event, do, named


def names_in_the_history(league):
    changes = league.changes.filter(tally__has_key="event").exclude(action=Action.ANONYMISE).order_by("id")
    return [line.detail for line in headlines(league, list(changes))]


def add_rename_and_delete(league):
    event = hold_event(league, "Ann Lee", "Bob", name="Open")
    correct_event(league, event, name="Ann Lee Cup")
    do(league, events.delete_events, [event.pk], action=Action.DELETE)


def test_a_line_names_the_event_as_it_was_without_reading_its_log_even_from_an_earlier_release(league):
    add_rename_and_delete(league)
    ChangeItem.objects.update(name=None)
    import_module("leagues.migrations.0003_names_of_logged_events").copy_names(apps, None)
    ChangeItem.objects.filter(kind="event").update(before="not read", after="not read")
    assert names_in_the_history(league) == ["Open", "Ann Lee Cup", "Ann Lee Cup"]


def test_anonymising_reaches_the_lines(league):
    add_rename_and_delete(league)
    stand_in = forget(league, COMMAND_LINE, named(league, "Ann Lee"))
    assert names_in_the_history(league) == ["Open", f"{stand_in} Cup", f"{stand_in} Cup"]
