"""The processes that `serve` runs. Each stops when `serve` does, even if `serve` is killed."""

import json
import logging
import os
import signal
import socket
import subprocess
import sys
import threading
import time
from collections.abc import Callable
from typing import NoReturn

from leagues import processes
from leagues.errors import Refused

log = logging.getLogger(__name__)

SECONDS_BEFORE_RESTART = 1
LOG_FORMAT = "%(asctime)s %(levelname)s %(name)s: %(message)s"


def listen(host: str, port: int) -> socket.socket:
    """`serve` holds the port, so requests queue rather than fail while a web process starts."""
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    patience = time.monotonic() + 3  # The children of a killed `serve` take a moment to let go of it.
    while True:
        try:
            return socket.create_server((host, port), family=family, backlog=2048)
        except (OSError, OverflowError) as error:
            if time.monotonic() > patience:
                raise Refused(f"Cannot listen on {host}:{port}: {error}. Choose another with --port.") from None
            time.sleep(0.1)


def local_address(listener: socket.socket) -> str:
    host, port = listener.getsockname()[:2]
    host = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(host, host)
    return f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"


def when_told_to_stop(stop: Callable[[int], None]) -> None:
    """A signal that is being ignored, as a hang-up is under `nohup`, stays ignored."""
    for number in (signal.SIGTERM, signal.SIGHUP):
        if signal.getsignal(number) != signal.SIG_IGN:
            signal.signal(number, lambda number, _frame: stop(number))


def become_supervisor(parts: list[list[str]], listener: socket.socket) -> NoReturn:
    """The same process starts afresh without Django, which is most of its memory. It keeps its words, for `ps`."""
    listener.set_inheritable(True)
    sys.stdout.flush()
    command = processes.python(__name__, json.dumps([parts, listener.fileno()]), *sys.argv)
    os.execve(sys.executable, command, processes.environment())


def main() -> None:
    logging.basicConfig(format=LOG_FORMAT)
    supervise(*json.loads(sys.argv[1]))


def supervise(parts: list[list[str]], listener: int) -> None:
    """Run each part until told to stop, starting it again if it dies."""
    stopping = threading.Event()
    signal.signal(signal.SIGINT, lambda *_: stopping.set())
    when_told_to_stop(lambda _: stopping.set())
    children = [start(part, listener) for part in parts]
    while not stopping.wait(SECONDS_BEFORE_RESTART):
        for index, child in enumerate(children):
            if child.poll() is not None and not stopping.is_set():
                log.warning(
                    "The %s process stopped with code %s; starting it again.", parts[index][0], child.returncode
                )
                children[index] = start(parts[index], listener)
    for child in children:
        assert child.stdin
        child.stdin.close()
    for child in children:
        child.wait()


def start(part: list[str], listener: int) -> subprocess.Popen[bytes]:
    return processes.start(processes.python("laurels.hosting.launch", *part), [listener] if part[0] == "web" else [])
