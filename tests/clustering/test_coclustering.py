import igraph as ig
import numpy as np
import pytest
import scipy.sparse as sp

import igraph_spectral as igs
from tests.answers import ari


@pytest.fixture(scope="module")
def planted():
    rng = np.random.default_rng(0)
    sends, receives = rng.integers(3, size=(2, 600))
    matrix = rng.random((600, 600)) < np.where(sends[:, None] == receives, 0.12, 0.01)
    return matrix.astype(float), sends, receives


def test_different_sending_and_receiving_blocks_are_recovered(planted):
    matrix, sends, receives = planted
    result = igs.co_cluster(ig.Graph.Adjacency(matrix.astype(int).tolist()), 3)
    assert ari(sends, result.sending) > 0.98
    assert ari(receives, result.receiving) > 0.98
    assert abs(ari(sends, receives)) < 0.02


def test_singular_values_are_those_of_the_definition(planted):
    matrix = planted[0]
    result = igs.co_cluster(sp.csr_array(matrix), 3, tau=5)
    scaled = matrix / np.sqrt(np.outer(matrix.sum(axis=1) + 5, matrix.sum(axis=0) + 5))
    expected = np.linalg.svd(scaled, compute_uv=False)[:3]
    np.testing.assert_allclose(result.singular_values, expected, atol=0.01)


def test_bipartite_graph_gives_its_two_sides(planted):
    matrix, sends, receives = planted
    result = igs.co_cluster(ig.Graph.Biadjacency(matrix.astype(int).tolist()), 3)
    assert ari(sends, result.sending.labels[:600]) > 0.98
    assert ari(receives, result.receiving.labels[600:]) > 0.98
    assert result.sending.unassigned.tolist() == list(range(600, 1200))


def test_too_few_senders_is_an_error():
    with pytest.raises(ValueError, match="the 1 sending vertices"):
        igs.co_cluster(ig.Graph.Star(6, mode="out"), 2)


def test_a_triangle_and_an_edge_of_weight_zero_leave_the_sides_alone(planted):
    graph = ig.Graph.Biadjacency(planted[0].astype(int).tolist())
    del graph.vs["type"]
    graph = graph + ig.Graph.Full(3) + (0, 1)
    result = igs.co_cluster(graph, 3, weights=[1] * (graph.ecount() - 1) + [0])
    assert result.sending.unassigned.tolist() == list(range(600, 1203))
    assert ari(planted[1], result.sending.labels[:600]) > 0.98
