"""Vertices at their coordinates, coloured by cluster."""

from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import ArrayLike

from ..embedding.embedding import Embedding
from ..graphs.labels import UNASSIGNED, Clusters, Membership, as_clusters
from ..graphs.network import GraphLike, as_network
from ..runtime.arguments import check_number
from ..runtime.arrays import Floats
from ..runtime.extras import import_extra
from .canvas import Panels, open_panels
from .dots import cluster_colours, draw_dots, edgeless
from .geometry import (
    FULL_TURN,
    Coordinates,
    Places,
    as_on_a_map,
    as_places,
    as_positions,
    hull,
    unwrapped,
)
from .spectra import eigenvector_entries

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure


def points(points: ArrayLike, membership: Membership, *, ax: Panels = None) -> "Figure":
    """Draw points by their first two columns, coloured by cluster; unassigned ones are grey.

    Examples
    --------
    >>> figure = points([[0, 0], [0, 1], [5, 5]], ["near", "near", "far"])
    """
    positions = as_positions(points, "points")
    if positions.shape[1] < 2:
        raise ValueError(f"points must have at least two columns, got shape {positions.shape}")
    clusters = as_clusters(edgeless(len(positions)), membership)
    return _draw_map(Places(positions[:, :2], geographic=False), clusters, 0.0, ax)


def cluster_map(
    graph: GraphLike,
    membership: Membership,
    *,
    coordinates: Coordinates = None,
    coverage: float = 0.9,
    ax: Panels = None,
) -> "Figure":
    """Draw the vertices at their coordinates, with a convex hull around each cluster.

    Parameters
    ----------
    graph : igraph.Graph or sparse matrix
    membership : VertexClustering, sequence or str
        Unassigned vertices, and those whose label is missing, are grey.
    coordinates : two names, or array of shape (n, 2), optional
        x, then y. The default is the vertex attributes ``longitude`` and ``latitude`` (or
        ``lon`` and ``lat``), else ``x`` and ``y``. Vertices that lack them are left out, and
        counted below the map.
    coverage : float, default 0.9
        The share of a cluster, nearest its median, that the hull encloses, so that a few far
        members do not stretch it over the map. 1 encloses all, and 0 draws no hulls.
    ax : matplotlib axes, optional

    Examples
    --------
    >>> import igraph as ig
    >>> grid = ig.Graph.Lattice([4, 4], circular=False)
    >>> figure = cluster_map(grid, [0] * 8 + [1] * 8, coordinates=grid.layout_grid().coords)
    """
    network = as_network(graph, None)
    return _draw_map(
        as_places(network, coordinates), as_clusters(network, membership), coverage, ax
    )


def sign_map(
    graph: GraphLike,
    embedding: Embedding,
    number: int = 2,
    *,
    coordinates: Coordinates = None,
    coverage: float = 0.9,
    ax: Panels = None,
) -> "Figure":
    """Draw the sign of an eigenvector, counted from 1, as `cluster_map` draws two clusters.

    Examples
    --------
    >>> import igraph as ig, igraph_spectral as igs
    >>> grid = ig.Graph.Lattice([6, 3], circular=False)
    >>> figure = sign_map(grid, igs.embed(grid, 2), coordinates=grid.layout_grid(6).coords)
    """
    network, entries = as_network(graph, None), eigenvector_entries(embedding, number)
    if entries.size != network.n:
        raise ValueError(
            f"embedding has {entries.size} rows, but the graph has {network.n} vertices; "
            "pass the graph that was embedded"
        )
    sides = np.select([entries > 0, entries < 0], [0, 1], UNASSIGNED)
    signs = Clusters.from_labels(sides, ["positive", "negative"])
    return _draw_map(as_places(network, coordinates), signs, coverage, ax)


def _draw_map(places: Places, clusters: Clusters, coverage: float, ax: Panels) -> "Figure":
    coverage = check_number("coverage", coverage, maximum=1)
    placed = ~np.isnan(places.positions).any(axis=1)
    if not placed.any():
        raise ValueError("no vertex has both coordinates, so there is nothing to draw")
    positions = places.positions[placed]
    clusters = clusters._replace(labels=clusters.labels[placed])
    stretch = 1.0
    if places.geographic:
        positions = as_on_a_map(positions)
        middle = (positions[:, 1].min() + positions[:, 1].max()) / 2
        stretch = 1 / max(np.cos(np.radians(middle)), 0.2)

    # The usual layout clips the labels of axes whose aspect is fixed.
    figure, (panel,) = open_panels(ax, _figure_size(positions, stretch), layout="compressed")
    draw_dots(panel, positions, clusters)
    panel.margins(0.03)
    panel.set_aspect(stretch, adjustable="box" if np.ptp(positions, axis=0).all() else "datalim")
    if coverage:
        _draw_hulls(panel, Places(positions, places.geographic), clusters, coverage)
    if places.geographic:
        panel.locator_params(nbins=7, steps=[1, 2, 3, 6, 10])
        panel.xaxis.set_major_formatter(lambda x, _: _degrees((x + 180) % FULL_TURN - 180, "EW"))
        panel.yaxis.set_major_formatter(lambda y, _: _degrees(y, "NS"))
    if not placed.all():
        panel.set_xlabel(f"{np.count_nonzero(~placed):,} without coordinates, not shown")
    return figure


def _draw_hulls(panel: "Axes", places: Places, clusters: Clusters, coverage: float) -> None:
    outlines, owners = [], []
    for cluster in np.flatnonzero(clusters.sizes > 1):
        members = places.positions[clusters.labels == cluster]
        corners = hull(unwrapped(members) if places.geographic else members, coverage)
        # A hull that leaves the map on one side comes back on the other.
        for shift in (-FULL_TURN, 0, FULL_TURN) if places.geographic else (0,):
            outlines.append(corners + np.array([shift, 0]))
            owners.append(cluster)
    colours = cluster_colours(clusters.k)[owners]
    hulls = import_extra("matplotlib.collections", "plot").PolyCollection(
        outlines, facecolors=colours * [1, 1, 1, 0.12], edgecolors=colours, lw=0.7, zorder=0.5
    )
    panel.add_collection(hulls, autolim=False)


def _figure_size(positions: Floats, stretch: float) -> tuple[float, float]:
    width, height = np.ptp(positions, axis=0)
    shape = float(np.clip(stretch * height / width, 0.3, 1.5)) if width else 1.0
    inches = 5.2 / np.sqrt(shape)
    return inches + 1.6, inches * shape + 0.6


def _degrees(value: float, sides: str) -> str:
    return f"{abs(value):g}°" + ("" if value % 180 == 0 else sides[int(value < 0)])
