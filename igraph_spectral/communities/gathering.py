"""The greedy proposal for a given k: find finer clusters, and gather them into exactly k."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np
from scipy.special import entr

from ..graphs.labels import UNASSIGNED, Clusters
from ..graphs.network import Network
from ..linalg.rows import inside_and_outside
from ..quality.block_model import BlockModel, Fit
from ..refinement.level import sum_by_label
from ..runtime.arrays import Offsets
from ..runtime.run import Run
from .dendrogram import agglomerate
from .greedy import Greedy
from .search import Candidate, pruned, rounded, shortest, split_and_merge

# Of the volumes in the linkage. The first suits clusters of unlike sizes, the second like ones.
_POWERS = (1, 2)
_SURPLUS = 2  # Up to so many times k, unrelated clusters may be parts of the k communities.


class Gathered(NamedTuple):
    """A partition into k clusters, and the clusters that the search would make with k free."""

    found: Candidate
    free: Candidate

    @property
    def is_arbitrary(self) -> bool:
        """Whether it pools many unrelated groups, which saves something however it is done.

        Such groups, like households, may cut across the k communities that eigenvectors see.
        """
        return self.free.clusters.k > _SURPLUS * self.found.clusters.k and self.free.tree.is_flat


def gather_k(
    network: Network, model: BlockModel, vertices: Offsets, k: int, run: Run
) -> Gathered | None:
    """Divide these vertices into k clusters, unless greedy moves cannot make so many or so few."""
    part = network if vertices.size == network.n else network.restrict(vertices)
    greedy, of_part = Greedy(part, run), model if part is network else BlockModel.of(part)
    free = pruned(Candidate("greedy", greedy.rough_clusters(), of_part))
    if entr(free.fit.shares).sum() < np.log(k):  # They are worth fewer than k of equal volume.
        free = split_and_merge(free, greedy, run)
    leaves = free
    while leaves.clusters.k < k:
        split = greedy.split(leaves.clusters)
        if split.k == leaves.clusters.k:
            return None
        leaves = replace(leaves, clusters=split)
    found = leaves
    if leaves.clusters.k > k:
        if (gathered := _gathered(leaves, k, greedy)) is None:
            return None
        found = replace(
            leaves, clusters=Clusters.from_labels(gathered.labels[leaves.clusters.labels])
        )
        moved = greedy.maximize_with_k(found.fit.resolution, found.clusters)
        found = shortest(found, replace(found, clusters=moved))
    if part is not network:
        labels = np.full(network.n, UNASSIGNED)
        labels[vertices] = found.clusters.labels
        found = Candidate("greedy", Clusters.from_labels(labels), model)
    return Gathered(found, free)


def _gathered(leaves: Candidate, k: int, greedy: Greedy) -> Clusters | None:
    """Cut trees over the leaves at k, move leaves, and return the best. The graph is read once."""
    level, of_leaves = greedy.aggregate(leaves.clusters), leaves.fit
    volume = level.strength.sum()

    def fit(clusters: Clusters) -> Fit:
        inside = inside_and_outside(level.matrix, clusters.labels)[0] / volume * of_leaves.total
        observed, shares, squares, sizes = (
            sum_by_label(clusters.labels, sums, 0) for sums in (inside, *of_leaves[1:4])
        )
        return Fit(observed, shares, squares, sizes, of_leaves.total, of_leaves.pairs)

    found = []
    for power in _POWERS:
        tree = agglomerate(level.matrix, level.strength, volume, power)
        if tree.rates.size < tree.k - k:
            return None
        cut = Clusters.from_labels(tree.cut(tree.k - k))
        found += [cut, *(greedy.regroup(level, cut, at) for at in (fit(cut).resolution, 1.0))]
    return min(found, key=lambda clusters: rounded(fit(clusters).description_length))
