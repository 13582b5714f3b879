"""Real servers and workers, started on the test database."""

import contextlib
import os
import signal
import socket
import subprocess
import sys
import time
import urllib.request
from pathlib import Path
from urllib.parse import urlsplit

from django.db import connection

ROOT = Path(__file__).resolve().parent.parent


def free_port():
    """A server may take it, but a connection has just used it, so for a minute no parallel test is given it."""
    with socket.create_server(("127.0.0.1", 0)) as listener, socket.create_connection(listener.getsockname()):
        listener.accept()[0].close()
        return listener.getsockname()[1]


def eventually(condition, seconds=90):
    """Wait for a condition. The limit only stops a hang; it is not a speed test."""
    deadline = time.monotonic() + seconds
    while not (found := condition()):
        assert time.monotonic() < deadline, "It never happened"
        time.sleep(0.02)
    return found


def database_url():
    name = connection.settings_dict["NAME"]
    if connection.vendor == "sqlite":
        return f"sqlite:///{name}"
    return urlsplit(os.environ["DATABASE_URL"])._replace(path=f"/{name}").geturl()


def answers(url):
    with contextlib.suppress(OSError), urllib.request.urlopen(url, timeout=30):
        return True
    return False


@contextlib.contextmanager
def running(*arguments, output=None, **environment):
    """A manage.py command, stopped afterwards."""
    process = subprocess.Popen(
        [sys.executable, ROOT / "manage.py", *arguments],
        env={**os.environ, "DATABASE_URL": database_url(), **environment},
        stdout=output,
        stderr=output,
        start_new_session=True,
    )
    try:
        yield process
    finally:
        process.send_signal(signal.SIGTERM if arguments[0] == "serve" else signal.SIGKILL)
        process.wait()


@contextlib.contextmanager
def serving(port=None, **options):
    port = port or free_port()
    with running("serve", "--port", str(port), **options) as process:
        process.url = f"http://127.0.0.1:{port}"
        eventually(lambda: process.poll() is not None or answers(f"{process.url}/healthz"))
        assert process.poll() is None, "serve stopped"
        yield process


class RedisServer:
    """One of a test's own, which it may stop and freeze. It keeps nothing on disk."""

    def __init__(self):
        self.port = free_port()
        self.url = f"redis://127.0.0.1:{self.port}/0"
        self.start()

    def start(self):
        command = ["redis-server", "--bind", "127.0.0.1", "--port", str(self.port), "--save", ""]
        self.process = subprocess.Popen(command, stdout=subprocess.DEVNULL)
        eventually(self.is_listening)

    def is_listening(self):
        with socket.socket() as probe:
            return probe.connect_ex(("127.0.0.1", self.port)) == 0

    def freeze(self):
        self.process.send_signal(signal.SIGSTOP)

    def thaw(self):
        self.process.send_signal(signal.SIGCONT)

    def stop(self):
        self.process.kill()
        self.process.wait()
