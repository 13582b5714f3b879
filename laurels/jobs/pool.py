"""The worker's threads. Each kind of task has its own, so no number of long jobs can keep a league's tables waiting."""

from collections import defaultdict
from functools import cached_property

from celery.concurrency.base import BasePool
from celery.concurrency.thread import TaskPool


class Pool(BasePool):
    body_can_be_buffer, signal_safe = TaskPool.body_can_be_buffer, TaskPool.signal_safe

    @cached_property
    def pools(self) -> dict[object, TaskPool]:
        return defaultdict(lambda: TaskPool(self.limit))

    def on_apply(self, target: object, args: tuple[object, ...], *rest: object, **options: object) -> object:
        task_name = args[0]
        return self.pools[task_name].on_apply(target, args, *rest, **options)  # type: ignore[arg-type]

    def on_stop(self) -> None:
        for pool in self.pools.values():
            pool.on_stop()
