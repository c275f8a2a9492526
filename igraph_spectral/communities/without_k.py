"""Communities when nobody says how many."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from ..embedding.allotment import major_components
from ..embedding.bethe_hessian import count_informative
from ..graphs.conditioning import Conditioned, condition
from ..graphs.labels import UNASSIGNED, Clusters
from ..graphs.network import Network
from ..linalg.components import Components, find_components
from ..quality.block_model import BlockModel
from ..runtime.arrays import Labels, Offsets
from ..runtime.run import Run
from .greedy import Greedy
from .rewiring import beats_rewirings
from .scale import choose_scale
from .search import Candidate, averaged, pruned, shortest, split_and_merge
from .with_k import find_k_communities

# Eigenvectors find faint blocks that greedy moves miss, but their cost grows with their number.
_MOST_EIGENVECTORS = 100


class Setting(NamedTuple):
    """What the search works on: the conditioned network, without its fragments."""

    conditioned: Conditioned
    vertices: Offsets
    network: Network
    model: BlockModel
    greedy: Greedy

    @classmethod
    def of(cls, network: Network, run: Run) -> "Setting":
        """Condition the network, and leave out its fragments."""
        network.require_edges()
        conditioned = condition(network)
        kept, whole = _outside_fragments(conditioned.network), conditioned.network
        part = whole if kept.size == whole.n else whole.restrict(kept)
        return cls(conditioned, kept, part, BlockModel.of(part), Greedy(part, run))

    def all_labels(self, clusters: Clusters) -> Labels:
        """Return the labels of the whole graph."""
        labels = np.full(self.conditioned.network.n, UNASSIGNED)
        labels[self.vertices] = clusters.labels
        return labels


def find_any_communities(setting: Setting, run: Run) -> Candidate:
    """Return the best partition, which is one cluster per component if there is no structure."""
    network, model, greedy = setting.network, setting.model, setting.greedy
    undivided = Candidate("components", _as_clusters(find_components(network.symmetric)), model)
    # In a forest every edge is needed to hold a tree together, so none is evidence of a group.
    if network.symmetric.data.size // 2 <= network.n - undivided.clusters.k:
        return undivided
    modular = Candidate("greedy", greedy.maximize(1.0), model)
    finest = split_and_merge(modular, greedy, run)
    is_supported = finest.saving > undivided.saving
    if is_supported and (coarser := choose_scale(finest, greedy)) is not None:
        return averaged(pruned(replace(finest, clusters=coarser)), run)

    # Blocks that save less than they cost to name are faint, and greedy moves miss some of them.
    is_faint = not is_supported or (finest.tree.is_flat and finest.saving < finest.fit.model_cost)
    if is_faint and (spectral := _by_spectrum(setting, undivided, finest, run)):
        return shortest(finest, spectral) if is_supported else spectral
    if is_supported:
        return finest
    is_divided = modular.clusters.k > undivided.clusters.k
    return modular if is_divided and beats_rewirings(network, modular.clusters, run) else undivided


def _by_spectrum(
    setting: Setting, undivided: Candidate, rival: Candidate, run: Run
) -> Candidate | None:
    """Take k from the Bethe Hessian, which sees blocks down to the threshold of detectability."""
    if rival.saving > undivided.saving and rival.clusters.k >= _MOST_EIGENVECTORS:
        return None
    k = count_informative(setting.network, _MOST_EIGENVECTORS, run)
    if not undivided.clusters.k < k < _MOST_EIGENVECTORS:
        return None
    found = find_k_communities(setting.network, k, run)
    if found.clusters.size > found.clusters.k:  # It left out a component that has its cluster here.
        return None
    if found.saving <= undivided.saving:
        return found
    # The count overlooks the smallest blocks.
    return shortest(found, split_and_merge(replace(found, embedding=None), setting.greedy, run))


def _as_clusters(components: Components) -> Clusters:
    return Clusters.from_labels(components.spread(np.arange(components.sizes.size)))


def _outside_fragments(network: Network) -> Offsets:
    """Without k, a fragment is a tree that is small beside the largest component."""
    components = find_components(network.symmetric)
    degrees = np.diff(network.symmetric.indptr)
    kept = components.reduce(np.add, degrees) >= 2 * components.sizes
    kept[
        major_components(network, components, np.count_nonzero(degrees) / components.sizes.max())
    ] = True
    return np.flatnonzero(components.spread(kept))
