"""Deleting a league and all that belongs to it. Accounts belong to the site, and stay."""

from django.core.cache import cache, caches
from django.db import models, transaction
from django.utils.translation import gettext as _

from laurels.hosting.cache_outages import unless_cache_is_down
from laurels.jobs import tasks
from laurels.models import Job
from leagues.db import delete_rows, freed_space
from leagues.errors import NotAllowed
from leagues.history.kinds import KINDS
from leagues.models import League
from ratings.engine.recompute import league_lock

# About a second's work.
MOST_ROWS_AT_ONCE = 50_000


def belongings(league: League) -> list[models.QuerySet[models.Model]]:
    """Each kind comes before its owner, through which it is found: a seat before its game."""
    kinds = sorted(KINDS.values(), key=lambda kind: -kind.path_to_league.count("__"))
    return [kind.of(league).order_by() for kind in kinds]


def is_large(league: League) -> bool:
    return any(rows[MOST_ROWS_AT_ONCE:].exists() for rows in belongings(league))


def delete_league(league: League) -> None:
    """All of it or none. Django's own `delete()` would load every row first."""
    with league_lock(league.pk), transaction.atomic():
        # From here, on PostgreSQL too, nothing new can be attached to it.
        list(League.objects.filter(pk=league.pk).select_for_update().values_list("pk"))
        jobs = list(league.jobs.values_list("pk", flat=True))
        for rows in belongings(league):
            delete_rows(rows)
        freed_space.overwrite_after_commit()
    caches["pages"].clear()  # Other processes never serve their copies, because the league's revision has gone.
    with unless_cache_is_down():
        cache.delete_many([f"job-{pk}" for pk in jobs])


@tasks.registered("delete_league")
def in_the_worker(job: Job) -> None:
    """The job goes with the league, which is how its page knows that it is done."""
    if not (job.user and job.user.is_active and job.user.is_superuser):
        raise not_the_owner()
    delete_league(job.league)


def not_the_owner() -> NotAllowed:
    return NotAllowed(_("Only the site's owner can delete a league."))
