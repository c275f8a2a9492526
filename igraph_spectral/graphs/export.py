"""The adjacency matrix of a graph."""

import igraph as ig
import scipy.sparse as sp

from ..runtime.arguments import check_flag
from .anndata_graphs import is_anndata
from .inputs import check_graph
from .matrices import to_scipy
from .network import as_network
from .weights import Weights


def adjacency(
    graph: ig.Graph, *, weights: Weights = "auto", symmetric: bool = False
) -> sp.csr_array:
    """Export the weighted adjacency matrix, where A[i, j] is the total weight from i to j.

    Parallel edges add up. An undirected loop counts twice, so that row sums equal
    ``Graph.strength()``.

    Parameters
    ----------
    graph : igraph.Graph, NetworkX graph or AnnData
    weights : str, sequence or None, default "auto"
        An edge attribute's name, one number per edge, or None for ones. "auto" uses the
        attribute ``weight``, or else one with another usual name, such as ``Weight``.
    symmetric : bool, default False
        Return A + Aᵀ for a directed graph: the matrix that the spectral methods see.

    Returns
    -------
    scipy.sparse.csr_array
        Float entries in canonical order; row i is vertex i.

    Examples
    --------
    >>> graph = ig.Graph([(0, 0), (0, 1), (0, 1)])
    >>> adjacency(graph, weights=[5, 1, 2]).toarray().tolist()
    [[10.0, 3.0], [3.0, 0.0]]
    """
    network = as_network(graph if is_anndata(graph) else check_graph(graph), weights, signed=True)
    if check_flag("symmetric", symmetric) or not network.directed:
        return to_scipy(network.signed)
    friends = to_scipy(network.friends.adjacency)
    return friends - to_scipy(network.foes.adjacency) if network.is_signed else friends
