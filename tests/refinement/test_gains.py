"""What the cluster sums predict is what the scores do, for vertices and for groups."""

import igraph as ig
import numpy as np
import pytest
import scipy.sparse as sp
from hypothesis import given
from hypothesis import strategies as st
from scipy.sparse.csgraph import connected_components

import igraph_spectral as igs
from igraph_spectral.algorithms.labels import labels_of_groups, renumber
from igraph_spectral.graphs.network import as_network
from igraph_spectral.linalg.quotient import quotient
from igraph_spectral.linalg.tally import gather_row, new_tally
from igraph_spectral.refinement import batches
from igraph_spectral.refinement.choices import list_links, visit_of
from igraph_spectral.refinement.engine import Engine
from igraph_spectral.refinement.groups import connected_pieces, subcommunities
from igraph_spectral.refinement.objectives import bind_objective
from igraph_spectral.runtime.compilation import uncounted_kernel
from igraph_spectral.runtime.run import start_run
from tests.answers import dense_adjacency
from tests.strategies import labelled_graphs

from .scoring import OBJECTIVES, score

RESOLUTIONS = st.sampled_from([1.0, 0.0, 0.4, 2.5])
every_objective = pytest.mark.parametrize("name", OBJECTIVES)


def prepare(case, name, resolution=1.0):
    labels, count = renumber(np.array(case[1]))
    return labels, count, bind_objective(name, as_network(case[0]), resolution, count)


@uncounted_kernel
def _visit(level, vertex, labels, links):
    source = np.uint32(labels[vertex])
    gathered, to_source, loop = gather_row(level.matrix, vertex, labels, links, np.int64(0))
    return loop, list_links(links, gathered, source, to_source)


def start_visit(level, vertex, labels, count):
    links = new_tally(count, level.n)
    loop, linked = _visit(level, np.uint32(vertex), labels, links)
    return visit_of.py_func(level, vertex, labels[vertex], loop, links, linked)


def random_groups(labels, rng):
    return renumber(3 * labels + rng.integers(3, size=labels.size))


@every_objective
@given(labelled_graphs(), RESOLUTIONS, st.booleans(), st.integers(0, 99))
def test_each_predicted_gain_is_the_recomputed_difference(name, case, resolution, coarse, seed):
    labels, count, objective = prepare(case, name, resolution)
    rng = np.random.default_rng(seed)
    groups, size = random_groups(labels, rng) if coarse else renumber(np.arange(labels.size))
    level, labels = objective.level.aggregated(groups, size), labels_of_groups(labels, groups, size)
    sums = objective.sum_clusters(level, labels, count)
    # The moves are random, good or bad, and each relies on the updates of those before it.
    for vertex, target in zip(rng.integers(size, size=6), rng.integers(count, size=6), strict=True):
        source = labels[vertex]
        if np.count_nonzero(labels == source) == 1:
            continue
        before = score(case[0], labels[groups], name, resolution)
        visit = start_visit(level, vertex, labels, count)
        to_source, to_target = visit.links.sums[[source, target]]
        predicted = sums.gain(visit, target, to_target, -np.inf)
        predicted -= sums.gain(visit, source, to_source, -np.inf)
        sums.update(visit, source, to_source, -1.0)
        sums.update(visit, target, to_target, 1.0)
        labels[vertex] = target
        difference = score(case[0], labels[groups], name, resolution) - before
        assert predicted / objective.total == pytest.approx(difference / objective.unit, abs=1e-9)


@every_objective
@given(labelled_graphs(), RESOLUTIONS, st.sampled_from([0.0, 0.04, 1.0]))
def test_the_compiled_loop_gains_what_it_reports(name, case, resolution, tolerated_loss):
    labels, count, objective = prepare(case, name, resolution)
    engine = Engine(objective, count, np.random.default_rng(0))
    moved, gained = engine.move_vertices(objective.level, labels, tolerated_loss)
    difference = score(case[0], moved, name, resolution) - score(case[0], labels, name, resolution)
    assert gained == pytest.approx(difference / objective.unit, abs=1e-9)
    assert gained >= 0


@every_objective
@pytest.mark.parametrize("k", [7, 150])
def test_gains_are_exact_though_neighbours_share_a_batch(monkeypatch, name, k):
    monkeypatch.setattr(batches, "_MIN_BATCHES_PER_SWEEP", 1)
    monkeypatch.setattr("igraph_spectral.refinement.engine._TEAM_COST", 0)
    graph, rng = ig.Graph.Lattice([20, 20], nei=2), np.random.default_rng(0)
    graph.add_edges([(vertex, vertex) for vertex in range(0, 400, 3)])
    graph.es["weight"] = rng.lognormal(size=graph.ecount())
    labels, count, objective = prepare((graph, rng.integers(k, size=400)), name)
    engine = Engine(objective, None if name == "modularity" and k > 7 else count, rng)
    moved, gained = engine.move_vertices(objective.level, labels)
    difference = score(graph, moved, name) - score(graph, labels, name)
    assert 0 < gained == pytest.approx(difference / objective.unit, abs=1e-9)


@every_objective
@given(labelled_graphs())
def test_repeated_moves_end_where_no_single_move_gains(name, case):
    labels, count, objective = prepare(case, name)
    engine = Engine(objective, count, np.random.default_rng(0))
    for _ in range(50):
        labels, gained = engine.move_vertices(objective.level, labels, tolerated_loss=0.0)
    assert gained == 0
    reached = score(case[0], labels, name) / objective.unit
    matrix = igs.adjacency(case[0], symmetric=True)
    anywhere = objective.is_likelihood or connected_components(matrix)[0] == 1
    for vertex in np.flatnonzero(np.bincount(labels)[labels] > 1):
        for target in range(count) if anywhere else labels[matrix[[vertex]].indices]:
            moved = np.where(np.arange(labels.size) == vertex, target, labels)
            assert score(case[0], moved, name) / objective.unit <= reached + 1e-8


@given(labelled_graphs())
def test_the_likelihood_bound_hides_no_gain_that_exceeds_the_threshold(case):
    labels, count, objective = prepare(case, "dcsbm")
    for vertex in range(labels.size):
        sums = objective.sum_clusters(objective.level, labels, count)
        visit = start_visit(objective.level, vertex, labels, count)
        for cluster, weight in enumerate(visit.links.sums):
            exact = sums.gain(visit, cluster, weight, -np.inf)
            assert sums.gain(visit, cluster, weight, exact - 1e-9) == exact


@given(labelled_graphs(), RESOLUTIONS)
def test_a_coarse_level_knows_the_modularity_of_the_graph(case, resolution):
    labels, _, objective = prepare(case, "modularity", resolution)
    groups, size = random_groups(labels, np.random.default_rng(0))
    found = objective.level.aggregated(groups, size).modularity(
        labels_of_groups(labels, groups, size)
    )
    assert found == pytest.approx(score(case[0], labels, "modularity", resolution), abs=1e-12)


@given(labelled_graphs())
def test_subcommunities_are_connected_and_stay_inside_their_cluster(case):
    labels, _, objective = prepare(case, "modularity")
    order = objective.level.random_order(np.random.default_rng(0))
    groups, count = subcommunities(objective.level, labels, order)
    assert np.array_equal(labels_of_groups(labels, groups, count)[groups], labels)
    assert connected_pieces(objective.level.matrix, groups)[1] == count


@pytest.mark.parametrize("count", [3, 4000])
@pytest.mark.parametrize("threads", [1, 4])
def test_a_quotient_of_many_tasks_is_the_sparse_product(count, threads):
    rng = np.random.default_rng(0)
    half = sp.random_array((20_000, 20_000), density=3e-4, rng=rng)
    labels = rng.integers(count, size=20_000, dtype=np.int32)
    with start_run(threads=threads):
        indptr, indices, data = quotient(as_network(half + half.T).symmetric, labels, count)
    members = sp.eye_array(count, format="csr")[labels]
    expected = members.T @ (half + half.T) @ members
    assert data.size == expected.nnz
    assert abs(sp.csr_array((data, indices, indptr), expected.shape) - expected).max() < 1e-7


@given(labelled_graphs())
def test_the_quotient_is_the_dense_product(case):
    labels = np.array(case[1], np.int32)  # Some of the five labels may be unused.
    blocks = quotient(as_network(case[0]).symmetric, labels, 5)
    found = np.zeros((5, 5))
    found[blocks.rows(), blocks.indices] = blocks.data
    members = np.eye(5)[labels]
    np.testing.assert_allclose(
        found, members.T @ dense_adjacency(case[0], symmetric=True) @ members
    )
    assert blocks.data.size == np.count_nonzero(found)
