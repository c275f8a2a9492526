"""Half precision and sketches, which large graphs get, must not show in the results."""

import igraph as ig
import numpy as np
import pytest
import scipy.sparse as sp
from scipy.sparse.linalg import eigsh

import igraph_spectral as igs
from igraph_spectral.linalg import graph_matrix
from igraph_spectral.linalg.chebyshev import _steps
from igraph_spectral.linalg.ritz import Whitening, sketched_projection
from igraph_spectral.linalg.sketch import Sketcher
from igraph_spectral.runtime.run import start_run


@pytest.fixture(autouse=True)
def small_graphs_are_halved(monkeypatch):
    monkeypatch.setattr(graph_matrix, "_HALVED_BLOCK", 0)


def weighted_blocks():
    graph = igs.planted_partition(5000, 6, mean_degree=12, mixing=0.2)
    graph.es["weight"] = np.random.default_rng(0).lognormal(0, 3, graph.ecount()).tolist()
    return graph


GRAPHS = {
    "blocks": lambda: igs.planted_partition(5000, 6, mean_degree=12, mixing=0.4),
    "wide weights": weighted_blocks,
    "lattice": lambda: ig.Graph.Lattice([80, 50], circular=False),
}


@pytest.mark.parametrize("tol", [None, 5e-3, 1e-9])
@pytest.mark.parametrize("make", GRAPHS.values(), ids=GRAPHS)
def test_reported_residuals_and_values_are_the_true_ones(make, tol):
    graph = igs.largest_component(make())
    adjacency = igs.adjacency(graph)
    scale = sp.diags_array((adjacency.sum(axis=1) + 3) ** -0.5)
    matrix = scale @ adjacency @ scale
    embedding = igs.embed(graph, 6, tau=3, tol=tol)
    vectors, values = embedding.eigenvectors, embedding.eigenvalues
    residuals = np.linalg.norm(matrix @ vectors - vectors * values, axis=0)
    assert embedding.converged
    assert residuals.max() == pytest.approx(
        embedding.residuals.max(), rel=0.02 if tol else 0.2, abs=1e-12
    )
    assert residuals.max() <= 1.01 * (tol or 0.1)
    np.testing.assert_allclose(vectors.T @ vectors, np.eye(6), atol=min(tol or 1, 2e-3))
    expected = eigsh(matrix, 6, which="LA", v0=np.cos(np.arange(len(vectors))))[0][::-1]
    np.testing.assert_allclose(values, expected, atol=residuals.max() + 1e-12)


@pytest.mark.parametrize("tapered", [False, True])
def test_a_steep_filter_keeps_its_shape_within_the_range_of_half_precision(tapered):
    points, degree = np.linspace(-1, 1, 41), 12
    before, now = np.zeros(points.size), np.ones(points.size)
    for alpha, shift, beta in _steps(-1, 1, 0, degree, tapered):
        before, now = now, alpha * (points - shift) * now + beta * before
        assert np.abs(now).max() < np.finfo(np.float16).max
    series = np.r_[1, np.full(degree, 2)] if tapered else np.eye(degree + 1)[-1]
    expected = np.polynomial.chebyshev.chebval(2 * points + 1, series)
    np.testing.assert_allclose(now * expected[-1] / now[-1], expected, atol=1e-6)


def test_a_sketch_in_which_two_vectors_cancel_is_refused():
    with start_run() as run:
        sketcher = Sketcher(1000, 200, run)
        for stride, is_faithful in ((1, True), (50, False)):
            basis = np.zeros((1000, 16), np.float32)
            basis[stride * np.arange(16), np.arange(16)] = 1
            gram = (sketcher(basis).T @ sketcher(basis)).astype(float)
            projected = sketched_projection(Whitening.of(np.eye(16), np.float32), gram, gram)
            assert (projected is not None) == is_faithful
