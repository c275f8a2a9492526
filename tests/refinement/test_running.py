"""Seeds, threads and interruption."""

import signal
from concurrent.futures import CancelledError, ThreadPoolExecutor
from threading import Event

import igraph as ig
import numpy as np
import pytest

import igraph_spectral as igs
from igraph_spectral.graphs.network import as_network
from igraph_spectral.refinement import evolution
from igraph_spectral.refinement.engine import Engine
from igraph_spectral.refinement.objectives import bind_objective
from igraph_spectral.runtime import team
from igraph_spectral.runtime.run import start_run

GRID = ig.Graph.Lattice([16, 16], circular=False)
STRIPES = np.arange(256, dtype=np.int32) % 7


@pytest.mark.parametrize("keep_k", [True, False])
def test_the_number_of_threads_changes_nothing(monkeypatch, keep_k):
    monkeypatch.setattr(evolution, "_BASE_WORK", 40_000_000)
    one, three = (
        igs.refine(GRID, STRIPES, keep_k=keep_k, effort="thorough", threads=threads)
        for threads in (1, 3)
    )
    assert (one.membership, one.history) == (three.membership, three.history)
    assert one.modularity > igs.refine(GRID, STRIPES, keep_k=keep_k).modularity


@pytest.mark.parametrize(
    "options",
    [{"keep_k": False}, {}, {"objective": "ncut"}, {"objective": "dcsbm"}, {"connected": True}],
    ids=str,
)
def test_a_team_of_any_size_gives_one_result(monkeypatch, options):
    monkeypatch.setattr(team, "_WORK_PER_MEMBER", 1)
    monkeypatch.setattr("igraph_spectral.refinement.engine._TEAM_COST", 0)
    graph = igs.largest_component(igs.planted_partition(8000, 30, mean_degree=12, seed=0))
    weights = np.random.default_rng(0).lognormal(size=graph.ecount())
    start = np.arange(graph.vcount()) // (1 if "keep_k" in options else 200)
    one, *others = (
        igs.refine(graph, start, weights=weights, threads=threads, **options)
        for threads in (1, 2, 5)
    )
    assert len(one.history) > 1
    assert all((one.membership, one.history) == (p.membership, p.history) for p in others)


def test_a_team_finishes_though_its_helpers_never_start(monkeypatch):
    monkeypatch.setattr("igraph_spectral.refinement.engine._TEAM_COST", 0)
    graph, release = ig.Graph.Lattice([150, 150]), Event()
    objective = bind_objective("modularity", as_network(graph), 1.0, 0)

    def grow():
        engine = Engine(objective, None, np.random.default_rng(0))
        return engine.grow_clusters(objective.level, np.arange(graph.vcount(), dtype=np.int32))

    with start_run(threads=2) as run:
        run._pool.submit(release.wait)
        try:
            found = grow()
        finally:
            release.set()
    assert np.array_equal(found, grow())


def test_calls_from_several_threads_give_the_serial_results():
    def call(seed):
        return tuple(igs.refine(GRID, STRIPES, keep_k=False, seed=seed).membership)

    with ThreadPoolExecutor(4) as pool:
        together = list(pool.map(call, range(8)))
    assert together == [call(seed) for seed in range(8)]
    assert len(set(together)) > 1


def test_a_cancelled_engine_stops():
    objective, cancelled = bind_objective("modularity", as_network(GRID), 1.0, 7), Event()
    cancelled.set()
    with pytest.raises(CancelledError):
        Engine(objective, 7, np.random.default_rng(0), cancelled).optimize(
            objective.level, STRIPES, 1
        )


def test_ctrl_c_cancels_the_work_on_other_threads(monkeypatch):
    engines = []

    def interrupt(labels, engine):
        engines.append(engine)
        signal.raise_signal(signal.SIGINT)
        return labels

    monkeypatch.setattr(evolution, "_restart", interrupt)
    with pytest.raises(KeyboardInterrupt):
        igs.refine(GRID, STRIPES, effort="thorough", threads=1)
    assert [engine.cancelled.is_set() for engine in engines] == [True]
