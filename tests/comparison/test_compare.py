import math
import pickle
import random
import threading
from functools import partial
from types import SimpleNamespace

import igraph as ig
import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from sklearn.metrics import adjusted_mutual_info_score, adjusted_rand_score

import igraph_spectral as igs
from igraph_spectral.comparison import baselines, isolation, problem, timing
from igraph_spectral.comparison.methods import NAMED_METHODS
from igraph_spectral.graphs import igraph_graphs
from tests import strategies
from tests.answers import DEFAULT_METHODS

HALVES = [0] * 17 + [1] * 17


def timeless(comparison):
    return comparison.runs.drop(columns="seconds")


def count_calls(monkeypatch, module, name):
    calls, original = [], getattr(module, name)
    monkeypatch.setattr(module, name, lambda *a, **k: calls.append(a) or original(*a, **k))
    return calls


def test_default_table_holds_medians_of_the_runs():
    graph = igs.planted_partition(300, 4, mean_degree=6, mixing=0.5)
    comparison = igs.compare(graph, 4)
    assert list(comparison.table.index) == list(comparison.partitions) == DEFAULT_METHODS
    assert "ami" not in comparison.table
    for name, row in comparison.table.iterrows():
        runs = comparison.runs[comparison.runs["method"] == name]
        assert runs["seed"].tolist() == [0, 1, 2, 3, 4]
        assert row["modularity"] == np.median(runs["modularity"])
        assert row["modularity"] == comparison.partitions[name].modularity
        assert row["modularity_spread"] == np.ptp(runs["modularity"])
        assert row["seconds"] > 0
    assert (comparison.table.loc[DEFAULT_METHODS[4:], "modularity_spread"] > 0).all()


def test_our_rows_are_what_the_public_functions_give():
    graph = igs.planted_partition(300, 4, mean_degree=6, mixing=0.5)
    found = igs.compare(graph, 4, methods=[*DEFAULT_METHODS[:4], "score"], seeds=[7], resolution=2)
    start = igs.spectral_clustering(graph, 4, seed=7)
    expected = [
        igs.find_communities(graph, 4, seed=7),
        start,
        igs.refine(graph, start, resolution=2, seed=7),
        igs.refine(graph, start, resolution=2, seed=7, keep_k=False),
        igs.spectral_clustering(graph, 4, method="score", seed=7),
    ]
    assert [p.membership for p in found.partitions.values()] == [p.membership for p in expected]


@pytest.mark.parametrize("resolution", [None, 1, 4])
def test_without_k_find_communities_takes_a_given_resolution(karate, resolution):
    found = igs.compare(karate, methods=["find-communities"], seeds=1, resolution=resolution)
    expected = igs.find_communities(karate, resolution=resolution)
    assert found.partitions["find-communities"].membership == expected.membership
    assert found.table["modularity"].item() == pytest.approx(expected.modularity)


@settings(max_examples=30)
@given(strategies.graphs())
def test_every_default_runs_and_is_scored_as_igraph_scores_it(graph):
    before = pickle.dumps(graph)
    comparison = igs.compare(graph, 1, seeds=1, resolution=0.8)
    assert set(comparison.table["error"]) == {""}
    for name, partition in comparison.partitions.items():
        row, labels = comparison.table.loc[name], partition.membership
        expected = graph.modularity(labels, strategies.weights_of(graph), resolution=0.8)
        assert row["modularity"] == pytest.approx(expected, abs=1e-12)
        assert row["ncut"] == pytest.approx(igs.normalized_cut(graph, labels))
        if graph.is_connected("weak") and min(strategies.weights_of(graph) or [1]) > 0:
            assert row["description_length"] == igs.description_length(graph, partition)
    assert pickle.dumps(graph) == before


@pytest.mark.parametrize("scale", [1, 1e-30, 1e30])
def test_weighted_triangles_score_the_same_in_every_row(scale):
    graph = ig.Graph.Full(3) * 2 + [(0, 3)]
    graph.es["weight"] = [2 * scale] * 6 + [scale]
    table = igs.compare(graph, 2, methods=list(NAMED_METHODS), seeds=1).table
    assert table["modularity"].round(3).to_dict() == dict.fromkeys(NAMED_METHODS, 0.423)
    unweighted = igs.compare(graph, 2, seeds=1, weights=None).table
    assert set(unweighted["modularity"].round(3)) == {0.357}


def test_unassigned_vertices_are_counted_apart(karate):
    row = igs.compare(karate + ig.Graph([(0, 1)]) + 1, 2, seeds=1).table.loc["spectral+refine"]
    assert (row["clusters"], row["unassigned"]) == (2, 3)
    assert row["balance"] > 0.4


def test_a_matrix_compares_as_its_graph(karate):
    of_matrix, of_graph = (igs.compare(g, 2, seeds=2) for g in (igs.adjacency(karate), karate))
    pd.testing.assert_frame_equal(timeless(of_matrix), timeless(of_graph))


def test_a_comparison_pickled_by_0_2_0_prints(karate):
    comparison = igs.compare(karate, methods="louvain", seeds=1)
    text = str(comparison)
    del comparison.left_out
    assert str(pickle.loads(pickle.dumps(comparison))) == text


def test_the_graph_is_exported_once_and_k_estimated_once(monkeypatch):
    graph = igs.planted_partition(300, 3, mixing=0.1)
    igs.compare(graph, seeds=1)
    exports = count_calls(monkeypatch, igraph_graphs, "endpoints")
    estimates = count_calls(monkeypatch, problem, "estimate_k")
    solves = count_calls(monkeypatch, problem, "spectral_clustering")
    comparison = igs.compare(graph, seeds=2)
    assert (len(exports), len(estimates), len(solves)) == (1, 1, 2)
    assert comparison.k == comparison.table.loc["spectral", "clusters"] == 3
    assert "k = 3 (estimated)" in str(comparison)
    assert "igraph-leiden-k" not in comparison.table.index
    assert igs.compare(graph, methods="louvain").k is None


def test_without_k_only_the_rows_that_use_the_estimate_pay_for_it(karate, monkeypatch):
    ticks = []
    monkeypatch.setattr(timing, "time", SimpleNamespace(perf_counter=lambda: 1000.0 * len(ticks)))
    monkeypatch.setattr(problem, "estimate_k", lambda *_, **__: ticks.append(1) or 7)
    comparison = igs.compare(karate, methods=["find-communities", "spectral", "louvain"], seeds=[3])
    assert comparison.table["seconds"].tolist() == [0, 1000, 0]
    found = comparison.partitions["find-communities"]
    assert found.membership == igs.find_communities(karate, seed=3).membership
    assert found.k != comparison.partitions["spectral"].k == 7
    assert igs.compare(karate, methods="find-communities").k is None


def test_truth_is_scored_on_the_known_labels(karate):
    karate.vs["side"] = [None, math.nan, "", pd.NA] + ["a"] * 13 + ["b"] * 17
    comparison = igs.compare(karate, 2, truth="side", seeds=1)
    for name, partition in comparison.partitions.items():
        pair = HALVES[4:], partition.membership[4:]
        assert comparison.table.loc[name, "ami"] == pytest.approx(adjusted_mutual_info_score(*pair))
        assert comparison.table.loc[name, "ari"] == pytest.approx(adjusted_rand_score(*pair))
    assert "truth known for 30" in str(comparison)


def test_agreement_is_the_ami_of_each_pair(karate):
    comparison = igs.compare(karate, 2, seeds=1)
    labels = [partition.membership for partition in comparison.partitions.values()]
    expected = [[adjusted_mutual_info_score(a, b) for b in labels] for a in labels]
    np.testing.assert_allclose(comparison.agreement.loc[DEFAULT_METHODS, DEFAULT_METHODS], expected)


def test_a_failing_method_gets_a_row_that_says_why(karate, monkeypatch):
    def diverge(network):
        raise ig.InternalError("ARPACK did not\nconverge")

    def odd_seeds_fail(graph, seed):
        return HALVES[seed % 2 :]

    monkeypatch.setattr(baselines, "leading_eigenvector", diverge)
    comparison = igs.compare(karate, 2, methods=["leading-eigenvector", odd_seeds_fail, "louvain"])
    errors = comparison.table["error"].tolist()
    assert errors[0] == "5 of 5 runs failed: InternalError: ARPACK did not converge"
    assert errors[1].startswith("2 of 5 runs failed: ValueError: the result has 33 labels")
    assert comparison.table["modularity"].isna().tolist() == [True, False, False]
    assert list(comparison.partitions) == ["odd_seeds_fail", "louvain"]
    assert "ARPACK did not converge" in str(comparison)


@pytest.mark.parametrize("directed", [False, True])
def test_baselines_give_the_same_partitions_in_a_worker(directed, monkeypatch):
    graph = igs.planted_partition(300, 5, mixing=0.5)
    graph = graph.as_directed("acyclic") if directed else graph
    graph.add_edges([(0, 0), (0, 0), (1, 2), (1, 2)])
    graph.es["weight"] = [edge % 4 for edge in range(graph.ecount())]
    graph["unpicklable"] = threading.Lock()
    methods = ["leiden", "igraph-leiden", "louvain", "fastgreedy", "leading-eigenvector"]
    methods += ["infomap", "igraph-leiden-k"]
    here = igs.compare(graph, 5, methods=methods, seeds=2).runs
    monkeypatch.setattr(isolation, "_MOST_EDGES_IN_PROCESS", 0)
    apart = igs.compare(graph, 5, methods=methods, seeds=2).runs
    assert not here["error"].any()
    assert here.drop(columns="seconds").equals(apart.drop(columns="seconds"))


def test_ctrl_c_is_no_failure_of_a_method(karate):
    def interrupted(graph):
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        igs.compare(karate, 2, methods=[interrupted])


def test_callables_get_the_settings_that_they_ask_for(karate):
    seen = []

    def wants_all(graph, k, *, seed=0, weights=None, resolution):
        seen.append((graph.vcount(), k, seed, weights[:2], resolution))
        return HALVES

    methods = [
        wants_all,
        lambda graph, k=3: [v % k for v in range(34)],
        lambda graph: HALVES,
        partial(igs.spectral_clustering, k=5),
        ig.Graph.community_walktrap,
    ]
    found = igs.compare(karate, 2, methods=methods, seeds=[4], weights=range(78), resolution=2)
    assert seen == [(34, 2, 4, [0.0, 1.0], 2.0)]
    assert found.table["clusters"].iloc[:4].to_dict() == {
        "wants_all": 2,
        "lambda": 3,
        "lambda 2": 2,
        "spectral_clustering": 5,
    }
    assert found.table.loc["community_walktrap", "error"] == ""


def test_finished_partitions_are_rescored_and_not_timed(karate):
    karate.es["weight"] = range(1, 79)
    methods = [ig.VertexClustering(karate, HALVES), {"text": ["a"] * 17 + ["b"] * 17}]
    table = igs.compare(karate, methods=methods).table
    assert list(table.index) == ["partition", "text"]
    np.testing.assert_allclose(table["modularity"], karate.modularity(HALVES, "weight"))
    assert table["seconds"].isna().all()


@pytest.mark.parametrize(
    ("arguments", "error", "message"),
    [
        ({"k": 35}, ValueError, "k=35 is more than the graph's 34"),
        ({"k": 2.5}, TypeError, "k must be an integer"),
        ({"methods": ["lieden"]}, ValueError, "'leiden'.*got 'lieden'"),
        ({"methods": []}, ValueError, "methods is empty"),
        ({"methods": ["leiden", "leiden"]}, ValueError, "'leiden' twice"),
        ({"methods": HALVES}, TypeError, "finished labels"),
        ({"methods": {"mine": [0, 1]}}, ValueError, r"methods\['mine'\] has 2 labels"),
        ({"methods": {"mine": lambda graph, size: 0}}, TypeError, "'size'"),
        ({"seeds": 0}, ValueError, "seeds must be at least 1"),
        ({"seeds": [1, 1]}, ValueError, "distinct"),
        ({"resolution": -1}, ValueError, "resolution"),
        ({"truth": "nothing"}, ValueError, "truth='nothing' is not a vertex attribute"),
        ({"truth": [None] * 34}, ValueError, "truth has no label"),
        ({"weights": [float("inf")] * 78}, ValueError, "edge 0"),
        ({"weights": [-1] * 78, "methods": ["louvain"]}, ValueError, "edge 0.*negative weights"),
        ({"threads": 0}, ValueError, "threads"),
        ({"progress": "no"}, TypeError, "progress"),
        ({"graph": ig.Graph(3)}, ValueError, "no edges"),
    ],
)
def test_bad_arguments_raise_before_anything_runs(karate, arguments, error, message):
    calls = []
    with pytest.raises(error, match=message):
        igs.compare(**{"graph": karate, "k": 2, "methods": [calls.append], **arguments})
    assert not calls


def test_global_generators_are_left_alone(karate):
    state, numpy_state = random.getstate(), pickle.dumps(np.random.get_state())  # noqa: NPY002
    igs.compare(karate, 2, methods=list(NAMED_METHODS), seeds=1)
    assert random.getstate() == state
    assert pickle.dumps(np.random.get_state()) == numpy_state  # noqa: NPY002


def test_a_comparison_prints_as_one_table_and_pickles(karate):
    comparison = igs.compare(karate, 2, truth=HALVES)
    lines = str(comparison).splitlines()
    headline, _, *rows = lines[len(comparison.verdict.splitlines()) :]
    assert headline.startswith("34 vertices, 78 edges; k = 2; medians over 5 seeds")
    assert [row.split()[0] for row in rows] == DEFAULT_METHODS
    assert rows[DEFAULT_METHODS.index("leiden")].split()[:4] == ["leiden", "4", "0", "0.4198*"]
    assert str(pickle.loads(pickle.dumps(comparison))) == str(comparison)
