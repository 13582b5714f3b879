import signal

import pytest

from laurels.desk.seasons.rollover import close_season
from laurels.jobs import tasks
from ratings.engine.check import differences
from ratings.engine.recompute import catch_up
from tests.factories import hold_event, make_user, values
from tests.laurels.seasons.helpers import calendar, record, season
from tests.processes import eventually, running

# Runs the real job, and has the system kill it just after the first statement that contains the given text.
DIES = """
import os, signal
from django.db import connection
from laurels.jobs.tasks import run_job

def die_after(execute, sql, *arguments):
    result = execute(sql, *arguments)
    if {statement!r} in sql:
        os.kill(os.getpid(), signal.SIGKILL)
    return result

with connection.execute_wrapper(die_after):
    run_job({job})
"""


def killed(job, statement):
    script = DIES.format(job=job.pk, statement=statement)
    with running("shell", "--no-imports", "-c", script) as process:
        return process.wait() == -signal.SIGKILL


@pytest.mark.django_db(transaction=True)
def test_a_rollover_killed_half_way_leaves_no_trace_and_a_worker_finishes_it(circuit):
    hold_event(circuit, "Dan", on="2024-08-01")
    catch_up(circuit)  # The job would do this first, in a transaction of its own.
    before = calendar(circuit), record(circuit), circuit.changes.count()
    arguments = {"season_id": season(circuit, "2024").pk, "last_day": "2024-09-30", "following": None}
    job = tasks.start(circuit, make_user("sam", circuit, "staff"), close_season, **arguments)

    # With the new season made and the old lines deleted; then with everything written but the commit.
    for statement in ('DELETE FROM "ratings_seasonstanding"', 'INSERT INTO "leagues_pendingwork"'):
        assert killed(job, statement)
        assert (calendar(circuit), record(circuit), circuit.changes.count()) == before

    with running("worker"):
        eventually(lambda: not circuit.jobs.filter(finished_at=None).exists())
    assert calendar(circuit) == ["2024 2024-01-01 2024-09-30 closed", "2025 2024-10-01 2025-12-31"]
    assert values(circuit, "season", season="2024") == {"Bob": 16, "Ann": 14, "Dan": 12, "Cat": 10}
    assert list(differences(circuit)) == []
