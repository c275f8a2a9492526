"""Exactly k communities: spectral proposals, polished, and judged by description length."""

import numpy as np

from ..clustering.labelling import Discretization, label_vertices
from ..embedding.embedding import Embedding, embed_network
from ..graphs.labels import Clusters
from ..graphs.network import Network
from ..quality.block_model import BlockModel
from ..refinement.refine import refine_labels
from ..runtime.arrays import Indices
from ..runtime.run import Run
from .beliefs import most_probable_labels
from .fragments import embed_without_displacing
from .search import Candidate, shortest

_LIGHT_TAU = 0.125
_EXTRA = Discretization("unit", extra=1, power=1)


def find_k_communities(network: Network, k: int, run: Run) -> Candidate:
    """Return the best partition of a conditioned network into k clusters, and its fragments."""
    model = BlockModel.of(network)

    def propose(name: str, embedding: Embedding, how: Discretization) -> Candidate:
        labels = label_vertices(embedding.spectrum, k, embedding.tau, how, run)
        return Candidate(name, Clusters.from_labels(labels), model, embedding)

    embedding = embed_without_displacing(network, k, run)
    usual = propose("regularized", embedding, Discretization("unit"))
    if k == network.n or not usual.fit.is_cut:
        return usual
    light = embed_network(
        embedding.spectrum.network,
        k + 1,
        "regularized",
        "auto",
        None,
        run,
        tau_share=_LIGHT_TAU,
    )
    others = (
        propose("light tau", light, Discretization("unit")),
        propose("light tau, extra vector", light, _EXTRA),
    )
    best = shortest(usual, *(other for other in others if other.clusters.k == k))
    return _polished(best, network, model, run)


def _polished(start: Candidate, network: Network, model: BlockModel, run: Run) -> Candidate:
    if start.fit.rate_inside <= start.fit.rate_between:
        return start

    def refined(resolution: float) -> Candidate:
        labels = refine_labels(
            network, start.clusters.marked, run, resolution=resolution, passes=1
        )[0]
        return Candidate("", Clusters.from_labels(labels), model)

    resolution = start.fit.resolution
    best = shortest(start, *run.map(refined, [resolution, 1.0] if resolution > 1 else [resolution]))
    labels = _without_hollowing(best.clusters, most_probable_labels(model, best.clusters, run))
    clusters = best.clusters._replace(labels=labels)
    if np.array_equal(labels, start.clusters.labels):
        return start
    return Candidate(f"{start.name}, refined", clusters, model, start.embedding)


def _without_hollowing(start: Clusters, labels: Indices) -> Indices:
    """Give its members back to each cluster that would end with under half of them."""
    labels, least = labels.copy(), np.bincount(start.labels) // 2 + 1
    while (hollow := (np.bincount(labels, minlength=start.size) < least)[start.labels]).any():
        labels[hollow] = start.labels[hollow]
    return labels
