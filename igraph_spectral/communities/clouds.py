"""Uniform clouds in a neighbour graph, which the shortest description cuts into tiles.

Inside a cloud, larger parts have borders at least as long as those of their own parts. Between
two clouds the border is far shorter.
"""

import numpy as np

from ..runtime.arrays import Floats, Indices, Offsets
from ..runtime.compilation import kernel
from .cluster_tree import ClusterTree

# Clusters are tiles if `hierarchy_gain` reaches this share of ln k: each borders only a few.
# Social and citation networks reach half of it.
_TILE_LOCALITY = 0.25
# They must also save this many times their cost. Roads save a sixth of that, and a lower value
# would cut them at a few rivers only.
_TILE_EVIDENCE = 1.5
_GAP = 0.25  # A border under this share of the longest inside its smaller side is a gap.
# A border under this share of the one that halves its smaller side puts it in doubt whether a cloud
# is uniform. Chance takes thin clouds down to a half; a lower value would lump classes that touch.
_DOUBTFUL = 0.45
_LARGE_PART = 1 / 8  # Of its cloud. The borders of smaller parts vary too much to count.
_FEWEST_TILES = 5  # A cloud of fewer has too few borders to show that it is uniform.


def are_tiles(tree: ClusterTree) -> bool:
    """Tell whether the leaves are dense, and each touches only a few others, as in a mesh."""
    leaves = tree.leaves
    is_local = tree.hierarchy_gain >= _TILE_LOCALITY * np.log(tree.k)
    return bool(is_local and -leaves.description_length >= _TILE_EVIDENCE * leaves.model_cost)


def find_clouds(tree: ClusterTree) -> Indices | None:
    """Return the node of each tile's cloud, if there are several that are clearly uniform."""
    children, k, shares = tree.dendrogram.children, tree.k, tree.nodes.shares
    smaller = children[np.arange(len(children)), shares[children].argmin(axis=1)]
    weights, borders = tree.dendrogram.weights, _borders(tree, smaller)
    clouds = tree.dendrogram.tops(weights >= _GAP * _longest_below(children, borders)[smaller])
    cloud_of_merge = clouds[_first_leaves(children, k)]
    is_inside = np.arange(k, shares.size) <= cloud_of_merge
    is_large = shares[smaller] >= _LARGE_PART * shares[cloud_of_merge]
    is_uniform = not (is_inside & is_large & (weights < _DOUBTFUL * borders[smaller])).any()
    tiles = np.unique(clouds, return_counts=True)[1]
    return clouds if is_uniform and tiles.size > 1 and tiles.min() >= _FEWEST_TILES else None


def _borders(tree: ClusterTree, smaller: Offsets) -> Floats:
    """Return for each node the weight between its two sides."""
    _, weights, _, k = tree.dendrogram
    shares = tree.nodes.shares
    # Halving a tile would cut about as much, per volume, as lies between neighbouring tiles.
    per_share = np.median((weights / shares[smaller])[: (weights.size + 1) // 2])
    return np.r_[per_share * shares[:k] / 2, weights]


def _first_leaves(children: Offsets, k: int) -> Offsets:
    """Return one leaf below each merge."""
    leaves = children[:, 0].copy()
    while (is_merge := leaves >= k).any():
        leaves[is_merge] = leaves[leaves[is_merge] - k]
    return leaves


@kernel
def _longest_below(children: Offsets, borders: Floats) -> Floats:
    longest, k = borders.copy(), borders.size - len(children)
    for merge in range(len(children)):
        for child in children[merge]:
            longest[k + merge] = max(longest[k + merge], longest[child])
    return longest
