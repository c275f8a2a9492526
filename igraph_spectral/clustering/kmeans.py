"""Lloyd's k-means from given centres, and the search for each point's nearest centre."""

from typing import NamedTuple

import numpy as np

from ..linalg.dense import row_squares
from ..runtime.arrays import Floats, Indices, Reals
from ..runtime.compilation import uncounted_inline, uncounted_kernel
from ..runtime.devices import beside, namespace
from ..runtime.run import NUMBERS_PER_TASK, Run, spans

_MOST_ITERATIONS = 100  # Only points without clusters need more, and gain nothing by them.
_NOWHERE = -1


class KMeansFit(NamedTuple):
    """Labels, the means of their clusters, and each point's squared distance from its own."""

    labels: Indices
    centres: Floats
    distances: Reals
    inertia: float


class Centres:
    """Centres c, ready to score points x by ‖c‖² − 2 x·c on the device of some block."""

    def __init__(self, centres: Floats, block: Reals) -> None:
        self._doubled = beside(block, -2 * centres, np.float32)
        self._squares = beside(block, (centres**2).sum(axis=1), np.float32)
        k = len(centres)
        self.points_per_task = max(NUMBERS_PER_TASK // (2 * k), 4 * k)

    def nearest(self, points: Reals) -> tuple[Indices, Reals]:
        """Return each point's nearest centre and its score, on the points' device."""
        products = self._doubled @ points.T
        if namespace(points) is not np:
            products += self._squares[:, None]
            return products.argmin(axis=0).astype(np.int32), products.min(axis=0)
        labels, scores = np.zeros(len(points), np.int32), np.full(len(points), np.inf, np.float32)
        _least_in_columns(products, self._squares, labels, scores)
        return labels, scores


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
        grouping.sums += grouping.relabel(slice(None), labels.astype(np.int32))
        return grouping

    @classmethod
    def of_fit(cls, points: Reals, fit: KMeansFit) -> "Grouping":
        """Take the sums from a fit to these points."""
        grouping, sizes = cls(points, len(fit.centres)), np.bincount(fit.labels)[:, None]
        grouping.labels, grouping.sums = fit.labels.copy(), np.hstack([fit.centres * sizes, sizes])
        return grouping

    @property
    def means(self) -> Floats:
        """The mean of each cluster, or zeros for an empty one."""
        return self.sums[:, :-1] / np.maximum(self.sums[:, -1:], 1)

    def relabel(self, span: slice, labels: Indices) -> Floats:
        """Set some labels, and return the change that the caller must add to `sums`."""
        change = np.zeros_like(self.sums)
        add_moves(self.points[span], self.labels[span], labels, change)
        return change

    def fill_empty_clusters(self, distances: Reals) -> None:
        """Give each empty cluster the farthest point that its own cluster can spare."""
        farthest = iter(np.argsort(-distances, kind="stable"))
        for empty in np.flatnonzero(self.sums[:, -1] == 0):
            point = next(point for point in farthest if self.sums[self.labels[point], -1] > 1)
            self.sums += self.relabel(slice(point, point + 1), np.full(1, empty, np.int32))


def lloyd(
    points: Reals, centres: Floats, tolerance: float, run: Run, near: Grouping | None = None
) -> KMeansFit:
    """Iterate until the inertia falls by less than the share `tolerance`. No cluster is empty.

    The points are in main memory. A grouping that is `near` the result saves time, and is used up.
    """
    n, grouping = len(points), near or Grouping(points, len(centres))
    lengths, distances = row_squares(points), np.empty(n, np.float32)

    def reassign(span: slice) -> Floats:
        nearest, scores = current.nearest(points[span])
        np.add(scores, lengths[span], out=distances[span])
        return grouping.relabel(span, nearest)

    for _ in range(_MOST_ITERATIONS):
        current = Centres(centres, points)
        grouping.sums += run.sum(reassign, spans(n, current.points_per_task))
        if not grouping.sums[:, -1].all():
            grouping.fill_empty_clusters(distances)
        previous, centres = centres, grouping.means
        drop = float(grouping.sums[:, -1] @ ((centres - previous) ** 2).sum(axis=1))
        inertia = float(distances.sum(dtype=np.float64)) - drop
        run.progress.step("k-means")
        if drop <= tolerance * max(inertia, 1e-6 * n):
            break
    return KMeansFit(grouping.labels, centres, distances, inertia)


@uncounted_kernel
def _least_in_columns(products: Reals, offsets: Reals, rows: Indices, least: Reals) -> None:
    """Search all columns at once, which takes a fifth of the time of NumPy's `argmin`."""
    for row in range(offsets.size):
        keep_least(products[row], offsets[row], row, rows, least)


@uncounted_inline
def keep_least(
    scores: Reals, offset: np.float32, number: int, holders: Indices, least: Reals
) -> None:
    """Where a score plus the offset is the least so far, note it and `number`, which must rise."""
    for column in range(least.size):
        score, best = scores[column] + offset, least[column]
        # Arithmetic in place of a choice, which would compile to slow masked stores.
        holders[column] = max(holders[column], np.int32(np.int32(number) * np.int32(score < best)))
        least[column] = min(best, score)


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
                        change[cluster, dimension] += sign * points[point, dimension]
                    change[cluster, dimensions] += sign
