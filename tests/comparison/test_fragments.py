"""What a method does with isolates and fragments must not move it in a comparison."""

import igraph as ig
import numpy as np
import pytest
from sklearn.metrics import adjusted_mutual_info_score, adjusted_rand_score

import igraph_spectral as igs
from tests.datasets import raw_graph

COLUMNS = ["clusters", "unassigned", "balance", "ami", "ari", "description_length"]
HALVES = [0] * 17 + [1] * 17


@pytest.mark.parametrize("k", [2, None])
def test_partitions_that_agree_outside_the_fragments_score_the_same(karate, k):
    graph, truth = karate + 3 + ig.Graph.Full(2), [0] * 15 + [1] * 19 + [0, 1, 0, 1, 1]
    endings = {
        "unassigned": [None] * 5,
        "apart": [2, 3, 4, 5, 5],
        "pooled": [2] * 5,
        "absorbed": [0, 1, 0, 1, 1],
    }
    methods = {name: HALVES + ending for name, ending in endings.items()}
    comparison = igs.compare(graph, k, methods=methods, truth=truth, seeds=1)
    pair = truth[:34], HALVES
    expected = [2, 5, 0.5, adjusted_mutual_info_score(*pair), adjusted_rand_score(*pair)]
    expected.append(igs.description_length(graph, methods["unassigned"]))
    np.testing.assert_allclose(comparison.table[COLUMNS], [expected] * 4)
    np.testing.assert_allclose(comparison.agreement, 1)
    assert comparison.fragments.tolist() == [34, 35, 36, 37, 38]
    assert "5 in fragments" in str(comparison)
    assert comparison.partitions["apart"].k == 6


def test_components_that_are_communities_are_not_set_aside(karate):
    row = igs.compare(karate * 2 + ig.Graph.Full(12), 3, methods="spectral").table.iloc[0]
    assert (row["clusters"], row["unassigned"]) == (3, 0)


def test_other_unassigned_components_are_not_scored_as_one_cluster(karate):
    truth = np.repeat([0, 1, 2], 34)
    methods = {"first only": [0] * 34 + [None] * 68, "pooled": [0] * 34 + [1] * 68}
    table = igs.compare(karate * 3, 3, methods=methods, truth=truth, seeds=1).table
    assert table.loc["first only", "ari"] == 1 > table.loc["pooled", "ari"]


def test_a_truth_that_labels_only_fragments_is_refused(karate):
    with pytest.raises(ValueError, match="labels only isolated vertices and fragments"):
        igs.compare(karate + 2, 2, truth=[None] * 34 + ["a", "b"])


def test_political_blogs_as_read_score_as_their_largest_component():
    graph, methods = raw_graph("polblogs"), ["spectral", "igraph-leiden"]
    whole, largest = (
        igs.compare(each, 2, methods=methods, truth="label").table
        for each in (graph, igs.largest_component(graph))
    )
    assert whole["unassigned"].tolist() == [268, 268]
    np.testing.assert_allclose(whole[["ami", "ari"]], largest[["ami", "ari"]], atol=0.02)
    assert whole["ami"].idxmax() == "spectral"
