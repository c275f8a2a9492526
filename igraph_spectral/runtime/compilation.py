"""The one way that kernels are compiled."""

import gc
import logging
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
from numba.core import event

from .sources import source_digest

Function = TypeVar("Function", bound=Callable[..., Any])

_OPTIONS: dict[str, Any] = {"nogil": True, "error_model": "numpy", "no_cfunc_wrapper": True}


def kernel(function: Function) -> Function:
    """Compile a serial function that releases the GIL, on first use, and cache it on disk.

    Serial kernels on a thread pool survive `fork` and callers' threads; `parallel=True` does not.
    """
    compiled: Any = numba.njit(**_OPTIONS)(function)
    with suppress(RuntimeError, OSError):  # No cache to write, or no source: compile each time.
        digest = source_digest(Path(function.__code__.co_filename))
        compiled.enable_caching()
        # numba looks only at the kernel's own file, but drops a cache of another version unread.
        compiled._cache._cache_file._version += digest
    return cast(Function, compiled)


def uncounted_kernel(function: Function) -> Function:
    """Compile a kernel that allocates nothing, without numba's reference counting.

    Handing tuples of arrays to helpers otherwise costs atomic operations, and most of the time.
    """
    compiled = kernel(function)
    compiled.targetoptions["_nrt"] = False  # type: ignore[attr-defined]
    return compiled


def inline(function: Function) -> Function:
    """Compile a small helper into the kernels that call it."""
    return cast(Function, numba.njit(inline="always", error_model="numpy")(function))


def uncounted_inline(function: Function) -> Function:
    """Compile a helper of an `uncounted_kernel` once, and let LLVM copy it into its callers.

    For helpers with loops, that compiles faster than `inline`, which can also fail on them.
    """
    options: Any = {"forceinline": True, "_nrt": False, "no_cpython_wrapper": True}
    return cast(Function, numba.njit(**_OPTIONS, **options)(function))


class _CompilationNotice(event.Listener):
    """Say once why the first call waits."""

    said = False

    def on_start(self, started: event.Event) -> None:
        if not self.said and _is_ours(started):
            self.said = True
            logging.getLogger("igraph_spectral").warning(
                "igraph_spectral is compiling kernels for this machine. This takes some seconds; "
                "later runs load them from the cache."
            )

    def on_end(self, ended: event.Event) -> None:
        pass


class _CollectorPause(event.Listener):
    """Hold Python's cyclic collector while a kernel compiles: it would take a tenth of the time.

    numba compiles under a global lock, so the depth needs none of its own.
    """

    depth, was_enabled = 0, False

    def on_start(self, started: event.Event) -> None:
        if _is_ours(started):
            self.was_enabled = self.was_enabled if self.depth else gc.isenabled()
            self.depth += 1
            gc.disable()

    def on_end(self, ended: event.Event) -> None:
        if _is_ours(ended):
            self.depth -= 1
            if self.was_enabled and not self.depth:
                gc.enable()


def _is_ours(compilation: event.Event) -> bool:
    return (compilation.data["dispatcher"].py_func.__module__ or "").startswith("igraph_spectral.")


event.register("numba:compile", _CompilationNotice())
event.register("numba:compile", _CollectorPause())
