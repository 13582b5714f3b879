"""The Celery app, on Redis or on a folder of messages."""

import logging
import os

from celery import Celery, Task
from celery.signals import task_prerun
from django.conf import settings
from django.db import close_old_connections

log = logging.getLogger(__name__)

QUEUE_FOLDER = settings.DATA / "queue"


def ignore_celery_variables() -> None:
    """Celery puts them above its configuration. They are another program's, and would send our work to its broker."""
    for name in sorted(name for name in os.environ if name.startswith("CELERY_")):
        del os.environ[name]
        if "BROKER" in name:
            log.warning("%s is ignored: Laurels takes its broker from REDIS_URL.", name)


def redis_broker() -> dict[str, object]:
    tls = {name: value for name, value in settings.REDIS_OPTIONS.items() if name.startswith("ssl_")}
    tuning = {name: value for name, value in settings.REDIS_OPTIONS.items() if name not in tls}
    # Under their usual names, these are shared with any other Celery program in the same Redis database.
    keys = {f"{name}_key": f"laurels:{name}" for name in ("unacked", "unacked_index", "unacked_mutex")}
    return {
        "broker_url": settings.REDIS_URL,
        "broker_use_ssl": tls,
        "broker_transport_options": {**tuning, **keys, "max_retries": 0},
    }


def folder_broker() -> dict[str, object]:
    QUEUE_FOLDER.mkdir(exist_ok=True)
    return {
        "broker_url": "filesystem://localhost",
        "broker_transport": "laurels.hosting.broker:Transport",
        "broker_transport_options": {
            "data_folder_in": str(QUEUE_FOLDER),
            "data_folder_out": str(QUEUE_FOLDER),
            "polling_interval": 0.02,
            "max_retries": 0,
        },
    }


def check_connection(sender: Task, **signal: object) -> None:
    """As Django does for a request, so that a task never starts on a connection that has died."""
    if not sender.request.is_eager:
        close_old_connections()


ignore_celery_variables()
task_prerun.connect(check_connection)
app = Celery("laurels", include=["ratings.tasks", "laurels.jobs.tasks", "laurels.announcements.tasks"])
app.conf.update(
    redis_broker() if settings.REDIS_URL else folder_broker(),
    broker_connection_max_retries=None,
    task_default_queue="laurels",
    task_ignore_result=True,
    task_publish_retry=False,
    worker_enable_remote_control=False,
    worker_hijack_root_logger=False,
    worker_pool="laurels.jobs.pool:Pool",
    # Messages are tiny and repeatable. With a limit, a thread pool stalls while it waits to acknowledge them.
    worker_prefetch_multiplier=0,
    # Tasks to a database connection. On PostgreSQL a new one, with no plans yet, takes longer than a new game's replay.
    CELERY_DB_REUSE_MAX=1000,
)
app.set_default()
