"""joblib's worker processes, made to leave Ctrl-C to their parent and to end when it does."""

import ctypes
import multiprocessing.resource_tracker
import os
import signal
import sys
import threading
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from typing import Any, TypeVar

import joblib
import psutil

Item = TypeVar("Item")
Result = TypeVar("Result")

_PR_SET_PDEATHSIG = 1  # From linux/prctl.h.


@contextmanager
def map_on_workers(
    function: Callable[[Item], Result], items: Iterable[Item], n_jobs: int | None, **options: Any
) -> Iterator[Iterator[Result]]:
    """Yield an iterator of the results, in the order in which they finish.

    Leaving the block early kills the workers. `options` are those of ``joblib.Parallel``.
    """
    if n_jobs == 1:
        yield map(function, items)
        return
    in_main_thread = threading.current_thread() is threading.main_thread()
    with joblib.Parallel(
        n_jobs,
        return_as="generator_unordered",
        batch_size=1,
        initializer=_follow_parent,
        initargs=(os.getpid(), in_main_thread),
        **options,
    ) as parallel:
        with _children_deaf_to_interrupts():
            results = parallel(map(joblib.delayed(function), items))
        yield results


@contextmanager
def _children_deaf_to_interrupts() -> Iterator[None]:
    """Block SIGINT in the processes started here, which inherit the mask.

    A terminal sends Ctrl-C to the workers too. One that is still importing would print a traceback.
    """
    if sys.platform == "win32":
        yield
        return
    multiprocessing.resource_tracker.ensure_running()  # Starting it later would lift the block.
    before = signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, before)


def _follow_parent(parent: int, from_main_thread: bool) -> None:
    """Set up a worker to ignore Ctrl-C, and to end if its parent is killed."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=_exit_after, args=(parent,), daemon=True).start()
    # That thread cannot run while a baseline holds the GIL, so Linux is asked to do the killing.
    # It acts when the thread that started the worker ends, and only the main one lasts.
    if sys.platform == "linux" and from_main_thread:
        ctypes.CDLL(None).prctl(_PR_SET_PDEATHSIG, ctypes.c_ulong(signal.SIGKILL))
        if os.getppid() != parent:  # It died while this worker was starting.
            os._exit(1)


def _exit_after(parent: int) -> None:
    with suppress(psutil.NoSuchProcess):
        psutil.Process(parent).wait()
    os._exit(1)
