"""A graph whose vertices stand for groups of the original ones."""

from typing import NamedTuple

import numpy as np

from ..linalg.csr import Csr
from ..linalg.quotient import quotient
from ..runtime.arrays import Floats, Indices

_SHUFFLED_RUNS = 2**12


class Level(NamedTuple):
    """A symmetric matrix, and for each vertex the quantities that add up when vertices merge.

    The modularity's null model expects `sent[u] * received[v] + sent[v] * received[u]` of weight
    between u and v, which holds for directed and undirected graphs alike.
    """

    matrix: Csr
    sent: Floats
    received: Floats
    strength: Floats
    size: Floats

    @property
    def n(self) -> int:
        """The number of vertices."""
        return self.matrix.n

    @property
    def cost(self) -> int:
        """The work of visiting each vertex once."""
        return self.n + self.matrix.indices.size

    def merged(self, groups: Indices, count: int) -> "Level":
        """Return the level with one vertex per group."""
        sums = (np.bincount(groups, quantity, count) for quantity in self[1:])
        return Level(quotient(self.matrix, groups, count), *sums)

    def random_order(self, rng: np.random.Generator) -> Indices:
        """Shuffle the vertices; many of them only in runs, so that memory is read in sequence."""
        length = 1 + self.n // _SHUFFLED_RUNS
        starts = rng.permutation(np.arange(0, self.n, length, dtype=np.int32))
        order = (starts[:, None] + rng.permutation(length).astype(np.int32)).ravel()
        return order[order < self.n]


def renumber(labels: Indices) -> tuple[Indices, int]:
    """Close the gaps between labels, and count those in use."""
    used = np.zeros(labels.max() + 1, np.int32)
    used[labels] = 1
    number = np.cumsum(used, dtype=np.int32) - 1
    return number[labels], int(number[-1]) + 1


def labels_of_groups(labels: Indices, groups: Indices, count: int) -> Indices:
    """Return the label that the members of each group share."""
    shared = np.empty(count, np.int32)
    shared[groups] = labels
    return shared
