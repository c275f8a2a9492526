"""Strays: the vertices outside the largest connected piece of their cluster."""

import numpy as np

from ..graphs.labels import Clusters
from ..graphs.network import Network
from ..linalg.pieces import in_largest_piece, piece_roots
from ..runtime.arrays import Mask


def find_strays(network: Network, clusters: Clusters) -> Mask:
    """Mark the strays. An unassigned vertex is none."""
    labels = clusters.labels
    return ~in_largest_piece(piece_roots(network.symmetric, labels), labels) & (labels < clusters.k)


def stray_share(network: Network, clusters: Clusters) -> float:
    """Return the share of the assigned vertices that are strays."""
    return float(np.count_nonzero(find_strays(network, clusters)) / clusters.sizes.sum())
