import numpy as np
import pytest

import igraph_spectral as igs
from benchmarks.peers import recipe
from tests.answers import misclassified
from tests.datasets import raw_graph, simple_graph


@pytest.fixture(scope="module")
def blogs():
    return simple_graph("polblogs")


@pytest.mark.parametrize("seed", range(5))
@pytest.mark.parametrize(
    ("options", "fewest", "most"),
    [
        ({"tau": "mean"}, 61, 67),
        ({}, 0, 67),
        ({"method": "score"}, 57, 59),
        ({"method": "score_plus"}, 49, 53),
    ],
)
def test_political_blogs_match_the_literature(blogs, options, fewest, most, seed):
    partition = igs.spectral_clustering(blogs, 2, seed=seed, **options)
    assert fewest <= misclassified(blogs.vs["label"], partition.labels) <= most


def test_raw_political_blogs_with_direction_and_isolates():
    graph = raw_graph("polblogs")
    giant = igs.largest_component(graph)
    partition = igs.spectral_clustering(graph, 2)
    labels = partition.labels[giant.vs["original_index"]]
    assert misclassified(giant.vs["label"], labels) <= 0.06 * 1222
    assert partition.unassigned.size == 1490 - 1222


@pytest.mark.parametrize("name", ["astro_ph", "cora_full", "facebook_pages"])
def test_five_cores_keep_the_modularity_of_the_recipe(name):
    core = igs.largest_component(igs.k_core(simple_graph(name), 5))
    expected = core.modularity(recipe(core, 10).tolist())
    assert igs.spectral_clustering(core, 10).modularity >= expected - 0.03


def test_two_unlike_components_are_one_cluster_each(blogs):
    graph = blogs.disjoint_union(simple_graph("power_grid"))
    for cluster in (igs.spectral_clustering, igs.find_communities):
        assert cluster(graph, 2).membership == [1] * 1222 + [0] * 4941


def test_diagnostics_show_hubs_and_periphery(blogs):
    plain = igs.embed(blogs, 3, method="adjacency").diagnostics()
    bare = igs.embed(blogs, 3, method="symmetric").diagnostics()
    regularized = igs.embed(blogs, 3).diagnostics()
    assert plain.loc[2, "degree_correlation"] > 0.5
    assert bare.loc[2, "degree_correlation"] < 0
    assert bare.loc[2, "kurtosis"] > 20 * regularized.loc[2, "kurtosis"]


def test_co_cluster_splits_the_two_sides_of_southern_women():
    graph = raw_graph("southern_women").as_undirected()
    result = igs.co_cluster(graph, 2)
    sides = {result.sending.unassigned.size, result.receiving.unassigned.size}
    assert sides == {14, 18}
    assert (result.sending.k, result.receiving.k) == (2, 2)


def test_co_cluster_leaves_out_those_who_never_vote():
    graph = raw_graph("wiki_vote")
    result = igs.co_cluster(graph, 4)
    silent = np.flatnonzero(np.array(graph.outdegree()) == 0)
    assert set(silent) <= set(result.sending.unassigned)
    assert (result.sending.k, result.receiving.k) == (4, 4)
