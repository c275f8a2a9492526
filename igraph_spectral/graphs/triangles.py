"""Triangles, which tell a graph with a geometry from random blocks. Both measures are sampled."""

import numpy as np

from ..linalg.csr import Csr
from ..linalg.selection import within_labels
from ..runtime.arrays import Indices, Offsets
from ..runtime.compilation import kernel
from .labels import Clusters

_SAMPLED_EDGES = 2000  # Enough for the ratio within a few percent.


def edge_overlap(matrix: Csr) -> float:
    """Return the share of their neighbours that the two ends of an edge have in common."""
    (sources, targets), degrees = _sample_edges(matrix), np.diff(matrix.indptr)
    closed = _count_common_neighbours(matrix.indptr, matrix.indices, sources, targets)
    return float(2 * closed / (degrees[sources].sum() + degrees[targets].sum()))


def triangle_excess(matrix: Csr, clusters: Clusters) -> float:
    """Return the triangles inside clusters, over those of random clusters with the same degrees."""
    inside = within_labels(matrix, clusters.labels)
    degrees = np.diff(inside.indptr).astype(np.float64)
    sources, targets = _sample_edges(inside)
    cluster = clusters.labels[sources]
    sizes, volumes, squares = (np.bincount(clusters.labels, degrees**power) for power in range(3))
    # The chance that a third vertex is a neighbour of both ends, summed; exact for a clique.
    per_pair = squares / np.maximum(volumes, 1) ** 2 * sizes / np.maximum(sizes - 2, 1)
    chance = (degrees[sources] - 1) * (degrees[targets] - 1) * per_pair[cluster]
    closed = _count_common_neighbours(inside.indptr, inside.indices, sources, targets)
    return float((closed + 1) / (chance.sum() + 1))


def _sample_edges(matrix: Csr) -> tuple[Indices, Indices]:
    size = matrix.indices.size
    entries = np.linspace(0, size - 1, min(size, _SAMPLED_EDGES)).astype(np.int64)
    sources = np.searchsorted(matrix.indptr, entries, side="right") - 1
    return sources.astype(np.int32), matrix.indices[entries]


@kernel
def _count_common_neighbours(
    indptr: Offsets, indices: Indices, sources: Indices, targets: Indices
) -> int:
    count = 0
    for edge in range(sources.size):
        first, second = indptr[sources[edge]], indptr[targets[edge]]
        while first < indptr[sources[edge] + 1] and second < indptr[targets[edge] + 1]:
            difference = indices[first] - indices[second]
            count += difference == 0
            first += difference <= 0
            second += difference >= 0
    return count
