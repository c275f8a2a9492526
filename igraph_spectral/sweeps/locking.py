"""Let sweeps that share a file take turns."""

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path


@contextmanager
def locked(path: Path) -> Iterator[None]:
    """Create the file if it is missing, and hold its advisory lock where the system has those."""
    path.open("ab").close()
    if sys.platform == "win32":
        yield
        return
    import fcntl

    while True:
        with path.open("ab") as file:
            with suppress(OSError):  # Some network file systems have no locks.
                fcntl.flock(file, fcntl.LOCK_EX)
            # Whoever held the lock before may have put a new file in this one's place.
            if os.path.samestat(os.fstat(file.fileno()), path.stat()):
                yield
                return
