"""Keep Ctrl-C out of igraph, which can corrupt memory and abort when it is interrupted."""

import signal
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from types import FrameType


def receives_interrupts() -> bool:
    """Tell whether Ctrl-C would run a Python handler in this thread."""
    is_main = threading.current_thread() is threading.main_thread()
    return is_main and callable(signal.getsignal(signal.SIGINT))


@contextmanager
def interrupts_held() -> Iterator[None]:
    """Put off Ctrl-C until the block, or the decorated function, has ended."""
    if not receives_interrupts():
        yield
        return
    held: list[int] = []

    def hold(number: int, _: FrameType | None) -> None:
        held.append(number)

    handler = signal.signal(signal.SIGINT, hold)
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, handler)
        if held:
            signal.raise_signal(signal.SIGINT)
