"""Large work is done in a process that ends, because Python seldom gives memory back."""

import signal
import sys
from collections.abc import Callable
from subprocess import CalledProcessError

import django
from django.utils.module_loading import import_string

from leagues import processes
from leagues.db.locks import lock


def apart(work: Callable[[int], None], pk: int) -> bool:
    """Waits for `work(pk)`, which takes its own locks and is safe to kill. False if it is under way already."""
    name = f"{work.__module__}.{work.__name__}"
    # Not `exclusive`: a restore would wait for this process, and the child for the restore.
    with lock(f"{name}-{pk}", wait=False) as held:
        if held:
            with processes.start(processes.python(__name__, name, str(pk))) as child:
                if code := child.wait():
                    raise CalledProcessError(code, f"{name}({pk})")
        return held


def main() -> None:
    processes.stop_with_parent(signal.SIGKILL)
    django.setup()
    import_string(sys.argv[1])(int(sys.argv[2]))
