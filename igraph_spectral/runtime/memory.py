"""Refuse work that cannot fit, before it starts."""

from contextlib import suppress
from pathlib import Path

_ALWAYS_FITS = 2**26
_CGROUP_LIMITS = ("/sys/fs/cgroup/memory.max", "/sys/fs/cgroup/memory/memory.limit_in_bytes")


class TooLargeError(ValueError, MemoryError):
    """The input asks for more memory than the process can get."""


def available_memory() -> int:
    """Return the bytes that the machine, the container and `ulimit` still allow this process."""
    import psutil

    process = psutil.Process()
    used = process.memory_info()
    room = [psutil.virtual_memory().available]
    for path in _CGROUP_LIMITS:
        with suppress(OSError, ValueError):  # No such file, or "max" for no limit.
            room.append(int(Path(path).read_text()) - used.rss)
    if psutil.LINUX:
        for resource, taken in ((psutil.RLIMIT_AS, used.vms), (psutil.RLIMIT_DATA, used.data)):
            limit = process.rlimit(resource)[0]
            if limit != psutil.RLIM_INFINITY:
                room.append(limit - taken)
    return max(min(room), 0)


def require_memory(needed: float, what: str, remedy: str) -> None:
    """Raise `TooLargeError` if `what`, which takes `needed` bytes, cannot fit."""
    if needed > _ALWAYS_FITS and needed > (available := available_memory()):
        raise TooLargeError(
            f"{what} needs about {needed / 1e9:,.1f} GB of memory, but the limit is the "
            f"{available / 1e9:,.1f} GB available; {remedy}"
        )
