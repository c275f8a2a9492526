"""Clusters as coloured dots."""

import colorsys
from typing import TYPE_CHECKING

import igraph as ig
import numpy as np

from ..graphs.labels import Clusters
from ..graphs.network import Network, as_network
from ..runtime.arrays import Floats
from ..runtime.extras import import_extra
from .canvas import GREY, literal

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_FIRST_COLOURS = (
    *("#1f6fb2", "#e07b1a", "#2a9d4b", "#d1342f", "#8a5cc2"),
    *("#85553f", "#e06cb8", "#b5b51c", "#17b3c9", "#22284f"),
)
_GOLDEN_RATIO = (5**0.5 - 1) / 2


def cluster_colours(count: int) -> Floats:
    """Return a colour for each cluster, and grey last, for the unassigned."""
    # Golden-ratio steps keep any run of hues apart.
    further = [
        colorsys.hls_to_rgb(index * _GOLDEN_RATIO % 1, (0.32, 0.46, 0.6)[index % 3], 0.7)
        for index in range(len(_FIRST_COLOURS), count)
    ]
    colours = [*_FIRST_COLOURS[:count], *further, GREY]
    return import_extra("matplotlib.colors", "plot").to_rgba_array(colours)


def edgeless(n: int) -> Network:
    """Return a network against which to check labels that come without a graph."""
    return as_network(ig.Graph(n))


def dot_area(panel: "Axes", count: int) -> float:
    """Return a marker area, in square points, at which this many dots stay apart."""
    square_inches = panel.bbox.width * panel.bbox.height / panel.figure.dpi**2
    return float(np.clip(100 * np.sqrt(square_inches / max(count, 1)), 1, 30))


def draw_dots(panel: "Axes", positions: Floats, clusters: Clusters) -> None:
    """Draw a dot per vertex, with a legend if the clusters are few."""
    colours = cluster_colours(clusters.k)
    # Shuffled, so that no cluster hides another; the unassigned lie underneath.
    order = np.random.default_rng(0).permutation(clusters.labels.size)
    order = order[np.argsort(clusters.labels[order] < clusters.k, kind="stable")]
    x, y = positions[order].T
    area = dot_area(panel, order.size)
    panel.scatter(x, y, s=area, c=colours[clusters.labels[order]], linewidths=0, rasterized=True)
    if clusters.k <= len(_FIRST_COLOURS):
        names = [*map(literal, clusters.names), *["unassigned"] * (clusters.size > clusters.k)]
        line = import_extra("matplotlib.lines", "plot").Line2D
        keys = [line([], [], color=colour, marker="o", ls="") for colour in colours[: len(names)]]
        panel.legend(
            keys, names, frameon=False, loc="upper left", bbox_to_anchor=(1, 1), handletextpad=0
        )
