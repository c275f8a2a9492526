import numpy as np
import pytest
from sklearn.cluster import KMeans

import igraph_spectral as igs
from igraph_spectral.clustering import assignment
from igraph_spectral.clustering.kmeans import lloyd
from igraph_spectral.clustering.nearest import Centres
from igraph_spectral.clustering.relocation import relocate_centres
from igraph_spectral.runtime.run import start_run
from tests.answers import ari


@pytest.fixture
def run():
    with start_run() as started:
        yield started


def test_lloyd_ends_where_scikit_learn_does(run):
    points = np.random.default_rng(0).standard_normal((500, 3)).astype(np.float32)
    expected = KMeans(4, init=points[:4], n_init=1, tol=0).fit(points)
    fit = lloyd(points, points[:4].astype(float), 0.0, run)
    assert fit.labels.tolist() == expected.labels_.tolist()
    assert fit.inertia == pytest.approx(expected.inertia_, rel=1e-4)


def test_identical_points_still_fill_every_cluster(run):
    fit = lloyd(np.ones((9, 2), np.float32), np.ones((4, 2)), 1e-4, run)
    assert set(fit.labels.tolist()) == {0, 1, 2, 3}


def test_relocation_leaves_a_local_optimum(run):
    blob = np.repeat(np.arange(4), 100)
    noise = np.random.default_rng(0).standard_normal((400, 2))
    points = (np.array([[0, 0], [0, 60], [40, 0], [55, 0]])[blob] + noise).astype(np.float32)
    stuck = lloyd(points, np.array([[-1.0, 0], [1, 0], [0, 60], [47, 0]]), 1e-4, run)
    assert ari(blob, stuck.labels) < 0.7
    assert ari(blob, relocate_centres(points, stuck, 1e-4, run).labels) == 1


def test_points_outside_the_samples_go_to_the_nearest_mean(monkeypatch):
    monkeypatch.setattr(assignment, "_LARGE_SAMPLE", (500, 4000))
    graph = igs.largest_component(igs.planted_partition(12_000, 5, mean_degree=10, mixing=0.4))
    partition = igs.spectral_clustering(graph, 5, tau="mean", scaling="degree")
    points, labels = partition.embedding.vectors, partition.labels
    means = np.array([points[labels == cluster].mean(axis=0) for cluster in range(5)])
    assert np.mean(KMeans(5, init=means, n_init=1).fit_predict(points) == labels) > 0.99


@pytest.mark.parametrize("seed", range(4))
def test_small_graphs_end_as_low_as_a_hundred_restarts(seed):
    graph = igs.largest_component(
        igs.planted_partition(600, 8, mean_degree=14, mixing=0.6, seed=seed)
    )
    partition = igs.spectral_clustering(graph, 8, method="score_plus")
    points, labels = partition.embedding.vectors, partition.labels
    inertia = sum(points[labels == c].var(axis=0).sum() * (labels == c).sum() for c in range(8))
    assert inertia <= 1.001 * KMeans(8, n_init=100, random_state=0).fit(points).inertia_


@pytest.mark.parametrize(("n", "k", "dimensions"), [(1, 1, 1), (17, 5, 3), (1000, 33, 40)])
def test_each_point_gets_its_nearest_centre(n, k, dimensions):
    rng = np.random.default_rng(0)
    points, centres = rng.random((n, dimensions), np.float32), rng.random((k, dimensions))
    expected = ((points[:, None] - centres) ** 2).sum(axis=2).argmin(axis=1)
    assert Centres(centres, points).nearest(points).tolist() == expected.tolist()
