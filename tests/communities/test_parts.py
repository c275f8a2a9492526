import numpy as np
import pytest

import igraph_spectral as igs
from benchmarks import datasets
from igraph_spectral.communities.parts import look_for_parts
from igraph_spectral.graphs.labels import Clusters
from igraph_spectral.graphs.network import as_network
from igraph_spectral.quality.block_model import BlockModel
from igraph_spectral.runtime.run import start_run


def parts_of(graph, labels, weights=None):
    with start_run() as run:
        model = BlockModel.of(as_network(graph, weights))
        return look_for_parts(model, Clusters.from_labels(labels), run)


@pytest.mark.parametrize("weighted", [False, True])
@pytest.mark.parametrize("degree_exponent", [None, 2.5])
def test_only_the_union_of_two_blocks_is_doubted(degree_exponent, weighted):
    graph = igs.planted_partition(6000, 6, mean_degree=20, degree_exponent=degree_exponent)
    weights = np.random.default_rng(0).uniform(1, 3, graph.ecount()) if weighted else None
    blocks = np.array(graph.vs["block"])
    parts = parts_of(graph, np.maximum(blocks, 1), weights)
    np.testing.assert_array_equal(parts.is_doubted, blocks <= 1)
    assert abs(np.corrcoef(parts.side[blocks <= 1], blocks[blocks <= 1])[0, 1]) > 0.9


def test_a_small_block_is_cut_out_of_a_large_one():
    graph = datasets.block_graph([2000, 40], [[0.006, 0.001], [0.001, 0.3]], seed=0)
    parts = parts_of(graph, np.zeros(2040, int))
    lesser = np.flatnonzero(parts.side != (parts.side.mean() > 0.5))
    assert parts.is_doubted.all()
    assert lesser.min() >= 2000
    assert lesser.size > 30


def test_a_cluster_too_sparse_to_tell_is_doubted():
    graph = igs.planted_partition(2000, 1, mean_degree=2.5, degree_exponent=None)
    assert parts_of(graph, np.zeros(2000, int)).is_doubted.all()
