"""/healthz, for a monitor or a load balancer."""

import tempfile
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor, wait
from contextlib import suppress
from pathlib import Path
from typing import TypeVar

from django.conf import settings
from django.core.cache import cache
from django.db import connection
from django.db.models import Min
from django.http import HttpRequest, JsonResponse
from django.utils import timezone
from django.views.decorators.cache import never_cache

from laurels.celery import QUEUE_FOLDER
from leagues.models import PendingWork
from ratings.models import TableStatus

T = TypeVar("T")

# Longer than a full recompute of a very large league.
SECONDS_UNTIL_LATE = 120
SECONDS_TO_ANSWER = 3
# More than a file system keeps beside a file's name, so it needs real space.
TRIAL = bytes(16384)
NO_DATABASE = {"database": "down", "oldest_pending_seconds": None, "failing_leagues": None}

# Each check has a thread, so one that hangs holds up neither the answer nor the others.
threads: dict[Callable[[], object], ThreadPoolExecutor] = {}


@never_cache
def healthz(request: HttpRequest) -> JsonResponse:
    """503 only without the database: whatever else is wrong, the site still serves its pages."""
    report = start(database_report)
    parts = {"broker": start(broker_answers), "cache": start(cache_takes_writes), "disk": start(disk_takes_writes)}
    wait([report, *parts.values()], SECONDS_TO_ANSWER)  # type: ignore[arg-type]
    states = {name: "ok" if outcome(check) else "down" for name, check in parts.items()}
    if not (database := outcome(report)):
        return JsonResponse({"status": "down", **NO_DATABASE, **states}, status=503, headers={"Retry-After": "15"})
    is_late = (database["oldest_pending_seconds"] or 0) > SECONDS_UNTIL_LATE
    is_well = "down" not in states.values() and not is_late and not database["failing_leagues"]
    return JsonResponse({"status": "ok" if is_well else "degraded", "database": "ok", **database, **states})


def start(check: Callable[[], T]) -> Future[T]:
    return threads.setdefault(check, ThreadPoolExecutor(1)).submit(check)


def outcome(check: Future[T]) -> T | None:
    """None for one that failed or took too long."""
    return None if check.cancel() or not check.done() or check.exception() else check.result()


def database_report() -> dict[str, float | None]:
    try:
        oldest = PendingWork.objects.aggregate(oldest=Min("created_at"))["oldest"]
        failing = TableStatus.objects.filter(failures__gt=0).count()
    finally:
        connection.close()
    age = round((timezone.now() - oldest).total_seconds(), 1) if oldest else None
    return {"oldest_pending_seconds": age, "failing_leagues": failing}


def broker_answers() -> bool:
    """With a write, because a Redis that is full or read-only still answers a ping."""
    if not settings.REDIS_URL:
        return takes_writes(QUEUE_FOLDER)
    from redis import Redis, RedisError  # Large, and of no use to a site without Redis.

    with suppress(RedisError), Redis.from_url(settings.REDIS_URL, **settings.REDIS_OPTIONS) as redis:
        return bool(redis.set("laurels:health", 1, ex=1))
    return False


def cache_takes_writes() -> bool:
    cache.set("health", True, 60)
    return bool(cache.get("health"))


def disk_takes_writes() -> bool:
    beside_the_database = [Path(connection.settings_dict["NAME"]).parent] if connection.vendor == "sqlite" else []
    return all(map(takes_writes, {settings.DATA, *beside_the_database}))


def takes_writes(folder: Path) -> bool:
    with suppress(OSError), tempfile.TemporaryFile(dir=folder, buffering=0) as file:
        return file.write(TRIAL) == len(TRIAL)
    return False
