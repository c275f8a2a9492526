"""Hold BLAS to one thread while any call of this package runs.

Idle BLAS threads spin against ours, and their number would change the rounding of results.
The setting is global to the process, so overlapping calls share one limit.
"""

import os
import threading
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from functools import cache
from typing import Any

import scipy.linalg  # noqa: F401 (loads SciPy's BLAS, so that the controller finds it)
from threadpoolctl import ThreadpoolController


@cache
def _blas_libraries() -> ThreadpoolController:
    return ThreadpoolController().select(user_api="blas")


def _then_hand_over() -> AbstractContextManager[Any]:
    """Let another thread change the limit next.

    threadpoolctl 3.8 ignores all threads but the last to set one, until that leaves a `with` block.
    """
    return _blas_libraries().select(user_api=[]).limit()


class _SharedLimit:
    def __init__(self) -> None:
        self.lock = threading.Lock()
        self.holders = 0
        self.limiter: Any = None

    @contextmanager
    def hold(self) -> Iterator[None]:
        with self.lock:
            if self.holders == 0:
                with _then_hand_over():
                    self.limiter = _blas_libraries().limit(limits=1)
            self.holders += 1
        try:
            yield
        finally:
            with self.lock:
                self.holders -= 1
                if self.holders == 0:
                    with _then_hand_over():
                        self.limiter.restore_original_limits()

    def renew_lock(self) -> None:
        """Replace a lock that another thread may have held when the process forked."""
        self.lock = threading.Lock()


_limit = _SharedLimit()
serial_blas = _limit.hold

if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_limit.renew_lock)
