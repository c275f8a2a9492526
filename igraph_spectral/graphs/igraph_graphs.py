"""The network of an igraph graph."""

from typing import Any

import igraph as ig
import numpy as np

from ..runtime.arrays import Floats, Indices
from .capsule import endpoints
from .edges import Edges
from .network import EdgeNetwork
from .weights import Weights, edge_weights, name_edge


class GraphNetwork(EdgeNetwork):
    """An igraph graph's edges, exported once."""

    def __init__(self, graph: ig.Graph, weights: Weights) -> None:
        self._graph, self.identities = graph, vertex_identities(graph)
        given = edge_weights(graph, weights)
        self._take_edges(graph.vcount(), endpoints(graph), given, graph.is_directed())

    def _take_edges(
        self, n: int, ends: tuple[Indices, Indices], weights: Floats | None, directed: bool
    ) -> None:
        self._weights, edges = weights, Edges(*ends, np.empty(0) if weights is None else weights)
        edges = edges if edges.weights.all() else edges.only(edges.weights != 0)
        super().__init__(n, edges, directed)

    @property
    def graph(self) -> ig.Graph:
        """The graph itself, which is not copied."""
        return self._graph

    @property
    def graph_weights(self) -> Floats | None:
        """The weights as they were given."""
        return self._weights

    def _name_edge(self, edge: int) -> str:
        return name_edge(self._graph, int(np.flatnonzero(np.asarray(self._weights))[edge]))

    def vertex_attributes(self) -> list[str]:
        """Return those that the graph has now."""
        return self._graph.vertex_attributes()

    def was_edited(self) -> bool:
        """Tell whether the graph's vertices have changed in number or in name."""
        return bool(self.vertex_attributes()) and (
            self._graph.vcount() != self.n or vertex_identities(self._graph) != self.identities
        )


def vertex_identities(graph: ig.Graph) -> dict[str, list[Any]]:
    """Copy `name` and `original_index`, where present. NetworkX's node ids count as names."""
    present = graph.vertex_attributes()
    sources = {
        "name": "name" if "name" in present else "_nx_name",
        "original_index": "original_index",
    }
    return {key: graph.vs[source] for key, source in sources.items() if source in present}
