import igraph as ig
import numpy as np
import pytest

import igraph_spectral as igs
from benchmarks.datasets import block_graph
from igraph_spectral.embedding.methods import METHODS
from tests.answers import ari, dense_adjacency


def definition(graph, method, tau):
    matrix = dense_adjacency(graph, symmetric=True)
    n, degree = len(matrix), matrix.sum(axis=1)
    if method in ("adjacency", "score"):
        return matrix
    if method == "bethe_hessian":
        matrix = matrix / ((matrix**2).sum() / matrix.sum())
        degree = matrix.sum(axis=1)
        r = np.sqrt((degree**2).sum() / degree.sum() - 1)
        return -((r**2 - 1) * np.eye(n) - r * matrix + np.diag(degree))
    tau = {"symmetric": 0, "score_plus": 0.1 * degree.max()}.get(method, tau)
    if method == "perturbed":
        matrix = matrix + tau / n
    return matrix / np.sqrt(np.outer(degree + tau, degree + tau))


def blocks(n, weighted=True):
    graph = igs.largest_component(igs.planted_partition(n, 4, mean_degree=14, mixing=0.15, seed=3))
    if weighted:
        graph.es["weight"] = np.random.default_rng(0).uniform(0.5, 2, graph.ecount()).tolist()
    return graph


@pytest.mark.parametrize("n", [60, 700], ids=["dense", "iterative"])
@pytest.mark.parametrize("method", METHODS)
def test_eigenpairs_match_the_dense_definition(method, n):
    graph = blocks(n)
    graph.add_edges([(0, 0), (1, 2), (1, 2)], {"weight": [2, 1, 3]})
    tau = "mean" if METHODS[method].fixed_tau is None else "auto"
    embedding = igs.embed(graph, 4, method=method, tau=tau, tol=1e-9)
    matrix = definition(graph, method, embedding.tau)
    values, vectors = np.linalg.eigh(matrix)
    if method.startswith("score"):
        by_magnitude = np.argsort(np.abs(values))
        values, vectors = values[by_magnitude], vectors[:, by_magnitude]
    count = embedding.eigenvalues.size
    np.testing.assert_allclose(embedding.eigenvalues, values[::-1][:count], atol=1e-8)
    overlap = np.abs(embedding.eigenvectors.T @ vectors[:, ::-1][:, :count])
    np.testing.assert_allclose(overlap, np.eye(count), atol=1e-5)


@pytest.mark.parametrize("method", METHODS)
def test_residuals_are_the_true_ones(method):
    graph = blocks(700)
    embedding = igs.embed(graph, 4, method=method)
    vectors, values = embedding.eigenvectors, embedding.eigenvalues
    true = np.linalg.norm(
        definition(graph, method, embedding.tau) @ vectors - vectors * values, axis=0
    )
    np.testing.assert_allclose(embedding.residuals, true, atol=1e-4 * np.abs(values).max())


@pytest.mark.parametrize("assign", ["kmeans", "qr"])
@pytest.mark.parametrize("method", METHODS)
def test_every_method_recovers_even_blocks(method, assign):
    graph = igs.planted_partition(900, 3, mixing=0.1, degree_exponent=None)
    partition = igs.spectral_clustering(graph, 3, method=method, assign=assign)
    assert ari(graph.vs["block"], partition) > 0.99


def test_scalings_follow_their_formulas(karate):
    def rows(scaling):
        return igs.embed(karate, 3, tau=2, scaling=scaling).vectors

    raw = igs.embed(karate, 3, tau=2).eigenvectors
    np.testing.assert_allclose(rows("none"), raw)
    np.testing.assert_allclose(rows("unit"), raw / np.linalg.norm(raw, axis=1, keepdims=True))
    np.testing.assert_allclose(rows("degree"), raw / np.sqrt(np.add(karate.degree(), 2))[:, None])
    np.testing.assert_allclose(
        rows("ratio"), (raw[:, 1:] / raw[:, :1]).clip(-np.log(35), np.log(35))
    )


def test_ratios_stay_finite_where_the_first_vector_vanishes():
    graph = ig.Graph.Full(40) + ig.Graph.Ring(400, circular=False) + (0, 40)
    assert np.isfinite(igs.embed(graph, 3, method="score").vectors).all()


def test_signs_are_fixed():
    first, second = (igs.embed(blocks(700), 4, tol=1e-8, seed=seed) for seed in (1, 2))
    np.testing.assert_allclose(first.eigenvectors, second.eigenvectors, atol=1e-5)


def test_automatic_tau_follows_the_kind_of_graph():
    assert igs.embed(ig.Graph.Lattice([6, 6, 6]), 2).tau == 0
    star = ig.Graph.Star(50)
    assert igs.embed(star, 2).tau == pytest.approx(np.mean(star.degree()) / 2)
    assert igs.embed(star, 2, tau="mean").tau == pytest.approx(np.mean(star.degree()))


def test_one_embedding_serves_smaller_k():
    graph = blocks(700)
    embedding = igs.embed(graph, 8)
    assert embedding.cluster().k == 8
    assert ari(graph.vs["block"], embedding.cluster(4)) > 0.97
    with pytest.raises(ValueError, match="k=9 is more than the 8 vectors"):
        embedding.cluster(9)


def test_diagnostics_follow_their_formulas(karate):
    embedding = igs.embed(karate, 3)
    table, vector = embedding.diagnostics(), embedding.eigenvectors[:, 1]
    assert table.loc[2, "gap"] == pytest.approx(-np.diff(embedding.eigenvalues)[1])
    assert table.loc[2, "ipr"] == pytest.approx(np.sum(vector**4))
    centred = vector - vector.mean()
    assert table.loc[2, "kurtosis"] == pytest.approx(np.mean(centred**4) / vector.var() ** 2)
    correlation = np.corrcoef(vector**2, karate.degree())[0, 1]
    assert table.loc[2, "degree_correlation"] == pytest.approx(correlation)


def test_min_core_labels_the_periphery_from_its_neighbours():
    cliques = ig.Graph.Full(8) * 2 + (0, 8)
    graph = cliques + 7 + [(1, 16), (16, 17), (17, 18), (9, 19), (19, 20)]
    partition = igs.spectral_clustering(graph, 2, min_core=5, method="symmetric")
    assert partition.membership == [0] * 8 + [1] * 8 + [0, 0, 0, 1, 1, 2, 2]


@pytest.mark.parametrize(
    ("options", "error", "message"),
    [
        ({"k": 0}, ValueError, "k must be at least 1"),
        ({"k": 2.0}, TypeError, "k must be an integer"),
        ({"k": True}, TypeError, "k must be an integer"),
        ({"method": "laplace"}, ValueError, "method must be one of"),
        ({"method": "score", "tau": 1}, ValueError, "has no free tau"),
        ({"tau": -1}, ValueError, "tau must be a finite number"),
        ({"tau": "median"}, ValueError, "tau must be a number, 'mean' or 'auto'"),
        ({"scaling": "row"}, ValueError, "scaling must be one of"),
        ({"assign": "gmm"}, ValueError, "assign must be one of"),
        ({"min_core": 5}, ValueError, "the deepest core is 4"),
        ({"threads": 0}, ValueError, "threads must be at least 1"),
        ({"seed": -1}, ValueError, "seed must be at least 0"),
        ({"weights": "cost"}, ValueError, "'cost' is not an edge attribute"),
        ({"weights": [1, 2]}, ValueError, "2 values, but the graph has 78 edges"),
    ],
)
def test_bad_arguments_are_named(karate, options, error, message):
    with pytest.raises(error, match=message):
        igs.spectral_clustering(karate, **{"k": 2} | options)


@pytest.mark.parametrize("method", ["score", "score_plus"])
@pytest.mark.parametrize("inside", [0.02, 0])
def test_score_finds_blocks_that_link_mostly_across(method, inside):
    graph = block_graph([200, 200], [[inside, 0.2], [0.2, inside]], seed=0)
    partition = igs.spectral_clustering(graph, 2, method=method)
    assert ari(graph.vs["label"], partition) == 1
    assert partition.embedding.eigenvalues[0] > 0 > partition.embedding.eigenvalues[1]
