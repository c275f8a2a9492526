"""Exactly k communities: spectral proposals, judged by description length, and polished."""

from dataclasses import replace

import numpy as np

from ..clustering.adaptation import adapt
from ..clustering.labelling import (
    CLEAR_GAP,
    Attempt,
    Discretization,
    label_by_method,
    label_vertices,
    without_strays,
)
from ..embedding.bethe_hessian import count_informative
from ..embedding.embedding import Embedding, Settings, embed_network, solve_embedding
from ..graphs.conditioning import self_weighted_mean
from ..graphs.labels import UNASSIGNED, Clusters
from ..graphs.network import MatrixNetwork, Network
from ..quality.block_model import BlockModel
from ..quality.strays import stray_share
from ..quality.totals import cluster_totals
from ..refinement.refine import refine_labels
from ..runtime.arrays import Indices
from ..runtime.run import Run
from .beliefs import most_probable_labels
from .greedy import Greedy
from .search import Candidate, pruned, shortest, split_and_merge, split_tree

_LIKE_SIZES = 2  # Within this ratio, and with a gap at k, rivals to k-means only take time.
_UNEVEN_WEIGHTS = 1.2  # Σw²/Σw over the mean. Below it, noise in the weights costs little evidence.
_LIGHT_TAU = 1 / 8  # Of the default's. It finds tighter clusters, and more often specks.
_LIGHT_PROPOSALS = {
    "light tau": Discretization("unit"),
    "light tau, extra vector": Discretization("unit", extra=1, power=1),
}
# In a neighbour graph the likelihood gains by halving a large cloud, even across a wide border. So
# there a rival may have only so many times the normalized cut of the default proposal.
_WIDER_CUT = 1.25
_MORE_STRAYS = 0.02  # Likewise, as moves of whole groups can leave a cloud in pieces.
_MORE_SINGLETONS = 1.1  # Labels of singletons are cheap, so too high a k would be kept by them.


def find_k_communities(network: Network, k: int, run: Run) -> Candidate:
    """Return the best partition of a conditioned network into k clusters, and its fragments."""
    model = BlockModel.of(network)
    embedding, labels = _default_proposal(network, k, run)
    best = default = Candidate("regularized", Clusters.from_labels(labels), model, embedding)
    if k == network.n or not default.fit.is_cut:
        return default
    if _may_have_rivals(default, embedding):
        best = _best_rival(default, embedding, run)
    if best.saving <= 0 and _weights_hide_blocks(network, k, run):
        found = find_k_communities(
            MatrixNetwork(network.symmetric.pattern(), directed=False), k, run
        )
        return replace(found, name=f"unweighted, {found.name}", model=model)
    if best.fit.rate_inside <= best.fit.rate_between:
        return best
    labels = _with_shrunken_restored(best.clusters, most_probable_labels(model, best.clusters, run))
    likeliest = without_strays(Attempt(embedding, best.clusters._replace(labels=labels).marked))
    if np.array_equal(likeliest.labels, best.clusters.marked):
        return best
    return _as_refined(best, Clusters.from_labels(likeliest.labels))


def _default_proposal(network: Network, k: int, run: Run) -> Attempt:
    """Cluster spectrally. In a small world the rivals do the work of checking the result."""
    embedding = embed_network(network, Settings(k), run, is_conditioned=True)
    first, shape = label_by_method(embedding, k, None, "kmeans", run), embedding.spectrum.shape
    if shape.is_long or shape.is_neighbour_graph:
        return without_strays(adapt(first, "kmeans", run))
    return first


def _may_have_rivals(default: Candidate, embedding: Embedding) -> bool:
    shape, sizes = embedding.spectrum.shape, default.clusters.sizes
    if shape.is_long and not shape.is_neighbour_graph:
        return False  # Of a map's many nearly equal divisions, only this is alike for every seed.
    return embedding.relative_gap < CLEAR_GAP or sizes.max() > _LIKE_SIZES * sizes.min()


def _best_rival(default: Candidate, embedding: Embedding, run: Run) -> Candidate:
    """Set other vectors against the default, then greedy moves against the winner."""
    network = embedding.conditioned.network

    def best_of(incumbent: Candidate, rivals: list[Candidate]) -> Candidate:
        return shortest(incumbent, *(r for r in rivals if _is_sound(r, default, embedding)))

    best = best_of(default, _lightly_regularized(embedding, default.model, run))
    if best.fit.rate_inside <= best.fit.rate_between:
        return best
    best = best_of(best, _refinements(best, network, run))
    if pruned(best).tree.is_flat:  # They are blocks, of which k-means may have halved one.
        return best_of(best, _greedy_proposal(default, network, run))
    return best


def _weights_hide_blocks(network: Network, k: int, run: Run) -> bool:
    """Tell whether the edges alone show k blocks, where with their weights nothing was saved."""
    weights = network.symmetric.data
    is_uneven = self_weighted_mean(weights) > _UNEVEN_WEIGHTS * weights.mean()
    return is_uneven and count_informative(network, k + 1, run) == k


def _as_refined(start: Candidate, clusters: Clusters) -> Candidate:
    return replace(
        start, name=f"{start.name.removesuffix(', refined')}, refined", clusters=clusters
    )


def _lightly_regularized(first: Embedding, model: BlockModel, run: Run) -> list[Candidate]:
    k, shape, light = first.k, first.spectrum.shape, _LIGHT_TAU * first.tau
    settings = Settings(k, extra=1)
    embedding = solve_embedding(first.network, first.conditioned, shape, light, settings, run)
    return [
        Candidate(
            name, Clusters.from_labels(label_vertices(embedding, k, how, run)), model, embedding
        )
        for name, how in _LIGHT_PROPOSALS.items()
    ]


def _refinements(start: Candidate, network: Network, run: Run) -> list[Candidate]:
    """Try the model's resolution, which suits like sizes, and 1, which keeps large ones whole."""

    def refined(resolution: float) -> Candidate:
        # Further passes raise the likelihood a little, but bring the labels no nearer the truth.
        labels, _ = refine_labels(
            network, start.clusters.marked, run, resolution=resolution, passes=1
        )
        return _as_refined(start, Clusters.from_labels(labels))

    resolution = start.fit.resolution
    return run.map(refined, [resolution, 1.0] if resolution > 1 else [resolution])


def _greedy_proposal(default: Candidate, network: Network, run: Run) -> list[Candidate]:
    """Search as if k were free. Then merge down to k, or make the cleanest further splits."""
    k, labels = default.clusters.k, default.clusters.marked
    assigned = np.flatnonzero(labels != UNASSIGNED)
    part = network.restrict(assigned)
    greedy = Greedy(part, run)
    start = Candidate("greedy", greedy.maximize(1.0), BlockModel.of(part))
    finest = split_and_merge(start, greedy, run)
    tree = (
        finest.tree if finest.clusters.k >= k else split_tree(finest.clusters, start.model, greedy)
    )
    if not tree.components <= k <= tree.k:
        return []
    labels[assigned] = tree.merged(tree.dendrogram.cut(tree.k - k)).labels
    return [replace(default, name="greedy", clusters=Clusters.from_labels(labels))]


def _is_sound(rival: Candidate, default: Candidate, embedding: Embedding) -> bool:
    """Tell whether a rival keeps the virtues of the default that the block model cannot see."""
    shape, both = embedding.spectrum.shape, (rival.clusters, default.clusters)
    singletons = [np.count_nonzero(clusters.sizes == 1) for clusters in both]
    if both[0].k != both[1].k or singletons[0] > _MORE_SINGLETONS * singletons[1] + 1:
        return False
    if not shape.is_neighbour_graph:
        return True
    cuts = [cluster_totals(shape.network, clusters).normalized_cut() for clusters in both]
    strays = [stray_share(shape.network, clusters) for clusters in both]
    return cuts[0] <= _WIDER_CUT * cuts[1] and strays[0] <= strays[1] + _MORE_STRAYS


def _with_shrunken_restored(start: Clusters, labels: Indices) -> Indices:
    """Give its members back to each cluster that would end with no more than a quarter as many."""
    labels, sizes = labels.copy(), np.bincount(start.labels)
    least = np.clip(sizes // 4 + 1, 2, sizes)
    while (shrunken := (np.bincount(labels, minlength=start.size) < least)[start.labels]).any():
        labels[shrunken] = start.labels[shrunken]
    return labels
