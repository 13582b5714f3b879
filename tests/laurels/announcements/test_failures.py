"""Services that refuse, fail or hang, addresses that must not be called, and workers that die."""

import datetime as dt
import logging

import pytest
from django.core import serializers
from django.core.management import call_command
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from laurels.announcements import calling, webhooks
from laurels.announcements.models import Delivery, Webhook
from laurels.announcements.tasks import watched
from laurels.hosting.deleting import delete_league
from ratings.engine.recompute import catch_up
from tests.chat import DRIP, SILENCE, TOKEN, Discord, Program
from tests.factories import play
from tests.laurels.announcements.conftest import correct, deliver, let_time_pass
from tests.processes import eventually, running


def states():
    return list(Delivery.objects.order_by("pk").values_list("state", flat=True))


def has_work():
    return any(state for _webhook, _league, state in watched())


def seconds_to_wait():
    return (Webhook.objects.get().retry_at - Delivery.objects.earliest("pk").tried_at).total_seconds()


def two_games(league):
    return play(league, "Ann", "Bob"), play(league, "Cy", "Di")


@pytest.fixture(autouse=True)
def no_address_is_logged_or_stored_in_an_error(caplog, db):
    caplog.set_level(logging.DEBUG)
    yield
    logged = [record.getMessage() + (record.exc_text or "") for record in caplog.get_records("call")]
    kept = "".join([*logged, serializers.serialize("json", Delivery.objects.all())])
    assert TOKEN not in kept
    assert "127.0.0.1" not in kept


def test_failures_are_retried_in_order_with_growing_gaps(league, service):
    service.fail(500, 503, 500)
    two_games(league)
    gaps = []
    for _ in range(3):
        deliver(league)
        deliver(league)  # Too soon.
        gaps.append(seconds_to_wait())
        assert not has_work()
        let_time_pass()
    assert (len(service.requests), states()) == (3, ["waiting"] * 2)
    assert 0 < gaps[0] < gaps[1] < gaps[2]
    deliver(league)
    assert [b"Ann" in request.body for request in service.requests] == [True] * 4 + [False]
    assert len({request.headers["webhook-id"] for request in service.requests[:4]}) == 1
    assert states() == ["sent"] * 2


def test_a_429_is_waited_out_for_as_long_as_it_says(league, service):
    service.fail(429)
    two_games(league)
    deliver(league)
    assert (states(), seconds_to_wait()) == (["waiting"] * 2, 29.5 if service.service == "discord" else 30)


@pytest.mark.parametrize("status", [404, 410])
def test_an_address_that_has_gone_is_not_called_again(league, service, status):
    service.fail(status)
    two_games(league)
    deliver(league)
    let_time_pass()
    deliver(league)
    if (service.service, status) == ("json", 404):  # Only 410 is final there.
        assert states() == ["sent"] * 2
    else:
        assert (len(service.requests), states(), has_work()) == (1, ["failed", "waiting"], False)


@pytest.mark.parametrize("trouble", [SILENCE, DRIP])
def test_no_answer_is_a_failure_like_any_other(league, service, trouble, monkeypatch):
    service.fail(trouble)
    play(league, "Ann", "Bob")
    with monkeypatch.context() as patch:
        patch.setattr(calling, "SECONDS_TO_ANSWER", 0.2)
        deliver(league)
    assert list(Delivery.objects.values_list("state", "failures")) == [("waiting", 1)]
    eventually(lambda: service.requests)
    let_time_pass()
    deliver(league)
    assert len(service.texts) == 1


def test_a_message_is_given_up_after_three_days_and_the_next_goes(league, service):
    service.fail(500, 500)
    two_games(league)
    deliver(league)
    Delivery.objects.update(queued_at=timezone.now() - dt.timedelta(days=3, minutes=1))
    let_time_pass()
    deliver(league)
    assert states() == ["failed", "sent"]


def test_a_redirect_is_not_followed(league, service):
    service.fail(302)
    play(league, "Ann", "Bob")
    deliver(league)
    assert (len(service.requests), states()) == (1, ["failed"])


@pytest.mark.parametrize("host", ["127.0.0.1", "2130706433"])  # Two ways to write the stand-in's own.
def test_loopback_is_refused_unless_the_operator_lists_the_host(league, discord, settings, host):
    port = discord.server.server_port
    Webhook.objects.update(address=discord.address.replace("127.0.0.1", host))
    settings.WEBHOOK_HOSTS = [f"{host}:{port + 1}", "chat.example.org"]
    play(league, "Ann", "Bob")
    deliver(league)
    assert (discord.requests, states()) == ([], ["failed"])
    assert "private network" in Delivery.objects.get().error
    settings.WEBHOOK_HOSTS = ["127.0.0.1"]
    Webhook.objects.update(address=discord.address)
    webhooks.resend(discord.webhook, Delivery.objects.all())
    deliver(league)
    assert states() == ["sent"]


def test_what_happens_while_it_is_off_is_not_news_but_is_still_taken_back(league, discord):
    game = play(league, "Ann", "Bob")
    deliver(league)
    webhooks.switch_off(discord.webhook)
    correct(league, game, is_private=True)
    play(league, "Cy", "Di")
    deliver(league)
    assert len(discord.requests) == 1
    webhooks.switch_on(Webhook.objects.get())
    deliver(league)
    assert discord.texts == []


def test_a_league_without_a_webhook_pays_nothing(league, django_capture_on_commit_callbacks):
    with CaptureQueriesContext(connection) as queries, django_capture_on_commit_callbacks(execute=True):
        play(league, "Ann", "Bob")
        catch_up(league)
    assert not any("webhook" in query["sql"] or "delivery" in query["sql"] for query in queries)


def test_deleting_the_league_deletes_its_addresses(league, discord):
    play(league, "Ann", "Bob")
    deliver(league)
    delete_league(league)
    assert (Webhook.objects.count(), Delivery.objects.count()) == (0, 0)


@pytest.mark.django_db(transaction=True)
def test_a_restored_copy_sends_nothing_until_it_is_switched_on(league, discord, tmp_path):
    discord.fail(500)
    play(league, "Ann", "Bob")
    deliver(league)
    play(league, "Cy", "Di")
    call_command("backup", tmp_path / "site.jsonl.gz")
    call_command("restore", tmp_path / "site.jsonl.gz", "--overwrite")
    play(league, "Ed", "Flo")
    let_time_pass()
    deliver(league)
    assert (len(discord.requests), has_work()) == (1, False)
    webhooks.switch_on(Webhook.objects.get())
    play(league, "Gus", "Hal")
    deliver(league)
    assert ([text[:3] for text in discord.texts], states()) == (["Gus"], ["failed", "sent"])


@pytest.mark.django_db(transaction=True)
def test_hanging_services_hold_up_no_table_and_a_killed_worker_loses_nothing(league, started):
    services = [started(kind) for kind in (Discord, Program)]
    for service in services:
        service.connect(league, announces_leaders=False)
        service.fail(SILENCE)
    hosts = ",".join(service.host for service in services)
    with running("worker", "--threads", "2", LAURELS_WEBHOOK_HOSTS=hosts):
        play(league, "Ann", "Bob")
        eventually(lambda: all(service.requests for service in services))
        play(league, "Cy", "Di")
        eventually(lambda: not league.pending.exists())
        assert list(Delivery.objects.values_list("state", "failures")) == [("waiting", 0)] * 2  # Both still hang.
    with running("worker", LAURELS_WEBHOOK_HOSTS=hosts):
        eventually(lambda: states() == ["sent"] * 4)
    discord, program = services
    assert [text[:6] for text in discord.texts] == ["Ann wo", "Cy won"]
    assert program.requests[0].headers["webhook-id"] == next(iter(program.messages))
