"""What holds for every graph: loops, parallel edges, direction, weights and fragments."""

import pickle
import random

import igraph as ig
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import igraph_spectral as igs
from igraph_spectral.embedding.methods import METHODS
from tests.strategies import graphs, weights_of

pytestmark = [
    pytest.mark.filterwarnings("error"),
    pytest.mark.filterwarnings("ignore:the graph has .* components"),
]
SMALL_OR_LARGE = graphs() | graphs(max_vertices=60)
OPTIONS = st.fixed_dictionaries(
    {
        "method": st.sampled_from(list(METHODS)),
        "scaling": st.sampled_from([None, "unit", "none", "degree", "ratio"]),
        "assign": st.sampled_from(["kmeans", "qr"]),
    }
)


@st.composite
def problems(draw):
    graph = draw(SMALL_OR_LARGE)
    return graph, draw(st.integers(1, graph.vcount()))


@st.composite
def large_problems(draw):
    """Copies of a small graph joined at random: large enough for the iterative solver."""
    part = draw(graphs())
    part.es["weight"] = weights_of(part) or 1.0
    graph = part * (1 + 300 // part.vcount())
    rng = np.random.default_rng(draw(st.integers(0, 1000)))
    links = rng.integers(graph.vcount(), size=(draw(st.sampled_from([0, 100, 400])), 2)).tolist()
    graph.add_edges(links, {"weight": [1.0] * len(links)})
    return graph, draw(st.integers(1, 20))


PROBLEMS = problems() | large_problems()


def assert_sound(graph, partition, k):
    sizes = partition.sizes()
    assert partition.k == k
    assert min(sizes) > 0
    assert sizes[:k] == sorted(sizes[:k], reverse=True)
    weights = np.array(weights_of(graph) or [1] * graph.ecount())
    expected = graph.modularity(partition.membership, weights.tolist())
    assert partition.modularity == pytest.approx(expected, abs=1e-12)
    left_out = np.isin(graph.get_edgelist(), partition.unassigned)[weights > 0]
    assert (left_out[:, 0] == left_out[:, 1]).all()


@given(PROBLEMS, OPTIONS)
def test_spectral_clustering_gives_k_clusters(problem, options):
    graph, k = problem
    partition = igs.spectral_clustering(graph, k, **options)
    assert_sound(graph, partition, k)
    assert np.isfinite(partition.embedding.vectors).all()


@given(PROBLEMS)
def test_find_communities_gives_k_clusters(problem):
    graph, k = problem
    assert_sound(graph, igs.find_communities(graph, k), k)


@given(SMALL_OR_LARGE)
def test_an_estimated_k_can_be_clustered(graph):
    assert_sound(graph, igs.spectral_clustering(graph), igs.estimate_k(graph))


@given(PROBLEMS, st.sampled_from(["sweep", "sign"]), st.sampled_from(["eigen", "minimize"]))
def test_bisect_gives_two_clusters(problem, split, solver):
    graph = problem[0] + (0, 1)
    if graph.is_weighted():
        graph.es[graph.ecount() - 1]["weight"] = 1
    assert_sound(graph, igs.bisect(graph, split=split, solver=solver), 2)


@pytest.mark.parametrize("cluster", [igs.spectral_clustering, igs.find_communities])
@given(problem=PROBLEMS, exponent=st.integers(-40, 40))
def test_scaling_by_a_power_of_two_changes_nothing(cluster, problem, exponent):
    graph, k = problem
    weights = np.array(weights_of(graph) or [1] * graph.ecount()) * 2.0**exponent
    assert cluster(graph, k, weights=weights).membership == cluster(graph, k).membership


@given(problems())
def test_inputs_and_global_generators_are_untouched(problem):
    graph, k = problem

    def state():
        return pickle.dumps((graph, random.getstate(), np.random.get_state()))  # noqa: NPY002

    before = state()
    igs.refine(graph, igs.spectral_clustering(graph, k, seed=None))
    igs.find_communities(graph, k)
    igs.co_cluster(graph, 1)
    igs.eigenvector_cuts(graph)
    igs.describe(igs.largest_component(igs.k_core(graph, 0)))
    assert state() == before


def test_a_tie_is_broken_alike_at_every_scale():
    for graph in (ig.Graph.Star(4), ig.Graph.Full(4), ig.Graph.Ring(8), ig.Graph.Full(7)):
        doubled = igs.spectral_clustering(graph, 3, weights=[2] * graph.ecount())
        assert doubled.membership == igs.spectral_clustering(graph, 3).membership
