"""Build igraph graphs from arrays."""

import igraph as ig
import numpy as np

from ..runtime.memory import require_memory

_BYTES_PER_VERTEX = 32
_BYTES_PER_EDGE = 80


def require_room_for_graph(n: float, edges: float, remedy: str) -> None:
    """Refuse a graph that igraph could not build in the memory available."""
    needed = _BYTES_PER_VERTEX * n + _BYTES_PER_EDGE * edges
    require_memory(needed, f"a graph of {n:,.0f} vertices and {edges:,.0f} edges", remedy)


def build_graph(
    n: int,
    sources: np.ndarray,
    targets: np.ndarray,
    weights: np.ndarray | None = None,
    *,
    directed: bool = False,
) -> ig.Graph:
    """Return the graph with these edges, and their `weight` attribute if given."""
    # Pairs made one at a time cost igraph a third of what an array of pairs does.
    ends = (np.ascontiguousarray(end).data for end in (sources, targets))
    graph = ig.Graph(n=n, edges=zip(*ends, strict=True), directed=directed)
    if weights is not None:
        graph.es["weight"] = weights.tolist()
    return graph
