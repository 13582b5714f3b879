"""Pages that another release stored, in another layout."""

import io

import pytest
from django.core.management import call_command

from ratings.engine.check import differences
from ratings.engine.recompute import catch_up, request_rebuilds, tables_published
from ratings.models import PackedPage, TableStatus
from ratings.tasks import update_tables
from tests.factories import make_league, play, values
from tests.laurels.public.helpers import addresses, body, fill


def store_in_another_layout(league):
    PackedPage.objects.filter(league=league).update(data=b"fits no record of today's")
    TableStatus.objects.filter(league=league).update(layout="another")
    league.revise()


@pytest.fixture
def outdated(league):
    play(league, "Ann", "Bob", board="Delta")
    catch_up(league)
    store_in_another_layout(league)
    return league


def test_no_page_fails_meanwhile_and_each_is_as_it_was_afterwards(client, db):
    league = fill(make_league(accepts_submissions=True))
    api = [f"/api/leagues/club{path}" for path in ("", "/players/ann", "/players/ann/history", "/tables/elo")]
    pages = [
        address
        for address in addresses(league) + api
        if not any(form in address for form in ("report", "submit", "propose"))
    ]
    before = [body(client.get(address)) for address in pages]
    store_in_another_layout(league)
    assert [address for address in addresses(league) + api if client.get(address).status_code != 200] == []
    request_rebuilds()
    assert "Updating: " in client.get("/leagues/club/rankings/elo/").text
    update_tables(league.pk)
    assert [body(client.get(address)) for address in pages] == before


def test_a_rebuild_is_asked_for_once_and_only_where_it_is_needed(outdated):
    current = make_league("current")
    play(current, "Cy", "Di")
    catch_up(current)
    request_rebuilds()
    request_rebuilds()
    assert (outdated.pending.count(), current.pending.count()) == (1, 0)


def test_a_new_game_is_not_played_on_top_of_them(outdated):
    play(outdated, "Cy", "Di", on="2025-02-01")
    assert values(outdated, "score") == {"Cy": 1020, "Ann": 1020, "Di": 980, "Bob": 980}
    assert list(differences(outdated)) == []


def test_a_command_rebuilds_them_first(outdated):
    assert "another layout" in next(differences(outdated))
    output = io.StringIO()
    call_command("standings", "club", "score", stdout=output)
    assert [line.split(",")[:3] for line in output.getvalue().splitlines()[1:]] == [
        ["1", "Ann", "1020"],
        ["2", "Bob", "980"],
    ]


def test_publishing_is_announced_once_it_is_committed(league, django_capture_on_commit_callbacks):
    heard = []

    def listen(league_id, **signal):
        heard.append(league_id)

    tables_published.connect(listen)
    play(league, "Ann", "Bob")
    with django_capture_on_commit_callbacks(execute=True):
        catch_up(league)
        catch_up(league)
        assert heard == []
    tables_published.disconnect(listen)
    assert heard == [league.pk]
