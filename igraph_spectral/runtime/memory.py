"""Refuse work that cannot fit, before it starts."""

from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

_ALWAYS_FITS = 2**26  # Asking the system takes longer than work that needs fewer bytes.
_OWN_CGROUPS, _CGROUP_ROOT = Path("/proc/self/cgroup"), Path("/sys/fs/cgroup")


class TooLargeError(ValueError, MemoryError):
    """The input asks for more memory than the process can get."""


def available_memory() -> int:
    """Return the bytes that the machine, the container or job, and `ulimit` still allow."""
    import psutil

    process = psutil.Process()
    used = process.memory_info()
    room = [psutil.virtual_memory().available]
    for file in _cgroup_limit_files():
        with suppress(OSError, ValueError):  # No such file, or "max" for no limit.
            room.append(int(file.read_text()) - used.rss)
    if psutil.LINUX:
        for resource, taken in ((psutil.RLIMIT_AS, used.vms), (psutil.RLIMIT_DATA, used.data)):
            limit = process.rlimit(resource)[0]
            if limit != psutil.RLIM_INFINITY:
                room.append(limit - taken)
    return max(min(room), 0)


def _cgroup_limit_files() -> Iterator[Path]:
    """Yield the limits of this process's control group and those above it, as Slurm nests them."""
    for line in _OWN_CGROUPS.read_text().splitlines() if _OWN_CGROUPS.exists() else ():
        _, controllers, group = line.split(":", 2)
        own = Path(group.lstrip("/"))
        for folder in (own, *own.parents):
            if not controllers:
                yield _CGROUP_ROOT / folder / "memory.max"
            elif "memory" in controllers.split(","):  # Version 1.
                yield _CGROUP_ROOT / "memory" / folder / "memory.limit_in_bytes"


def require_memory(needed: float, what: str, remedy: str) -> None:
    """Raise `TooLargeError` if `what`, which takes `needed` bytes, cannot fit."""
    if needed > _ALWAYS_FITS:
        refuse_beyond(available_memory(), "memory", needed, what, remedy)


def refuse_beyond(available: int, kind: str, needed: float, what: str, remedy: str) -> None:
    """Raise `TooLargeError` if `what` needs more than the available bytes of a kind of memory."""
    if needed > available:
        raise TooLargeError(
            f"{what} needs about {needed / 1e9:,.1f} GB of {kind}, but the limit is the "
            f"{available / 1e9:,.1f} GB available; {remedy}"
        )
