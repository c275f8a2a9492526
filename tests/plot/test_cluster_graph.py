import igraph as ig
import numpy as np
import pytest
from scipy.spatial.distance import pdist, squareform

import igraph_spectral as igs
from igraph_spectral import plot

pytestmark = pytest.mark.filterwarnings("error")


def discs(figure):
    figure.draw_without_rendering()
    patches = figure.axes[0].patches
    return np.array([disc.center for disc in patches]), np.array([disc.radius for disc in patches])


def test_areas_follow_sizes_and_widths_follow_weights():
    graph = ig.Graph(14, [(0, 9), (1, 9), (9, 13)], edge_attrs={"weight": [3, 1, 1]})
    figure = plot.cluster_graph(graph, ["a"] * 9 + ["b"] * 4 + ["c"])
    centres, radii = discs(figure)
    (lines,) = figure.axes[0].collections
    assert radii**2 / radii[2] ** 2 == pytest.approx([9, 4, 1])
    assert np.array(lines.get_segments()).tolist() == centres[[[0, 1], [1, 2]]].tolist()
    assert lines.get_linewidths()[0] > 3 * lines.get_linewidths()[1]


def test_a_ring_of_clusters_is_drawn_as_a_ring():
    centres, _ = discs(plot.cluster_graph(ig.Graph.Ring(60), np.arange(60) // 5))
    nearest = np.argsort(squareform(pdist(centres)))[:, 1:3]
    assert set(((nearest - np.arange(12)[:, None]) % 12).flat) == {1, 11}


def test_of_many_clusters_the_largest_are_drawn_apart_and_the_rest_counted():
    graph = igs.planted_partition(800, 80, mean_degree=6)
    labels = [*graph.vs["block"], *[-1] * 300, *[-2] * 20, None]
    figure = plot.cluster_graph(graph + 321, labels)
    centres, radii = discs(figure)
    assert (pdist(centres) > squareform(radii + radii[:, None], checks=False)).all()
    assert len(figure.axes[0].texts) == 50
    assert figure.axes[0].get_xlabel() == "32 smaller clusters, of 320 vertices, not shown"


def test_one_cluster_is_one_disc_and_none_is_an_error(karate):
    assert len(discs(plot.cluster_graph(karate, [0] * 34))[1]) == 1
    with pytest.raises(ValueError, match="no label for any vertex"):
        plot.cluster_graph(karate, [None] * 34)
    with pytest.raises(ValueError, match="largest must be at most 500"):
        plot.cluster_graph(karate, [0] * 34, largest=10_000)
