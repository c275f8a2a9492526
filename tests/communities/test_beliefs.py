import igraph as ig
import numpy as np
import pytest

import igraph_spectral as igs
from benchmarks.peers import belief_propagation
from igraph_spectral.communities.beliefs import BRIEF, FINAL, most_probable_labels
from igraph_spectral.graphs.labels import Clusters
from igraph_spectral.graphs.network import as_network
from igraph_spectral.quality.block_model import BlockModel
from igraph_spectral.runtime.run import start_run
from tests.answers import ari


@pytest.mark.parametrize(("k", "degree", "mixing"), [(2, 4, 0.4), (12, 12, 0.62)])
def test_short_messages_come_near_full_belief_propagation_started_at_the_truth(k, degree, mixing):
    graph = igs.largest_component(igs.planted_partition(8000, k, mean_degree=degree, mixing=mixing))
    truth = np.array(graph.vs["block"])
    limit = ari(truth, belief_propagation(graph, truth))
    assert ari(truth, igs.find_communities(graph, k)) > limit - 0.015
    assert ari(truth, igs.spectral_clustering(graph, k)) < limit - 0.015


@pytest.mark.parametrize("schedule", [BRIEF, FINAL])
def test_no_label_crosses_to_another_component(schedule):
    graph = igs.planted_partition(2000, 2, mean_degree=6, mixing=0.6)
    # Each pair is split over two clusters, so the large ones are likelier for its vertices.
    start = Clusters.from_labels(np.r_[graph.vs["block"], 2 + np.arange(20)])
    model = BlockModel.of(as_network(graph + ig.Graph.Full(2) * 10))
    with start_run() as run:
        labels = most_probable_labels(model, start, run, schedule)
    assert (labels[:2000] != start.labels[:2000]).any()
    assert labels[:2000].max() < 2 <= labels[2000:].min()


def test_among_clear_blocks_the_short_schedule_mends_a_start_as_well_as_the_long():
    graph = igs.largest_component(igs.planted_partition(6000, 12, mean_degree=14, mixing=0.3))
    truth, rng = np.array(graph.vs["block"]), np.random.default_rng(0)
    start = np.where(rng.random(truth.size) < 0.1, rng.integers(12, size=truth.size), truth)
    model, start = BlockModel.of(as_network(graph)), Clusters.from_labels(start)
    with start_run() as run:
        short, long = (
            ari(truth, most_probable_labels(model, start, run, schedule))
            for schedule in (BRIEF, FINAL)
        )
    assert short > long - 0.003 > 0.9
