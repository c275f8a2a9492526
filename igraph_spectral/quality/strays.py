"""How far clusters fall apart."""

import numpy as np

from ..graphs.labels import Clusters
from ..graphs.network import Network
from ..linalg.components import find_components
from ..linalg.selection import within_labels


def stray_share(network: Network, clusters: Clusters) -> float:
    """Return the share of assigned vertices outside their cluster's largest connected piece."""
    pieces = find_components(within_labels(network.symmetric, clusters.labels))
    largest = np.zeros(clusters.size, np.int64)
    np.maximum.at(largest, clusters.labels[pieces.order[pieces.bounds[:-1]]], pieces.sizes)
    return float(1 - largest[: clusters.k].sum() / clusters.sizes.sum())
