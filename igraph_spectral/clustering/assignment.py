"""From eigenvectors to labels."""

import numpy as np

from ..runtime.arrays import Indices, Offsets, Reals
from ..runtime.devices import to_host
from ..runtime.run import Run
from .kmeans import Grouping, KMeansFit, lloyd
from .nearest import Centres
from .pivoting import find_axes
from .points import Points
from .relocation import relocate_centres
from .swapping import swap_centres

ASSIGNMENTS = ("kmeans", "qr")
# k-means searches for its centres on a small sample, and settles them on a large one. Each has so
# many points per cluster, and so many at least. More are slower, but miss fewer small clusters.
_SMALL_SAMPLE, _LARGE_SAMPLE = (60, 3000), (500, 30_000)
# The relative fall in inertia at which k-means stops on each. Later steps gain less than they cost.
_SEARCH_TOLERANCE, _FINAL_TOLERANCE = 3e-4, 1e-3


def assign_rows(points: Points, k: int, assign: str, run: Run) -> np.ndarray:
    """Return k non-empty clusters: by pivoting on the vectors, then k-means on the points.

    Only samples of the rows leave their device.
    """
    n, rng, vectors = len(points), run.rng(1), points.vectors[:, :k]
    axes = find_axes(vectors, points.squares, rng, rough=assign != "qr")
    if assign == "qr":
        labels = axes.label(vectors, run)
        labels[axes.pivots] = np.arange(k)
        return labels

    def draw(per_cluster: int, least: int) -> tuple[Offsets, Reals]:
        size = max(per_cluster * k, least)
        if n <= 1.5 * size:
            return np.arange(n), np.ascontiguousarray(to_host(points[:]))
        is_drawn = np.zeros(n, bool)
        # One from each stretch of rows, where neighbours lie, represents a map better than chance.
        is_drawn[((np.arange(size) + rng.random(size)) * ((n - 1) / size)).astype(int)] = True
        is_drawn[axes.pivots] = True
        rows = np.flatnonzero(is_drawn)
        return rows, np.ascontiguousarray(to_host(points[rows]))

    rows, sample = draw(*_SMALL_SAMPLE)
    labels = axes.label(vectors[rows] if rows.size < n else vectors, run)
    labels[rows.searchsorted(axes.pivots)] = np.arange(k)
    start = Grouping.of(sample, labels, k)
    fit = lloyd(sample, start.means, _SEARCH_TOLERANCE, run, near=start)
    fit = relocate_centres(sample, fit, _SEARCH_TOLERANCE, run)
    if rows.size == n or k == 2:  # Two centres are too few to relocate.
        fit = swap_centres(sample, fit, run)
    if rows.size == n:
        return fit.labels
    rows, sample = draw(*_LARGE_SAMPLE)
    fit = lloyd(sample, fit.centres, _FINAL_TOLERANCE, run)
    return fit.labels if rows.size == n else _extended(fit, rows, points, run)


def _extended(fit: KMeansFit, sampled: Offsets, points: Points, run: Run) -> Indices:
    """Give every point its nearest centre, unless that would leave a cluster empty."""
    centres = Centres(fit.centres, points.vectors)
    labels = np.concatenate(
        run.map_rows(
            lambda span: to_host(centres.nearest(points[span])),
            points.vectors,
            centres.points_per_task,
        )
    )
    if not np.bincount(labels[sampled], minlength=len(fit.centres)).all():
        labels[sampled] = fit.labels
    return labels
