"""A graph whose vertices stand for groups of the original ones."""

from typing import NamedTuple

import numpy as np

from ..linalg.csr import Csr
from ..linalg.quotient import quotient
from ..runtime.arrays import Floats, Indices
from ..runtime.compilation import kernel

_SHUFFLED_RUNS = 2**10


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
        sums = (sum_by_label(groups, quantity, count) for quantity in self[1:])
        return Level(quotient(self.matrix, groups, count), *sums)

    def modularity(self, labels: Indices) -> float:
        """Return the modularity that these labels give the original vertices."""
        clusters = self.merged(*renumber(labels))
        blocks = clusters.matrix
        inside = blocks.data[blocks.rows() == blocks.indices].sum()
        return float((inside - 2 * clusters.sent @ clusters.received) / clusters.strength.sum())

    def random_order(self, rng: np.random.Generator) -> Indices:
        """Shuffle the vertices; many of them only in runs, so that memory is read in sequence."""
        length = 1 + self.n // _SHUFFLED_RUNS
        starts = np.arange(0, self.n, length, dtype=np.int32)
        rng.shuffle(starts)
        order: np.ndarray = (starts[:, None] + np.arange(length, dtype=np.int32)).ravel()
        return order[order < self.n]


def renumber(labels: np.ndarray) -> tuple[Indices, int]:
    """Close the gaps between labels, and count those in use."""
    labels = labels.astype(np.int32)
    return labels, _close_gaps(labels, np.zeros(labels.max() + 1, np.int32))


@kernel
def _close_gaps(labels: Indices, numbers: Indices) -> int:
    for vertex in range(labels.size):
        numbers[np.uint32(labels[vertex])] = 1
    count = 0
    for label in range(numbers.size):
        numbers[label], count = count, count + numbers[label]
    for vertex in range(labels.size):
        labels[vertex] = numbers[np.uint32(labels[vertex])]
    return count


def sum_by_label(labels: Indices, values: Floats, count: int) -> Floats:
    """Return the sum of the values that bear each label."""
    return np.asarray(np.bincount(labels, values, count), np.float64)


def labels_of_groups(labels: Indices, groups: Indices, count: int) -> Indices:
    """Return the label that the members of each group share."""
    shared = np.empty(count, np.int32)
    shared[groups] = labels
    return shared
