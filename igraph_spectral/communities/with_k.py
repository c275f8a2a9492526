"""Exactly k communities: greedy and spectral proposals, judged and polished."""

from collections.abc import Callable
from dataclasses import replace
from functools import cache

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
from ..embedding.allotment import major_components
from ..embedding.bethe_hessian import count_informative
from ..embedding.embedding import Embedding, Settings, solve_embedding
from ..embedding.regularization import automatic_tau
from ..embedding.shape import Shape
from ..graphs.conditioning import Conditioned, self_weighted_mean
from ..graphs.labels import UNASSIGNED, Clusters
from ..graphs.network import MatrixNetwork, Network
from ..graphs.triangles import edge_overlap
from ..linalg.csr import Csr
from ..quality.block_model import BlockModel
from ..quality.strays import absorb_strays, stray_share
from ..quality.totals import cluster_totals
from ..refinement.refine import refine_labels
from ..runtime.arrays import Indices
from ..runtime.run import Run
from .beliefs import BRIEF, FINAL, most_probable_labels
from .deferred import deferred_embedding
from .gathering import Gathered, gather_k
from .greedy import least_sizes
from .search import Candidate, pruned, shortest

# Up to this many entries × k, all spectral proposals take milliseconds, and are always made.
_CHEAP_WORK = 2**18
MANY_VECTORS = 100  # From so many on, the solver's dense algebra costs more than any greedy search.
_MISCOUNT = 0.01  # Of k. A search that misses more has left whole blocks merged.
# Greedy moves settle quickly if an edge's ends share this much of their neighbours. In large random
# blocks they share less, the moves wander, and eigenvectors are the quicker.
_GUIDING_OVERLAP = 0.025
# So few vectors cost least, and go first unless the overlap is this many times that of chance.
_FEW_VECTORS, _EXCESS = 12, 3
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


def find_k_communities(
    network: Network, k: int, run: Run, *, tries_greedy: bool = True
) -> Candidate:
    """Return the best partition of a conditioned network into k clusters, and its fragments."""
    model, shape = BlockModel.of(network), Shape(network)
    early = _early_greedy_proposal(shape, model, k, run) if tries_greedy else None
    if early is not None and not early.is_arbitrary and _stands(early, k):
        deferred = deferred_embedding(shape, k, run)
        return _polished(replace(early.found, embedding=deferred), network, run)

    @cache
    def greedy_proposal() -> Gathered | None:
        assigned = np.flatnonzero(labels != UNASSIGNED)
        found = early or gather_k(network, model, assigned, k, run) if tries_greedy else None
        return None if found is None or found.is_arbitrary else found

    embedding, labels = _default_proposal(shape, k, run)
    best = default = Candidate("regularized", Clusters.from_labels(labels), model, embedding)
    if k == network.n or not default.fit.is_cut:
        return default
    if _may_have_rivals(default, embedding):
        best = _best_rival(default, embedding, greedy_proposal, run)
    if best.saving <= 0 and _weights_hide_blocks(network, k, run):
        found = find_k_communities(
            MatrixNetwork(network.symmetric.pattern(), directed=False), k, run
        )
        return replace(found, name=f"unweighted, {found.name}", model=model)
    return _polished(best, network, run, keeps_strays=embedding.relative_gap >= CLEAR_GAP)


def _are_vectors_costly(shape: Shape, k: int) -> bool:
    """Tell whether to spare them if greedy moves can. Maps and clouds need them at any cost."""
    is_large = shape.network.symmetric.data.size * k > _CHEAP_WORK
    return is_large and not shape.is_long and not shape.is_neighbour_graph


def _are_moves_quicker(matrix: Csr, k: int) -> bool:
    if k >= MANY_VECTORS:
        return True
    overlap, degrees = edge_overlap(matrix), np.diff(matrix.indptr)
    by_chance = self_weighted_mean(degrees.astype(np.float64)) ** 2 / matrix.data.size
    return overlap >= _GUIDING_OVERLAP and (k > _FEW_VECTORS or overlap > _EXCESS * by_chance)


def _stands(greedy: Gathered, k: int) -> bool:
    """Tell whether a greedy proposal is beyond doubt.

    Vectors see faint blocks better, unless those are many and greedy moves found about k unaided.
    """
    are_faint_blocks = greedy.found.is_faint and greedy.free.tree.is_flat
    has_found_all = k >= MANY_VECTORS and abs(greedy.free.clusters.k - k) <= _MISCOUNT * k
    return greedy.found.saving > 0 and (has_found_all or not are_faint_blocks)


def _early_greedy_proposal(shape: Shape, model: BlockModel, k: int, run: Run) -> Gathered | None:
    """Let greedy moves go first where they are the quicker."""
    network = shape.network
    if not (_are_vectors_costly(shape, k) and _are_moves_quicker(network.symmetric, k)):
        return None
    components = shape.components
    is_major = np.zeros(components.sizes.size, bool)
    is_major[major_components(network, components, k)] = True
    if np.count_nonzero(is_major) >= k:
        return None
    gathered = gather_k(network, model, np.flatnonzero(components.spread(is_major)), k, run)
    # Clusters that the major components do not need may be due to the minor ones.
    is_spare = gathered is not None and gathered.free.clusters.k < k
    return None if is_spare and (components.sizes[~is_major] > 1).any() else gathered


def _default_proposal(shape: Shape, k: int, run: Run) -> Attempt:
    """Cluster spectrally. In a small world the rivals do the work of checking the result."""
    network, plain = shape.network, Conditioned(shape.network, False, False)
    embedding = solve_embedding(network, plain, shape, automatic_tau(shape), Settings(k), run)
    first = label_by_method(embedding, k, None, "kmeans", run)
    if shape.is_long or shape.is_neighbour_graph:
        return without_strays(adapt(first, "kmeans", run))
    return first


def _polished(best: Candidate, network: Network, run: Run, keeps_strays: bool = False) -> Candidate:
    """Give each vertex its most probable cluster, and stray pieces to the clusters around them."""
    if best.fit.rate_inside <= best.fit.rate_between:
        return best
    schedule = BRIEF if best.is_clear else FINAL
    likeliest = most_probable_labels(best.model, best.clusters, run, schedule)
    labels = best.clusters._replace(labels=_with_shrunken_restored(best.clusters, likeliest)).marked
    labels = labels if keeps_strays else absorb_strays(network, labels)
    if np.array_equal(labels, best.clusters.marked):
        return best
    return _as_refined(best, Clusters.from_labels(labels))


def _may_have_rivals(default: Candidate, embedding: Embedding) -> bool:
    shape, sizes = embedding.spectrum.shape, default.clusters.sizes
    if shape.is_long and not shape.is_neighbour_graph:
        return False  # Of a map's many nearly equal divisions, only this is alike for every seed.
    return embedding.relative_gap < CLEAR_GAP or sizes.max() > _LIKE_SIZES * sizes.min()


def _best_rival(
    default: Candidate,
    embedding: Embedding,
    greedy_proposal: Callable[[], Gathered | None],
    run: Run,
) -> Candidate:
    """Set other vectors against the default, then greedy moves against the winner."""
    network, k = embedding.conditioned.network, default.clusters.k

    def best_of(incumbent: Candidate, rivals: list[Candidate]) -> Candidate:
        return shortest(incumbent, *(r for r in rivals if _is_sound(r, default, embedding)))

    is_worth_sparing = default.saving > 0 and _are_vectors_costly(embedding.spectrum.shape, k)
    if is_worth_sparing and (greedy := greedy_proposal()) and _stands(greedy, k):
        return best_of(default, [replace(greedy.found, embedding=embedding)])
    best = default
    if embedding.tau > 0:
        best = best_of(best, _lightly_regularized(embedding, default.model, run))
    if best.fit.rate_inside <= best.fit.rate_between:
        return best
    best = best_of(best, _refinements(best, network, run))
    # If they are blocks, k-means may have halved one.
    if best.saving > 0 and pruned(best).tree.is_flat and (greedy := greedy_proposal()):
        return best_of(best, [replace(greedy.found, embedding=embedding)])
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
    labels, least = labels.copy(), least_sizes(np.bincount(start.labels))
    while (shrunken := (np.bincount(labels, minlength=start.size) < least)[start.labels]).any():
        labels[shrunken] = start.labels[shrunken]
    return labels
