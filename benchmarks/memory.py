"""The memory of a process and its descendants, as PSS: a page that several processes share is divided among them."""

import threading
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from pathlib import Path

SECONDS_BETWEEN_SAMPLES = 0.2


def family(pid: int) -> list[int]:
    children = []
    with suppress(OSError):  # A process or a thread may end at any moment.
        for thread in Path(f"/proc/{pid}/task").iterdir():
            with suppress(OSError):
                children += (thread / "children").read_text().split()
    return [pid, *(each for child in children for each in family(int(child)))]


def megabytes(pid: int) -> float:
    kibibytes = 0
    for each in family(pid):
        with suppress(ProcessLookupError, FileNotFoundError):
            kibibytes += int(Path(f"/proc/{each}/smaps_rollup").read_text().split("Pss:")[1].split()[0])
    return kibibytes * 1024 / 1e6


@contextmanager
def sampling(pid: int) -> Iterator[list[float]]:
    """Gives a list that grows until the block ends."""
    samples, done = [megabytes(pid)], threading.Event()

    def sample() -> None:
        while not done.wait(SECONDS_BETWEEN_SAMPLES):
            samples.append(megabytes(pid))

    with ThreadPoolExecutor(1) as pool:
        sampler = pool.submit(sample)
        try:
            yield samples
        finally:
            done.set()
    sampler.result()
