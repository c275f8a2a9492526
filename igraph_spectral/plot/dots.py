"""Clusters as coloured dots."""

import colorsys
from contextlib import suppress
from typing import TYPE_CHECKING, Any, NamedTuple

import igraph as ig
import numpy as np

from ..comparison.canvas import GREY, literal
from ..graphs.membership import Membership, is_missing, label_values
from ..graphs.network import Network, as_network
from ..partition import UNASSIGNED, Partition
from ..runtime.arrays import Floats, Offsets
from ..runtime.extras import import_extra

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_FIRST_COLOURS = (
    *("#1f6fb2", "#e07b1a", "#2a9d4b", "#d1342f", "#8a5cc2"),
    *("#85553f", "#e06cb8", "#b5b51c", "#17b3c9", "#22284f"),
)
_GOLDEN_RATIO = (5**0.5 - 1) / 2


class Clusters(NamedTuple):
    """For each vertex an index into `names`, or `UNASSIGNED`."""

    labels: Offsets
    names: list[Any]

    def sizes(self) -> Offsets:
        """Return the number of vertices in each cluster."""
        return np.bincount(self.labels[self.labels != UNASSIGNED], minlength=len(self.names))

    def colours(self) -> Floats:
        """Return a colour for each cluster, and grey last, where `UNASSIGNED` indexes."""
        count = len(self.names)
        # Golden-ratio steps keep any run of hues apart.
        further = [
            colorsys.hls_to_rgb(index * _GOLDEN_RATIO % 1, (0.32, 0.46, 0.6)[index % 3], 0.7)
            for index in range(len(_FIRST_COLOURS), count)
        ]
        colours = [*_FIRST_COLOURS[:count], *further, GREY]
        return import_extra("matplotlib.colors", "plot").to_rgba_array(colours)


def as_clusters(network: Network, membership: Membership) -> Clusters:
    """Number the clusters. Missing labels, and scikit-learn's −1, mean unassigned."""
    values = label_values(network, membership, "membership")
    labels = values.tolist() if isinstance(values, np.ndarray) else values
    outside = membership.k if isinstance(membership, Partition) else UNASSIGNED
    names = [name for name in dict.fromkeys(labels) if not is_missing(name) and name != outside]
    with suppress(TypeError):
        names = sorted(names)
    number = {name: index for index, name in enumerate(names)}
    return Clusters(np.array([number.get(label, UNASSIGNED) for label in labels], np.int64), names)


def edgeless(n: int) -> Network:
    """Return a network against which to check labels that come without a graph."""
    return as_network(ig.Graph(n))


def dot_area(panel: "Axes", count: int) -> float:
    """Return a marker area, in square points, at which this many dots stay apart."""
    square_inches = panel.bbox.width * panel.bbox.height / panel.figure.dpi**2
    return float(np.clip(100 * np.sqrt(square_inches / max(count, 1)), 1, 30))


def draw_dots(panel: "Axes", positions: Floats, clusters: Clusters) -> None:
    """Draw a dot per vertex, with a legend if the clusters are few."""
    colours = clusters.colours()
    # Shuffled, so that no cluster hides another; the unassigned lie underneath.
    order = np.random.default_rng(0).permutation(clusters.labels.size)
    order = order[np.argsort(clusters.labels[order] != UNASSIGNED, kind="stable")]
    x, y = positions[order].T
    area = dot_area(panel, order.size)
    panel.scatter(x, y, s=area, c=colours[clusters.labels[order]], linewidths=0, rasterized=True)
    if len(clusters.names) <= len(_FIRST_COLOURS):
        names = [*map(literal, clusters.names), *["unassigned"] * (UNASSIGNED in clusters.labels)]
        line = import_extra("matplotlib.lines", "plot").Line2D
        keys = [line([], [], color=colour, marker="o", ls="") for colour in colours[: len(names)]]
        panel.legend(
            keys, names, frameon=False, loc="upper left", bbox_to_anchor=(1, 1), handletextpad=0
        )
