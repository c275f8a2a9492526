"""A test of structure for graphs too small or sparse to pay for their labels."""

import numpy as np

from ..graphs.labels import Clusters
from ..graphs.network import Edges, Network, undirected_network
from ..quality.totals import cluster_totals
from ..runtime.run import Run
from .greedy import Greedy

# More rewirings pin down their spread, which matters only on small graphs, where they are cheap.
_FEWEST, _MOST, _EDGES_IN_ALL = 1, 16, 20_000
# The lead in modularity that counts: lower values find clusters in more random graphs.
_DEVIATIONS, _LEAST_LEAD = 3.0, 0.04


def beats_rewirings(network: Network, clusters: Clusters, run: Run) -> bool:
    """Tell whether the clusters are clearly more modular than any in graphs of the same degrees."""
    sources, targets, weights = network.edges
    ends = np.concatenate([sources, targets])
    observed, found = _modularity(network, clusters), []
    for sample in range(int(np.clip(_EDGES_IN_ALL // sources.size, _FEWEST, _MOST))):
        first, second = run.rng(4, sample).permutation(ends).reshape(2, -1)
        rewired = undirected_network(network.n, Edges(first, second, weights))
        found.append(_modularity(rewired, Greedy(rewired, run).maximize(1.0)))
        if observed < np.mean(found):  # Spares most random graphs the other rewirings.
            return False
    return bool(observed - np.mean(found) > max(_DEVIATIONS * np.std(found), _LEAST_LEAD))


def _modularity(network: Network, clusters: Clusters) -> float:
    return cluster_totals(network, clusters).modularity(1.0)
