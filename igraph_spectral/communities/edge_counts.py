"""Read weights as numbers of edges, for a model that weighs each vertex's evidence.

A vertex counts as having (Σw)² / Σw² edges, because the mean over that many varies as much as its
weighted mean does. So a small airport's few passengers say as much as a hub's many.
"""

from typing import NamedTuple

import numpy as np
from scipy.special import rel_entr

from ..linalg.csr import Csr
from ..runtime.arrays import Floats, Indices
from ..runtime.compilation import uncounted_kernel


class Counted(NamedTuple):
    """A symmetric matrix, and for each vertex its edges without loops."""

    matrix: Csr
    unit: Floats  # The weight that counts as one edge.
    degree: Floats
    inside: Floats  # The part of the degree that stays in the vertex's cluster.
    popularity: Floats  # The degree, with each edge in the unit of its other end.

    def sums(self, labels: Indices, k: int) -> Floats:
        """Return each cluster's size, degree, inside degree and popularity."""
        columns = (None, self.degree, self.inside, self.popularity)
        return np.column_stack([np.bincount(labels, column, k) for column in columns])


def count_edges(matrix: Csr, labels: Indices, k: int) -> Counted:
    """Take the weights or their logarithms, whichever tells the clusters apart better."""
    plain = _counted(matrix, labels)
    if not matrix.data.size or matrix.data.min() == matrix.data.max():
        return plain
    logarithms = np.log(matrix.data)
    relative = np.exp((logarithms - logarithms.mean()).clip(-99, 99))  # To the geometric mean.
    damped = _counted(matrix._replace(data=np.log1p(relative)), labels)
    return max(plain, damped, key=lambda counted: _evidence(counted, labels, k))


def _counted(matrix: Csr, labels: Indices) -> Counted:
    counted = Counted(matrix, np.ones(matrix.n), *(np.zeros(matrix.n) for _ in range(3)))
    _count(counted, labels)
    return counted


def _evidence(counted: Counted, labels: Indices, k: int) -> float:
    """Return the log-likelihood ratio of one rate inside the clusters and one between, to none."""
    _, degrees, inside, popularity = counted.sums(labels, k).T
    total = max(degrees.sum(), 1.0)
    shares = np.array([inside.sum() / total, degrees @ popularity / total**2]).clip(0, 1)
    return float(total * (rel_entr(*shares) + rel_entr(*(1 - shares))))


@uncounted_kernel
def _count(counted: Counted, labels: Indices) -> None:
    indptr, indices, weights = counted.matrix
    for vertex in range(labels.size):
        first, stop, heaviest = np.uint64(indptr[vertex]), np.uint64(indptr[vertex + 1]), 0.0
        for entry in range(first, stop):
            heaviest = max(heaviest, weights[entry] * (indices[entry] != vertex))
        if not heaviest:
            continue
        total = squares = inside = 0.0
        for entry in range(first, stop):
            neighbour = np.uint32(indices[entry])
            weight = weights[entry] * (neighbour != vertex) / heaviest  # Squares must not overflow.
            total += weight
            squares += weight * weight
            inside += weight * (labels[neighbour] == labels[vertex])
        unit = counted.unit[vertex] = heaviest * (squares / total)
        counted.degree[vertex] = total * total / squares
        counted.inside[vertex] = inside * total / squares
        for entry in range(first, stop):
            neighbour = np.uint32(indices[entry])
            counted.popularity[neighbour] += weights[entry] * (neighbour != vertex) / unit
