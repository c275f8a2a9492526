import igraph as ig
import numpy as np
import pytest
import scipy.sparse as sp
from scipy.sparse.linalg import eigsh

import igraph_spectral as igs
from igraph_spectral.linalg import eigensolver, graph_matrix
from igraph_spectral.linalg.schedule import Schedule
from tests.answers import dense_adjacency

AWKWARD = {
    "path": ig.Graph.Ring(900, circular=False),
    "cycle": ig.Graph.Ring(900),
    "grid": ig.Graph.Lattice([30, 30], circular=False),
    "star": ig.Graph.Star(900),
    "complete": ig.Graph.Full(300),
    "bipartite": ig.Graph.Full_Bipartite(150, 200),
    "tree": ig.Graph.Tree(1023, 2),
    "hypercube": ig.Graph.Hypercube(9),
    "lollipop": ig.Graph.Full(60) + ig.Graph.Ring(500, circular=False) + (0, 60),
}


@pytest.mark.parametrize("method", ["symmetric", "adjacency"])
@pytest.mark.parametrize("graph", AWKWARD.values(), ids=AWKWARD)
def test_tight_and_repeated_eigenvalues_match_a_dense_decomposition(graph, method):
    matrix = dense_adjacency(graph)
    if method == "symmetric":
        matrix /= np.sqrt(np.outer(graph.degree(), graph.degree()))
    embedding = igs.embed(graph, 7, method=method, tol=1e-8)
    vectors, values = embedding.eigenvectors, embedding.eigenvalues
    assert embedding.converged
    np.testing.assert_allclose(values, np.linalg.eigvalsh(matrix)[::-1][:7], atol=1e-7 * values[0])
    np.testing.assert_allclose(vectors.T @ vectors, np.eye(7), atol=1e-8)
    assert np.linalg.norm(matrix @ vectors - vectors * values, axis=0).max() <= 1.01e-8 * values[0]


def test_a_long_path_has_its_cosine_spectrum():
    n = 50_000
    embedding = igs.embed(ig.Graph.Ring(n, circular=False), 4, method="symmetric")
    expected = 1 - np.cos(np.pi * np.arange(4) / (n - 1))
    np.testing.assert_allclose(1 - embedding.eigenvalues, expected, rtol=0.05, atol=1e-10)


def test_unfinished_work_is_not_passed_off_as_converged(monkeypatch):
    monkeypatch.setattr(eigensolver, "MAX_PRODUCTS", 30)
    with pytest.warns(eigensolver.ConvergenceWarning, match="did not converge"):
        embedding = igs.embed(ig.Graph.Lattice([60, 60]), 3, tol=1e-10)
    assert not embedding.converged
    assert embedding.residuals.max() > 1e-10
    assert "not converged" in repr(embedding)


@pytest.mark.parametrize("n", [30_000, 200_000])
def test_rounding_in_the_row_of_a_hub_does_not_stall_the_solver(n, monkeypatch):
    monkeypatch.setattr(eigensolver, "MAX_PRODUCTS", 300)
    embedding = igs.embed(ig.Graph.Star(n), 2, tau=1)
    assert embedding.converged
    assert embedding.eigenvalues[0] == pytest.approx(np.sqrt((n - 1) / (2 * n)), rel=1e-6)


def test_a_small_problem_that_stalls_is_decomposed_densely(monkeypatch):
    monkeypatch.setattr(Schedule, "advance", lambda self, _: setattr(self, "products", 30_000))
    embedding = igs.embed(ig.Graph.Ring(400), 3, method="symmetric", tol=1e-10)
    assert embedding.converged
    np.testing.assert_allclose(embedding.eigenvalues, np.cos(np.pi * np.array([0, 1, 1]) / 200))


def test_the_values_of_a_few_hubs_excuse_no_error_in_the_next():
    graph, rng = igs.planted_partition(30_000, 6, degree_exponent=None), np.random.default_rng(0)
    graph.add_edges(np.c_[rng.integers(5, size=60_000), rng.integers(30_000, size=60_000)].tolist())
    found, exact = (igs.embed(graph, 6, method="adjacency", tol=tol) for tol in (None, 1e-6))
    np.testing.assert_allclose(found.eigenvalues, exact.eigenvalues, rtol=0.05)


@pytest.mark.parametrize("k", [3, 12, 25])
@pytest.mark.parametrize("degree", [10, 150])
@pytest.mark.parametrize("halved", [0, 2**40])
def test_eigenvalues_far_below_the_bulk_are_not_taken_for_leading_ones(
    k, degree, halved, monkeypatch
):
    """In a bipartite graph each community also has a negative one, which the first filter grows."""
    monkeypatch.setattr(graph_matrix, "_HALVED_BLOCK", halved)
    blocks = igs.planted_partition(3000, 20, mean_degree=degree, mixing=0.2, degree_exponent=None)
    half = igs.adjacency(igs.largest_component(blocks))
    adjacency = sp.block_array([[None, half], [half, None]], format="csr")
    scale = sp.diags_array((adjacency.sum(axis=1) + 3) ** -0.5)
    expected = eigsh(scale @ adjacency @ scale, k, which="LA", v0=np.cos(np.arange(scale.shape[0])))
    embedding = igs.embed(adjacency, k, tau=3)
    assert embedding.converged
    np.testing.assert_allclose(embedding.eigenvalues, expected[0][::-1], atol=0.03)
