import igraph as ig
import numpy as np
import pandas as pd
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st
from scipy.special import xlogy

import igraph_spectral as igs
from tests.answers import dense_adjacency
from tests.strategies import labelled_graphs, weights_of


def brute_force(graph, labels):
    matrix = dense_adjacency(graph, symmetric=True)
    member = np.equal.outer(labels, np.unique(labels)).astype(float)
    blocks, sizes = member.T @ matrix @ member, member.sum(axis=0)
    volumes = blocks.sum(axis=1)
    cuts = volumes - blocks.diagonal()
    pairs = np.outer(sizes, sizes)
    density = member.T @ (matrix > 0) @ member / pairs

    def ratio(top, bottom):
        return np.divide(top, bottom, out=np.zeros_like(top), where=bottom > 0)

    return {
        "modularity": graph.modularity(labels, weights_of(graph)),
        "cut": cuts.sum() / 2,
        "volumes": volumes,
        "normalized_cut": ratio(cuts, volumes).sum(),
        "conductance": ratio(cuts, np.minimum(volumes, volumes.sum() - volumes)),
        "balance": sizes.min() / len(labels),
        "sbm_log_likelihood": (
            pairs * (xlogy(density, density) + xlogy(1 - density, 1 - density))
        ).sum()
        / 2,
        "dcsbm_log_likelihood": xlogy(blocks, ratio(blocks, np.outer(volumes, volumes))).sum() / 2,
    }


@given(labelled_graphs())
def test_scores_equal_igraph_and_brute_force(case):
    graph, labels = case
    expected = brute_force(graph, labels)
    for name, value in expected.items():
        assert getattr(igs, name)(graph, labels) == pytest.approx(value, abs=1e-9), name
    singles = {name: value for name, value in expected.items() if np.ndim(value) == 0}
    singles["description_length"] = igs.description_length(graph, labels)
    assert dict(igs.scores(graph, labels)) == pytest.approx(singles, abs=1e-9)


@given(labelled_graphs(), st.sampled_from([0, 0.5, 3]))
def test_modularity_with_resolution_from_graph_and_matrix(case, resolution):
    graph, labels = case
    expected = pytest.approx(graph.modularity(labels, weights_of(graph), resolution), abs=1e-12)
    assert igs.modularity(graph, labels, resolution=resolution) == expected
    assert igs.modularity(igs.adjacency(graph), labels, resolution=resolution) == expected


@given(labelled_graphs())
def test_rayleigh_quotient_of_the_indicator_is_the_normalized_cut(case):
    graph, labels = case[0], np.mod(case[1], 2)
    assume(np.count_nonzero(igs.volumes(graph, labels)) == 2)
    quotient = igs.rayleigh_quotient(graph, igs.ncut_indicator(graph, labels))
    assert quotient == pytest.approx(igs.normalized_cut(graph, labels), abs=1e-12)


def test_indicator_is_zero_on_unassigned_vertices():
    graph = ig.Graph.Ring(4, circular=False) + 1
    assert igs.ncut_indicator(graph, igs.bisect(graph)).tolist() == [
        1 / 3,
        1 / 3,
        -1 / 3,
        -1 / 3,
        0,
    ]


def test_balance_leaves_out_the_extra_cluster(karate):
    partition = igs.spectral_clustering(karate + 2, 2)
    assert igs.balance(karate + 2, partition) == min(partition.sizes()[:2]) / 34


@pytest.mark.parametrize(
    "labels",
    [
        [10, 10, 20, 20],
        [-1, -1, 10**30, 10**30],
        list("aabb"),
        [1, 1, "1", "1"],
        np.array([7, 7, 3, 3], np.uint8),
        pd.Series(list("aabb"), dtype="category"),
        (True, True, False, False),
        "side",
    ],
)
def test_any_hashable_labels_are_accepted(labels):
    graph = ig.Graph.Ring(4, circular=False)
    graph.vs["side"] = ["left", "left", "right", "right"]
    assert igs.cut(graph, labels) == 1
    assert igs.refine(graph, labels).membership == [0, 0, 1, 1]


@pytest.mark.parametrize("score", [igs.modularity, igs.scores, igs.ncut_indicator, igs.refine])
@pytest.mark.parametrize(
    ("labels", "message"),
    [
        ([0, 1], "2 labels, but the graph has 4"),
        ({"ash": 0}, "none of its keys"),
        ("colour", "not a vertex attribute"),
    ],
)
def test_bad_memberships_are_explained(score, labels, message):
    with pytest.raises(ValueError, match=message):
        score(ig.Graph.Ring(4), labels)
