"""A graph whose vertices stand for groups of the original ones."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from ..algorithms.labels import sum_by_label
from ..linalg.buckets import Order
from ..linalg.csr import Csr
from ..linalg.quotient import quotient
from ..linalg.rows import inside_and_outside
from ..linalg.selection import submatrix, within_labels
from ..runtime.arrays import Floats, Indices, Offsets
from ..runtime.compilation import uncounted_kernel

# Vertices are shuffled as runs of consecutive ones, at least so many and at most so long. Shorter
# runs give a more random order, and more cache misses. Their length is a power of two.
_SHUFFLED_RUNS = 2**10
_LONGEST_RUN = 64

_ONE = np.ones(1)
_FACTORS = np.dtype([("out", np.float64), ("in", np.float64)])  # Together, for one cache miss.


class Level(NamedTuple):
    """A symmetric matrix, and for each vertex the quantities that add up when vertices merge.

    Attributes
    ----------
    matrix : Csr
        A, or A + Aᵀ if directed. The diagonal holds twice the weight inside each vertex.
    out_factor, in_factor : ndarray
        Modularity's null model expects a weight of `out_factor[u] * in_factor[v]` from u to v.
        They are the out- and in-strengths, the first times resolution / total weight. An
        undirected edge runs half each way. In the constant Potts model both count vertices.
    strength : ndarray
        The row sums of `matrix`, without the signs that the original edges had.
    size : ndarray
        The number of original vertices in each vertex.
    pinned : ndarray
        How many of those have a fixed label, which keeps the vertex from moving. Empty if none has.
    is_unweighted : bool
        Whether all entries of `matrix` are known to be 1.
    is_signed : bool
        Whether entries may be negative. The null model then expects p pᵀ of friends less q qᵀ of
        foes, which is the symmetric part of (p + q)(p − q)ᵀ: one pair of factors still serves.
    """

    matrix: Csr
    out_factor: Floats
    in_factor: Floats
    strength: Floats
    size: Floats
    pinned: Floats = np.empty(0)
    is_unweighted: bool = False
    is_signed: bool = False

    @classmethod
    def signed(cls, matrix: Csr, size: Floats, parts: Indices | None = None) -> "Level":
        """Return the level of a signed matrix, with a null model for each sign in each part."""
        strength, net = matrix.absolute().row_sums(), matrix.row_sums()
        parts = np.zeros(matrix.n, np.int32) if parts is None else parts
        friends, foes = (
            own / np.sqrt(np.maximum(sum_by_label(parts, own), np.finfo(float).tiny))[parts]
            for own in np.maximum([strength + net, strength - net], 0) / 2
        )
        return cls(matrix, (friends + foes) / 2, friends - foes, strength, size, is_signed=True)

    @property
    def n(self) -> int:
        """The number of vertices."""
        return self.size.size

    @property
    def cost(self) -> int:
        """The work of visiting each vertex once."""
        return self.size.size + self.matrix.indices.size

    @property
    def compact(self) -> "Level":
        """The level as kernels read it: if it is unweighted, with one entry for all."""
        return Level(Csr(*self.matrix[:2], _ONE), *self[1:]) if self.is_unweighted else self

    def aggregated(self, groups: Indices, count: int) -> "Level":
        """Return the level with one vertex per group."""

        def summed(quantity: Floats) -> Floats:
            return sum_by_label(groups, quantity, count)

        return self._derived(quotient(self.compact.matrix, groups, count), summed, False)

    @classmethod
    def side_by_side(cls, levels: Sequence["Level"]) -> "Level":
        """Return one level with these as its parts, so that one search serves them all."""
        firsts = np.cumsum([0, *(level.n for level in levels)], dtype=np.int32)
        matrices = [level.matrix for level in levels]
        matrix = Csr(
            np.r_[0, np.cumsum(np.concatenate([np.diff(part.indptr) for part in matrices]))],
            np.concatenate([part.indices + at for part, at in zip(matrices, firsts, strict=False)]),
            np.concatenate([part.data for part in matrices]),
        )
        out_factor, in_factor, strength, size = (
            np.concatenate(parts) for parts in zip(*(level[1:5] for level in levels), strict=True)
        )
        return cls(matrix, out_factor, in_factor, strength, size, is_signed=levels[0].is_signed)

    def at(self, resolution: float, of_foes: float | None = None) -> "Level":
        """Return the level whose null model expects so many times as much.

        Unless told otherwise, it expects as many times fewer foes: small clusters hold few.
        """
        if self.is_signed:
            of_foes = 1 / resolution if of_foes is None else of_foes
            friends = (self.out_factor + self.in_factor / 2) * resolution**0.5
            foes = (self.out_factor - self.in_factor / 2) * of_foes**0.5
            return self._replace(out_factor=(friends + foes) / 2, in_factor=friends - foes)
        return self._replace(out_factor=self.out_factor * resolution)

    def among(self, vertices: Offsets) -> "Level":
        """Return the level of these vertices, which keep their strengths."""
        matrix = submatrix(self.matrix, vertices)
        return self._derived(matrix, lambda quantity: quantity[vertices], self.is_unweighted)

    def _derived(
        self, matrix: Csr, derive: Callable[[Floats], Floats], is_unweighted: bool
    ) -> "Level":
        out_factor, in_factor, strength, size = map(derive, self[1:5])
        pinned = derive(self.pinned) if self.pinned.size else self.pinned
        return Level(
            matrix, out_factor, in_factor, strength, size, pinned, is_unweighted, self.is_signed
        )

    def singletons(self, labels: Indices) -> Indices:
        """Put each vertex into a cluster of its own, but for pinned ones that share a label."""
        alone = np.arange(self.n, dtype=np.int32)
        return np.where(self.pinned > 0, self.n + labels, alone) if self.pinned.size else alone

    def apart(self, labels: Indices) -> "Level":
        """Drop the edges between clusters, and give each cluster a null model of its own."""
        matrix = within_labels(self.matrix, labels)
        if self.is_signed:
            return Level.signed(matrix, self.size, labels)
        strength = matrix.row_sums()
        volumes = sum_by_label(labels, strength, 0)[labels]
        share = np.divide(strength, volumes, out=np.zeros(self.n), where=volumes > 0)
        return Level(
            matrix, share, strength / 2, strength, self.size, is_unweighted=self.is_unweighted
        )

    def modularity(self, labels: Indices) -> float:
        """Return the modularity that these labels give the original vertices."""
        inside = inside_and_outside(self.matrix, labels.astype(np.int32, copy=False))[0].sum()
        return float((inside - 2 * self.expected_inside(labels)) / self.strength.sum())

    def expected_inside(self, labels: Indices) -> float:
        """Return the weight that the null model expects inside the clusters."""
        factors = self.factors_by_label(labels.astype(np.int32, copy=False), labels.max() + 1)
        return float(np.einsum("i,i", factors["out"], factors["in"]))

    def factors_by_label(self, labels: Indices, count: int) -> np.ndarray:
        """Return a record for each cluster, with its factors "out" and "in"."""
        factors = np.zeros(count, _FACTORS)
        _add_factors(self.out_factor, self.in_factor, labels, factors)
        return factors

    def random_order(self, rng: np.random.Generator) -> Order:
        """Shuffle the vertices. On a large level, runs of consecutive ones stay together."""
        length = min(2 ** (self.n // (2 * _SHUFFLED_RUNS)).bit_length(), _LONGEST_RUN)
        starts = np.arange(0, self.n, length, dtype=np.int32)
        rng.shuffle(starts)
        return Order(starts, length)


@uncounted_kernel
def _add_factors(
    out_factor: Floats, in_factor: Floats, labels: Indices, factors: np.ndarray
) -> None:
    for vertex in range(labels.size):
        factors[np.uint32(labels[vertex])]["out"] += out_factor[vertex]
        factors[np.uint32(labels[vertex])]["in"] += in_factor[vertex]
