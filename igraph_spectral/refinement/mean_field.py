"""Label each vertex by its most probable cluster, rather than by the most probable partition.

On noisy graphs many partitions are nearly as likely as the best, and their average is nearer the
truth. Mean-field iteration approximates that average: each vertex holds a belief in each cluster.
"""

import numpy as np

from ..graphs.matrices import to_scipy
from ..graphs.network import Network
from ..linalg.operators import GraphMatrix, Operator
from ..linalg.simd import aligned_zeros
from ..quality.two_rates import TwoRates
from ..runtime.arrays import Floats, Indices, Reals
from ..runtime.compilation import kernel
from ..runtime.run import NUMBERS_PER_TASK, Run, spans

_MOST_ROUNDS = 8
_SETTLED = 2e-3  # The share of the vertices that still change their label.
_NEGLIGIBLE_ODDS = -10.0


def most_probable_labels(
    network: Network, vertices: Indices, labels: np.ndarray, rates: TwoRates, unit: float, run: Run
) -> Indices:
    """Relabel `vertices`, which are whole components. A weight of `unit` counts as one edge."""
    labels, k = labels[vertices].astype(np.int32), int(labels.max()) + 1
    neighbours = _neighbour_sums(network, vertices, rates.coupling / unit, run)
    beliefs = aligned_zeros(vertices.size, k, np.float32)
    pulls = aligned_zeros(vertices.size, k, np.float32)
    beliefs[np.arange(vertices.size), labels] = 1
    degree = network.strength[vertices] / unit
    volumes = np.bincount(labels, degree, k).astype(np.float64)
    repulsion = (rates.inside - rates.between) * unit / network.strength.sum()

    def update(span: slice) -> Floats:
        sums = np.zeros(k)
        _update(pulls[span], degree[span], repulsion * volumes, beliefs[span], labels[span], sums)
        return sums

    for _ in range(_MOST_ROUNDS):
        before = labels.copy()
        neighbours.multiply(beliefs, pulls)
        volumes = run.sum(update, spans(vertices.size, NUMBERS_PER_TASK // k))
        run.progress.step("averaging")
        if np.count_nonzero(labels != before) <= _SETTLED * labels.size:
            break
    return labels


def _neighbour_sums(network: Network, vertices: Indices, factor: float, run: Run) -> Operator:
    """Return factor · A without its loops, which would only confirm a vertex in its belief."""
    ones, loops = np.ones(network.n), to_scipy(network.symmetric).diagonal()
    matrix = GraphMatrix(network.symmetric, factor, ones, -factor * loops, ones, ones)
    return Operator(matrix, vertices, run)


@kernel
def _update(
    pulls: Reals, degree: Floats, crowding: Floats, beliefs: Reals, labels: Indices, volumes: Floats
) -> None:
    """Move each belief halfway to the softmax of its log-odds; a full step would oscillate."""
    k = volumes.size
    for vertex in range(labels.size):
        highest = -np.inf
        for cluster in range(k):
            odds = pulls[vertex, cluster] - degree[vertex] * crowding[cluster]
            if odds > highest:
                highest, labels[vertex] = odds, cluster
        total = 0.0
        for cluster in range(k):
            odds = pulls[vertex, cluster] - degree[vertex] * crowding[cluster] - highest
            pulls[vertex, cluster] = np.exp(np.float32(odds)) if odds > _NEGLIGIBLE_ODDS else 0
            total += pulls[vertex, cluster]
        share = np.float32(0.5 / total)
        for cluster in range(k):
            belief = np.float32(0.5) * beliefs[vertex, cluster] + share * pulls[vertex, cluster]
            beliefs[vertex, cluster] = belief
            volumes[cluster] += degree[vertex] * belief
