"""The library's best answer in one call."""

from functools import partial
from typing import NamedTuple

import numpy as np
from scipy.special import xlogy

from ..clustering.labelling import Discretization, label_vertices, warn_if_grouped
from ..embedding.count import count_clusters
from ..embedding.embedding import Embedding, embed_network
from ..embedding.methods import self_weighted_mean
from ..graphs.labels import UNASSIGNED, Clusters
from ..graphs.network import GraphLike, MatrixNetwork, Network, as_network
from ..graphs.weights import Weights
from ..partition import Partition
from ..quality.likelihood import dcsbm_likelihood
from ..quality.totals import cluster_totals
from ..refinement.refine import refine_labels
from ..runtime.run import Run, start_run
from .fragments import embed_without_displacing
from .mean_field import most_probable_labels
from .two_rates import TwoRates

_LIGHT_TAU = 0.125  # Of the automatic τ.
_HEAVY_TAILED = 2.5  # The weight-weighted mean of the weights, over their plain mean.
_READINGS = {"": Discretization("unit"), ", extra vector": Discretization("unit", extra=1, power=1)}
_POSITIVE_EVIDENCE = 1.0  # In log-likelihood; less is "barely worth mentioning" (Kass and Raftery).


class _Candidate(NamedTuple):
    name: str
    labels: np.ndarray
    embedding: Embedding


def find_communities(
    graph: GraphLike,
    k: int | None = None,
    *,
    weights: Weights = "auto",
    seed: int | None = 0,
    threads: int | None = None,
    progress: bool | None = None,
) -> Partition:
    """Find k communities by trying several embeddings, and refining the best.

    The candidates are the default spectral clustering and two from a second embedding, with and
    without vector k + 1. That one is lightly regularized or, if the weights are heavy-tailed, made
    from their logarithms. All are judged by the likelihood of a degree-corrected block model with
    one rate inside clusters and one between. The winner is refined, unless the gain is too small
    to tell from noise, and each vertex then takes its most probable cluster.

    Parameters
    ----------
    graph : igraph.Graph or sparse matrix
        A directed graph is taken as A + Aᵀ.
    k : int or None, default None
        None takes `estimate_k`.
    weights, seed, threads, progress
        As in `spectral_clustering`.

    Returns
    -------
    Partition
        Its `method` names the candidate that won, and `embedding` holds that one's vectors.

    Examples
    --------
    >>> import igraph as ig
    >>> find_communities(ig.Graph.Full(5) * 3 + [(0, 5), (6, 10)], 3).method
    'find_communities (regularized)'
    """
    with start_run(seed, threads, progress) as run:
        network = as_network(graph, weights)
        k = network.check_k(count_clusters(network, run) if k is None else k)
        undirected = (
            MatrixNetwork(network.symmetric, directed=False) if network.directed else network
        )
        usual = embed_without_displacing(undirected, k, run)
        best = _refined(_best_candidate(usual, k, run), run)
    warn_if_grouped(best.embedding.spectrum, k)
    method = f"find_communities ({best.name})"
    return Partition(network, best.labels, method=method, embedding=best.embedding)


def _best_candidate(usual: Embedding, k: int, run: Run) -> _Candidate:
    """Choose among the default clustering and each discretization of a second embedding."""
    network = usual.spectrum.network
    labels = label_vertices(usual.spectrum, k, usual.tau, Discretization("unit"), run)
    candidates = [_Candidate("regularized", labels, usual)]
    if k == network.n or not _fit(network, labels).between:  # No choice, or nothing is cut.
        return candidates[0]
    name, second = _second_embedding(network, k + 1, run)
    for suffix, discretization in _READINGS.items():
        labels = label_vertices(second.spectrum, k, second.tau, discretization, run)
        if _has_clusters(labels, k):
            candidates.append(_Candidate(name + suffix, labels, second))
    # Undamped, a few heavy edges would decide.
    judge = second.spectrum.network
    return max(candidates, key=lambda found: round(_fit(judge, found.labels).evidence, 12))


def _second_embedding(network: Network, count: int, run: Run) -> tuple[str, Embedding]:
    """Damp weights whose heaviest would take the vectors. Otherwise, look for finer structure."""
    weights = network.symmetric.data
    if self_weighted_mean(weights) <= _HEAVY_TAILED * weights.mean():
        light = embed_network(
            network, count, "regularized", "auto", None, run, tau_share=_LIGHT_TAU
        )
        return "light tau", light
    logarithms = np.log1p(np.clip(weights / np.median(weights), 1e-100, 1e100))
    damped = MatrixNetwork(network.symmetric._replace(data=logarithms), directed=False)
    return "damped weights", embed_network(damped, count, "regularized", "auto", None, run)


def _refined(start: _Candidate, run: Run) -> _Candidate:
    """Raise the likelihood, then give each vertex its most probable cluster."""
    network = start.embedding.spectrum.network
    rates = _fit(network, start.labels)
    if not rates.is_assortative:
        return start

    def climb(resolution: float) -> np.ndarray:
        # Further passes raise the likelihood a little, but bring the labels no nearer the truth.
        return refine_labels(network, start.labels, run, resolution=resolution, passes=1)[0]

    # One inside rate suits clusters of like size, but a high resolution cuts up a large one.
    climbed = run.map(
        climb, [rates.resolution, 1.0] if rates.resolution > 1 else [rates.resolution]
    )
    unit = self_weighted_mean(network.symmetric.data)
    edges = network.strength.sum() / unit / 2
    if (_fit(network, climbed[0]).evidence - rates.evidence) * edges <= _POSITIVE_EVIDENCE:
        return start
    labels = max(climbed, key=partial(_log_probability, network))
    if _fit(network, labels).is_assortative:
        assigned = np.flatnonzero(labels != UNASSIGNED).astype(np.int32)
        averaged = labels.copy()
        averaged[assigned] = most_probable_labels(network, assigned, labels, unit, run)
        if _log_probability(network, averaged) > _log_probability(network, start.labels):
            labels = averaged
    return start._replace(name=f"{start.name}, refined", labels=labels)


def _log_probability(network: Network, labels: np.ndarray) -> float:
    """Return that of the edges and the labels together, under the full degree-corrected model."""
    clusters = Clusters.from_labels(labels)
    sizes = np.bincount(clusters.labels)
    of_edges = dcsbm_likelihood(network, clusters, unit=network.symmetric.data.mean())
    return round(of_edges + xlogy(sizes, sizes / network.n).sum(), 6)


def _fit(network: Network, labels: np.ndarray) -> TwoRates:
    return TwoRates.fit(cluster_totals(network, Clusters.from_labels(labels)))


def _has_clusters(labels: np.ndarray, k: int) -> bool:
    return np.count_nonzero(np.bincount(labels - UNASSIGNED)[1:]) == k
