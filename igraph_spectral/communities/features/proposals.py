"""Partitions by k-means on the profiles: alone, smoothed over the edges, or inside given parts."""

import numpy as np
import scipy.sparse as sp

from ...clustering.cloud import cluster_cloud
from ...clustering.kmeans import Grouping
from ...clustering.nearest import Centres
from ...clustering.swapping import swap_centres
from ...graphs.labels import UNASSIGNED, Clusters
from ...linalg.csr import Csr
from ...linalg.dense import row_squares
from ...linalg.principal import times
from ...runtime.arrays import Labels, Reals
from ...runtime.run import Run


def by_profiles(points: Reals, k: int, run: Run) -> Clusters:
    """Cluster the points as they are."""
    return Clusters.from_labels(cluster_cloud(points, k, run).labels)


def crossing_steps(counts: Csr, k: int) -> int:
    """Return about how long a walk takes to cross one of k clusters and come back."""
    branching = max(1 + counts.indices.size / counts.n, 2)
    return int(np.ceil(2 * np.log(counts.n / k) / np.log(branching)))


def smoothed(points: Reals, counts: Csr, k: int, run: Run) -> Reals:
    """Average over neighbours: many times in a sparse graph, and few in a dense one.

    More would blur the clusters. Averages shrink unevenly, so only their directions are kept.
    """
    n, sizes = counts.n, counts.absolute().row_sums()
    matrix = sp.csr_array((counts.data.astype(np.float32), counts.indices, counts.indptr), (n, n))
    shares = (1 / (1 + sizes)).astype(np.float32)[:, None]
    for _ in range(crossing_steps(counts, k)):
        points, before = times(matrix, points, run), points
        points += before
        points *= shares
    return points / np.maximum(np.sqrt(row_squares(points)), 1e-30)[:, None]


def inside_parts(points: Reals, parts: Clusters, k: int, run: Run) -> Clusters:
    """Divide fewer than k parts into k, by setting them further apart than any two points."""
    corners = np.eye(parts.size, dtype=np.float32) * 2 * np.sqrt(row_squares(points).max() + 1)
    points = np.hstack([points, corners[parts.labels]])
    # No other proposal makes up for a poor optimum here.
    return Clusters.from_labels(swap_centres(points, cluster_cloud(points, k, run), run).labels)


def completed(labels: Labels, points: Reals) -> Clusters:
    """Give each unassigned vertex the cluster whose mean is nearest."""
    labels, is_open = labels.astype(np.int32), labels == UNASSIGNED
    means = Grouping.of(points[~is_open], labels[~is_open], labels.max() + 1).means
    labels[is_open] = Centres(means, points).nearest(points[is_open])
    return Clusters.from_labels(labels)
