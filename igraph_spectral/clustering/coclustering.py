"""Separate clusters for who sends and who receives."""

from typing import NamedTuple

import numpy as np

from ..embedding.embedding import Settings, embed_network
from ..embedding.regularization import Tau
from ..graphs.network import Edges, GraphLike, Network, as_network, undirected_network
from ..graphs.weights import Weights
from ..linalg.components import find_components
from ..partition import Partition
from ..runtime.arrays import Floats, Mask
from ..runtime.run import start_run
from .labelling import Discretization, label_vertices, warn_if_grouped


class CoClustering(NamedTuple):
    """The result of `co_cluster`. Vertices that do not send, or receive, are unassigned there."""

    sending: Partition
    receiving: Partition
    singular_values: Floats
    tau: float


def co_cluster(
    graph: GraphLike,
    k: int,
    *,
    tau: Tau = "auto",
    weights: Weights = "auto",
    seed: int | None = 0,
    threads: int | None = None,
    progress: bool | None = None,
) -> CoClustering:
    """Cluster the vertices once by whom they send to, and once by whom they receive from.

    This is DI-SIM (Rohe, Qin and Yu 2016): k-means on the unit rows of the leading left and right
    singular vectors of (O + τI)^-½ A (P + τI)^-½, where O and P hold out- and in-strengths.

    Parameters
    ----------
    graph : igraph.Graph or sparse matrix
        In an undirected bipartite graph, one side sends and the other receives. The sender is
        the side whose ``vs["type"]`` is false or, without that attribute, that of each
        component's first vertex.
    k : int
        The number of clusters in each partition.
    tau, weights, seed, threads, progress
        As in `spectral_clustering`.

    Returns
    -------
    CoClustering

    Examples
    --------
    >>> import igraph as ig
    >>> likes = ig.Graph([(0, 4), (1, 4), (2, 5), (3, 5)], directed=True)
    >>> result = co_cluster(likes, 2)
    >>> result.sending[0], result.sending[1], result.receiving.unassigned.tolist()
    ([0, 1], [2, 3], [0, 1, 2, 3])
    """
    with start_run(seed, threads, progress) as run:
        network = as_network(graph, weights)
        k, n = network.check_k(k), network.n
        cover = _double_cover(network)
        embedding = embed_network(cover, Settings(k, tau=tau), run)
        sides = []
        for role, half in (("sending", slice(0, n)), ("receiving", slice(n, 2 * n))):
            among = np.zeros(2 * n, bool)
            among[half] = cover.strength[half] > 0
            labels = label_vertices(embedding, k, Discretization("unit"), run, among)
            sides.append(Partition(network, labels[half], method=f"co_cluster ({role})"))
            if sides[-1].k < k:
                raise ValueError(
                    f"k={k} is too many: the {among.sum()} {role} vertices fall into "
                    f"{sides[-1].k} clusters at most; lower k"
                )
    warn_if_grouped(embedding.spectrum, k)
    return CoClustering(sides[0], sides[1], embedding.eigenvalues, embedding.tau)


def _double_cover(network: Network) -> Network:
    """Join sender i to receiver n + j: the eigenvectors then stack A's singular vectors."""
    matrix = network.adjacency
    arcs = Edges(matrix.rows(), matrix.indices + np.int32(network.n), matrix.data)
    if network.directed:
        return undirected_network(2 * network.n, arcs)
    if (senders := _senders_by_type(network)) is None:
        whole = undirected_network(2 * network.n, arcs)
        if (senders := _senders_by_cover(whole)).all():
            return whole
    return undirected_network(2 * network.n, arcs.only(senders[arcs.sources]))


def _senders_by_type(network: Network) -> Mask | None:
    """Mark the first side, if the `type` attribute divides the graph into two."""
    if "type" not in network.vertex_attributes():
        return None
    types = network.graph.vs["type"]
    sender = False if False in types else types[0]
    first = np.array([kind == sender for kind in types])
    return first if (first[network.edges.sources] != first[network.edges.targets]).all() else None


def _senders_by_cover(cover: Network) -> Mask:
    """Mark one side of each bipartite component, and the whole of any other."""
    # The two copies of a vertex are joined in the cover exactly if its component has an odd cycle.
    components = find_components(cover.symmetric)
    as_sender, as_receiver = np.split(components.spread(np.arange(components.sizes.size)), 2)
    return as_sender <= as_receiver
