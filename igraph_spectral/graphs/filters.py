"""Subgraphs by core and by component. They ignore weights, and keep all attributes."""

import igraph as ig
import numpy as np

from ..runtime.arguments import check_choice, check_integer
from ..runtime.interrupts import interrupts_held
from .network import check_graph


def k_core(graph: ig.Graph, k: int, *, mode: str = "all") -> ig.Graph:
    """Return the subgraph where ``Graph.coreness(mode) >= k``.

    Parameters
    ----------
    graph : igraph.Graph
    k : int
    mode : {"all", "in", "out"}, default "all"
        Which edges of a directed graph count. Parallel edges count each, and loops twice.

    Returns
    -------
    igraph.Graph
        Its ``vs["original_index"]`` points into the first graph of a chain of filters.

    Examples
    --------
    >>> k_core(ig.Graph([(0, 1), (1, 2), (2, 3), (3, 1)]), 2).vs["original_index"]
    [1, 2, 3]
    """
    k, mode = check_integer("k", k, 0), check_choice("mode", mode, ("all", "in", "out"))
    coreness = core_numbers(_with_vertices(graph), mode)
    if coreness.max() < k:
        raise ValueError(f"the {k}-core is empty: the deepest core is {coreness.max()}; lower k")
    return _subgraph(graph, coreness >= k)


def largest_component(graph: ig.Graph) -> ig.Graph:
    """Return the largest weak component (the first, among equals), with ``vs["original_index"]``.

    Examples
    --------
    >>> largest_component(ig.Graph([(0, 1), (2, 3), (3, 4)])).vs["original_index"]
    [2, 3, 4]
    """
    component = weak_components(_with_vertices(graph))
    return _subgraph(graph, component == np.bincount(component).argmax())


def filter_components(graph: ig.Graph, min_size: int) -> ig.Graph:
    """Return the weak components of at least `min_size` vertices, with ``vs["original_index"]``.

    Examples
    --------
    >>> filter_components(ig.Graph([(0, 1), (3, 4)]), 2).vs["original_index"]
    [0, 1, 3, 4]
    """
    min_size = check_integer("min_size", min_size, 0)
    component = weak_components(_with_vertices(graph))
    sizes = np.bincount(component)
    if sizes.max() < min_size:
        raise ValueError(
            f"no component has min_size={min_size} vertices: the largest has {sizes.max()}"
        )
    return _subgraph(graph, (sizes >= min_size)[component])


@interrupts_held()
def core_numbers(graph: ig.Graph, mode: str = "all") -> np.ndarray:
    """Return the deepest core that holds each vertex."""
    return _as_array(graph.coreness(mode))


@interrupts_held()
def weak_components(graph: ig.Graph) -> np.ndarray:
    """Return the weak component of each vertex."""
    return _as_array(ig.GraphBase.connected_components(graph, "weak"))


def _with_vertices(graph: ig.Graph) -> ig.Graph:
    if not check_graph(graph).vcount():
        raise ValueError("graph has no vertices, so there is nothing to filter")
    return graph


def _as_array(numbers: list[int]) -> np.ndarray:
    return np.fromiter(numbers, np.int64, len(numbers))


@interrupts_held()
def _subgraph(graph: ig.Graph, kept: np.ndarray) -> ig.Graph:
    vertices = np.flatnonzero(kept).tolist()
    subgraph = graph.copy() if len(vertices) == kept.size else graph.induced_subgraph(vertices)
    if "original_index" not in graph.vertex_attributes():
        subgraph.vs["original_index"] = vertices
    return subgraph
