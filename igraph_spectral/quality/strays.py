"""Strays: the vertices outside the largest connected piece of their cluster."""

import numpy as np

from ..graphs.labels import Clusters
from ..graphs.network import Network
from ..linalg.components import find_components
from ..linalg.selection import within_labels
from ..runtime.arrays import Mask


def find_strays(network: Network, clusters: Clusters) -> Mask:
    """Mark the strays. An unassigned vertex is none."""
    pieces = find_components(within_labels(network.symmetric, clusters.labels))
    owners = clusters.labels[pieces.order[pieces.bounds[:-1]]]
    by_size = np.argsort(-pieces.sizes, kind="stable")
    is_stray = owners < clusters.k
    is_stray[by_size[np.unique(owners[by_size], return_index=True)[1]]] = False
    return pieces.spread(is_stray)


def stray_share(network: Network, clusters: Clusters) -> float:
    """Return the share of the assigned vertices that are strays."""
    return float(np.count_nonzero(find_strays(network, clusters)) / clusters.sizes.sum())
