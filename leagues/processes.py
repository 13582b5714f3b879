"""Child processes that stop when their parent does, however it stops: the pipe to their standard input closes."""

import os
import signal
import subprocess
import sys
import threading
from collections.abc import Sequence

FRUGAL = {
    # Left alone, glibc keeps freed memory for each thread apart, and keeps more after each large block that it sees.
    "MALLOC_ARENA_MAX": "1",
    "MALLOC_MMAP_THRESHOLD_": str(512 << 10),
    "MALLOC_TRIM_THRESHOLD_": str(2 << 20),
    "OPENBLAS_NUM_THREADS": "1",  # Or numpy starts an idle thread for each core.
}


def python(module: str, *arguments: str) -> list[str]:
    """The command that calls a module's `main`."""
    return [sys.executable, "-P", "-c", f"from {module} import main; main()", *arguments]


def environment() -> dict[str, str]:
    return {**FRUGAL, **os.environ, "PYTHONPATH": os.pathsep.join(sys.path)}


def start(command: list[str], pass_fds: Sequence[int] = ()) -> subprocess.Popen[bytes]:
    # In a group of its own, so that Ctrl-C reaches only the parent, which then stops in good order.
    return subprocess.Popen(command, env=environment(), stdin=subprocess.PIPE, pass_fds=pass_fds, process_group=0)


def stop_with_parent(how: signal.Signals) -> None:
    def watch() -> None:
        os.read(0, 1)
        os.kill(os.getpid(), how)

    threading.Thread(target=watch, daemon=True).start()
