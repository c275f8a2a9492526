"""Subgraphs by core and by component. They ignore weights and signs, and keep all attributes."""

import igraph as ig
import numpy as np

from ..runtime.arguments import check_choice, check_flag, check_integer
from ..runtime.interrupts import interrupts_held
from .inputs import are_layers, check_graph


def k_core(graph: ig.Graph, k: int, *, mode: str = "all", distinct: bool = False) -> ig.Graph:
    """Return the subgraph where ``Graph.coreness(mode) >= k``.

    Parameters
    ----------
    graph : igraph.Graph or NetworkX graph
    k : int
    mode : {"all", "in", "out"}, default "all"
        Which edges of a directed graph count.
    distinct : bool, default False
        Count a vertex's distinct neighbours, itself aside, as suits a table with a row per flight
        or message. Otherwise parallel edges count each, and loops twice. All edges stay either way.

    Returns
    -------
    igraph.Graph
        Its ``vs["original_index"]`` points into the first graph of a chain of filters.

    Examples
    --------
    >>> k_core(ig.Graph([(0, 1), (1, 2), (2, 3), (3, 1)]), 2).vs["original_index"]
    [1, 2, 3]
    >>> flights = ig.Graph([(0, 1), (0, 1), (1, 2), (2, 3), (3, 1)])
    >>> k_core(flights, 2).vcount(), k_core(flights, 2, distinct=True).vcount()
    (4, 3)
    """
    k, mode = check_integer("k", k, 0), check_choice("mode", mode, ("all", "in", "out"))
    graph = _with_vertices(graph)
    counted = _simplified(graph, mode) if check_flag("distinct", distinct) else graph
    coreness = core_numbers(counted, mode)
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
    graph = _with_vertices(graph)
    component = weak_components(graph)
    return _subgraph(graph, component == np.bincount(component).argmax())


def filter_components(graph: ig.Graph, min_size: int) -> ig.Graph:
    """Return the weak components of at least `min_size` vertices, with ``vs["original_index"]``.

    Examples
    --------
    >>> filter_components(ig.Graph([(0, 1), (3, 4)]), 2).vs["original_index"]
    [0, 1, 3, 4]
    """
    min_size = check_integer("min_size", min_size, 0)
    graph = _with_vertices(graph)
    component = weak_components(graph)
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
    if are_layers(graph):
        raise TypeError(
            "a filter takes one graph; join the layers with to_graph, and cluster the result with "
            "layers='layer'"
        )
    graph = check_graph(graph)
    if not graph.vcount():
        raise ValueError("graph has no vertices, so there is nothing to filter")
    return graph


@interrupts_held()
def _simplified(graph: ig.Graph, mode: str) -> ig.Graph:
    """Leave one edge for each neighbour that `mode` counts."""
    return (graph.as_undirected("each") if mode == "all" else graph.copy()).simplify()


def _as_array(numbers: list[int]) -> np.ndarray:
    return np.fromiter(numbers, np.int64, len(numbers))


@interrupts_held()
def _subgraph(graph: ig.Graph, kept: np.ndarray) -> ig.Graph:
    vertices = np.flatnonzero(kept).tolist()
    subgraph = graph.copy() if len(vertices) == kept.size else graph.induced_subgraph(vertices)
    if "original_index" not in graph.vertex_attributes():
        subgraph.vs["original_index"] = vertices
    return subgraph
