"""The `Network` of arrays that a graph or matrix becomes at the door, and its forms."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from functools import cached_property
from types import MappingProxyType
from typing import TYPE_CHECKING, Any, TypeAlias

import igraph as ig
import numpy as np
import scipy.sparse as sp

from ..linalg.csr import Csr, from_entries
from ..linalg.selection import entries_where, submatrix
from ..runtime.arguments import check_integer
from ..runtime.arrays import Floats, Indices, Mask, Offsets
from .building import build_graph
from .edges import Edges, Layers, edges_of
from .weights import Weights

if TYPE_CHECKING:
    import pandas as pd

_TAKE_SIGNS = (
    "find_communities, spectral_clustering and refine take them as foes, and modularity and "
    "frustration score the result"
)


class Network(ABC):
    """An immutable snapshot of a weighted graph. Each form of it is built on first use.

    Its edges and matrices hold the sizes of the weights, summed over the layers. Signs are only in
    `signed`, `signed_weights`, `friends`, `foes` and `graph_weights`.
    """

    n: int
    directed: bool
    is_signed: bool = False
    layers: Layers | None = None
    is_in_counts: bool = False  # The model has read these weights already.
    weighing: Any = None  # What each layer counts, once that has been fitted.
    identities: Mapping[str, list[Any]] = MappingProxyType({})
    """The attributes that tell vertices apart, copied because the graph may be edited later."""

    @property
    def names(self) -> list[Any] | None:
        """The name of each vertex, if they have names."""
        return self.identities.get("name")

    @property
    @abstractmethod
    def edges(self) -> Edges:
        """The list of edges."""

    @property
    @abstractmethod
    def graph(self) -> ig.Graph:
        """The igraph graph."""

    @property
    @abstractmethod
    def graph_weights(self) -> Floats | None:
        """One weight per edge of `graph`, zeros included, or `None` if unweighted."""

    @cached_property
    def adjacency(self) -> Csr:
        """A, where A[i, j] is the total weight from i to j."""
        return from_entries(self.n, *self.edges, mirror=not self.directed)

    @cached_property
    def symmetric(self) -> Csr:
        """A if undirected, and otherwise A + Aᵀ. Within a pair, friendship and enmity cancel."""
        if self.is_signed:
            return self.signed.absolute()
        return from_entries(self.n, *self.edges, mirror=True) if self.directed else self.adjacency

    @property
    def signed_weights(self) -> Floats:
        """The weight of each of `edges`, with its sign."""
        return self.edges.weights if self.edges.weights.size else np.ones(self.edges.sources.size)

    @cached_property
    def signed(self) -> Csr:
        """`symmetric`, with its signs."""
        if not self.is_signed:
            return self.symmetric
        net = from_entries(self.n, *self.edges[:2], self.signed_weights, mirror=True)
        return net if net.data.all() else entries_where(net, net.data != 0)

    @cached_property
    def friends(self) -> "Network":
        """The positive edges."""
        return self.only(self.signed_weights > 0) if self.is_signed else self

    @cached_property
    def foes(self) -> "Network":
        """The negative edges, by their sizes."""
        return EdgeNetwork(self.n, self.edges.only(self.signed_weights < 0), self.directed)

    def only(self, kept: Mask) -> "Network":
        """Return the network of the marked `edges`, with their signs and layers."""
        edges = self.edges._replace(weights=self.signed_weights).only(kept)
        layers = self.layers and self.layers._replace(of_edges=self.layers.of_edges[kept])
        return EdgeNetwork(self.n, edges, self.directed, layers)

    @cached_property
    def strength(self) -> Floats:
        """The row sums of `symmetric`."""
        return self.symmetric.row_sums()

    @cached_property
    def out_strength(self) -> Floats:
        """The weight leaving each vertex. An undirected edge runs half each way."""
        return self._weight_at(self.edges.sources)

    @cached_property
    def in_strength(self) -> Floats:
        """The weight reaching each vertex. An undirected edge runs half each way."""
        return self._weight_at(self.edges.targets)

    def restrict(self, vertices: Offsets | Indices) -> "Network":
        """Return the undirected network among these vertices, which must be in rising order."""
        if self.layers is None:
            return symmetric_network(submatrix(self.signed, vertices))
        position = np.full(self.n, -1, np.int32)
        position[vertices] = np.arange(vertices.size)
        inside = self.only(np.minimum(*(position[ends] for ends in self.edges[:2])) >= 0)
        sources, targets = (position[ends] for ends in inside.edges[:2])
        edges = Edges(sources, targets, inside.signed_weights)
        return EdgeNetwork(vertices.size, edges, False, inside.layers)

    def positive_graph(self) -> ig.Graph:
        """Return a graph of `edges`: `graph` itself, unless it has edges of weight 0."""
        sources, targets, _ = self.edges
        if sources.size == self.graph.ecount():
            return self.graph
        return build_graph(self.n, sources, targets, directed=self.directed)

    def _weight_at(self, ends: Indices) -> Floats:
        if not self.directed:
            return self.strength / 2
        weights = self.edges.weights
        return np.bincount(ends, weights if weights.size else None, self.n).astype(np.float64)

    def vertex_attributes(self) -> list[str]:
        """Return the names of the vertex attributes, without building a graph for a matrix."""
        return []

    @property
    def has_edges(self) -> bool:
        """Whether there is anything to cluster."""
        return bool(self.symmetric.data.size)

    def vertex_values(self, name: str) -> Sequence[Any]:
        """Return the values of one of `vertex_attributes`."""
        return self.graph.vs[name]

    def was_edited(self) -> bool:
        """Tell whether the attributes may no longer be those of this snapshot's vertices."""
        return False

    def table_index(self) -> "pd.Index":
        """Return the index for a table with a row per vertex."""
        import pandas as pd

        return pd.RangeIndex(self.n, name="index")

    def require_edges(self) -> None:
        """Refuse a graph that has nothing to cluster."""
        if not self.has_edges:
            raise ValueError(
                f"graph has {self.n} vertices and no edges of positive weight, "
                "so there is nothing to cluster"
            )

    def refuse_signs(self, what: str = "this function", instead: str = _TAKE_SIGNS) -> None:
        """Refuse negative weights, which have no meaning in `what`."""
        if self.is_signed:
            edge = int(np.argmax(self.signed_weights < 0))
            raise ValueError(
                f"{self._name_edge(edge)} has weight {self.signed_weights[edge]}, and {what} has "
                f"no meaning for negative weights; {instead}"
            )

    def _name_edge(self, edge: int) -> str:
        names = self.names or range(self.n)
        return f"edge {tuple(names[ends[edge]] for ends in self.edges[:2])}"

    def check_k(self, k: object) -> int:
        """Return `k` as a number of clusters that this graph can have."""
        self.require_edges()
        k = check_integer("k", k, 1)
        if k > self.n:
            raise ValueError(f"k={k} is more than the graph's {self.n} vertices; lower k")
        return k


class EdgeNetwork(Network):
    """The network of these edges, whose weights may have signs."""

    def __init__(self, n: int, edges: Edges, directed: bool, layers: Layers | None = None) -> None:
        self.n, self.directed, self.layers, self._given = n, directed, layers, edges
        self.is_signed = bool(edges.weights.min(initial=0) < 0)
        self._edges = edges._replace(weights=np.abs(edges.weights)) if self.is_signed else edges

    @property
    def edges(self) -> Edges:
        """The list of edges."""
        return self._edges

    @property
    def signed_weights(self) -> Floats:
        """The weight of each of `edges`, with its sign."""
        return self._given.weights if self.is_signed else super().signed_weights

    @property
    def graph(self) -> ig.Graph:
        """A graph with the `vertex_attributes`, and the edges' `weight` and any `layer`."""
        return self._built

    @property
    def graph_weights(self) -> Floats | None:
        """The weights of `edges`, with their signs."""
        return self.signed_weights

    @cached_property
    def _built(self) -> ig.Graph:
        return self.graph_with(self.signed_weights)

    def graph_with(self, weights: Floats | None) -> ig.Graph:
        """Build a graph like `graph`, with these weights or none."""
        graph = build_graph(self.n, *self.edges[:2], weights, directed=self.directed)
        if self.layers is not None:
            graph.es["layer"] = [
                self.layers.names[layer] for layer in self.layers.of_edges.tolist()
            ]
        for name in self.vertex_attributes():
            graph.vs[name] = self.vertex_values(name)
        return graph


class MatrixNetwork(Network):
    """The network whose A is the given matrix, which must have sorted rows and no signs."""

    def __init__(self, adjacency: Csr, *, directed: bool) -> None:
        self.n, self.directed, self.adjacency = adjacency.n, directed, adjacency

    @cached_property
    def edges(self) -> Edges:
        """The entries, or the upper triangle of a symmetric matrix."""
        return edges_of(self.adjacency, self.directed)

    @cached_property
    def graph(self) -> ig.Graph:
        """The graph of the matrix, with its entries in the `weight` attribute."""
        return build_graph(self.n, *self.edges[:2], self.graph_weights, directed=self.directed)

    @property
    def graph_weights(self) -> Floats:
        """The weights of `edges`."""
        return self.edges.weights


class SignedMatrixNetwork(MatrixNetwork):
    """The network of a matrix that may have signs."""

    def __init__(self, adjacency: Csr, *, directed: bool) -> None:
        super().__init__(adjacency.absolute(), directed=directed)
        self.given, self.is_signed = adjacency, self.adjacency is not adjacency
        if not directed:
            self.signed, self.symmetric = adjacency, self.adjacency

    @cached_property
    def signed_weights(self) -> Floats:
        """The weight of each of `edges`, with its sign."""
        return (edges_of(self.given, self.directed) if self.is_signed else self.edges).weights

    @property
    def graph_weights(self) -> Floats:
        """The `signed_weights`."""
        return self.signed_weights


def undirected_network(n: int, edges: Edges) -> Network:
    """Return the network of these edges, without building an igraph graph."""
    return MatrixNetwork(from_entries(n, *edges, mirror=True), directed=False)


def symmetric_network(matrix: Csr) -> Network:
    """Return the network of a symmetric matrix, which may have signs."""
    return SignedMatrixNetwork(matrix, directed=False)


GraphLike: TypeAlias = (
    ig.Graph | sp.sparray | sp.spmatrix | Network | Mapping[Any, Any] | Sequence[Any]
)


def as_network(
    graph: GraphLike, weights: Weights = "auto", *, signed: bool = False, layers: str | None = None
) -> Network:
    """Check a graph of any library, a sparse matrix, or a dict or list of those, and export it.

    Negative weights are refused unless the caller knows what to do with `signed` ones. `layers`
    names an edge attribute. A `Network` passes through, so that one export serves several calls.
    """
    from .inputs import exported  # These two modules build on the classes above.
    from .layers import split_by_attribute

    network = graph if isinstance(graph, Network) else exported(graph, weights)
    if layers is not None and (network.layers is None or network.layers.attribute != layers):
        if network.layers is not None:
            raise ValueError("give the layers as several graphs or by an edge attribute, not both")
        network = split_by_attribute(network, layers)
    if not signed:
        network.refuse_signs()
    return network


if not TYPE_CHECKING:  # A type checker would take any name from this module.

    def __getattr__(name: str) -> Any:
        """Give the pickles of 0.2.0 their class under its old path."""
        if name != "_GraphNetwork":
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        from .igraph_graphs import GraphNetwork

        return GraphNetwork
