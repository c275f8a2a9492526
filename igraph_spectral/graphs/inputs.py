"""What callers give as a graph: tell the kinds apart, and check and export each."""

from collections.abc import Mapping
from typing import Any

import igraph as ig
import scipy.sparse as sp

from .anndata_graphs import connectivities, is_anndata
from .cells import with_cells
from .igraph_graphs import GraphNetwork
from .layers import joined_layers
from .matrices import canonical_copy, is_symmetric
from .network import Network, SignedMatrixNetwork
from .networkx_graphs import NetworkXNetwork, from_networkx, is_networkx
from .weights import Weights


def is_graph(data: object) -> bool:
    """Tell a graph of any library from a matrix, a table or a collection of graphs."""
    return isinstance(data, ig.Graph) or is_networkx(data) or is_anndata(data)


def are_layers(data: object) -> bool:
    """Tell a dict or list of graphs from a table or a dense matrix."""
    parts = data.values() if isinstance(data, Mapping) else data
    is_collection = isinstance(data, Mapping | list | tuple) and len(data) > 0
    return is_collection and all(is_graph(part) or sp.issparse(part) for part in parts)  # type: ignore[attr-defined]


def check_graph(graph: Any) -> ig.Graph:
    """Return an igraph graph as it is, and a NetworkX graph or an AnnData converted."""
    if is_anndata(graph):
        return exported(graph, "auto").graph
    if is_networkx(graph):
        return from_networkx(graph)
    if not isinstance(graph, ig.Graph):
        raise TypeError(
            "graph must be an igraph.Graph, a NetworkX graph or an AnnData, got "
            f"{type(graph).__name__}; convert an edge table or a matrix with to_graph"
        )
    return graph


def exported(graph: Any, weights: Weights) -> Network:
    """Check anything but a `Network` that `as_network` takes, and return its network."""
    if isinstance(graph, ig.Graph):
        return GraphNetwork(graph, weights)
    if is_networkx(graph):
        return NetworkXNetwork(graph, weights)
    if is_anndata(graph):
        return with_cells(exported(connectivities(graph), weights), graph)
    if not sp.issparse(graph):
        if are_layers(graph):
            return joined_layers(graph, weights)
        raise TypeError(
            "graph must be an igraph.Graph, a NetworkX graph, an AnnData or a SciPy sparse matrix, "
            f"got {type(graph).__name__}; convert an edge table or a dense matrix with to_graph, "
            "or join points with knn_graph"
        )
    if weights is not None and not (isinstance(weights, str) and weights == "auto"):
        raise ValueError("weights must be 'auto' or None for a matrix: its entries are the weights")
    matrix = canonical_copy(graph)
    directed = not is_symmetric(matrix)
    matrix = matrix.pattern() if weights is None else matrix
    return SignedMatrixNetwork(matrix, directed=directed)
