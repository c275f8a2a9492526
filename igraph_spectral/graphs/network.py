"""The door: a graph or matrix is checked once and becomes a `Network` of arrays."""

from abc import ABC, abstractmethod
from collections.abc import Hashable, Mapping, Sequence
from functools import cached_property
from types import MappingProxyType
from typing import TYPE_CHECKING, Any, NamedTuple, TypeAlias

import igraph as ig
import numpy as np
import scipy.sparse as sp

from ..linalg.csr import Csr, from_entries
from ..linalg.selection import entries_where, submatrix
from ..runtime.arguments import check_integer
from ..runtime.arrays import Floats, Indices, Mask, Offsets
from .anndata_graphs import connectivities, copy_of_obs, is_anndata
from .building import build_graph
from .capsule import endpoints
from .matrices import canonical_copy, is_symmetric
from .networkx_graphs import from_networkx, is_networkx
from .weights import Weights, edge_weights, name_edge

if TYPE_CHECKING:
    import pandas as pd

_TAKE_SIGNS = (
    "find_communities, spectral_clustering and refine take them as foes, and modularity and "
    "frustration score the result"
)


class Edges(NamedTuple):
    """Each edge once, unless its weight is 0. Empty `weights` stand for ones."""

    sources: Indices
    targets: Indices
    weights: Floats

    def only(self, kept: Mask) -> "Edges":
        """Keep the marked edges."""
        weights = self.weights[kept] if self.weights.size else self.weights
        return Edges(self.sources[kept], self.targets[kept], weights)


class Layers(NamedTuple):
    """The kinds of tie, that of each edge, and the edge attribute that named them, if one did."""

    names: tuple[Hashable, ...]
    of_edges: Indices
    attribute: str | None = None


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


class _GraphNetwork(EdgeNetwork):
    def __init__(self, graph: ig.Graph, weights: Weights) -> None:
        self._graph, self._weights = graph, edge_weights(graph, weights)
        self.identities = vertex_identities(graph)
        edges = Edges(*endpoints(graph), np.empty(0) if self._weights is None else self._weights)
        edges = edges if edges.weights.all() else edges.only(edges.weights != 0)
        super().__init__(graph.vcount(), edges, graph.is_directed())

    @property
    def graph(self) -> ig.Graph:
        return self._graph

    @property
    def graph_weights(self) -> Floats | None:
        return self._weights

    def _name_edge(self, edge: int) -> str:
        return name_edge(self._graph, int(np.flatnonzero(np.asarray(self._weights))[edge]))

    def vertex_attributes(self) -> list[str]:
        return self._graph.vertex_attributes()

    def was_edited(self) -> bool:
        return bool(self.vertex_attributes()) and (
            self._graph.vcount() != self.n or vertex_identities(self._graph) != self.identities
        )


class MatrixNetwork(Network):
    """The network whose A is the given matrix, which must have sorted rows and no signs."""

    def __init__(self, adjacency: Csr, *, directed: bool) -> None:
        self.n, self.directed, self.adjacency = adjacency.n, directed, adjacency

    @cached_property
    def edges(self) -> Edges:
        """The entries, or the upper triangle of a symmetric matrix."""
        return _edges_of(self.adjacency, self.directed)

    @cached_property
    def graph(self) -> ig.Graph:
        """The graph of the matrix, with its entries in the `weight` attribute."""
        return build_graph(self.n, *self.edges[:2], self.graph_weights, directed=self.directed)

    @property
    def graph_weights(self) -> Floats:
        """The weights of `edges`."""
        return self.edges.weights


class _SignedMatrixNetwork(MatrixNetwork):
    """The network of a matrix that may have signs."""

    def __init__(self, adjacency: Csr, *, directed: bool) -> None:
        super().__init__(adjacency.absolute(), directed=directed)
        self.given, self.is_signed = adjacency, self.adjacency is not adjacency
        if not directed:
            self.signed, self.symmetric = adjacency, self.adjacency

    @cached_property
    def signed_weights(self) -> Floats:
        return (_edges_of(self.given, self.directed) if self.is_signed else self.edges).weights

    @property
    def graph_weights(self) -> Floats:
        return self.signed_weights


def _edges_of(matrix: Csr, directed: bool) -> Edges:
    entries = Edges(matrix.rows(), matrix.indices, matrix.data)
    if directed:
        return entries
    edges = entries.only(entries.sources <= entries.targets)
    edges.weights[edges.sources == edges.targets] /= 2  # A counts an undirected loop twice.
    return edges


class _CellNetwork(_SignedMatrixNetwork):
    """An AnnData's graph and `obs`. It keeps no hold on the AnnData, which is large and changes."""

    def __init__(self, adjacency: Csr, obs: "pd.DataFrame", *, directed: bool) -> None:
        super().__init__(adjacency, directed=directed)
        self._obs, self.identities = obs, {"name": obs.index.tolist()}

    @cached_property
    def graph(self) -> ig.Graph:
        graph = super().graph
        for name in self._obs:
            graph.vs[name] = self._as_list(name)
        return graph

    def vertex_attributes(self) -> list[str]:
        return self._obs.columns.tolist()

    def vertex_values(self, name: str) -> Sequence[Any]:
        column = self._obs[name]  # Categories keep their order, and are never taken for amounts.
        return column.array if column.dtype == "category" else self._as_list(name)

    def table_index(self) -> "pd.Index":
        return self._obs.index.copy()  # So that a column can be assigned to `obs`.

    def _as_list(self, name: str) -> list[Any]:
        column = self._obs[name]
        return column.astype(object).where(column.notna(), None).tolist()


def with_cells(network: Any, adata: Any) -> Network:
    """Give the network of a matrix an AnnData's names and `obs`."""
    return _CellNetwork(network.given, copy_of_obs(adata), directed=network.directed)


def vertex_identities(graph: ig.Graph) -> dict[str, list[Any]]:
    """Copy `name` and `original_index`, where present. NetworkX's node ids count as names."""
    present = graph.vertex_attributes()
    sources = {
        "name": "name" if "name" in present else "_nx_name",
        "original_index": "original_index",
    }
    return {key: graph.vs[source] for key, source in sources.items() if source in present}


def undirected_network(n: int, edges: Edges) -> Network:
    """Return the network of these edges, without building an igraph graph."""
    return MatrixNetwork(from_entries(n, *edges, mirror=True), directed=False)


def symmetric_network(matrix: Csr) -> Network:
    """Return the network of a symmetric matrix, which may have signs."""
    return _SignedMatrixNetwork(matrix, directed=False)


GraphLike: TypeAlias = (
    ig.Graph | sp.sparray | sp.spmatrix | Network | Mapping[Any, Any] | Sequence[Any]
)


def is_graph(data: object) -> bool:
    """Tell a graph of any library from a matrix, a table or a collection of graphs."""
    return isinstance(data, ig.Graph) or is_networkx(data) or is_anndata(data)


def check_graph(graph: Any) -> ig.Graph:
    """Return an igraph graph as it is, and a NetworkX graph or an AnnData converted."""
    if is_anndata(graph):
        return as_network(graph, signed=True).graph
    if is_networkx(graph):
        return from_networkx(graph)
    if not isinstance(graph, ig.Graph):
        raise TypeError(
            "graph must be an igraph.Graph, a NetworkX graph or an AnnData, got "
            f"{type(graph).__name__}; convert an edge table or a matrix with to_graph"
        )
    return graph


def as_network(
    graph: GraphLike, weights: Weights = "auto", *, signed: bool = False, layers: str | None = None
) -> Network:
    """Check a graph of any library, a sparse matrix, or a dict or list of those, and export it.

    Negative weights are refused unless the caller knows what to do with `signed` ones. `layers`
    names an edge attribute. A `Network` passes through, so that one export serves several calls.
    """
    network = _exported(graph, weights)
    if layers is not None and (network.layers is None or network.layers.attribute != layers):
        from .layers import split_by_attribute

        if network.layers is not None:
            raise ValueError("give the layers as several graphs or by an edge attribute, not both")
        network = split_by_attribute(network, layers)
    if not signed:
        network.refuse_signs()
    return network


def _exported(graph: Any, weights: Weights) -> Network:
    if isinstance(graph, Network):
        return graph
    if isinstance(graph, ig.Graph) or is_networkx(graph):
        return _GraphNetwork(check_graph(graph), weights)
    if is_anndata(graph):
        return with_cells(_exported(connectivities(graph), weights), graph)
    if not sp.issparse(graph):
        from .layers import are_layers, joined_layers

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
    return _SignedMatrixNetwork(matrix, directed=directed)
