"""Large work has a process of its own, which ends with the work or with its worker."""

import os
import signal
import subprocess
from types import SimpleNamespace

import pytest
from django.db import transaction

from laurels.jobs import tasks
from ratings import tasks as tables
from ratings.engine.check import differences
from ratings.engine.recompute import catch_up
from tests.factories import entrants, hold_event, play
from tests.laurels.hosting.commands import succeeds
from tests.laurels.hosting.test_crashes import any_is_alive
from tests.processes import eventually, running

pytestmark = pytest.mark.django_db(transaction=True)

WORKER = """
from django.core.management import call_command
from ratings import tasks

tasks.MOST_GAMES_IN_THE_WORKER = 1
call_command("worker")
"""


def children_of(worker):
    command = ["pgrep", "-P", str(worker.pid), "-f", "leagues.apart"]
    return subprocess.run(command, capture_output=True, text=True).stdout.split()


def test_a_job_is_done_by_a_process_that_ends(league):
    with running("worker") as worker:
        job = league.jobs.create(handler="unheard_of", attempts=tasks.MOST_ATTEMPTS)
        eventually(lambda: children_of(worker))
        assert "stopped each time" in eventually(lambda: league.jobs.get(pk=job.pk).error)
        eventually(lambda: not children_of(worker))


def test_a_long_replay_stops_with_its_worker_and_is_tried_again_if_it_alone_is_killed(league):
    play(league, "Ann", "Bob", on="2025-01-01")
    catch_up(league)
    play(league, "Bob", "Ann", on="2024-06-01")
    with transaction.atomic():  # Which keeps the replay from finishing.
        play(league, "Cleo", "Ann", on="2025-02-01")
        with running("shell", "--no-imports", "-c", WORKER) as worker:
            children = eventually(lambda: children_of(worker))
        eventually(lambda: not any_is_alive(children))
    with running("shell", "--no-imports", "-c", WORKER) as worker:
        os.kill(int(eventually(lambda: children_of(worker))[0]), signal.SIGKILL)
        eventually(lambda: not league.pending.exists() and not children_of(worker))
        assert worker.poll() is None
    assert list(differences(league)) == []


def test_the_worker_rests_longer_only_while_saves_pile_up(league, monkeypatch):
    arrivals, rests = [1, 1, 2, 3, 2, 2, 2, 1, 0], []

    def rest(seconds):
        rests.append(seconds)
        for _ in range(arrivals.pop(0)):
            play(league, "Ann", "Bob")

    play(league, "Ann", "Bob")
    hold_event(league, *entrants(10))
    monkeypatch.setattr(tables, "time", SimpleNamespace(sleep=rest))
    tables.update_tables(league.pk)
    assert rests == [0.05, 0.05, 0.05, 0.1, 0.2, 0.4, 0.6, 0.6, 0.05]


def test_a_site_without_redis_does_not_load_its_client(tmp_path):
    code = "import sys, laurels.urls, laurels.management.commands.worker; print('redis' in sys.modules)"
    assert succeeds(tmp_path, "shell", "-v0", "-c", code) == "False\n"
