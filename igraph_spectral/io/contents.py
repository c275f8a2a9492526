"""What a file holds, in the one form that every format is read into."""

from dataclasses import dataclass, field
from typing import Any

import igraph as ig
import numpy as np

from ..graphs.building import build_graph, require_room_for_graph
from ..runtime.memory import require_memory

_BYTES_PER_NAMED_VERTEX = 200


@dataclass
class Contents:
    """Edges as they are written, and one list or array per attribute. Vertices have a `name`."""

    sources: np.ndarray
    targets: np.ndarray
    directed: bool | np.ndarray
    """What the file says: for all edges, or for each one."""
    vertex_attributes: dict[str, Any]
    edge_attributes: dict[str, Any] = field(default_factory=dict)
    graph_attributes: dict[str, Any] = field(default_factory=dict)

    def to_graph(self, directed: bool | None) -> ig.Graph:
        """Build the graph. Where both kinds of edge occur, an undirected one becomes two arcs."""
        sources, targets, edge_attributes = self.sources, self.targets, self.edge_attributes
        if directed is None:
            directed = bool(np.any(self.directed))
            if directed and not np.all(self.directed):
                back = np.flatnonzero(~np.asarray(self.directed) & (sources != targets))
                sources, targets = np.r_[sources, targets[back]], np.r_[targets, sources[back]]
                edge_attributes = {
                    name: _as_list(values) + np.asarray(values, dtype=object)[back].tolist()
                    for name, values in edge_attributes.items()
                }
        n = len(self.vertex_attributes["name"])
        require_room_for_graph(n, sources.size, "read a part of the file")
        graph = build_graph(n, sources, targets, directed=directed)
        for name, value in self.graph_attributes.items():
            graph[name] = value
        for sequence, attributes in (
            (graph.vs, self.vertex_attributes),
            (graph.es, edge_attributes),
        ):
            for name, values in attributes.items():
                sequence[name] = _as_list(values)
        return graph


def check_declared_size(n: int) -> None:
    """Refuse a header that declares more vertices than fit, before anything is allocated."""
    require_memory(
        _BYTES_PER_NAMED_VERTEX * min(n, 10**30),
        f"a graph with the {n:,} vertices that the header declares",
        "correct the header, or list the edges alone",
    )


def numbered_names(n: int) -> list[str]:
    """Return the names of vertices that a file only numbers, from 1."""
    return list(map(str, range(1, n + 1)))


def as_name(value: Any) -> str:
    """Spell an id that was read as a number the way it was written: 7, not 7.0."""
    if value is None or value != value:
        return ""
    return str(int(value) if isinstance(value, float) and value.is_integer() else value)


def _as_list(values: Any) -> list[Any]:
    return values if isinstance(values, list) else values.tolist()
