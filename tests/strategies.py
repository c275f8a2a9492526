"""Hypothesis strategies for awkward graphs."""

import igraph as ig
from hypothesis import strategies as st

WEIGHTS = st.sampled_from([0.0, 0.25, 1.0, 1.0, 2.0, 3.5, 100.0])


@st.composite
def graphs(draw, max_vertices=14):
    """Loops, parallel edges, direction, weights, isolates and fragments; at least one edge."""
    n = draw(st.integers(2, max_vertices))
    vertex = st.integers(0, n - 1)
    edges = draw(st.lists(st.tuples(vertex, vertex), min_size=1, max_size=3 * n))
    graph = ig.Graph(n=n, edges=edges, directed=draw(st.booleans()))
    if draw(st.booleans()):
        others = len(edges) - 1
        graph.es["weight"] = [1.5, *draw(st.lists(WEIGHTS, min_size=others, max_size=others))]
    return graph


@st.composite
def labelled_graphs(draw, max_vertices=14):
    graph = draw(graphs(max_vertices))
    n = graph.vcount()
    return graph, draw(st.lists(st.integers(0, 4), min_size=n, max_size=n))


def weights_of(graph):
    return graph.es["weight"] if graph.is_weighted() else None
