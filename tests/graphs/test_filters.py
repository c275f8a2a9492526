import igraph as ig
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import igraph_spectral as igs
from tests.strategies import graphs


@given(graphs(), st.sampled_from(["all", "in", "out"]))
def test_deepest_core_is_that_of_igraph(graph, mode):
    coreness = np.array(graph.coreness(mode))
    core = igs.k_core(graph, coreness.max(), mode=mode)
    assert core.vs["original_index"] == np.flatnonzero(coreness == coreness.max()).tolist()
    assert core.ecount() == graph.induced_subgraph(core.vs["original_index"]).ecount()
    with pytest.raises(ValueError, match=f"deepest core is {coreness.max()}"):
        igs.k_core(graph, coreness.max() + 1, mode=mode)


@given(graphs())
def test_components_are_those_of_igraph(graph):
    components = list(graph.connected_components("weak"))
    largest = max(components, key=len)
    assert igs.largest_component(graph).vs["original_index"] == largest
    kept = sorted(
        v for component in components if len(component) == len(largest) for v in component
    )
    assert igs.filter_components(graph, len(largest)).vs["original_index"] == kept
    assert "original_index" not in graph.vertex_attributes()


def test_attributes_survive():
    graph = ig.Graph([(1, 2)], graph_attrs={"title": "t"}, edge_attrs={"weight": [4]})
    graph.vs["colour"] = ["a", "b", "c"]
    kept = igs.largest_component(graph)
    assert (kept["title"], kept.es["weight"], kept.vs["colour"]) == ("t", [4], ["b", "c"])


def test_describe_counts_the_parts():
    graph = ig.Graph(n=6, edges=[(0, 1), (1, 2), (2, 0), (0, 1), (3, 3), (3, 4)])
    description = igs.describe(graph)
    assert list(description.component_sizes) == [3, 2, 1]
    assert (description.loops, description.parallel_edges) == (1, 1)
    assert description.core_sizes == {0: 1, 1: 1, 2: 4}
    assert "6 (1 isolated)" in str(description)
    assert "0 (0 isolated)" in str(igs.describe(ig.Graph()))


@pytest.mark.parametrize(("mode", "k"), [("all", 4), ("in", 2), ("out", 2)])
def test_a_distinct_core_counts_each_neighbour_once(mode, k):
    edges = np.random.default_rng(0).integers(40, size=(130, 2)).tolist()
    graph = ig.Graph(40, [*edges * 3, *(edge[::-1] for edge in edges[:9]), (0, 0)], directed=True)
    kept = set(range(40))
    for _ in range(40):
        kept = {v for v in kept if len(set(graph.neighbors(v, mode)) & kept - {v}) >= k}
    core = igs.k_core(graph, k, mode=mode, distinct=True)
    assert core.vs["original_index"] == sorted(kept)
    assert core.ecount() == graph.induced_subgraph(kept).ecount() < graph.ecount()
