import igraph as ig
import numpy as np
import pytest
from matplotlib.path import Path

import igraph_spectral as igs
from igraph_spectral import plot
from tests import datasets

pytestmark = pytest.mark.filterwarnings("error")


def placed(longitudes, latitudes):
    return ig.Graph(len(latitudes), vertex_attrs={"Longitude": longitudes, "lat": latitudes})


def drawn(figure):
    """Return the dots and the hulls' outlines, after a real rendering."""
    figure.draw_without_rendering()
    dots, *hulls = figure.axes[0].collections
    return dots, [path.vertices for hull in hulls for path in hull.get_paths()]


def test_a_hull_encloses_its_share_of_the_cluster():
    positions = np.r_[np.random.default_rng(0).random((19, 2)), [[50, 50]]]
    for coverage, enclosed in [(1, 20), (0.95, 19)]:
        figure = plot.cluster_map(ig.Graph(20), [0] * 20, coordinates=positions, coverage=coverage)
        (outline,) = drawn(figure)[1]
        assert Path(outline).contains_points(positions, radius=1e-6).sum() == enclosed
    assert not drawn(plot.cluster_map(ig.Graph(20), [0] * 20, coordinates=positions, coverage=0))[1]


def test_tiny_straight_and_coincident_clusters_are_drawn():
    positions = [[9, 9], [0, 1], [1, 1], [0, 2], [1, 3], [2, 4], [5, 5], [5, 5], [5, 5]]
    dots, outlines = drawn(plot.cluster_map(ig.Graph(9), list("abbcccddd"), coordinates=positions))
    assert len(dots.get_offsets()) == 9
    assert [outline[:2].tolist() for outline in outlines] == [
        [[0, 1], [1, 1]],
        [[0, 2], [2, 4]],
        [[5, 5], [5, 5]],
    ]
    assert len(drawn(plot.cluster_map(placed([1], [2]), [0]))[0].get_offsets()) == 1


def test_vertices_without_coordinates_are_counted_and_left_out():
    figure = plot.cluster_map(placed([1, None, np.nan, "", "4.5"], [1, 2, 3, 4, 5]), list("abbba"))
    assert sorted(drawn(figure)[0].get_offsets().tolist()) == [[1, 1], [4.5, 5]]
    assert figure.axes[0].get_xlabel().startswith("3 without coordinates")


def test_a_cluster_across_the_date_line_stays_compact():
    around = list(range(-170, 171, 4))
    graph = placed([175, -175, 178, *around], [0, 0, 5] + [40] * len(around))
    _, outlines = drawn(plot.cluster_map(graph, [0] * 3 + [None] * len(around)))
    assert {round(np.ptp(outline[:, 0])) for outline in outlines} == {10}


def test_the_world_keeps_its_centre_and_a_pacific_region_stays_whole():
    world = [longitude for longitude in range(-178, 180, 4) if longitude != -30]
    for longitudes, expected in [(world, world), ([170, -170], [170, 190])]:
        graph = placed(longitudes, range(len(longitudes)))
        dots, _ = drawn(plot.cluster_map(graph, [0] * len(longitudes)))
        assert np.diff(np.sort(dots.get_offsets()[:, 0])).tolist() == np.diff(expected).tolist()


def test_250_clusters_get_250_colours_and_the_unassigned_grey():
    positions = np.random.default_rng(0).random((1001, 2))
    labels = [*np.arange(1000) % 250, None]
    dots, outlines = drawn(plot.cluster_map(ig.Graph(1001), labels, coordinates=positions))
    assert (len(np.unique(dots.get_facecolors(), axis=0)), len(outlines)) == (251, 250)
    assert dots.get_offsets()[0].tolist() == positions[-1].tolist()
    assert np.ptp(dots.get_facecolors()[0, :3]) == 0


def test_sign_map_colours_the_two_halves_of_a_grid():
    grid = ig.Graph.Lattice([6, 3], circular=False)
    dots, _ = drawn(plot.sign_map(grid, igs.embed(grid, 2), coordinates=grid.layout_grid(6).coords))
    is_left = dots.get_offsets()[:, 0] < 3
    assert len(np.unique(np.c_[is_left, dots.get_facecolors()], axis=0)) == 2
    assert len(np.unique(dots.get_facecolors(), axis=0)) == 2


@pytest.mark.parametrize(
    ("graph", "coordinates", "message"),
    [
        (ig.Graph(2), None, "pass coordinates="),
        (ig.Graph(2), ("a", "b"), "must name two vertex attributes"),
        (ig.Graph(2), np.zeros((3, 2)), r"shape \(2, 2\)"),
        (placed(["east", 1], [1, 2]), None, "table of numbers.*east"),
        (placed([None, 1], [1, None]), None, "no vertex has both"),
    ],
)
def test_unusable_coordinates_are_explained(graph, coordinates, message):
    with pytest.raises(ValueError, match=message):
        plot.cluster_map(graph, [0, 1], coordinates=coordinates)


@pytest.mark.parametrize("name", ["openflights", "us_airports"])
def test_every_airport_with_coordinates_is_on_the_map(name):
    graph = datasets.raw_graph(name)
    dots, _ = drawn(plot.cluster_map(graph, igs.spectral_clustering(graph, 10)))
    assert len(dots.get_offsets()) == np.isfinite(np.array(graph.vs["latitude"], float)).sum()
