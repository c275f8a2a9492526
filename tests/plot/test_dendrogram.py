import igraph as ig
import numpy as np
import pytest

import igraph_spectral as igs
from igraph_spectral import plot

pytestmark = pytest.mark.filterwarnings("error")


@pytest.fixture(scope="module")
def hierarchy():
    """Three pairs of cliques, scattered over the vertex indices, and an isolated vertex."""
    pair = ig.Graph.Full(10) * 2 + [(v, v + 10) for v in range(10)]
    graph = pair * 3 + [(0, 20), (21, 40)] + 1
    graph.vs["name"] = [f"{'abcd'[v // 20]}{v // 10 % 2}-{v}" for v in range(61)]
    return igs.find_hierarchy(graph.permute_vertices(np.random.default_rng(0).permutation(61)))


def leaves(figure):
    figure.draw_without_rendering()
    return [text.get_text().strip() for text in figure.axes[0].texts]


def branches_crossed(panel, height):
    ends = [branch[:2, 0] for branch in panel.collections[0].get_segments()]
    return sum(low < height < high for low, high in ends)


def test_pairs_are_neighbours_and_each_level_crosses_its_number_of_branches(hierarchy):
    figure = plot.dendrogram(hierarchy)
    texts, (panel,) = leaves(figure), figure.axes
    assert sorted(text[:2] for text in texts) == ["a0", "a1", "b0", "b1", "c0", "c1"]
    assert [text[0] for text in texts[::2]] == [text[0] for text in texts[1::2]]
    assert all(text.endswith(" (10)") for text in texts)
    assert [branches_crossed(panel, mark) for mark in panel.get_xticks()] == [3, 6]


def test_fewer_leaves_show_a_cut_and_name_the_levels_left_out(hierarchy):
    figure = plot.dendrogram(hierarchy, leaves=4)
    (panel,) = figure.axes
    assert sorted(text[-4:] for text in leaves(figure)) == ["(10)", "(10)", "(20)", "(20)"]
    assert [branches_crossed(panel, mark) for mark in panel.get_xticks()] == [3]
    assert panel.get_xlabel().endswith("(too fine to show: 6)")


def test_one_cluster_is_one_leaf():
    assert leaves(plot.dendrogram(igs.find_hierarchy(ig.Graph.Full(9)))) == ["vertex 0 (9)"]


def test_anything_else_is_refused(hierarchy):
    with pytest.raises(TypeError, match="result of find_hierarchy, got Partition"):
        plot.dendrogram(hierarchy.best)
    with pytest.raises(ValueError, match="leaves must be at most 1000"):
        plot.dendrogram(hierarchy, leaves=10**6)
