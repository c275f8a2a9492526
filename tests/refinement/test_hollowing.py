"""Keeping k must not mean keeping a row of single vertices."""

import igraph as ig
import numpy as np
import pytest
from hypothesis import given

import igraph_spectral as igs
from igraph_spectral.refinement import evolution
from tests.answers import ari
from tests.datasets import raw_graph, simple_graph
from tests.strategies import labelled_graphs


def singletons(labels):
    return np.count_nonzero(np.bincount(labels) == 1)


@pytest.mark.parametrize("objective", ["modularity", "ncut"])
@given(labelled_graphs())
def test_no_more_singletons_than_the_start(objective, case):
    graph, start = case
    assert singletons(igs.refine(graph, start, objective=objective).labels) <= singletons(start)


@pytest.mark.parametrize("effort", ["default", "thorough"])
def test_surplus_clusters_keep_half_their_size_and_the_rest_still_improve(monkeypatch, effort):
    monkeypatch.setattr(evolution, "_BASE_WORK", 10_000_000)
    graph = igs.planted_partition(600, 2, mean_degree=60, mixing=0.05, degree_exponent=None)
    start = np.array(graph.vs["block"]) * 5 + np.arange(600) % 5
    refined = igs.refine(graph, start, effort=effort)
    assert refined.k == 10
    assert min(refined.sizes()) >= np.bincount(start).min() / 2
    assert refined.modularity > refined.history[0] + 0.05


def test_a_cluster_may_shrink_far_to_fit_a_small_community():
    graph = ig.Graph.Full(60) + ig.Graph.Full(8) + [(0, 60)]
    assert ari(igs.refine(graph, np.arange(68) // 34).labels, np.arange(68) // 60) == 1


def test_a_block_model_may_give_a_hub_its_own_block():
    assert igs.refine(ig.Graph.Star(30), np.arange(30) % 2, objective="sbm").sizes() == [29, 1]


@pytest.mark.parametrize("k", [42, 250])
def test_real_graphs_with_fewer_communities_than_k(k):
    graph = simple_graph("email_eu_core") if k == 42 else igs.k_core(raw_graph("us_airports"), 5)
    start = igs.spectral_clustering(graph, k)
    refined = igs.refine(graph, start)
    assert singletons(refined.labels) <= singletons(start.labels)
    assert refined.modularity > start.modularity + 0.02


def test_a_drained_cluster_takes_over_a_community_that_shared_a_cluster():
    # The two small cliques are below modularity's resolution limit, so no move would part them.
    graph = ig.Graph.Full(60) * 2 + ig.Graph.Full(6) * 2 + [(0, 60), (1, 120), (121, 126)]
    start = np.repeat([0, 1, 2, 3], [30, 30, 60, 12])
    labels = igs.refine(graph, start).labels
    assert ari(labels, np.repeat([0, 1, 2, 3], [60, 60, 6, 6])) == 1
