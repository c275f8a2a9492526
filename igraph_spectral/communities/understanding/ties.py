"""The edges as summaries and pictures count them: each layer by its weight, and foes apart."""

import numpy as np
import scipy.sparse as sp

from ...graphs.edges import Edges
from ...graphs.labels import Clusters
from ...graphs.matrices import to_scipy
from ...graphs.network import EdgeNetwork, Network
from ...linalg.quotient import quotient
from ...partition import Partition
from ...runtime.arrays import Floats
from ..layers import weighed


def counted_ties(network: Network, membership: object) -> Network:
    """Multiply each layer by its weight: noise then drops out, and a hostile layer is foes.

    The result has no vertex attributes. A network without layers passes.
    """
    if network.layers is None:
        return network
    weights = network.signed_weights * layer_weights(network, membership)[network.layers.of_edges]
    edges = network.edges._replace(weights=weights).only(weights != 0)
    return EdgeNetwork(network.n, edges, network.directed)


def layer_weights(network: Network, membership: object) -> Floats:
    """Return the weights that a `Partition` was found with, or else fit them."""
    table = membership.layers if isinstance(membership, Partition) else None
    if table is not None and network.layers and tuple(table.index) == network.layers.names:
        return table["weight"].to_numpy()
    weighed(network)
    return network.weighing.weights


def cluster_blocks(network: Network, clusters: Clusters) -> sp.csr_array:
    """Return the weight of the friends less that of the foes, inside and between clusters."""
    if network.is_signed:
        return cluster_blocks(network.friends, clusters) - cluster_blocks(network.foes, clusters)
    return to_scipy(quotient(network.symmetric, clusters.labels, clusters.size))


def cluster_links(network: Network, clusters: Clusters) -> Edges:
    """Return the net weight between each two clusters that touch, once in each direction."""
    blocks = cluster_blocks(network, clusters).tocoo()
    links = Edges(blocks.row, blocks.col, blocks.data)
    are_assigned = np.maximum(links.sources, links.targets) < clusters.k
    return links.only(are_assigned & (links.sources != links.targets))
