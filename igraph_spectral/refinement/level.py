"""A graph whose vertices stand for groups of the original ones."""

from typing import NamedTuple

import numpy as np

from ..linalg.csr import Csr
from ..linalg.quotient import quotient
from ..linalg.selection import submatrix, within_labels
from ..runtime.arrays import Floats, Indices, Offsets
from ..runtime.compilation import kernel

# Vertices are shuffled as this many runs of consecutive ones. More runs give a more random order,
# and more cache misses.
_SHUFFLED_RUNS = 2**10


class Level(NamedTuple):
    """A symmetric matrix, and for each vertex the quantities that add up when vertices merge.

    Attributes
    ----------
    matrix : Csr
        A, or A + Aᵀ if directed. The diagonal holds twice the weight inside each vertex.
    out_factor, in_factor : ndarray
        Modularity's null model expects a weight of `out_factor[u] * in_factor[v]` from u to v.
        They are the out- and in-strengths, the first times resolution / total weight. An
        undirected edge runs half each way.
    strength : ndarray
        The row sums of `matrix`.
    size : ndarray
        The number of original vertices in each vertex.
    pinned : ndarray
        How many of those have a fixed label, which keeps the vertex from moving. Empty if none has.
    """

    matrix: Csr
    out_factor: Floats
    in_factor: Floats
    strength: Floats
    size: Floats
    pinned: Floats = np.empty(0)

    @property
    def n(self) -> int:
        """The number of vertices."""
        return self.matrix.n

    @property
    def cost(self) -> int:
        """The work of visiting each vertex once."""
        return self.n + self.matrix.indices.size

    def aggregated(self, groups: Indices, count: int) -> "Level":
        """Return the level with one vertex per group."""
        sums = (sum_by_label(groups, quantity, count) for quantity in self[1:] if quantity.size)
        return Level(quotient(self.matrix, groups, count), *sums)

    def among(self, vertices: Offsets) -> "Level":
        """Return the level of these vertices, which keep their strengths."""
        return Level(
            submatrix(self.matrix, vertices),
            *(quantity[vertices] for quantity in self[1:] if quantity.size),
        )

    def singletons(self, labels: Indices) -> Indices:
        """Put each vertex into a cluster of its own, but for pinned ones that share a label."""
        alone = np.arange(self.n, dtype=np.int32)
        return np.where(self.pinned > 0, self.n + labels, alone) if self.pinned.size else alone

    def apart(self, labels: Indices) -> "Level":
        """Drop the edges between clusters, and give each cluster a null model of its own."""
        matrix = within_labels(self.matrix, labels)
        strength = matrix.row_sums()
        volumes = sum_by_label(labels, strength, 0)[labels]
        share = np.divide(strength, volumes, out=np.zeros(self.n), where=volumes > 0)
        return Level(matrix, share, strength / 2, strength, self.size)

    def modularity(self, labels: Indices) -> float:
        """Return the modularity that these labels give the original vertices."""
        clusters = self.aggregated(*renumber(labels))
        blocks = clusters.matrix
        inside = blocks.data[blocks.rows() == blocks.indices].sum()
        return float(
            (inside - 2 * clusters.out_factor @ clusters.in_factor) / clusters.strength.sum()
        )

    def random_order(self, rng: np.random.Generator) -> Indices:
        """Shuffle the vertices. On a large level, runs of consecutive ones stay together."""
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
    """Return the sum of the values for each label."""
    return np.asarray(np.bincount(labels, values, count), np.float64)


def labels_of_groups(labels: Indices, groups: Indices, count: int) -> Indices:
    """Return the label that the members of each group share."""
    shared = np.empty(count, np.int32)
    shared[groups] = labels
    return shared


def rank_in_run(keys: np.ndarray) -> Offsets:
    """Number the equal keys of a sorted array from 0."""
    return np.arange(keys.size) - np.searchsorted(keys, keys)
