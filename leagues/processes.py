"""Child processes that stop when their parent does, however it stops: a pipe that only the parent holds closes."""

import os
import signal
import subprocess
import sys
import threading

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


def start(command: list[str]) -> subprocess.Popen[bytes]:
    # In a group of its own, so that Ctrl-C reaches only the parent, which then stops in good order.
    return subprocess.Popen(command, env=environment(), stdin=subprocess.PIPE, process_group=0)


def stop_with_parent(how: signal.Signals, pipe: int = 0) -> None:
    """The pipe of a child from `start` is its standard input."""

    def watch() -> None:
        os.read(pipe, 1)
        os.kill(os.getpid(), how)

    threading.Thread(target=watch, daemon=True).start()
