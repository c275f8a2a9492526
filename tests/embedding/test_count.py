import igraph as ig
import numpy as np
import pytest

import igraph_spectral as igs
from tests.answers import dense_adjacency


def planted(k, seed, **options):
    return igs.planted_partition(10_000, k, **{"mixing": 0.35, "seed": seed} | options)


def test_planted_k_is_found():
    right = [igs.estimate_k(planted(k, seed=k)) == k for k in range(2, 51)]
    assert np.mean(right) >= 0.95


@pytest.mark.parametrize(("k", "seed"), [(4, 0), (4, 5), (4, 8), (8, 7), (30, 0)])
def test_weights_do_not_change_the_count(k, seed):
    graph = planted(k, seed=seed)
    graph.es["weight"] = np.random.default_rng(seed).lognormal(size=graph.ecount()).tolist()
    assert igs.estimate_k(graph) == k


@pytest.mark.parametrize("exponent", [None, 2.5])
def test_random_graphs_have_one_cluster(exponent):
    counts = [igs.estimate_k(planted(1, seed, degree_exponent=exponent)) for seed in range(20)]
    assert counts.count(1) >= 19


def test_count_is_that_of_the_dense_bethe_hessian():
    graph = igs.planted_partition(900, 25, mean_degree=8, mixing=0.2)
    matrix = dense_adjacency(graph)
    degree = matrix.sum(axis=1)
    r = np.sqrt((degree**2).sum() / degree.sum() - 1)
    values = np.linalg.eigvalsh(np.diag(r**2 - 1 + degree) - r * matrix)
    assert igs.estimate_k(graph) == np.sum(values < 0)


def test_eigengap_max_k_and_automatic_k():
    graph = igs.planted_partition(2000, 6)
    assert igs.estimate_k(graph, method="eigengap") == 6
    assert igs.estimate_k(graph, max_k=4) == 4
    assert igs.spectral_clustering(graph).k == 6


@pytest.mark.parametrize(
    "graph", [ig.Graph.Full(30), ig.Graph.Star(30), ig.Graph.Ring(30), ig.Graph([(0, 0)])]
)
def test_graphs_without_structure_count_one(graph):
    assert igs.estimate_k(graph) == 1


@pytest.mark.parametrize(
    ("graph", "count"),
    [
        (ig.Graph.Full(3) * 10, 10),
        (ig.Graph.Full(30) + ig.Graph.Full(5) * 4, 5),
        (ig.Graph.Full(30) + ig.Graph.Full(2) * 4, 1),
    ],
)
def test_sparse_components_count_but_fragments_do_not(graph, count):
    assert igs.estimate_k(graph) == count
