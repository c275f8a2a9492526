"""Lloyd's k-means from given centres, on the run's threads."""

from typing import NamedTuple

import numpy as np

from ..runtime.arrays import Floats, Indices, Reals
from ..runtime.compilation import kernel
from ..runtime.run import NUMBERS_PER_TASK, Run, spans

_MOST_ITERATIONS = 100  # Only points without clusters need more, and gain nothing by them.


class KMeansFit(NamedTuple):
    """Labels, the means of their clusters, and each point's squared distance from its own."""

    labels: Indices
    centres: Floats
    distances: Reals
    inertia: float


def lloyd(points: Reals, centres: Floats, tolerance: float, run: Run) -> KMeansFit:
    """Iterate until the inertia falls by less than the share `tolerance`. No cluster is empty."""
    n, k = len(points), len(centres)
    labels, distances = np.empty(n, np.int32), np.empty(n, np.float32)
    tasks = spans(n, max(NUMBERS_PER_TASK // k, 8 * k))
    lengths = np.einsum("ij,ij->i", points, points)

    def assign(span: slice) -> Floats:
        sums = np.zeros((k, points.shape[1] + 1))
        _assign(points[span], points[span] @ doubled, offsets, labels[span], distances[span], sums)
        return sums

    for _ in range(_MOST_ITERATIONS):
        doubled = np.ascontiguousarray(-2 * centres.T, np.float32)
        offsets = np.einsum("ij,ij->i", centres, centres).astype(np.float32)
        sums = run.sum(assign, tasks)
        distances += lengths
        if not sums[:, -1].all():
            _fill_empty_clusters(points, labels, distances, sums)
        previous, centres = centres, sums[:, :-1] / sums[:, -1:]
        drop = float(sums[:, -1] @ ((centres - previous) ** 2).sum(axis=1))
        inertia = float(distances.sum(dtype=np.float64)) - drop
        run.progress.step("k-means")
        if drop <= tolerance * max(inertia, 1e-6 * n):
            break
    return KMeansFit(labels, centres, distances, inertia)


def _fill_empty_clusters(points: Reals, labels: Indices, distances: Reals, sums: Floats) -> None:
    """Give each empty cluster the farthest point that its own cluster can spare."""
    farthest = iter(np.argsort(-distances, kind="stable"))
    for empty in np.flatnonzero(sums[:, -1] == 0):
        point = next(point for point in farthest if sums[labels[point], -1] > 1)
        sums[empty] = np.append(points[point], 1)
        sums[labels[point]] -= sums[empty]
        labels[point] = empty


@kernel
def _assign(
    points: Reals, products: Reals, offsets: Reals, labels: Indices, distances: Reals, sums: Floats
) -> None:
    """Label each point by the least ‖c‖² − 2 x·c, and add it to its cluster's sums and count."""
    dimensions = points.shape[1]
    for point in range(points.shape[0]):
        best, least = 0, products[point, 0] + offsets[0]
        for centre in range(1, offsets.size):
            distance = products[point, centre] + offsets[centre]
            if distance < least:
                best, least = centre, distance
        labels[point], distances[point] = best, least
        for dimension in range(dimensions):
            sums[best, dimension] += points[point, dimension]
        sums[best, dimensions] += 1
