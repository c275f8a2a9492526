"""Seed igraph, whose generator is global, without touching the state of `random`."""

import os
import random
import threading
from collections.abc import Iterator
from contextlib import contextmanager

import igraph as ig


class _Generator:
    """The random generator of igraph, which one thread at a time may replace."""

    def __init__(self) -> None:
        self.lock = threading.RLock()
        self.replaced = False

    @contextmanager
    def seeded(self, seed: int) -> Iterator[None]:
        with self.lock:
            self.replaced = True
            ig.set_random_number_generator(random.Random(seed))
            try:
                yield
            finally:
                self.restore_default()

    def restore_default(self) -> None:
        """Go back to the `random` module: igraph cannot tell which generator it had before."""
        ig.set_random_number_generator(random)
        self.replaced = False

    def after_fork(self) -> None:
        """In a forked child, release the lock and generator that another thread may have held."""
        self.lock = threading.RLock()
        if self.replaced:
            self.restore_default()


_generator = _Generator()
seeded_igraph = _generator.seeded

if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_generator.after_fork)
