"""Tell a matrix of distances from one of affinities, which it resembles in every formal respect."""

import numpy as np

from .matrices import to_scipy
from .network import Network

# More vertices would show fainter structure, but the test takes time in their cube.
_SAMPLE = 300
# Distances are 0 only between repeated points. A lower share allows more repeats, but comes nearer
# to bipartite graphs, which are the distances between two points, each repeated many times.
_MIN_DENSITY = 0.8
# A higher factor refuses fewer affinities that are mere noise, and misses more distances.
_DOMINANCE = 2.0


def looks_like_distances(network: Network) -> bool:
    """Tell whether nearly all pairs have a weight, loops have none, and groups repel each other.

    Once rows and columns are centred, groups show as positive eigenvalues of affinities, but as
    negative ones of distances (Schoenberg 1935).
    """
    n = network.n
    if n < 4 or network.symmetric.data.size < _MIN_DENSITY * n * (n - 1):
        return False
    matrix = to_scipy(network.symmetric)
    if matrix.diagonal().max() > 1e-6 * matrix.data.max():  # Rounding may leave a trace there.
        return False
    rows = np.random.default_rng(0).permutation(n)[:_SAMPLE]
    sample = matrix[rows][:, rows].toarray() / matrix.data.max()
    # An empty diagonal would lower every eigenvalue, also of affinities.
    np.fill_diagonal(sample, sample.sum() / (rows.size * (rows.size - 1)))
    sample -= sample.mean(axis=0)
    sample -= sample.mean(axis=1, keepdims=True)
    eigenvalues = np.linalg.eigvalsh(sample)
    return bool(-eigenvalues[0] > _DOMINANCE * eigenvalues[-1] + 1e-9)
