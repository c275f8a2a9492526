"""Label each vertex by its most probable cluster, rather than by the most probable partition.

On noisy graphs many partitions are nearly as likely as the best, and their average is nearer the
truth. Mean-field iteration approximates that average: each vertex holds a belief in each cluster.
The model corrects for degree, and gives each cluster its own size and inside rate.
"""

from typing import NamedTuple

import numpy as np

from ..graphs.labels import Clusters
from ..graphs.matrices import to_scipy
from ..graphs.network import Network
from ..linalg.operator import PLAIN_PRODUCT
from ..linalg.product import SparseRows, multiply
from ..linalg.simd import aligned_zeros
from ..quality.totals import cluster_totals
from ..runtime.arrays import Floats, Indices, Reals
from ..runtime.compilation import kernel
from ..runtime.run import NUMBERS_PER_TASK, Run, spans

_MOST_ROUNDS = 8
_SETTLED = 2e-3  # The share of the vertices that still change their label.
_NEGLIGIBLE_ODDS = -10.0


class _Odds(NamedTuple):
    """What a vertex adds to its log-odds for each cluster."""

    per_neighbour: Reals  # For each edge into the cluster.
    per_degree: Reals  # For each of its edges, which the cluster would lead to expect inside.
    prior: Reals


def most_probable_labels(
    network: Network, vertices: Indices, start: np.ndarray, unit: float, run: Run
) -> Indices:
    """Relabel `vertices`, which are whole components. A weight of `unit` counts as one edge.

    A cluster that would end empty keeps its members.
    """
    start, k = start[vertices].astype(np.int32), int(start.max()) + 1
    labels, degree = start.copy(), network.strength[vertices] / unit
    neighbours = _loop_free_rows(network.restrict(vertices), 1 / unit)
    beliefs = aligned_zeros(vertices.size, k, np.float32)
    pulls = aligned_zeros(vertices.size, k, np.float32)
    beliefs[np.arange(vertices.size), labels] = 1
    volumes = np.bincount(labels, degree, k).astype(np.float64)
    everyone = np.full(network.n, k, np.int32)
    # Uneven weights make each edge count for less than one, and the prior must not gain by that.
    prior_weight = network.symmetric.data.mean() / unit

    def update(span: slice) -> Floats:
        sums = np.zeros(k)
        _update(pulls[span], degree[span], odds, beliefs[span], labels[span], sums)
        return sums

    for _ in range(_MOST_ROUNDS):
        everyone[vertices] = labels
        odds = _fit_odds(network, Clusters(everyone, k + 1, k), volumes, unit, prior_weight)
        multiply(neighbours, beliefs, pulls, PLAIN_PRODUCT, run)
        volumes = run.sum(update, spans(vertices.size, NUMBERS_PER_TASK // k))
        run.progress.step("averaging")
        if np.count_nonzero(labels != everyone[vertices]) <= _SETTLED * labels.size:
            break
    while (emptied := (np.bincount(labels, minlength=k) == 0)[start]).any():
        labels[emptied] = start[emptied]
    return labels


def _fit_odds(
    network: Network, clusters: Clusters, believed_volumes: Floats, unit: float, prior_weight: float
) -> _Odds:
    """Fit the rates to the labels. One more edge, seen and expected, keeps each finite."""
    totals, k = cluster_totals(network, clusters), clusters.k
    ends = totals.volumes[:k] / unit
    expected = ends * ends / ends.sum()
    between = (totals.cuts.sum() / unit + 1) / (ends.sum() - expected.sum() + 1)
    seen = 2 * totals.inside[:k] / unit
    inside = np.maximum((seen + 1) / (expected + (expected.sum() + 1) / (seen.sum() + 1)), between)
    sizes = np.bincount(clusters.labels, minlength=k)[:k]
    terms = (
        np.log(inside / between),
        (between - inside) * believed_volumes / ends.sum(),
        np.log1p(sizes) * prior_weight,
    )
    return _Odds(*(term.astype(np.float32) for term in terms))


def _loop_free_rows(network: Network, factor: float) -> SparseRows:
    """Return factor · A without its loops, which would only confirm a vertex in its belief."""
    indptr, indices, data = network.symmetric
    loops = to_scipy(network.symmetric).diagonal()
    return SparseRows(indptr, indices, *((factor * x).astype(np.float32) for x in (data, -loops)))


@kernel
def _update(
    pulls: Reals, degree: Floats, odds: _Odds, beliefs: Reals, labels: Indices, volumes: Floats
) -> None:
    """Move each belief halfway to the softmax of its log-odds; a full step would oscillate.

    A vertex moves only to a cluster that a neighbour believes in, so never across components.
    """
    per_neighbour, per_degree, prior = odds
    k, logs = volumes.size, np.empty(volumes.size, np.float32)
    for vertex in range(labels.size):
        own = np.float32(degree[vertex])
        trust = min(own, np.float32(1))  # Or the prior alone would place a vertex of light edges.
        highest, label = np.float32(-np.inf), labels[vertex]
        for cluster in range(k):
            pull = pulls[vertex, cluster]
            value = pull * per_neighbour[cluster] + own * per_degree[cluster]
            is_open = pull > 0 or cluster == label
            logs[cluster] = value + trust * prior[cluster] if is_open else np.float32(-np.inf)
        for cluster in range(k):
            if logs[cluster] > highest:
                highest, labels[vertex] = logs[cluster], cluster
        total = np.float32(0)
        for cluster in range(k):
            lag = logs[cluster] - highest
            logs[cluster] = np.exp(lag) if lag > _NEGLIGIBLE_ODDS else 0
            total += logs[cluster]
        share = np.float32(0.5) / total
        for cluster in range(k):
            belief = np.float32(0.5) * beliefs[vertex, cluster] + share * logs[cluster]
            beliefs[vertex, cluster] = belief
            volumes[cluster] += degree[vertex] * belief
