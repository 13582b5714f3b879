import pytest
from django.db import OperationalError

from laurels.jobs import tasks
from laurels.models import Job


@tasks.registered("meets_one_outage")
def meets_one_outage(job):
    if job.attempts == 1:
        raise OperationalError("the connection is lost")
    return "Done"


def test_a_job_that_meets_an_outage_is_left_for_the_sweep(league):
    job = tasks.start(league, None, meets_one_outage)
    with pytest.raises(OperationalError):
        tasks.run_job(job.pk)
    assert Job.objects.get().finished_at is None
    tasks.run_job(job.pk)
    assert list(Job.objects.exclude(finished_at=None).values_list("result", "error")) == [("Done", "")]
