"""The `precompile` command."""

import argparse
import logging
from argparse import Namespace
from collections.abc import Callable
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from .messages import inform

_SUMMARY = "compile all kernels now, so that no later call waits for that"
_MOST_PROCESSES = 6  # Each takes 400 MB, and more would wait for the same few kernels.


def add_command(commands: Any) -> None:
    """Add the command, which reads no graph."""
    command: argparse.ArgumentParser = commands.add_parser(
        "precompile", help=_SUMMARY, description=f"{_SUMMARY}."
    )
    command.add_argument("--threads", type=int, metavar="N", help="default: all cores")
    command.set_defaults(run=run)


def run(options: Namespace) -> None:
    """Fill numba's cache."""
    from ..comparison.workers import map_on_workers
    from ..runtime.kernels import KERNELS, has_compiler
    from ..runtime.run import thread_count
    from .warm_up import all_jobs

    processes = min(thread_count(options.threads), _MOST_PROCESSES)
    if not has_compiler():
        raise ValueError("NUMBA_DISABLE_JIT is set, which forbids compiling; unset it")
    if (folder := KERNELS[0].cache.folder) is None:
        raise ValueError("there is nowhere to keep the kernels; set NUMBA_CACHE_DIR to a folder")
    inform("compiling, which takes a minute or two with an empty cache")
    # The compiler keeps hundreds of MB. joblib takes such growth after a worker's first task for a
    # leak, and replaces the worker with a warning. So each gets one task, and takes its jobs there.
    with TemporaryDirectory() as claims:
        work = partial(_take_jobs, all_jobs())
        with map_on_workers(work, [Path(claims)] * processes, processes) as ended:
            list(ended)
    # numba has a folder for each of the package's, inside that or side by side.
    print(f"all kernels are in {folder.parents[1 if folder.name == '__pycache__' else 0]}")


def _take_jobs(jobs: list[Callable[[], object]], claims: Path) -> None:
    for number, job in enumerate(jobs):
        try:
            (claims / str(number)).touch(exist_ok=False)
        except FileExistsError:
            continue
        _compiled(job)


def _compiled(job: Callable[[], object]) -> None:
    from ..runtime.kernels import compiled_only

    logger = logging.getLogger("igraph_spectral")
    was_disabled, logger.disabled = logger.disabled, True  # The command has said that it compiles.
    try:
        with compiled_only():
            job()
    finally:
        logger.disabled = was_disabled
