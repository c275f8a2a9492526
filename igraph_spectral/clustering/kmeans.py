"""Lloyd's k-means from given centres, on whichever device holds the points."""

from typing import NamedTuple

import numpy as np

from ..linalg.dense import all_row_squares, inner_products
from ..runtime.arrays import Floats, Indices, Reals
from ..runtime.devices import beside, namespace, to_host
from ..runtime.run import NUMBERS_PER_TASK, Run

_MOST_ITERATIONS = 100  # Only points without clusters need more, and gain nothing by them.


class KMeansFit(NamedTuple):
    """Labels, the means of their clusters, and each point's squared distance from its own."""

    labels: Indices
    centres: Floats
    distances: Reals
    inertia: float


def lloyd(points: Reals, centres: Floats, tolerance: float, run: Run) -> KMeansFit:
    """Iterate until the inertia falls by less than the share `tolerance`. No cluster is empty."""
    xp, n, k = namespace(points), len(points), len(centres)
    # Points start in an extra cluster that is infinitely far from them all.
    labels, scores = xp.full(n, k, np.int32), xp.empty(n, np.float32)
    sums, lengths = np.zeros((k, points.shape[1] + 1)), all_row_squares(points, run)
    total_length = float(lengths.sum(dtype=np.float64))
    doubled, offsets = np.zeros((k + 1, points.shape[1])), np.full((k + 1, 1), np.inf)

    def reassign(span: slice) -> Floats:
        return _reassign(points[span], *terms, labels[span], scores[span])

    for _ in range(_MOST_ITERATIONS):
        doubled[:k], offsets[:k, 0] = -2 * centres, (centres**2).sum(axis=1)
        terms = beside(points, doubled, np.float32), beside(points, offsets, np.float32)
        sums += run.sum_rows(reassign, points, max(NUMBERS_PER_TASK // k, 8 * k))
        if not sums[:, -1].all():
            _fill_empty_clusters(points, labels, to_host(scores) + lengths, sums)
        previous, centres = centres, sums[:, :-1] / sums[:, -1:]
        drop = float(sums[:, -1] @ ((centres - previous) ** 2).sum(axis=1))
        inertia = total_length + float(scores.sum(dtype=np.float64)) - drop
        run.progress.step("k-means")
        if drop <= tolerance * max(inertia, 1e-6 * n):
            break
    return KMeansFit(to_host(labels), centres, to_host(scores) + lengths, inertia)


def _reassign(
    points: Reals, doubled: Reals, offsets: Reals, labels: Indices, least: Reals
) -> Floats:
    """Move each point to the centre of least ‖c‖² − 2 x·c, and write that score to `least`.

    Returns the change in each cluster's sum and count. Few points move, so that is cheap.
    """
    xp, scores = namespace(points), doubled @ points.T
    scores += offsets
    least[:] = scores.min(axis=0)
    moved = xp.flatnonzero(scores[labels, xp.arange(len(points))] > least)
    if not moved.size:
        return np.zeros((len(scores) - 1, points.shape[1] + 1))
    left, joined = labels[moved], scores.T[moved].argmin(axis=1)
    labels[moved] = joined
    flow, order = xp.zeros((moved.size, len(scores)), np.float32), xp.arange(moved.size)
    flow[order, left], flow[order, joined] = -1, 1
    counted = xp.ones((moved.size, points.shape[1] + 1), np.float32)
    counted[:, :-1] = points[moved]
    return inner_products(flow, counted)[:-1]


def _fill_empty_clusters(points: Reals, labels: Indices, distances: Reals, sums: Floats) -> None:
    """Give each empty cluster the farthest point that its own cluster can spare."""
    farthest, before = map(int, np.argsort(-distances, kind="stable")), to_host(labels)
    for empty in np.flatnonzero(sums[:, -1] == 0).tolist():
        point = next(point for point in farthest if sums[before[point], -1] > 1)
        sums[empty] = np.append(to_host(points[point]), 1)
        sums[before[point]] -= sums[empty]
        labels[point] = empty
