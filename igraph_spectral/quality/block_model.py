"""The planted partition model, and the description length that judges partitions by it.

The weight between vertices u and v is expected to be d(u) d(v) times a rate: one rate inside each
cluster, and one between clusters. Loops say nothing about groups, so the model leaves them out.
"""

from functools import partial
from math import log
from typing import NamedTuple

import numpy as np
from scipy.special import gammaln, xlogy

from ..graphs.labels import Clusters
from ..graphs.network import Network
from ..linalg.csr import Csr
from ..linalg.rows import inside_and_outside, map_rows
from ..runtime.arrays import Floats, Indices, Offsets
from ..runtime.compilation import kernel

_ROUNDING = 1e-9  # A share of the total weight that subtraction may leave behind.


class Fit(NamedTuple):
    """The sums that the model needs of a partition, one entry per cluster.

    Attributes
    ----------
    observed : ndarray
        The weight inside, counted in independent edges.
    shares, squares : ndarray
        The sum of the members' shares of the total strength, and that of their squares.
    sizes : ndarray
        The members. One whose edges weigh less than one independent edge counts for that weight
        only: it can explain no more, so its label must cost no more.
    total : float
        The weight of the whole graph, counted in independent edges.
    pairs : float
        The sum of share(u) · share(v) over the graph's pairs of distinct vertices.
    """

    observed: Floats
    shares: Floats
    squares: Floats
    sizes: Floats
    total: float
    pairs: float

    @property
    def expected(self) -> Floats:
        """The weight inside each cluster that the degrees alone would lead to expect."""
        return np.maximum(self.shares**2 - self.squares, 0) * (self.total / self.pairs)

    @property
    def is_cut(self) -> bool:
        """Whether any edge runs between clusters."""
        return bool(self.total - self.observed.sum() > _ROUNDING * self.total)

    @property
    def rate_inside(self) -> float:
        """The weight inside all clusters, over the expected. Half an edge keeps it finite."""
        return float((self.observed.sum() + 0.5) / (self.expected.sum() + 0.5))

    @property
    def rate_between(self) -> float:
        """The weight between clusters, over the expected. Half an edge keeps it positive."""
        observed = max(self.total - self.observed.sum(), 0.0)
        return float((observed + 0.5) / (max(self.total - self.expected.sum(), 0.0) + 0.5))

    @property
    def resolution(self) -> float:
        """Where modularity ranks partitions as these two rates do (Newman 2016)."""
        inside, between = self.rate_inside, self.rate_between
        return (inside - between) / log(inside / between) if inside > between else 1.0

    @property
    def log_likelihood(self) -> float:
        """Relative to one cluster. A cluster that is sparser than chance earns nothing."""
        expected = self.expected
        dense = (self.observed > expected) & (expected > 0)
        observed, expected = self.observed[dense], expected[dense]
        rest, expected_rest = max(self.total - observed.sum(), 0.0), self.total - expected.sum()
        if expected_rest <= _ROUNDING * self.total:
            return 0.0
        return float(xlogy(observed, observed / expected).sum() + xlogy(rest, rest / expected_rest))

    @property
    def model_cost(self) -> float:
        """The nats that name the sizes, then the labels, then the rates."""
        sizes = self.sizes[self.sizes > 0]
        n, k = sizes.sum(), sizes.size
        if k <= 1:
            return 0.0
        of_sizes = gammaln(max(n, k)) - gammaln(k) - gammaln(max(n - k, 0) + 1)
        of_labels = gammaln(n + 1) - gammaln(sizes + 1).sum()
        return float(of_sizes + of_labels + np.log1p(self.observed).sum() / 2)

    @property
    def description_length(self) -> float:
        """In nats, relative to one cluster."""
        return self.model_cost - self.log_likelihood


class BlockModel:
    """The model of one loop-free symmetric matrix, which can be fitted to any partition.

    Attributes
    ----------
    unit : float
        The weight that counts as one independent edge: the dispersion of the weights around what
        the degrees predict. It is about 1 in a sparse unweighted graph.
    degrees : ndarray
        The strengths in that unit.
    """

    def __init__(self, matrix: Csr, strength: Floats, unit: float | None = None) -> None:
        self.matrix, self._volume = matrix, float(strength.sum())
        self._shares = strength / self._volume
        self._squares = self._shares**2
        self._pairs = max(float(self._shares @ (1 - self._shares)), _ROUNDING)
        self.unit = unit or self._dispersion()
        self.degrees = strength / self.unit
        self._counts = np.minimum(self.degrees, 1)

    @classmethod
    def of(cls, network: Network) -> "BlockModel":
        """Return the model of a conditioned network that has edges."""
        return cls(network.symmetric, network.strength)

    def fit(self, clusters: Clusters) -> Fit:
        """Sum the graph by cluster; unassigned vertices count as one more."""
        inside, _ = inside_and_outside(self.matrix, clusters.labels)
        return self.fit_given(clusters, np.bincount(clusters.labels, inside, clusters.size))

    def fit_given(self, clusters: Clusters, inside: np.ndarray) -> Fit:
        """Return `fit`, given the sum of each cluster's diagonal block of the matrix."""
        sums = (
            np.bincount(clusters.labels, values, clusters.size).astype(np.float64, copy=False)
            for values in (self._shares, self._squares, self._counts)
        )
        shares, squares, sizes = sums
        total = self._volume / self.unit / 2
        return Fit(inside / self.unit / 2, shares, squares, sizes, total, self._pairs)

    def _dispersion(self) -> float:
        """Return Σ(w − expected)² / Σ expected over all pairs, but at most Σw² / Σw."""
        sum_rows = partial(_sum_squares, *self.matrix, self._shares, self._volume)
        squares, products = np.sum(map_rows(sum_rows, self.matrix), axis=0)
        expected_squares = self._squares @ (self._squares.sum() - self._squares)
        residual = squares - 2 * products / self._pairs + expected_squares / self._pairs**2
        return self._volume * float(np.clip(residual, _ROUNDING * squares, squares))


@kernel
def _sum_squares(
    indptr: Offsets,
    indices: Indices,
    data: Floats,
    shares: Floats,
    volume: float,
    first: int,
    stop: int,
) -> tuple[float, float]:
    """Return Σw² and Σ w · share(u) · share(v), with the weights divided by `volume`."""
    squares = products = 0.0
    for row in range(first, stop):
        weighted = 0.0
        for entry in range(np.uint64(indptr[row]), np.uint64(indptr[row + 1])):
            weight = data[entry] / volume
            squares += weight * weight
            weighted += weight * shares[np.uint32(indices[entry])]
        products += shares[row] * weighted
    return squares, products
