from math import log

import igraph as ig
import numpy as np
import pytest
from scipy.special import binom, gamma

import igraph_spectral as igs
from tests.answers import dense_adjacency


def by_the_formula(graph, labels):
    """The manual's table, over a dense matrix of all pairs."""
    matrix = dense_adjacency(graph, symmetric=True)
    np.fill_diagonal(matrix, 0)
    typical = (matrix**2).sum(axis=0) / matrix.sum(axis=0)
    typical = matrix @ typical / matrix.sum(axis=0)
    matrix /= np.sqrt(np.outer(typical, typical))
    expected = np.outer(matrix.sum(axis=0), matrix.sum(axis=0)) * (1 - np.eye(len(labels)))
    expected *= matrix.sum() / expected.sum()
    unit = min(((matrix - expected) ** 2).sum(), (matrix**2).sum()) / matrix.sum()
    blocks = [np.outer(labels == label, labels == label) for label in set(labels)]
    dense = [block for block in blocks if matrix[block].sum() > expected[block].sum()]
    likelihood = sum(
        matrix[pairs].sum() / unit / 2 * log(matrix[pairs].sum() / expected[pairs].sum())
        for pairs in [*dense, ~np.any([*dense, expected < 0], axis=0)]
    )
    sizes = np.bincount(labels, np.minimum(matrix.sum(axis=0) / unit, 1))
    names = (
        binom(sizes.sum() - 1, sizes.size - 1) * gamma(sizes.sum() + 1) / gamma(sizes + 1).prod()
    )
    rates = sum(log(1 + matrix[block].sum() / unit / 2) / 2 for block in blocks)
    return log(names) + rates - likelihood


@pytest.mark.parametrize("seed", range(6))
def test_it_equals_the_documented_formula(karate, seed):
    rng = np.random.default_rng(seed)
    graph = karate.as_directed("acyclic") if seed % 2 else karate
    graph += [(3, 3), (0, 1)]
    graph.es["weight"] = rng.uniform(1, 3, 80).tolist()
    labels = rng.integers(3, size=34) if seed < 3 else igs.spectral_clustering(graph, seed).labels
    assert igs.description_length(graph, labels) == pytest.approx(by_the_formula(graph, labels))


@pytest.mark.parametrize("factor", [1e-100, 1e100])
@pytest.mark.parametrize("sigma", [0.2, 3])
def test_the_scale_of_the_weights_changes_nothing(factor, sigma):
    graph = igs.planted_partition(300, 3)
    weights = np.random.default_rng(0).lognormal(0, sigma, graph.ecount())
    plain, scaled = (
        igs.description_length(graph, "block", weights=weights * f) for f in (1, factor)
    )
    assert scaled == pytest.approx(plain)
    assert plain < 0


def test_one_cluster_is_zero_and_leiden_on_noise_is_above():
    graph = igs.planted_partition(2000, 1, mean_degree=8)
    assert igs.description_length(graph, [0] * 2000) == 0
    assert igs.description_length(graph, graph.community_leiden("modularity")) > 0
    assert igs.description_length(ig.Graph(3), [0, 1, 2]) == 0
