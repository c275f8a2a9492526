"""The seed, threads and progress bar of one public call."""

from collections import deque
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager
from dataclasses import dataclass
from functools import cache, reduce
from typing import Any, TypeVar

import numpy as np

from .arguments import check_integer, check_seed
from .arrays import Floats
from .blas import serial_blas
from .progress import Progress

Item = TypeVar("Item")
Result = TypeVar("Result")

NUMBERS_PER_TASK = 2**18  # Rows of a dense block that stay in cache, and outweigh a handover.


def thread_count(threads: int | None) -> int:
    """Return `threads`, or for `None` the number of cores that the process may use."""
    if threads is not None:
        return check_integer("threads", threads, 1)
    return _usable_cores()


@cache
def _usable_cores() -> int:
    """Count once: reading a container's quota takes longer than clustering a small graph."""
    import joblib

    return joblib.cpu_count()


def spans(count: int, size: int) -> list[slice]:
    """Cut `range(count)` into equal slices of at most `size`.

    The cuts never depend on the number of threads, so sums over them round the same way.
    """
    tasks = max(1, -(-count // max(size, 1)))
    return [slice(count * i // tasks, count * (i + 1) // tasks) for i in range(tasks)]


@dataclass(frozen=True)
class Run:
    """What the stages of one call share. Make one with `start_run`."""

    seed: int
    threads: int
    progress: Progress
    _pool: ThreadPoolExecutor

    def rng(self, *stream: int) -> np.random.Generator:
        """Return a new generator that depends only on the seed and on `stream`."""
        return np.random.default_rng([self.seed, *stream])

    def map(self, function: Callable[[Item], Result], items: Sequence[Item]) -> list[Result]:
        """Apply `function` to the items on the run's threads, and keep their order.

        The calling thread works too, so calls may nest and Ctrl-C is seen between items.
        """
        if self.threads == 1 or len(items) == 1:
            return [function(item) for item in items]
        results: list[Any] = [None] * len(items)
        waiting = iter(range(len(items)))

        def work() -> None:
            try:
                for index in waiting:
                    results[index] = function(items[index])
            finally:
                deque(waiting, maxlen=0)  # After a failure, leave the others nothing to start.

        helpers = [self._pool.submit(work) for _ in range(min(self.threads, len(items)) - 1)]
        work()
        for helper in helpers:
            if not helper.cancel():
                helper.result()
        return results

    def sum(self, function: Callable[[Item], Floats], items: Sequence[Item]) -> Floats:
        """Add up the results of `map`, in the order of the items."""
        return reduce(np.add, self.map(function, items))


@contextmanager
def start_run(
    seed: int | None = 0, threads: int | None = None, progress: bool | None = False
) -> Iterator[Run]:
    """Check the three common options and yield their `Run`.

    The pool lives for one call only, so a forked child never inherits dead threads.
    """
    seed, threads = check_seed(seed), thread_count(threads)
    with (
        closing(Progress(progress)) as bar,
        serial_blas(),
        ThreadPoolExecutor(max(threads - 1, 1)) as pool,
    ):
        yield Run(seed, threads, bar, pool)
