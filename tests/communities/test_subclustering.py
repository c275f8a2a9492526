import igraph as ig
import numpy as np
import pandas as pd
import pytest

import igraph_spectral as igs
from benchmarks import datasets, hard_cases
from tests.answers import ari


@pytest.fixture(scope="module")
def nested():
    graph = datasets.groups_of_blocks(3, 4, 150, seed=0)
    graph.vs["name"] = [f"v{vertex}" for vertex in range(graph.vcount())]
    return graph


def test_repeated_calls_find_the_blocks_and_then_stop(nested):
    labels = "group"
    for group in range(3):
        labels = igs.subcluster(nested, labels, group)
    assert sorted(labels.unique()) == [f"{group}.{part}" for group in range(3) for part in range(4)]
    assert labels.index.tolist() == nested.vs["name"]
    assert ari(nested.vs["label"], labels.tolist()) > 0.97
    assert all(igs.subcluster(nested, labels, part).equals(labels) for part in labels.unique())


@pytest.mark.parametrize("dimensions", [5, 30])
def test_one_cloud_stays_whole(dimensions):
    graph = hard_cases.far_blobs(2500, dimensions, seed=0)
    assert igs.subcluster(graph, "label", 2).tolist() == list(map(str, graph.vs["label"]))


def test_k_or_a_resolution_divides_it_anyway(nested):
    assert igs.subcluster(nested, "label", 0, 3).str.startswith("0.").sum() == 150
    assert igs.subcluster(nested, "label", 0, 3).nunique() == 14
    assert igs.subcluster(nested, "label", 0, resolution=2).nunique() > 14


def test_labels_with_gaps_read_as_whole_numbers_and_stray_members_keep_theirs():
    graph = ig.Graph.Full(6) * 2 + (0, 6) + 2
    found = igs.subcluster(graph, pd.Series([3.0] * 13 + [np.nan]), 3)
    assert found[:13].tolist() == ["3.0"] * 6 + ["3.1"] * 6 + ["3"]
    assert pd.isna(found[13])
    assert igs.subcluster(graph, found, "3").equals(found)


def test_a_label_that_is_taken_is_not_given_again():
    graph = ig.Graph.Full(6) * 3 + [(0, 6), (7, 12)]
    found = igs.subcluster(graph, ["a"] * 12 + ["a.0"] * 6, "a")
    assert found.tolist() == ["a.1"] * 6 + ["a.2"] * 6 + ["a.0"] * 6


@pytest.mark.parametrize(
    ("labels", "arguments", "cause"),
    [
        ([0, 0, 1, 1], {"cluster": 2}, "no cluster 2; its labels are 0, 1"),
        ([0, 0, 1, 1], {"cluster": 0, "k": 3}, "more than the 2 members"),
        ([0, 1, 0, 1], {"cluster": 0, "k": 2}, "no edge joins two members"),
        ([0, 0, 1, 1], {"cluster": 0, "k": 2, "resolution": 1}, "give one of them"),
        ([1, 1, "1", "1"], {"cluster": 1}, "read alike"),
    ],
)
def test_bad_arguments_are_named(labels, arguments, cause):
    with pytest.raises(ValueError, match=cause):
        igs.subcluster(ig.Graph.Ring(4), labels, **arguments)


@pytest.fixture(scope="module")
def halves():
    """Two blocks, whose halves only the features show."""
    graph = igs.planted_partition(400, 2, mean_degree=20, mixing=0.02)
    graph.vs["name"] = [f"v{vertex}" for vertex in range(400)]
    graph.vs["half"] = np.random.default_rng(0).integers(2, size=400).tolist()
    features = np.random.default_rng(1).normal(
        8.0 * np.array(graph.vs["half"])[:, None], 1, (400, 3)
    )
    features = np.c_[features, np.random.default_rng(2).normal(40.0 * np.array(graph.vs["block"]))]
    return graph, features, igs.find_communities(graph, 2, features=features)


def agreement_with_halves(graph, labels):
    inside = labels.str.startswith("0.").to_numpy()
    return ari(np.array(graph.vs["half"])[inside], labels[inside].tolist())


def test_a_partitions_features_divide_its_clusters_too(halves):
    graph, features, found = halves
    labels = igs.subcluster(graph, found, 0, 2)
    assert agreement_with_halves(graph, labels) > 0.95
    assert igs.subcluster(graph, found.to_dict(), 0, 2, features=features).equals(labels)
    assert agreement_with_halves(graph, igs.subcluster(graph, found.to_dict(), 0, 2)) < 0.1


def test_a_partitions_features_follow_the_names(halves):
    graph, _, found = halves
    other = graph.permute_vertices(np.random.default_rng(3).permutation(400).tolist())
    other.delete_vertices(range(20))
    assert agreement_with_halves(other, igs.subcluster(other, found, 0, 2)) > 0.95


def test_a_resolution_knows_only_edges(halves):
    graph, features, found = halves
    by_edges = igs.subcluster(graph, found.to_dict(), 0, resolution=1)
    assert igs.subcluster(graph, found, 0, resolution=1).equals(by_edges)
    with pytest.raises(ValueError, match="knows only edges"):
        igs.subcluster(graph, found, 0, features=features, resolution=1)


@pytest.mark.parametrize("value", ["same", 1.0, None])
def test_features_that_say_nothing_inside_a_cluster_make_no_parts(halves, value):
    graph, _, found = halves
    features = pd.Series([value if label == 0 else value or 2.0 for label in found.labels])
    assert igs.subcluster(graph, found, 0, features=features).nunique() == 2
