"""Profile log-likelihoods of the stochastic block model and its degree-corrected form."""

import numpy as np
from scipy.special import xlog1py

from ..graphs.labels import Clusters
from ..graphs.network import Network
from ..linalg.quotient import quotient


def sbm_likelihood(network: Network, clusters: Clusters) -> float:
    """Return ½ Σ n_a n_b h(m_ab / (n_a n_b)) on the 0/1 pattern."""
    blocks = quotient(network.symmetric.pattern(), clusters.labels, clusters.size)
    sizes = np.bincount(clusters.labels).astype(np.float64)
    pairs = sizes[blocks.rows()] * sizes[blocks.indices]
    density = blocks.data / pairs
    return float((blocks.data * np.log(density) + xlog1py(pairs - blocks.data, -density)).sum() / 2)


def dcsbm_likelihood(network: Network, clusters: Clusters, unit: float = 1.0) -> float:
    """Return ½ Σ m_ab ln(m_ab / (vol_a vol_b)), where a weight of `unit` counts as one edge."""
    blocks = quotient(network.symmetric, clusters.labels, clusters.size)
    blocks = blocks._replace(data=np.maximum(blocks.data / unit, np.finfo(float).tiny))
    volumes = blocks.row_sums()
    logs = np.log(blocks.data) - np.log(volumes[blocks.rows()]) - np.log(volumes[blocks.indices])
    return float((blocks.data * logs).sum() / 2)
