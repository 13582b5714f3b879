"""Running the real command on a site of a test's own."""

import os
import subprocess
import sys
from contextlib import contextmanager

from tests.processes import ROOT, answers, eventually, free_port

SETTINGS = ("DATABASE_URL", "REDIS_URL", "LAURELS_URL", "DJANGO_ALLOW_ASYNC_UNSAFE")


def start(data, *arguments, under=(), outputs=None, **settings):
    """`under` is a program that runs it, such as nohup."""
    environment = {name: value for name, value in os.environ.items() if name not in SETTINGS}
    return subprocess.Popen(
        [*under, sys.executable, ROOT / "manage.py", *arguments],
        env={**environment, "LAURELS_DATA": str(data), **settings},
        **{"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, **(outputs or {})},
        text=True,
        umask=0o022,
    )


def succeeds(data, *arguments, **settings):
    process = start(data, *arguments, **settings)
    output, errors = process.communicate()
    assert process.returncode == 0, errors
    return output


def fails(data, *arguments, **settings):
    process = start(data, *arguments, **settings)
    _, errors = process.communicate(timeout=120)
    assert process.returncode != 0 and "Traceback" not in errors, errors
    return errors


@contextmanager
def site_at(data, **settings):
    """A running `serve`. Once it has stopped, its `log` is all that it and its children wrote."""
    port = free_port()
    server = start(data, "serve", "--port", str(port), "--web-processes", "1", **settings)
    server.port, server.url = port, f"http://127.0.0.1:{port}"
    try:
        eventually(lambda: server.poll() is not None or answers(f"{server.url}/healthz"))
        assert server.poll() is None, server.stderr.read()
        yield server
    finally:
        server.terminate()
        server.log = "".join(server.communicate())
