"""How good the results are, against published values and other libraries."""

import numpy as np
import pytest
from sklearn.metrics import adjusted_rand_score

import igraph_spectral as igs
from benchmarks import peers
from benchmarks.refinement import BEST_KNOWN, BEST_OF_PEERS, LEIDEN_MEDIAN
from tests.datasets import simple_graph


@pytest.mark.parametrize("name", BEST_KNOWN)
def test_thorough_reaches_the_best_known_modularity(name):
    graph = simple_graph(name)
    refined = igs.refine(graph, igs.spectral_clustering(graph, 2), keep_k=False, effort="thorough")
    assert refined.modularity == pytest.approx(BEST_KNOWN[name], abs=1e-6)


def test_thorough_matches_the_best_of_other_libraries():
    graph = simple_graph("power_grid")
    refined = igs.refine(graph, igs.spectral_clustering(graph, 20), keep_k=False, effort="thorough")
    assert refined.modularity >= BEST_OF_PEERS["power_grid"] - 1e-4


@pytest.mark.parametrize("name", ["email_eu_core", "power_grid", "as_22july06", "pubmed"])
def test_any_k_reaches_leiden(name):
    graph = simple_graph(name)
    start = igs.spectral_clustering(graph, 20)
    found = [igs.refine(graph, start, keep_k=False, seed=seed).modularity for seed in range(5)]
    assert np.median(found) >= LEIDEN_MEDIAN[name]


@pytest.mark.parametrize("name", ["astro_ph", "journal_citations"])
def test_one_pass_from_singletons_reaches_leiden(name):
    graph = simple_graph(name)
    alone = np.arange(graph.vcount())
    found = [igs.refine(graph, alone, keep_k=False, seed=seed).modularity for seed in range(5)]
    assert np.median(found) >= LEIDEN_MEDIAN[name]


@pytest.mark.filterwarnings("ignore::UserWarning")  # The peer's solver warns of its tolerance.
@pytest.mark.parametrize(("name", "k"), [("football", 12), ("polbooks", 20), ("power_grid", 20)])
def test_ncut_ends_below_scikit_learn(name, k):
    graph = simple_graph(name)
    refined = igs.refine(graph, igs.spectral_clustering(graph, k), objective="ncut")
    peer = igs.normalized_cut(graph, peers.scikit_learn(graph, k))
    assert igs.normalized_cut(graph, refined) < peer


@pytest.mark.parametrize("objective", ["modularity", "ncut", "dcsbm"])
def test_recovers_planted_blocks_from_noisy_labels(objective):
    # Connected, since a cluster of one isolated vertex has a normalized cut of 0.
    graph = igs.largest_component(
        igs.planted_partition(3000, 6, mean_degree=20, mixing=0.2, seed=1)
    )
    truth, rng = np.array(graph.vs["block"]), np.random.default_rng(0)
    noisy = np.where(rng.random(truth.size) < 0.5, rng.integers(6, size=truth.size), truth)
    assert adjusted_rand_score(truth, igs.refine(graph, noisy, objective=objective).labels) > 0.97
