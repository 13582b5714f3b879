"""What long work shares: a replay, an import or a backup."""

import gc
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import TypeVar

T = TypeVar("T")
Progress = Callable[[int, int], None]
BATCH = 5_000


def quietly(done: int, total: int) -> None:
    """Progress that nobody is watching."""


def batches(items: Sequence[T], size: int | None = None) -> Iterator[Sequence[T]]:
    """So that memory does not grow with the size of the work."""
    size = size or BATCH
    return (items[start : start + size] for start in range(0, len(items), size))


@contextmanager
def collector_paused() -> Iterator[None]:
    """Such work makes millions of objects and drops few cycles, so Python's search for them is time lost."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()
