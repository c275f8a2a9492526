"""The four constraints, checked with igraph and plain Python alone."""

from collections import defaultdict

import igraph as ig
from hypothesis import strategies as st


@st.composite
def demands(draw, n):
    options = {
        "fixed": st.lists(st.sampled_from([None] * 6 + list("abc")), min_size=n, max_size=n),
        "min_size": st.integers(1, 4),
        "max_size": st.integers(4, max(n, 4)),
        "connected": st.just(True),
    }
    return draw(st.fixed_dictionaries({}, optional=options))


def linked(graph):
    """The undirected graph of the edges that have weight."""
    edges = [edge.tuple for edge in graph.es if not graph.is_weighted() or edge["weight"] > 0]
    return ig.Graph(graph.vcount(), edges)


def meets(graph, labels, fixed=None, min_size=1, max_size=float("inf"), connected=False):
    """`labels` and `fixed` have one entry per vertex, or None."""
    clusters = defaultdict(list)
    for vertex, label in enumerate(labels):
        if label is not None:
            clusters[label].append(vertex)
    if not all(min_size <= len(members) <= max_size for members in clusters.values()):
        return False
    pairs = {pair for pair in zip(fixed or (), labels, strict=False) if pair[0] is not None}
    if not len(pairs) == len({a for a, _ in pairs}) == len({b for _, b in pairs} - {None}):
        return False
    plain = linked(graph) if connected else None
    return not connected or all(plain.subgraph(each).is_connected() for each in clusters.values())
