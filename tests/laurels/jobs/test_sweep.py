"""A real worker and a real Redis, and work whose message is lost."""

import socket

import pytest
from redis import Redis

from laurels.jobs.sweep import waiting_work
from ratings.engine.recompute import catch_up
from ratings.models import TableStatus
from ratings.tasks import update_tables
from tests.factories import play
from tests.processes import eventually, running

pytestmark = pytest.mark.django_db(transaction=True)

# A worker with two more kinds of job. One says whether Celery or the sweep called it, and the other never ends.
# Only this process knows them, so it keeps its jobs to itself.
WORKER = """
import threading
from celery import current_task
from django.core.management import call_command
from laurels.jobs import tasks
from laurels.jobs.tasks import registered

tasks.apart = lambda work, pk: work(pk)
registered("who")(lambda job: "sweep" if current_task.request.called_directly else "celery")
registered("endless")(lambda job: threading.Event().wait())
call_command("worker")
"""


def test_the_sweep_sends_lost_work_to_celery_and_does_it_only_while_the_broker_is_down(league, redis_server):
    def who_works():
        job = league.jobs.create(handler="who")
        return eventually(lambda: league.jobs.get(pk=job.pk).result)

    def is_consuming():
        return any(client["cmd"] == "brpop" for client in Redis.from_url(redis_server.url).client_list())

    with running("shell", "--no-imports", "-c", WORKER, REDIS_URL=redis_server.url):
        eventually(is_consuming)
        assert who_works() == "celery"
        redis_server.stop()
        assert who_works() == "sweep"
        redis_server.start()
        eventually(is_consuming)
        assert who_works() == "celery"


@pytest.mark.parametrize("broker", ["up", "down"])
def test_long_jobs_in_every_thread_do_not_keep_tables_waiting(league, broker):
    for _ in range(9):
        league.jobs.create(handler="endless")
    deaf = socket.socket()  # A port of our own, at which nothing listens.
    deaf.bind(("127.0.0.1", 0))
    redis = {"REDIS_URL": f"redis://127.0.0.1:{deaf.getsockname()[1]}/0"} if broker == "down" else {}
    with deaf, running("shell", "--no-imports", "-c", WORKER, **redis):
        eventually(lambda: league.jobs.filter(attempts=1).count() == 4)
        play(league, "Ann", "Bob")
        eventually(lambda: not league.pending.exists())
        assert league.jobs.filter(attempts=1).count() == 4


def test_tables_in_an_earlier_layout_are_work_for_the_sweep(league):
    play(league, "Ann", "Bob")
    catch_up(league)
    assert waiting_work() == []
    TableStatus.objects.update(layout="earlier")
    assert [(work.task, work.pk) for work in waiting_work()] == [(update_tables, league.pk)]
