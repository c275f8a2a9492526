import igraph as ig
import numpy as np
import pytest
import scipy.sparse as sp
from hypothesis import given

import igraph_spectral as igs
from igraph_spectral.graphs import capsule
from tests.answers import dense_adjacency
from tests.strategies import graphs, weights_of


@given(graphs())
def test_adjacency_equals_a_sum_over_the_edges(graph):
    for symmetric in (False, True):
        matrix = igs.adjacency(graph, symmetric=symmetric)
        assert isinstance(matrix, sp.csr_array)
        assert matrix.has_canonical_format
        assert matrix.data.all()
        np.testing.assert_array_equal(matrix.toarray(), dense_adjacency(graph, symmetric))
    assert matrix.sum(axis=1).tolist() == graph.strength(weights=weights_of(graph))


@pytest.mark.skipif(not capsule.capsule_is_proven(), reason="this igraph takes the public route")
@given(graphs())
def test_capsule_gives_the_public_edge_list(graph):
    graph.delete_edges([0])
    graph.add_edge(1, 0)
    np.testing.assert_array_equal(capsule.from_capsule(graph), capsule.from_edge_list(graph))


def test_public_route_serves_other_versions_of_igraph(karate, monkeypatch):
    monkeypatch.setattr(capsule, "capsule_is_proven", lambda: False)
    monkeypatch.delattr(capsule, "from_capsule")
    np.testing.assert_array_equal(igs.adjacency(karate).toarray(), dense_adjacency(karate))


def test_weights_by_name_sequence_or_not_at_all():
    graph = ig.Graph([(0, 1)], edge_attrs={"weight": [2], "cost": [3]})
    found = [igs.adjacency(graph, weights=w)[0, 1] for w in ("auto", "cost", [4], np.ones(1), None)]
    assert found == [2, 3, 4, 1, 1]


def test_a_dense_matrix_is_pointed_to_its_converters():
    with pytest.raises(TypeError, match="with to_graph, or join points with knn_graph"):
        igs.spectral_clustering(np.eye(3), 2)
