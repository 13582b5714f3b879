"""The processes that `serve` runs. Each stops when `serve` does, even if `serve` is killed."""

import json
import logging
import os
import signal
import socket
import sys
import threading
import time
from collections.abc import Callable
from multiprocessing.context import ForkProcess
from typing import NamedTuple, NoReturn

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


def become_supervisor(listener: socket.socket, web_processes: int, has_worker: bool) -> NoReturn:
    """The same process starts afresh, without what migrating left in memory. It keeps its words, for `ps`."""
    listener.set_inheritable(True)
    sys.stdout.flush()
    plan = json.dumps([listener.fileno(), web_processes, has_worker])
    os.execve(sys.executable, processes.python("laurels.hosting.launch", plan, *sys.argv), processes.environment())


class Part(NamedTuple):
    name: str
    run: Callable[[], None]
    stopped_by: signal.Signals


class Supervisor:
    """Parts are forked, so they share whatever is loaded by then. So it must have no threads and no connections."""

    def __init__(self) -> None:
        self.stopping = threading.Event()
        signal.signal(signal.SIGINT, lambda *_: self.stopping.set())
        when_told_to_stop(lambda _: self.stopping.set())
        self.watched, self.held = os.pipe()

    def run(self, parts: list[Part]) -> None:
        """Until told to stop, starting again any part that dies."""
        children = {part: self.start(part) for part in parts}
        while not self.stopping.wait(SECONDS_BEFORE_RESTART):
            for part, child in children.items():
                if not child.is_alive() and not self.stopping.is_set():
                    log.warning("The %s process stopped with code %s; starting it again.", part.name, child.exitcode)
                    children[part] = self.start(part)
        os.close(self.held)
        for child in children.values():
            child.join()

    def start(self, part: Part) -> ForkProcess:
        child = ForkProcess(target=self.become, args=[part], name=part.name)
        child.start()
        return child

    def become(self, part: Part) -> None:
        os.setpgid(0, 0)  # So that Ctrl-C reaches only the supervisor, which then stops in good order.
        when_told_to_stop(lambda number: os._exit(128 + number))  # Until it has handlers of its own.
        os.close(self.held)
        processes.stop_with_parent(part.stopped_by, self.watched)
        part.run()
