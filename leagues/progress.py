"""What long work shares: a replay, an import or a backup."""

import gc
from collections.abc import Callable, Iterator
from contextlib import contextmanager

Progress = Callable[[int, int], None]


def quietly(done: int, total: int) -> None:
    """Progress that nobody is watching."""


@contextmanager
def collector_paused() -> Iterator[None]:
    """Such work makes millions of tuples and no cycles, so Python's search for cycles is time lost."""
    gc.disable()
    try:
        yield
    finally:
        gc.enable()
