"""Keep k without hollowing clusters out.

Where modularity or the normalized cut would rather have fewer clusters, greedy moves drain the
surplus ones down to the single vertex that may not leave. That keeps k in name only. A search
that does so is repeated with a floor under each cluster's size. Floors are not set from the
outset, since a cluster may rightly shrink a long way: a small block, say, from an even start.
"""

from collections.abc import Callable, Iterator
from dataclasses import replace
from itertools import filterfalse

import numpy as np

from ..runtime.arrays import Indices, Offsets
from .engine import Engine

# The share of its size that a cluster keeps under a floor. Lower values reach a better score, but
# leave clusters that are ever less like communities.
_KEPT_SHARE = 0.5


def without_hollowing(
    search: Callable[[Engine, Indices], Iterator[Indices]], engine: Engine, labels: Indices
) -> Iterator[Indices]:
    """Yield what `search` finds, but never more clusters of one vertex than `labels` has."""
    # A likelihood never gains from fewer blocks, so a block of one is a finding, such as a hub.
    if (k := engine.k) is None or engine.objective.is_likelihood:
        yield from search(engine, labels)
        return

    def sizes(labels: Indices) -> Offsets:
        return np.bincount(labels, minlength=k)[:k]

    allowed = np.count_nonzero(sizes(labels) == 1)

    def is_hollowed(labels: Indices) -> bool:
        return bool(np.count_nonzero(sizes(labels) == 1) > allowed)

    for found in search(engine, labels):
        if is_hollowed(found):
            floors = np.maximum(np.ceil(_KEPT_SHARE * sizes(labels)), np.minimum(sizes(labels), 2))
            floored = replace(engine, min_sizes=floors)
            yield from filterfalse(is_hollowed, search(floored, labels))
            return
        labels = found
        yield found
