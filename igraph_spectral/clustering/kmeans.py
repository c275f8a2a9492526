"""Lloyd's k-means from given centres."""

from typing import NamedTuple

import numpy as np

from ..runtime.arrays import Floats, Indices, Reals
from ..runtime.compilation import uncounted_kernel
from ..runtime.run import Run
from .nearest import BATCH, Centres, Scoring, find_nearest, move_centres

_MOST_ITERATIONS = 100  # Only points without clusters need more, and gain nothing by them.
_PRODUCTS_PER_TASK = 2**23  # Fewer are done before another thread has woken.
_NOWHERE = -1


class KMeansFit(NamedTuple):
    """Labels, the means of their clusters, and each point's squared distance from its own."""

    labels: Indices
    centres: Floats
    distances: Reals
    inertia: float


class Grouping:
    """Labels of points in main memory, with each cluster's sum and count as a row of `sums`.

    Only the points that change cluster are added up again. At first none has a cluster.
    """

    def __init__(self, points: Reals, k: int) -> None:
        self.points, self.labels = points, np.full(len(points), _NOWHERE, np.int32)
        self.sums = np.zeros((k, points.shape[1] + 1))

    @classmethod
    def of(cls, points: Reals, labels: np.ndarray, k: int) -> "Grouping":
        """Add up the points by these labels."""
        grouping = cls(points, k)
        grouping.relabel(slice(None), labels.astype(np.int32), grouping.sums)
        return grouping

    @classmethod
    def of_fit(cls, points: Reals, fit: KMeansFit) -> "Grouping":
        """Take the sums from a fit to these points."""
        grouping, sizes = cls(points, len(fit.centres)), np.bincount(fit.labels)[:, None]
        grouping.labels[:] = fit.labels
        grouping.sums[:, :-1], grouping.sums[:, -1:] = fit.centres * sizes, sizes
        return grouping

    @property
    def means(self) -> Floats:
        """The mean of each cluster, or zeros for an empty one."""
        return self.sums[:, :-1] / np.maximum(self.sums[:, -1:], 1)

    def relabel(self, span: slice, labels: Indices, sums: Floats) -> None:
        """Set some labels, and add the change to `sums`: these, or a task's own."""
        add_moves(self.points[span], self.labels[span], labels, sums)

    def fill_empty_clusters(self, distances: Reals) -> None:
        """Give each empty cluster the farthest point that its own cluster can spare."""
        farthest = iter(np.argsort(-distances, kind="stable"))
        for empty in np.flatnonzero(self.sums[:, -1] == 0):
            point = next(point for point in farthest if self.sums[self.labels[point], -1] > 1)
            self.relabel(slice(point, point + 1), np.full(1, empty, np.int32), self.sums)


def lloyd(
    points: Reals, centres: Floats, tolerance: float, run: Run, near: Grouping | None = None
) -> KMeansFit:
    """Iterate until the inertia falls by less than the share `tolerance`. No cluster is empty.

    The points are in main memory. A grouping that is `near` the result saves time, and is used up.
    """
    n, grouping = len(points), near or Grouping(points, len(centres))
    scoring, terms = Scoring.of(points), Centres(centres, points).terms
    size = BATCH * max(_PRODUCTS_PER_TASK // (BATCH * terms.size), len(centres) // 64, 1)

    def reassign(start: int) -> tuple[float, Floats]:
        span = slice(start, min(start + size, n))
        inertia = find_nearest(scoring, terms, start, span.stop)
        change = np.zeros(grouping.sums.shape)
        grouping.relabel(span, scoring.nearest[span], change)
        return inertia, change

    for _ in range(_MOST_ITERATIONS):
        inertia = 0.0
        for part, change in run.map(reassign, range(0, n, size)):
            inertia += part
            grouping.sums += change
        if np.count_nonzero(grouping.sums[:, -1]) < len(centres):
            grouping.fill_empty_clusters(scoring.distances)
        drop = move_centres(grouping.sums, terms)
        inertia -= drop
        run.progress.step("k-means")
        if drop <= tolerance * max(inertia, 1e-6 * n):
            break
    return KMeansFit(grouping.labels, grouping.means, scoring.distances, inertia)


@uncounted_kernel
def add_moves(points: Reals, labels: Indices, targets: Indices, change: Floats) -> None:
    """Set the labels to the targets, and add what that changes in the clusters' sums and counts."""
    dimensions = points.shape[1]
    for point in range(labels.size):
        left, joined = labels[point], targets[point]
        if left != joined:
            labels[point] = joined
            for cluster, sign in ((joined, 1.0), (left, -1.0)):
                if cluster != _NOWHERE:
                    for dimension in range(dimensions):
                        change[np.uint32(cluster), dimension] += sign * points[point, dimension]
                    change[np.uint32(cluster), dimensions] += sign
