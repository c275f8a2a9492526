"""Direct moves promise what moves in batches do."""

from unittest.mock import patch

import igraph as ig
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import igraph_spectral as igs
from igraph_spectral.refinement import engine as engine_module
from igraph_spectral.refinement.engine import Engine
from tests.strategies import labelled_graphs

from .scoring import score
from .test_gains import RESOLUTIONS, prepare

both_ways = pytest.mark.parametrize("team_cost", [0, np.inf], ids=["in batches", "directly"])


def moved(objective, k, labels, team_cost, tolerated_loss=0.0):
    engine = Engine(objective, k, np.random.default_rng(0), leaps=False)
    unused = "move_vertices" if team_cost else "move_directly"
    with patch.multiple(engine_module, _TEAM_COST=team_cost, **{unused: None}):
        return engine.move_vertices(objective.level, labels, tolerated_loss)


@both_ways
@given(labelled_graphs(), RESOLUTIONS, st.sampled_from([0.0, 0.1, 1.0]), st.booleans())
def test_moves_gain_what_they_report(team_cost, case, resolution, tolerated_loss, keeps_k):
    labels, count, objective = prepare(case, "modularity", resolution)
    after, gained = moved(objective, count if keeps_k else None, labels, team_cost, tolerated_loss)
    scores = [score(case[0], each, "modularity", resolution) for each in (labels, after)]
    assert 0 <= gained == pytest.approx(scores[1] - scores[0], abs=1e-9)
    assert not keeps_k or np.unique(after).size == count


@both_ways
@given(labelled_graphs(), RESOLUTIONS)
def test_repeated_moves_end_where_no_vertex_gains_anywhere(team_cost, case, resolution):
    labels, _, objective = prepare(case, "modularity", resolution)
    for _ in range(50):
        labels, gained = moved(objective, None, labels, team_cost)
    assert gained == 0
    reached = score(case[0], labels, "modularity", resolution)
    for vertex in range(labels.size):
        for target in range(labels.max() + 2):
            other = np.where(np.arange(labels.size) == vertex, target, labels)
            assert score(case[0], other, "modularity", resolution) <= reached + 1e-8


def test_both_ways_reach_about_the_same_modularity():
    graph = igs.planted_partition(5000, 20, mixing=0.4) + ig.Graph.Lattice([40, 40])
    start, found = np.arange(graph.vcount()), []
    for team_cost in (0, np.inf):
        with patch.object(engine_module, "_TEAM_COST", team_cost):
            found.append(igs.refine(graph, start, keep_k=False).modularity)
    assert found[0] == pytest.approx(found[1], abs=0.005)
