"""Random swaps, which bring k-means on few points as low as a hundred restarts would."""

import numpy as np

from ..runtime.arrays import Floats, Indices, Reals
from ..runtime.compilation import kernel
from ..runtime.run import Run
from .kmeans import KMeansFit, lloyd

# The trials' multiplications per iteration, together: about 30 ms. Larger problems have fewer local
# optima that matter, and get fewer trials, or none.
_WORK = 6e6
_TRIALS_PER_CLUSTER, _FEWEST_TRIALS = 16, 8
_MOST_ITERATIONS = 30  # Per trial. One that is still behind by then rarely catches up.


def swap_centres(points: Reals, fit: KMeansFit, run: Run) -> KMeansFit:
    """Move one centre to a far point and iterate, many times, keeping each gain (Fränti 2018)."""
    k = len(fit.centres)
    trials = int(min(_TRIALS_PER_CLUSTER * (k - 1), _WORK / (points.size * k)))
    if trials < _FEWEST_TRIALS or not fit.inertia > 0:
        return fit
    centres = fit.centres.copy()
    inertia = _swap(np.ascontiguousarray(points.T), centres, run.rng(5).random((trials, 2)))
    return lloyd(points, centres, 0.0, run) if inertia < (1 - 1e-5) * fit.inertia else fit


@kernel
def _swap(columns: Reals, best: Floats, draws: Floats) -> float:
    """Improve the centres `best` in place, and return their inertia."""
    n, k = columns.shape[1], len(best)
    labels, distances = np.zeros(n, np.int32), np.empty(n, np.float32)
    least = _iterate(columns, best, labels, distances, np.inf)
    kept = distances.copy()
    for trial in range(len(draws)):
        # The point is drawn by squared distance, as in k-means++.
        mark, point = draws[trial, 0] * least, 0
        while point < n - 1 and mark > kept[point]:
            mark, point = mark - kept[point], point + 1
        centres = best.copy()
        for dimension in range(len(columns)):
            centres[int(draws[trial, 1] * k), dimension] = columns[dimension, point]
        inertia = _iterate(columns, centres, labels, distances, least)
        if inertia < least:
            least, kept = inertia, distances.copy()
            for index in range(best.size):
                best.flat[index] = centres.flat[index]
    return least


@kernel
def _iterate(
    columns: Reals, centres: Floats, labels: Indices, distances: Reals, bar: float
) -> float:
    """Run Lloyd's iteration in place, until it settles or falls too slowly to get below `bar`."""
    (dimensions, n), k = columns.shape, len(centres)
    squares, inertia = np.empty(n, np.float32), np.inf
    for _ in range(_MOST_ITERATIONS):
        for centre in range(k):
            squares[:] = 0
            for dimension in range(dimensions):
                coordinate = np.float32(centres[centre, dimension])
                for point in range(n):
                    step = columns[dimension, point] - coordinate
                    squares[point] += step * step
            for point in range(n):
                is_nearer = (centre == 0) | (squares[point] < distances[point])
                labels[point] = centre if is_nearer else labels[point]
                distances[point] = squares[point] if is_nearer else distances[point]
        previous, inertia = inertia, 0.0
        sums = np.zeros((k, dimensions + 1))
        for point in range(n):
            inertia += distances[point]
            sums[labels[point], dimensions] += 1
            for dimension in range(dimensions):
                sums[labels[point], dimension] += columns[dimension, point]
        fall = previous - inertia
        if fall <= 1e-6 * inertia or inertia - 10 * fall > bar:
            break
        for centre in range(k):
            for dimension in range(dimensions if sums[centre, dimensions] else 0):
                centres[centre, dimension] = sums[centre, dimension] / sums[centre, dimensions]
    return inertia
