import numpy as np
import pytest
from scipy.spatial.distance import cdist

import igraph_spectral as igs
from tests.answers import dense_adjacency

METRICS = ["euclidean", "cityblock", "chebyshev", "cosine"]


def cloud(dimensions=3):
    return np.random.default_rng(0).standard_normal((150, dimensions))


def distances_between(points, metric="euclidean"):
    return cdist(points, points, metric) + np.diag(np.full(len(points), np.inf))


@pytest.mark.parametrize("dimensions", [3, 30])
@pytest.mark.parametrize("metric", METRICS)
def test_epsilon_graph_equals_brute_force(metric, dimensions):
    distances = distances_between(cloud(dimensions), metric)
    epsilon = np.quantile(distances, 0.1) + 1e-6
    graph = igs.epsilon_graph(cloud(dimensions), epsilon, metric=metric)
    np.testing.assert_array_equal(dense_adjacency(graph), distances < epsilon)


@pytest.mark.parametrize("mutual", [False, True])
@pytest.mark.parametrize("dimensions", [3, 30])
@pytest.mark.parametrize("metric", METRICS)
def test_knn_graph_equals_brute_force(metric, dimensions, mutual):
    named = distances_between(cloud(dimensions), metric).argsort(axis=1).argsort(axis=1) < 5
    graph = igs.knn_graph(cloud(dimensions), 5, mutual=mutual, metric=metric)
    np.testing.assert_array_equal(
        dense_adjacency(graph), named & named.T if mutual else named | named.T
    )


def test_a_distance_of_exactly_epsilon_is_no_edge():
    assert igs.epsilon_graph([[0], [1], [1.5]], 1).get_edgelist() == [(1, 2)]


def test_kernels_follow_their_formulas():
    distances = distances_between(cloud())
    first, second = np.transpose(igs.knn_graph(cloud(), 5).get_edgelist())
    lengths, scale = distances[first, second], np.sort(distances, axis=1)[:, 6]
    gaussian, local = (
        igs.knn_graph(cloud(), 5, kernel=k).es["weight"] for k in ("gaussian", "local")
    )
    np.testing.assert_allclose(gaussian, np.exp(-(lengths**2) / (2 * np.median(lengths) ** 2)))
    np.testing.assert_allclose(local, np.exp(-(lengths**2) / (scale[first] * scale[second])))


@pytest.mark.parametrize("kernel", [None, "gaussian", "local"])
def test_duplicate_points_are_joined_without_loops(kernel):
    points = np.repeat([[0.0, 0.0], [5.0, 5.0]], 30, axis=0)
    for graph in (
        igs.knn_graph(points, 4, kernel=kernel),
        igs.epsilon_graph(points, 1, kernel=kernel),
    ):
        assert graph.is_simple()
        assert min(graph.degree()) >= 4
        assert igs.spectral_clustering(graph, 2).membership == [0] * 30 + [1] * 30


@pytest.mark.parametrize("dimensions", [3, 30])
def test_a_far_origin_does_not_change_the_graph(dimensions):
    points = cloud(dimensions)
    assert igs.knn_graph(points + 1e9).get_edgelist() == igs.knn_graph(points).get_edgelist()


@pytest.mark.parametrize("build", [igs.knn_graph, igs.epsilon_graph, igs.SpectralCommunities().fit])
@pytest.mark.parametrize("bad", [np.nan, np.inf])
def test_a_missing_coordinate_names_its_row(build, bad):
    points = cloud()
    points[17, 1] = bad
    with pytest.raises(ValueError, match="row 17"):
        build(points)


def test_an_epsilon_that_joins_everything_is_refused_with_the_edge_count():
    points = np.random.default_rng(0).random((100_000, 2))
    with pytest.raises(ValueError, match=r"about [45],\d{3},\d{3},\d{3} edges; the limit is"):
        igs.epsilon_graph(points, 10)


def test_a_constant_point_has_no_correlation():
    with pytest.raises(ValueError, match="row 1 of points is constant"):
        igs.knn_graph([[1, 2], [3, 3], [2, 1]], 1, metric="correlation")
