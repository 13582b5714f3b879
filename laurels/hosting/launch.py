"""Where a child of `serve` begins. Its standard input is a pipe that closes when `serve` stops, however it stops."""

import os
import signal
import sys
import threading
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
        warm_up()
        return application


def warm_up() -> None:
    """Once, before forking. Otherwise every thread of every process does it while its first visitor waits."""
    reverse("home")  # Imports every view.
    pages = cast(Jinja2, engines["jinja2"]).env
    for name in pages.list_templates():
        pages.get_template(name)


def stop_with_serve(how: signal.Signals) -> None:
    os.read(0, 1)
    os.kill(os.getpid(), how)


def main() -> None:
    is_web = sys.argv[1] == "web"
    # A worker's unfinished work stays in the database for the next one, so there is nothing to wait for.
    threading.Thread(target=stop_with_serve, args=[signal.SIGTERM if is_web else signal.SIGKILL], daemon=True).start()
    if is_web:
        WebServer().run()  # type: ignore[no-untyped-call]
    else:
        cli.main()
