"""Run a command, and turn whatever stops it into one line and an exit status."""

import os
import sys
import warnings
from argparse import Namespace
from collections.abc import Sequence
from contextvars import copy_context
from functools import partial
from importlib import import_module

from .messages import as_option, complain
from .options import build_parser

_INTERRUPTED, _PIPE_CLOSED = 130, 141  # What a shell reports for SIGINT and SIGPIPE.


def main(arguments: Sequence[str] | None = None) -> int:
    """Run the command line, and return its exit status."""
    options = build_parser().parse_args(arguments)
    try:
        copy_context().run(_run, options)
        sys.stdout.flush()
    except KeyboardInterrupt:
        return _INTERRUPTED
    except BrokenPipeError:
        # Python flushes once more as it exits, which would fail again.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return _PIPE_CLOSED
    except OSError as error:
        complain("error", f"{error.filename}: {error.strerror}" if error.filename else error)
        return 1
    except (ValueError, ImportError, MemoryError) as error:
        complain("error", str(error) or "out of memory")
        return 1
    return 0


def _run(options: Namespace) -> None:
    from ..runtime.arguments import argument_spelling  # It loads NumPy, which --help does without.

    argument_spelling.set(partial(as_option, options))
    with warnings.catch_warnings():
        warnings.showwarning = lambda message, *_, **__: complain("warning", message)
        _import_igraph_without_matplotlib()
        options.run(options)


def _import_igraph_without_matplotlib() -> None:
    """Keep igraph from importing pyplot, a quarter of a short run, for drawing that goes unused."""
    if "matplotlib" not in sys.modules:
        sys.modules["matplotlib"] = None  # type: ignore[assignment]
        try:
            import_module("igraph")
        finally:
            del sys.modules["matplotlib"]
