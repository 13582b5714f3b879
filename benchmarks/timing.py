"""Taking a time, and holding it against a target."""

import os
import statistics
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

ROOT = Path(__file__).resolve().parent.parent
MANAGE = [sys.executable, str(ROOT / "manage.py")]
FULL_RECOMPUTE = "Full recompute, time"


class Figure(NamedTuple):
    work: str
    value: float
    unit: str
    target: float | None = None

    @property
    def is_a_rate(self) -> bool:
        return self.unit == "R"

    @property
    def is_met(self) -> bool:
        return self.target is None or (self.value >= self.target if self.is_a_rate else self.value <= self.target)


class Bench:
    """One size's run. A machine's speed wanders, so each figure is held against a baseline taken straight after it."""

    def __init__(self, size: str, baselines: "subprocess.Popen[str]") -> None:
        self.size, self.baselines = size, baselines
        self.taken: dict[str, list[float]] = {"R": [], "P": []}

    def take(self, baseline: str) -> float:
        assert self.baselines.stdin and self.baselines.stdout
        print(baseline, file=self.baselines.stdin, flush=True)
        self.taken[baseline].append(float(self.baselines.stdout.readline()))
        return self.taken[baseline][-1]

    def usual(self, baseline: str) -> float:
        return statistics.median(self.taken[baseline])

    def rate(self, work: str, games: int, seconds: float, **targets: float) -> Figure:
        return Figure(work, games / seconds / self.take("R"), "R", targets.get(self.size))

    def pages(self, work: str, seconds: float, **targets: float) -> Figure:
        return Figure(work, seconds / self.take("P"), "P", targets.get(self.size))


@contextmanager
def bench_for(size: str) -> Iterator[Bench]:
    """The baselines have a process of their own, because they need other settings."""
    words = [sys.executable, "-m", "benchmarks.baselines"]
    with subprocess.Popen(words, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True, cwd=ROOT) as baselines:
        bench = Bench(size, baselines)
        for baseline in bench.taken:  # It is ready once it has answered.
            bench.take(baseline)
        yield bench


def everywhere(target: float) -> dict[str, float]:
    return dict.fromkeys(("club", "site", "huge"), target)


def median_time(work: Callable[[], object], times: int = 1, before: Callable[[], object] = lambda: None) -> float:
    taken = []
    for _ in range(times):
        before()
        start = time.perf_counter()
        work()
        taken.append(time.perf_counter() - start)
    return statistics.median(taken)


class Run(NamedTuple):
    seconds: float
    megabytes: float


def command(*arguments: object, **environment: str) -> Run:
    """A whole manage.py command, start-up included, with its peak memory."""
    start = time.perf_counter()
    # Through a small process, because a child's peak would otherwise start from this process's own.
    words = [sys.executable, "-m", "benchmarks.peak", *MANAGE, *map(str, arguments)]
    done = subprocess.run(words, env=os.environ | environment, capture_output=True, text=True, cwd=ROOT)
    if done.returncode:
        raise RuntimeError(f"{arguments} failed:\n{done.stderr}")
    return Run(time.perf_counter() - start, float(done.stdout))
