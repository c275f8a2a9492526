"""Which level to answer with, where the clusters themselves cluster.

In a real network there are groups at every scale, and the description is nearly as short with a
quarter as many. In a neighbour graph, the shortest one even cuts a uniform cloud into tiles.
"""

import numpy as np

from ..graphs.labels import Clusters
from ..graphs.triangles import triangle_excess
from .clouds import are_tiles, find_clouds
from .cluster_tree import ClusterTree
from .greedy import Greedy
from .search import Candidate

# The answer keeps this share of the saving. A higher one gives more and smaller clusters.
_KEPT_SAVING = 0.9
# The leaves are a distinct level if the first merges lose this share of the saving per unit fall in
# ln k. At a lower value, some arbitrary levels of real networks would count as distinct.
_DISTINCT_LOSS = 0.1
_FIRST_MERGES = 1 / 8  # Of the clusters. Fewer are noisier, and more reach the next level.
# Clusters with this many times the triangles of chance are not blocks, however distinct.
_GEOMETRIC = 1.25
# Below this resolution, hubs gather the periphery into a few clusters, and modularity collapses.
_LOWEST_RESOLUTION = 0.5


def choose_scale(finest: Candidate, greedy: Greedy) -> Clusters | None:
    """Return a coarser partition than the finest, or None if that is the answer."""
    tree = finest.tree
    if tree.is_flat:
        return None
    if _is_distinct(tree) and triangle_excess(finest.model.matrix, finest.clusters) < _GEOMETRIC:
        return None
    merges = _most_merges(tree, _KEPT_SAVING * tree.saving(0))
    rates = tree.dendrogram.rates
    resolution = max(float(np.sqrt(rates[max(merges - 1, 0)] * rates[merges])), _LOWEST_RESOLUTION)
    if are_tiles(tree):
        clouds = find_clouds(tree)
        if clouds is not None and 2 * np.unique(clouds).size <= tree.k - merges:
            return tree.merged(clouds)
        resolution = min(resolution, 1.0)  # What tiles save says nothing about the classes.
    if not (merges := int(np.count_nonzero(rates > resolution))):
        return None
    # The tree's early merges cannot be undone, so the engine finds better clusters at that scale.
    return greedy.maximize(resolution, tree.merged(tree.dendrogram.cut(merges)))


def _is_distinct(tree: ClusterTree) -> bool:
    """Tell whether the leaves are a level of their own, and not one point on a smooth curve."""
    merges = min(int(np.ceil(_FIRST_MERGES * tree.k)), tree.dendrogram.rates.size)
    # On a sparse graph the saving is a small difference of large terms, and too noisy to divide by.
    scale = max(tree.saving(0), tree.leaves.model_cost)
    loss = (tree.saving(0) - tree.saving(merges)) / scale
    return bool(loss >= _DISTINCT_LOSS * np.log(tree.k / (tree.k - merges)))


def _most_merges(tree: ClusterTree, saving: float) -> int:
    """Find by bisection how many merges keep this saving. The last is never made."""
    low, high = 0, tree.dendrogram.rates.size
    while high - low > 1:
        middle = (low + high) // 2
        low, high = (middle, high) if tree.saving(middle) >= saving else (low, middle)
    return low
