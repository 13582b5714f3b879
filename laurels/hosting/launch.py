"""Where a child of `serve` begins."""

import gc
import signal
import sys
from typing import cast

from django.conf import settings
from django.core.handlers.wsgi import WSGIHandler
from django.template import engines
from django.template.backends.jinja2 import Jinja2
from django.urls import reverse
from gunicorn.app.base import BaseApplication

from laurels import cli
from laurels.hosting.memory import use_small_database_caches
from leagues.processes import stop_with_parent

SECONDS_TO_FINISH = 5


class WebServer(BaseApplication):
    def load_config(self) -> None:
        listener, processes = sys.argv[2:]
        options = {
            "bind": f"fd://{listener}",
            "workers": int(processes),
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
        warm_up()
        gc.freeze()  # Or each process's collector would write to, and so copy, all the memory that they share.
        return application


def warm_up() -> None:
    """Once, before forking. Otherwise every thread of every process does it while its first visitor waits."""
    reverse("home")  # Imports every view.
    pages = cast(Jinja2, engines["jinja2"]).env
    for name in pages.list_templates():
        pages.get_template(name)


def main() -> None:
    is_web = sys.argv[1] == "web"
    # A worker's unfinished work stays in the database for the next one, so there is nothing to wait for.
    stop_with_parent(signal.SIGTERM if is_web else signal.SIGKILL)
    if is_web:
        WebServer().run()  # type: ignore[no-untyped-call]
    else:
        cli.main()
