import igraph as ig
import numpy as np
import pytest
from scipy.stats import skew

import igraph_spectral as igs
from igraph_spectral.embedding.varimax import varimax


def test_each_column_loads_on_one_block():
    graph = igs.planted_partition(1500, 5, mixing=0.2)
    vectors = igs.embed(graph, 5).eigenvectors
    loadings = varimax(vectors)
    assert ig.compare_communities(loadings.argmax(axis=1), graph.vs["block"], "nmi") > 0.97
    assert loadings @ loadings[:50].T == pytest.approx(vectors @ vectors[:50].T)
    assert skew(loadings).min() > 0
    assert varimax(-vectors[:, ::-1], threads=1) == pytest.approx(loadings, abs=1e-4)


def test_no_angle_gives_a_higher_criterion(karate):
    vectors = igs.embed(karate, 2).eigenvectors
    angles = np.linspace(0, np.pi / 2, 2000)
    turns = [[[np.cos(a), -np.sin(a)], [np.sin(a), np.cos(a)]] for a in angles]
    best = max(((vectors @ turn) ** 2).var(axis=0).sum() for turn in turns)
    assert (varimax(vectors) ** 2).var(axis=0).sum() == pytest.approx(best, rel=1e-5)


@pytest.mark.parametrize("sign", [1, -1])
def test_two_equal_halves_get_their_indicators(sign):
    loadings = varimax(sign * np.array([[1, 1], [1, 1], [1, -1], [1, -1]]) / 2)
    assert np.sort(loadings) == pytest.approx(np.tile([0, 0.5**0.5], (4, 1)))
