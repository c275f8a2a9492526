import copy
import pickle

import igraph as ig
import numpy as np
import pytest
from hypothesis import given

from igraph_spectral.graphs import building, filling
from igraph_spectral.graphs.capsule import PROVEN_VERSIONS
from tests.strategies import graphs

proven = pytest.mark.skipif(ig.__version__ not in PROVEN_VERSIONS, reason="takes the public route")
# igraph caches the answers to these, which must not be those of the edges that were overwritten.
CACHED = ["is_simple", "has_multiple", "is_dag", "is_connected", "is_tree", "is_loop"]


@proven
@given(graphs())
def test_a_filled_graph_is_igraphs_own(graph):
    assert filling.filling_is_proven()
    ends = np.array(graph.get_edgelist()).T
    filled = filling.filled_in(graph.vcount(), *ends, graph.is_directed())
    assert filling.are_stored_alike(filled, graph)
    for question in CACHED:
        assert getattr(filled, question)() == getattr(graph, question)()
    graph = graph.copy()
    for edited in (filled, graph):
        edited.add_edge(1, 0)
        edited.delete_vertices([0])
    for same in (filled, copy.copy(filled), pickle.loads(pickle.dumps(filled))):
        assert (same.get_edgelist(), same.get_inclist()) == (
            graph.get_edgelist(),
            graph.get_inclist(),
        )


@proven
@pytest.mark.parametrize("directed", [False, True])
def test_a_large_graph_takes_either_route(monkeypatch, directed):
    ends = np.random.default_rng(0).integers(700, size=(2, 2**17), dtype=np.int32)
    with monkeypatch.context() as patch:
        patch.delattr(building, "from_pairs")
        filled = building.build_graph(999, *ends, directed=directed)
    monkeypatch.setattr(building, "filling_is_proven", lambda: False)
    monkeypatch.delattr(building, "filled_in")
    assert filling.are_stored_alike(filled, building.build_graph(999, *ends, directed=directed))


@proven
@pytest.mark.parametrize("end", [-1, 3])
def test_an_end_outside_the_graph_is_refused(end):
    with pytest.raises(ValueError, match="not one of the 3 vertices"):
        filling.filled_in(3, np.array([0]), np.array([end]), True)
