"""`serve` once it has migrated. It loads the site once, and its web processes and its worker share that memory."""

import gc
import json
import os
import signal
import sys
from functools import partial
from importlib import import_module
from typing import cast

from django.conf import settings
from django.core.handlers.wsgi import WSGIHandler
from django.template import engines
from django.template.backends.jinja2 import Jinja2
from django.urls import reverse
from gunicorn.app.base import BaseApplication

from laurels import cli
from laurels.hosting.memory import collect_cycles_often, use_small_database_caches
from laurels.hosting.processes import Part, Supervisor

SECONDS_TO_FINISH = 5
# Imported later, these would be in each process, and have it copy more of the shared memory.
SHARED = (
    "laurels.management.commands.worker",
    "celery.apps.worker",
    "celery.worker.consumer",
    "celery.app.amqp",
    "celery.backends.base",
    "celery.contrib.django.task",
    "laurels.hosting.broker",
    "laurels.jobs.pool",
    "numpy.ma",
)


class WebServer(BaseApplication):
    def __init__(self, listener: int, processes: int) -> None:
        self.listener, self.processes = listener, processes
        super().__init__()  # type: ignore[no-untyped-call]

    def load_config(self) -> None:
        options = {
            "bind": f"fd://{self.listener}",
            "workers": self.processes,
            "worker_class": "gthread",
            "threads": settings.WEB_THREADS,
            "preload_app": True,
            "graceful_timeout": SECONDS_TO_FINISH,
            "loglevel": "warning",
            "control_socket_disable": True,
        }
        assert self.cfg
        for name, value in options.items():
            self.cfg.set(name, value)

    def load(self) -> WSGIHandler:
        from laurels.hosting.saves import keep_readers_from_waiting
        from laurels.wsgi import application

        keep_readers_from_waiting()
        use_small_database_caches()
        collect_cycles_often()
        return application


def work(listener: int) -> None:
    os.close(listener)
    cli.main(["worker"])


def warm_up() -> None:
    """Once, before forking. Otherwise every thread of every process does it while its first visitor waits."""
    for module in ("laurels.wsgi", *SHARED):
        import_module(module)
    reverse("home")  # Imports every view.
    pages = cast(Jinja2, engines["jinja2"]).env
    for name in pages.list_templates():
        pages.get_template(name)


def main() -> None:
    listener, web_processes, has_worker = json.loads(sys.argv[1])
    supervisor = Supervisor()
    warm_up()
    parts = [Part("web", WebServer(listener, web_processes).run, signal.SIGTERM)]
    if has_worker:
        # A worker's unfinished work stays in the database for the next one, so there is nothing to wait for.
        parts.append(Part("worker", partial(work, listener), signal.SIGKILL))
    gc.freeze()  # Or each process's collector would write to, and so copy, all the memory that they share.
    supervisor.run(parts)
