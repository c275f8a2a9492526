"""Lloyd's k-means from given centres, and the search for each point's nearest centre."""

from typing import NamedTuple

import numpy as np

from ..linalg.dense import row_squares
from ..runtime.arrays import Floats, Indices, Reals
from ..runtime.compilation import uncounted_kernel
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


def cluster_means(points: Reals, labels: np.ndarray, k: int) -> Floats:
    """Return the mean of each cluster. None may be empty."""
    sums = _move(points, np.full(len(points), _NOWHERE, np.int32), labels.astype(np.int32), k)
    return sums[:, :-1] / sums[:, -1:]


def lloyd(
    points: Reals, centres: Floats, tolerance: float, run: Run, near: KMeansFit | None = None
) -> KMeansFit:
    """Iterate until the inertia falls by less than the share `tolerance`. No cluster is empty.

    The points are in main memory. Only those that change cluster are added up again, so a fit that
    is `near` the result saves time.
    """
    n, k = len(points), len(centres)
    labels, sums = np.full(n, _NOWHERE, np.int32), np.zeros((k, points.shape[1] + 1))
    if near is not None:
        labels, sizes = near.labels.copy(), np.bincount(near.labels)[:, None]
        sums = np.hstack([near.centres * sizes, sizes])
    lengths, distances = row_squares(points), np.empty(n, np.float32)

    def reassign(span: slice) -> Floats:
        nearest, scores = current.nearest(points[span])
        np.add(scores, lengths[span], out=distances[span])
        return _move(points[span], labels[span], nearest, k)

    for _ in range(_MOST_ITERATIONS):
        current = Centres(centres, points)
        sums += run.sum(reassign, spans(n, current.points_per_task))
        if not sums[:, -1].all():
            _fill_empty_clusters(points, labels, distances, sums)
        previous, centres = centres, sums[:, :-1] / sums[:, -1:]
        drop = float(sums[:, -1] @ ((centres - previous) ** 2).sum(axis=1))
        inertia = float(distances.sum(dtype=np.float64)) - drop
        run.progress.step("k-means")
        if drop <= tolerance * max(inertia, 1e-6 * n):
            break
    return KMeansFit(labels, centres, distances, inertia)


def _move(points: Reals, labels: Indices, targets: Indices, k: int) -> Floats:
    """Set the labels to the targets, and return the change in each cluster's sum and count."""
    change = np.zeros((k, points.shape[1] + 1))
    _add_moves(points, labels, targets, change)
    return change


def _fill_empty_clusters(points: Reals, labels: Indices, distances: Reals, sums: Floats) -> None:
    """Give each empty cluster the farthest point that its own cluster can spare."""
    farthest = iter(np.argsort(-distances, kind="stable"))
    for empty in np.flatnonzero(sums[:, -1] == 0):
        point = next(point for point in farthest if sums[labels[point], -1] > 1)
        sums[empty] = np.append(points[point], 1)
        sums[labels[point]] -= sums[empty]
        labels[point] = empty


@uncounted_kernel
def _least_in_columns(products: Reals, offsets: Reals, rows: Indices, least: Reals) -> None:
    """Search all columns at once, which takes a fifth of the time of NumPy's `argmin`."""
    for row in range(offsets.size):
        offset, number = offsets[row], np.int32(row)
        for column in range(least.size):
            score, best, holder = products[row, column] + offset, least[column], rows[column]
            # Arithmetic in place of a choice, which would compile to slow masked stores.
            rows[column] = max(holder, np.int32(number * np.int32(score < best)))
            least[column] = min(best, score)


@uncounted_kernel
def _add_moves(points: Reals, labels: Indices, targets: Indices, change: Floats) -> None:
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
