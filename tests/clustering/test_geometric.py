import igraph as ig
import numpy as np
import pytest
from sklearn.cluster import SpectralClustering
from sklearn.datasets import load_digits, make_circles, make_moons

import igraph_spectral as igs
from tests.answers import ari, dense_adjacency

SPLITTERS = {"spectral": lambda graph: igs.spectral_clustering(graph, 2), "bisect": igs.bisect}
each_splitter = pytest.mark.parametrize("split", SPLITTERS.values(), ids=SPLITTERS)


def moons(noise, seed):
    points, truth = make_moons(200, noise=noise, random_state=seed)
    return igs.epsilon_graph(points, 0.4), truth


@each_splitter
@pytest.mark.parametrize("outlier", [False, True])
@pytest.mark.parametrize("seed", range(3))
def test_rings_are_found_at_every_radius(split, outlier, seed):
    points, truth = make_circles(1000, noise=0.05, factor=0.4, random_state=seed)
    points = np.vstack([points, [[40, 40]]]) if outlier else points
    for epsilon in [*np.arange(0.15, 0.51, 0.05), None]:
        partition = split(igs.epsilon_graph(points, epsilon))
        assert ari(truth, partition.labels[:1000]) >= 0.99, epsilon
        assert not outlier or 1000 in partition.unassigned


@each_splitter
@pytest.mark.parametrize(("noise", "least"), [(0.05, 0.97), (0.1, 0.9)])
def test_moons_are_found_on_average(split, noise, least):
    samples = [moons(noise, seed) for seed in range(100)]
    assert np.mean([ari(truth, split(graph)) for graph, truth in samples]) >= least


@pytest.mark.parametrize("split", ["sweep", "sign"])
@pytest.mark.parametrize("noise", [0.05, 0.1])
def test_both_solvers_of_bisect_agree(noise, split):
    for seed in range(25):
        graph, _ = moons(noise, seed)
        by_descent = igs.bisect(graph, split=split, solver="minimize")
        assert by_descent.membership == igs.bisect(graph, split=split).membership


def test_sweep_takes_the_best_threshold(karate):
    matrix = dense_adjacency(karate)
    root = np.sqrt(matrix.sum(axis=1))
    fiedler = np.linalg.eigh(matrix / np.outer(root, root))[1][:, -2] / root
    best = min(igs.normalized_cut(karate, fiedler > cut + 1e-12) for cut in np.sort(fiedler)[:-1])
    assert igs.normalized_cut(karate, igs.bisect(karate)) == pytest.approx(best)
    assert ari(fiedler > 0, igs.bisect(karate, split="sign")) == 1


def test_digits_are_found_as_well_as_by_scikit_learn():
    points, truth = load_digits(return_X_y=True)
    peer = SpectralClustering(10, affinity="nearest_neighbors", random_state=0)
    found = igs.spectral_clustering(igs.knn_graph(points, 10), 10)
    assert ari(truth, found) >= ari(truth, peer.fit_predict(points))


def test_epsilon_scan_reports_each_radius():
    points, truth = make_circles(300, noise=0.03, factor=0.4, random_state=0)
    table = igs.epsilon_scan(points, [1e-6, 0.25, 0.55], truth=truth)
    assert table["components"].tolist() == [300, 2, 1]
    assert np.isnan(table.loc[0, "ncut"])
    assert table.loc[1, ["ncut", "balance", "agreement"]].tolist() == [0, 0.5, 1]
    graph = igs.epsilon_graph(points, 0.55)
    expected = igs.normalized_cut(graph, igs.spectral_clustering(graph, 2))
    assert table.loc[2, "ncut"] == pytest.approx(expected)


def test_eigenvector_cuts_score_the_signs_of_dense_vectors(karate):
    values, vectors = np.linalg.eigh(dense_adjacency(karate))
    table = igs.eigenvector_cuts(karate, 4)
    assert table["eigenvector"].tolist() == [2, 3, 4]
    for row in table.itertuples():
        side = (vectors[:, -row.eigenvector] > 0).astype(int).tolist()
        assert row.eigenvalue == pytest.approx(values[-row.eigenvector])
        assert row.modularity == pytest.approx(karate.modularity(side))
        assert row.ncut == pytest.approx(igs.normalized_cut(karate, side))
        assert row.balance == min(np.bincount(side)) / 34


def test_eigenvector_cuts_list_the_leading_values_of_a_disconnected_graph(karate):
    graph = karate + ig.Graph.Full(5) + ig.Graph.Ring(8, circular=False)
    expected = np.linalg.eigvalsh(dense_adjacency(graph))[::-1][1:4]
    np.testing.assert_allclose(igs.eigenvector_cuts(graph, 4)["eigenvalue"], expected)


@pytest.mark.parametrize(("n", "noise"), [(2000, 0.1), (20_000, 0.075)])
@pytest.mark.parametrize("seed", range(4))
def test_default_tolerance_gives_the_clusters_of_exact_vectors(n, noise, seed):
    graph = igs.knn_graph(make_moons(n, noise=noise, random_state=seed)[0])
    exact = igs.embed(graph, 2, tol=1e-7).cluster()
    assert ari(exact.labels, igs.spectral_clustering(graph, 2)) > 0.95


@pytest.mark.parametrize("k", [34, 49, 50, 51])
def test_eigenvector_cuts_stop_at_the_last_vector(karate, k):
    assert igs.eigenvector_cuts(karate, k)["eigenvector"].tolist() == list(range(2, 35))
