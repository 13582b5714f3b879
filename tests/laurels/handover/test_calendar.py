"""Assigning an event, missing results, and proposals."""

import datetime as dt

import pytest
from django.contrib.auth.models import User

from laurels.handover.calendar import missing_results
from leagues.errors import NotAllowed
from leagues.history.anonymising import forget
from leagues.services import events, games
from leagues.services.editing import COMMAND_LINE, actor_for
from tests.factories import hold_event, play
from tests.leagues.history.helpers import desk, do, dump, latest, named, undo, words


def test_an_assigned_organiser_enters_and_corrects_what_someone_else_announced(staff, organiser, league):
    event, other = (hold_event(league, name=name, on="2025-03-01") for name in ("Spring Open", "Cup"))
    game, mo = play(league, "Ann", "Bob", event_id=event.pk), User.objects.get(username="mo")
    typed = {"name": event.name, "date": event.date, "days": 1, "version": 2, "place-0": 1, "player-0": "Ann"}
    assert organiser.post(desk("event_edit", event.pk), typed).status_code == 403
    staff.post(desk("hand_over", event.pk), {"assign": "", "organiser": mo.pk})
    assert "Organiser – mo" in words(staff.get(desk("change", latest(league).pk)))
    assert "Your events Spring Open" in words(organiser.get(desk("home")))
    organiser.post(desk("event_edit", event.pk), typed)
    assert event.placings.count() == 1 and league.events.get(pk=event.pk).organiser == mo
    actor = actor_for(mo, league)
    undo(league, latest(league), actor)
    undo(league, do(league, games.delete_games, [game.pk], actor=actor), actor)
    assert organiser.post(desk("event_edit", other.pk), typed).status_code == 403
    with pytest.raises(NotAllowed):
        do(league, events.delete_events, [event.pk], actor=actor)


def test_an_assignment_is_undone(staff, organiser, league):
    event = hold_event(league)
    staff.post(desk("hand_over", event.pk), {"assign": "", "organiser": User.objects.get(username="mo").pk})
    undo(league, latest(league))
    assert league.events.get().organiser is None


def test_both_front_pages_list_finished_events_without_results(client, staff, league):
    def announce(name, days_ago, *players, **fields):
        return hold_event(league, *players, name=name, on=str(league.today() - dt.timedelta(days=days_ago)), **fields)

    late = announce("Late", 2, days=2)
    announce("Under way", 1, days=2)
    announce("Hidden", 5, is_draft=True)
    announce("Done", 9, "Ann")
    play(league, "Ann", "Bob", event_id=announce("Club night", 4, import_key="file:1").pk)
    assert missing_results(league) == [late]
    assert "Results still missing Late" in words(staff.get(desk("home")))
    assert "Late" in words(client.get("/leagues/club/")).partition("Results still to come")[2]


@pytest.fixture
def open_to_proposals(league):
    type(league).objects.update(accepts_proposals=True)


def propose(client, league, **fields):
    typed = {"name": "Summer Cup", "date": league.today() + dt.timedelta(days=30), "days": 2, "link": "example.org"}
    return client.post("/leagues/club/propose/", typed | fields)


@pytest.mark.usefixtures("open_to_proposals")
def test_a_proposal_waits_in_the_queue_and_is_added_once(client, organiser, league):
    for _tap in range(2):
        propose(client, league)
    answer = desk("answer_report", league.reports.get().pk)
    assert not league.events.exists() and "Proposed event" in words(organiser.get(desk("queue")))
    for button in ("accept", "reopen", "accept"):
        organiser.post(answer, {button: ""})
    assert list(league.events.values_list("name", "days", "link")) == [("Summer Cup", 2, "https://example.org")]
    organiser.post(answer, {"dismiss": ""})
    assert not league.reports.waiting().exists()


@pytest.mark.usefixtures("open_to_proposals")
@pytest.mark.parametrize("fault", [{"date": "2001-01-01"}, {"link": "ftp://example.org"}, {"name": "\u200b"}])
def test_a_faulty_proposal_is_sent_back(client, league, fault):
    assert propose(client, league, **fault).status_code == 200
    assert not league.reports.exists()


def test_proposals_are_off_until_chosen_and_are_anonymised(client, league):
    assert propose(client, league).status_code == 404
    type(league).objects.update(accepts_proposals=True)
    play(league, "Zanzibar Quill", "Bob")
    propose(client, league, name="Zanzibar Quill's Cup", link="example.org/zanzibar-quill")
    forget(league, COMMAND_LINE, named(league, "Zanzibar Quill"))
    assert league.reports.exists() and "zanzibar" not in dump()
