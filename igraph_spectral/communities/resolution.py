"""Modularity's resolution: the clusters at a given one, and the one nearest to an answer."""

import numpy as np

from ..graphs.labels import UNASSIGNED
from ..graphs.network import Network
from ..refinement.constraints import Constraints
from ..refinement.refine import refine_labels
from ..runtime.arrays import Labels
from ..runtime.run import Run
from .fragments import Answer, are_fragments


def labels_at(network: Network, resolution: float, constraints: Constraints, run: Run) -> Labels:
    """Maximize modularity from single vertices. Fragments get no cluster, unless one is fixed."""
    is_fragment = are_fragments(network, constraints.pinned(network.n))
    start = np.where(is_fragment, UNASSIGNED, np.arange(network.n))
    if is_fragment.all():
        return start
    labels, _ = refine_labels(
        network, start, run, keep_k=False, resolution=resolution, constraints=constraints
    )
    return np.where(is_fragment, UNASSIGNED, labels)


def nearest_resolution(answer: Answer) -> float:
    """Return the height at which the tree of the blocks divides the edges as finely."""
    found, blocks = answer.found, answer.search.finest
    tree, (merges, fits) = blocks.tree.dendrogram, blocks.cut_fits
    entropies = np.array([fit.entropy for fit in fits])
    if not tree.rates.size or found.fit.entropy >= entropies[0]:
        return found.fit.edges.resolution
    heights = tree.log_heights[merges]
    return float(np.exp(np.interp(-found.fit.entropy, -entropies, heights)))
