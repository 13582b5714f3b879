import datetime as dt
import io

import pytest
from django.core.management import CommandError, call_command
from django.utils import timezone

from leagues.models import Seat
from ratings.engine.check import differences
from ratings.engine.layout import layout_of
from ratings.engine.packing import pack, unpack
from ratings.engine.recompute import catch_up
from ratings.engine.scopes import BY_BOARD, OVERALL
from ratings.models import PackedPage, SeasonStanding, TableStatus
from ratings.tasks import update_tables
from tests.factories import entrants, hold_event, make_league, play, values


@pytest.fixture
def broken(db):
    league = make_league("broken")
    play(league, "Ann", "Bob")
    catch_up(league)
    PackedPage.objects.filter(kind=OVERALL.table_kind).update(data=b"damaged")
    play(league, "Ann", "Bob")
    return league


@pytest.mark.django_db(transaction=True)
def test_a_failing_league_backs_off_and_holds_up_no_other(broken, league, client):
    with pytest.raises(ValueError, match="cannot reshape"):
        update_tables(broken.pk)
    update_tables(broken.pk)
    tables = TableStatus.objects.get(league=broken)
    assert (tables.failures, tables.retry_at > timezone.now(), "cannot reshape" in tables.error) == (1, True, True)
    assert client.get("/healthz").json()["status"] == "degraded"

    play(league, "Cleo", "Dov")
    update_tables(league.pk)
    assert (league.pending.exists(), broken.pending.exists()) == (False, True)


def test_damaged_pages_are_rebuilt_without_anyone_stepping_in(broken):
    for _ in range(3):
        with pytest.raises(ValueError, match="cannot reshape"):
            update_tables(broken.pk)
        TableStatus.objects.update(retry_at=timezone.now())
    update_tables(broken.pk)
    assert TableStatus.objects.get().failures == 0
    assert list(differences(broken)) == []


@pytest.mark.django_db(transaction=True)
def test_healthz_gives_the_age_of_the_oldest_pending_work(league, client):
    assert client.get("/healthz").json()["oldest_pending_seconds"] is None
    play(league, "Ann", "Bob")
    league.pending.update(created_at=timezone.now() - dt.timedelta(hours=1))
    report = client.get("/healthz").json()
    assert (report["database"], report["broker"], report["status"]) == ("ok", "ok", "degraded")
    assert report["oldest_pending_seconds"] >= 3600


def check():
    output = io.StringIO()
    with pytest.raises(CommandError, match="differ from the results"):
        call_command("recompute", "--check", stdout=output)
    return output.getvalue()


def test_check_names_a_wrong_figure_and_changes_nothing(league):
    play(league, "Ann", "Bob", board="Delta")
    hold_event(league, *entrants(10))
    catch_up(league)
    page = PackedPage.objects.get(kind=BY_BOARD.table_kind)
    kind = layout_of(league).shapes[BY_BOARD].table
    standings = unpack(kind, [page.data]).copy()
    standings["score"][0] = 1234
    PackedPage.objects.filter(pk=page.pk).update(data=pack(kind, standings.tobytes()))
    SeasonStanding.objects.filter(rank=1).update(total=1)
    assert (
        check()
        == check()
        == (
            "club: board standings, Ann, Delta: score is 1234, should be 1020\n"
            "club: season 2024-25, Player 01: total is 1, should be 7000\n"
        )
    )
    call_command("recompute")
    call_command("recompute", "--check")


def test_check_names_a_page_that_cannot_be_read(league):
    play(league, "Ann", "Bob")
    catch_up(league)
    PackedPage.objects.filter(kind=OVERALL.log_kind).update(data=b"damaged")
    assert "overall history, Ann" in check()


def test_check_notices_a_result_changed_behind_the_sites_back(league):
    play(league, "Ann", "Bob")
    catch_up(league)
    Seat.objects.filter(place=1).update(place=3)
    assert "overall standings, Ann: " in check()
    call_command("recompute", "club")
    assert values(league, "score") == {"Bob": 1020, "Ann": 980}
