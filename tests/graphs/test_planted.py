import numpy as np
import pytest

import igraph_spectral as igs


def test_degree_and_mixing_are_as_asked():
    graph = igs.planted_partition(20_000, 5, mean_degree=12, mixing=0.4)
    assert graph.is_simple()
    assert np.bincount(graph.vs["block"]).tolist() == [4000] * 5
    assert np.mean(graph.degree()) == pytest.approx(12, rel=0.05)
    assert igs.cut(graph, "block") / graph.ecount() == pytest.approx(0.4 * (1 - 1 / 5), abs=0.02)


def test_degrees_are_heavy_tailed_unless_switched_off():
    assert igs.planted_partition(5000, 2).maxdegree() > 200
    assert igs.planted_partition(5000, 2, degree_exponent=None).maxdegree() < 50


def test_seed_decides_the_graph():
    first, again, other = (igs.planted_partition(200, 2, seed=s).get_edgelist() for s in (1, 1, 2))
    assert first == again != other
