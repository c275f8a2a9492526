"""From eigenvectors to labels."""

import numpy as np

from ..runtime.arrays import Reals
from ..runtime.devices import to_host
from ..runtime.run import Run
from .kmeans import lloyd
from .pivoting import find_axes
from .relocation import relocate_centres
from .swapping import swap_centres

ASSIGNMENTS = ("kmeans", "qr")
# k-means finds its centres on a sample. A larger one is slower, but misses fewer small clusters.
_SAMPLE_PER_CLUSTER, _SMALLEST_SAMPLE = 100, 10_000
# The relative fall in inertia at which k-means stops. Steps on all rows cost more, and gain less.
_SAMPLE_TOLERANCE, _FULL_TOLERANCE = 1e-4, 2e-3


def assign_rows(vectors: Reals, points: Reals, k: int, assign: str, run: Run) -> np.ndarray:
    """Return k non-empty clusters: by pivoted QR of the vectors, then k-means on the points.

    Only samples of the rows leave their device.
    """
    n, rng = len(points), run.rng(1)
    axes = find_axes(vectors[:, :k], rng, run)
    if assign == "qr":
        labels = axes.label(vectors[:, :k], run)
        labels[axes.pivots] = np.arange(k)
        return labels

    size = max(_SAMPLE_PER_CLUSTER * k, _SMALLEST_SAMPLE)
    rows = np.arange(n) if n <= 2 * size else np.union1d(rng.integers(n, size=size), axes.pivots)
    sample = to_host(points[rows])
    labels = axes.label(vectors[:, :k][rows], run)
    labels[rows.searchsorted(axes.pivots)] = np.arange(k)
    order = np.argsort(labels, kind="stable")
    sizes = np.bincount(labels)
    centres = np.add.reduceat(sample[order], np.cumsum(sizes) - sizes) / sizes[:, None]
    fit = lloyd(sample, centres, _SAMPLE_TOLERANCE, run)
    fit = relocate_centres(sample, fit, _SAMPLE_TOLERANCE, run)
    if rows.size == n:
        return swap_centres(sample, fit, run).labels
    return lloyd(points, fit.centres, _FULL_TOLERANCE, run).labels
