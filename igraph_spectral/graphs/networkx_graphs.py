"""Turn a NetworkX graph into an igraph graph, without importing NetworkX."""

import sys
from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property
from itertools import chain, compress, count
from operator import itemgetter
from typing import Any

import igraph as ig
import numpy as np

from .building import build_graph, make_way
from .igraph_graphs import GraphNetwork
from .weights import EdgeTable, Weights, edge_weights, name_edge


def is_networkx(graph: object) -> bool:
    """Tell whether `graph` is a NetworkX graph, which it cannot be before NetworkX is loaded."""
    networkx = sys.modules.get("networkx")
    return networkx is not None and isinstance(graph, networkx.Graph)


def from_networkx(graph: Any) -> ig.Graph:
    """Return the graph with its attributes, and with the nodes themselves in ``vs["name"]``."""
    return _built(*networkx_arrays(graph), graph.is_directed())


class NetworkXNetwork(GraphNetwork):
    """A NetworkX graph's edges. Most calls never ask for an igraph graph, so that is put off."""

    def __init__(self, graph: Any, weights: Weights) -> None:
        sources, targets, vertices, edges = networkx_arrays(graph)
        ends = sources.astype(np.int32), targets.astype(np.int32)
        self._arrays, self._vertices = (*ends, vertices, edges), vertices
        self.directed = graph.is_directed()
        self.identities = {
            key: vertices[key] for key in ("name", "original_index") if key in vertices
        }
        table = EdgeTable(
            sources.size, list(edges), edges.__getitem__, lambda edge: name_edge(self.graph, edge)
        )
        self._take_edges(len(graph), ends, edge_weights(table, weights), self.directed)

    @cached_property
    def _graph(self) -> ig.Graph:
        return _built(*self._arrays, self.directed)

    @property
    def _is_built(self) -> bool:
        return "_graph" in vars(self)

    def vertex_attributes(self) -> list[str]:
        """Return the nodes' own, or those that the igraph graph has now."""
        return super().vertex_attributes() if self._is_built else list(self._vertices)

    def vertex_values(self, name: str) -> Sequence[Any]:
        """Return the values of one of those."""
        return super().vertex_values(name) if self._is_built else list(self._vertices[name])

    def was_edited(self) -> bool:
        """Tell whether the igraph graph has been built and then changed."""
        return self._is_built and super().was_edited()


def _built(
    sources: np.ndarray,
    targets: np.ndarray,
    vertices: dict[str, list[Any]],
    edges: dict[str, list[Any]],
    directed: bool,
) -> ig.Graph:
    graph = build_graph(len(vertices["name"]), sources, targets, directed=directed)
    for sequence, attributes in ((graph.vs, vertices), (graph.es, edges)):
        for name, values in attributes.items():
            sequence[name] = values
    return graph


def networkx_arrays(
    graph: Any,
) -> tuple[np.ndarray, np.ndarray, dict[str, list[Any]], dict[str, list[Any]]]:
    """Return the sources, targets, vertex attributes and edge attributes, in NetworkX's order.

    Two of its conventions are kept: a missing weight is 1, and `bipartite` gives the sides.
    """
    index = dict(zip(graph, count()))
    # Chaining the adjacency dictionaries takes half the time of `graph.edges(data=True)`.
    rows = dict(graph.adjacency())
    # A view's rows are copied, since a multigraph's count neighbours that they then leave out.
    neighbours = [row if type(row) is dict else dict(row) for row in map(rows.__getitem__, index)]
    sources = np.repeat(np.arange(len(index)), list(map(len, neighbours)))
    targets = _look_up(chain.from_iterable(neighbours), sources.size, index)
    once = (sources <= targets) | graph.is_directed()
    kept = np.flatnonzero(once)
    sources, targets = sources[kept], targets[kept]
    records = []
    if any(map(any, map(dict.values, neighbours))):  # Most graphs have no edge attributes.
        records = list(compress(chain.from_iterable(map(dict.values, neighbours)), once.tobytes()))
    if graph.is_multigraph():
        counts = list(map(len, records))
        sources, targets = sources.repeat(counts), targets.repeat(counts)
        records = list(chain.from_iterable(parallel.values() for parallel in records))

    vertices = as_columns([record for _, record in graph.nodes(data=True)])
    make_way(vertices, "name", list(index), "title")
    if "type" not in vertices and all(side in (0, 1) for side in vertices.get("bipartite", [None])):
        vertices["type"] = list(map(bool, vertices["bipartite"]))
    return sources, targets, vertices, as_columns(records, {"weight": 1})


def _look_up(nodes: Iterator[Any], size: int, index: dict[Any, int]) -> np.ndarray:
    """Look all up in one call, whose tight loop lets the cache misses overlap."""
    if all(type(node) is int and node == place for node, place in index.items()):
        return np.fromiter(nodes, np.int64, size)
    found = itemgetter(*nodes)(index) if size > 1 else map(index.get, nodes)
    return np.fromiter(found, np.int64, size)


def as_columns(
    records: Sequence[Mapping[Any, Any]], defaults: Mapping[str, Any] | None = None
) -> dict[str, list[Any]]:
    """Turn one dictionary per row into one list per key. A gap is `None`, or the key's default."""
    names = set().union(*records)
    # Where the first row has every key, as is usual, no other is needed for their order.
    is_full = bool(records) and len(records[0]) == len(names)
    keys = dict.fromkeys(chain.from_iterable(records[:1] if is_full else records))
    gaps = {key: (defaults or {}).get(key) for key in keys}
    return {str(key): [record.get(key, gap) for record in records] for key, gap in gaps.items()}
