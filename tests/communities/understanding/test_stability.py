import igraph as ig
import numpy as np
import pytest

import igraph_spectral as igs
from igraph_spectral import stability

pytestmark = pytest.mark.filterwarnings("error")


@pytest.fixture(scope="module")
def random_graph():
    return igs.planted_partition(1000, 1, mean_degree=10, degree_exponent=None)


def test_clear_blocks_come_back():
    graph = igs.planted_partition(1000, 4, mean_degree=8, mixing=0.1, degree_exponent=None)
    table = stability(graph, "block", samples=4)
    assert table["jaccard"].min() > 0.85
    assert table[["size", "dissolved"]].to_numpy().tolist() == [[250, 0]] * 4


@pytest.mark.parametrize("cluster", [igs.find_communities, igs.spectral_clustering])
def test_clusters_forced_on_a_random_graph_do_not(random_graph, cluster):
    assert stability(random_graph, cluster(random_graph, 3), samples=4)["jaccard"].max() < 0.6


def test_a_sample_lacks_whole_pairs_and_keeps_direction_and_weights(random_graph):
    graph, seen = random_graph.as_directed("mutual"), []
    graph.es["weight"] = 3

    def record(sample, k):
        seen.append((sample.ecount() / graph.ecount(), sample.reciprocity(), k))
        assert (sample.is_directed(), set(sample.es["weight"])) == (True, {3})
        return [0] * 1000

    stability(graph, np.arange(1000) % 3, method=record, samples=2, drop=0.3)
    assert seen == [(pytest.approx(0.7, abs=0.001), 1, 3)] * 2


def test_the_overlap_is_with_the_best_match_among_the_vertices_placed():
    again = [0, 0, 0, 1, 1, 1, 1, None]
    table = stability(ig.Graph.Full(8), list("aaaabbbb"), method=lambda _: again, samples=1, drop=0)
    assert table["jaccard"].to_dict() == {"a": 3 / 4, "b": 3 / 4}


def test_detached_clusters_do_not_count_towards_k():
    graph = igs.planted_partition(400, 2, mixing=0.05)
    labels = [*graph.vs["block"], *np.arange(40) // 2 + 2, *[99] * 4, None]
    graph += ig.Graph.Full(2) * 22 + 1
    jaccard = stability(graph, labels, samples=3)["jaccard"]
    assert (jaccard.drop(99).min() > 0.97, jaccard[99]) == (True, 0.5)


def test_one_cluster_and_singletons(karate):
    assert stability(karate, [0] * 34)["jaccard"].tolist() == [1]
    assert stability(karate, range(34), samples=2)["jaccard"].min() == 1


def test_the_seed_decides_and_the_threads_do_not(random_graph, capsys):
    labels = igs.spectral_clustering(random_graph, 3)
    first = stability(random_graph, labels, samples=3, threads=1, progress=True)
    assert "/3" in capsys.readouterr().err
    assert first.equals(stability(random_graph, labels, samples=3, threads=3))
    assert not first.equals(stability(random_graph, labels, samples=3, seed=1))


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"method": "lieden"}, "method must be one of 'find_communities'"),
        ({"method": lambda graph: [0]}, "the result of method has 1 labels"),
        ({"samples": 0}, "samples must be at least 1"),
        ({"drop": 1}, "drop must be at most 0.9"),
    ],
)
def test_bad_options_are_explained(karate, options, message):
    with pytest.raises(ValueError, match=message):
        stability(karate, [0, 1] * 17, **options)


def test_tiny_groups_that_were_found_without_k_are_looked_for_that_way():
    graph = igs.planted_partition(1500, 3, mixing=0.2) + ig.Graph.Full(7) * 3
    graph.add_edges([(0, 1500), (1, 1507), (2, 1514)])
    table = stability(graph, igs.find_communities(graph), samples=3)
    assert (table["size"].tolist()[3:], table["jaccard"].min() > 0.9) == ([7] * 3, True)
