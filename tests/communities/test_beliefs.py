import numpy as np
import pytest

import igraph_spectral as igs
from benchmarks.peers import belief_propagation
from tests.answers import ari


@pytest.mark.parametrize(("k", "degree", "mixing"), [(2, 4, 0.4), (12, 12, 0.62)])
def test_short_messages_come_near_full_belief_propagation_started_at_the_truth(k, degree, mixing):
    graph = igs.largest_component(igs.planted_partition(8000, k, mean_degree=degree, mixing=mixing))
    truth = np.array(graph.vs["block"])
    limit = ari(truth, belief_propagation(graph, truth))
    assert ari(truth, igs.find_communities(graph, k)) > limit - 0.015
    assert ari(truth, igs.spectral_clustering(graph, k)) < limit - 0.015
