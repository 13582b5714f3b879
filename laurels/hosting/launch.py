"""Where a child of `serve` begins. Its standard input is a pipe that closes when `serve` stops, however it stops."""

import os
import signal
import sys
import threading
from collections.abc import Callable
from typing import cast

from django.conf import settings
from django.core.handlers.wsgi import WSGIHandler
from django.template import engines
from django.template.backends.jinja2 import Jinja2
from django.urls import reverse
from gunicorn.app.base import BaseApplication

from laurels import cli

SECONDS_TO_FINISH = 5


class WebServer(BaseApplication):
    def __init__(self, listener: str, processes: str) -> None:
        self.options = {
            "bind": f"fd://{listener}",
            "workers": int(processes),
            "worker_class": "gthread",
            "threads": settings.WEB_THREADS,
            "preload_app": True,
            "graceful_timeout": SECONDS_TO_FINISH,
            "loglevel": "warning",
            "control_socket_disable": True,
        }
        super().__init__()  # type: ignore[no-untyped-call]

    def load_config(self) -> None:
        assert self.cfg
        for name, value in self.options.items():
            self.cfg.set(name, value)

    def load(self) -> WSGIHandler:
        from laurels.hosting.saves import keep_readers_from_waiting
        from laurels.wsgi import application

        keep_readers_from_waiting()
        warm_up()
        return application


def warm_up() -> None:
    """Once, before forking. Otherwise every thread of every process does it while its first visitor waits."""
    reverse("home")  # Imports every view.
    pages = cast(Jinja2, engines["jinja2"]).env
    for name in pages.list_templates():
        pages.get_template(name)


def when_serve_stops(stop: Callable[[], None]) -> None:
    def watch() -> None:
        os.read(0, 1)
        stop()

    threading.Thread(target=watch, daemon=True).start()


def main() -> None:
    if sys.argv[1] == "web":
        when_serve_stops(lambda: os.kill(os.getpid(), signal.SIGTERM))
        WebServer(*sys.argv[2:]).run()  # type: ignore[no-untyped-call]
    else:
        # Unfinished work stays in the database for the next worker, so there is nothing to wait for.
        when_serve_stops(lambda: os._exit(0))
        cli.main()
