"""Random swaps, which bring k-means on few points as low as a hundred restarts would."""

from typing import NamedTuple

import numpy as np

from ..runtime.arrays import Floats, Indices, Reals
from ..runtime.compilation import uncounted_inline, uncounted_kernel
from ..runtime.run import Run
from .kmeans import Grouping, KMeansFit, add_moves, keep_least, lloyd

# The trials' multiplications per iteration, together: about 30 ms. Larger problems have fewer local
# optima that matter, and get fewer trials, or none.
_WORK = 6e6
_TRIALS_PER_CLUSTER, _FEWEST_TRIALS = 16, 8
_MOST_ITERATIONS = 30  # Per trial. One that is still behind by then rarely catches up.


class _Trial(NamedTuple):
    """The points, and the state of Lloyd's iteration, which each trial takes over from the last."""

    points: Reals
    columns: Reals  # The same, transposed.
    labels: Indices
    sums: Floats
    centres: Floats
    nearest: Indices
    distances: Reals
    squares: Reals  # Distances from one centre.


def swap_centres(points: Reals, fit: KMeansFit, run: Run) -> KMeansFit:
    """Move one centre to a far point and iterate, many times, keeping each gain (Fränti 2018)."""
    k = len(fit.centres)
    trials = int(min(_TRIALS_PER_CLUSTER * (k - 1), _WORK / (points.size * k)))
    if trials < _FEWEST_TRIALS or not fit.inertia > 0:
        return fit
    centres, grouping = fit.centres.copy(), Grouping.of_fit(points, fit)
    kept, *scratch = np.empty((3, len(points)), np.float32)
    state = grouping.labels, grouping.sums, centres.copy(), fit.labels.copy(), *scratch
    trial = _Trial(points, np.ascontiguousarray(points.T), *state)
    inertia = _swap(trial, run.rng(5).random((trials, 2)), centres, kept)
    return lloyd(points, centres, 0.0, run) if inertia < (1 - 1e-5) * fit.inertia else fit


@uncounted_kernel
def _swap(trial: _Trial, draws: Floats, best: Floats, kept: Reals) -> float:
    """Improve the centres `best`, keep the points' distances from them, and return the inertia."""
    least = np.inf
    for attempt in range(len(draws) + 1):
        inertia = _iterate(trial, least)
        if inertia < least:
            least = inertia
            _copy(trial.distances, kept)
            _copy(trial.centres, best)
        if attempt < len(draws):
            # The point is drawn by squared distance, as in k-means++.
            mark, point = draws[attempt, 0] * least, 0
            while point < kept.size - 1 and mark > kept[point]:
                mark, point = mark - kept[point], point + 1
            _copy(best, trial.centres)
            _copy(trial.points[point], trial.centres[int(draws[attempt, 1] * len(best))])
    return least


@uncounted_inline
def _copy(source: Reals, target: Reals) -> None:
    for index in range(source.size):
        target.flat[index] = source.flat[index]


@uncounted_inline
def _iterate(trial: _Trial, bar: float) -> float:
    """Run Lloyd's iteration in place, until it settles or falls too slowly to get below `bar`."""
    points, columns, labels, sums, centres, nearest, distances, squares = trial
    (n, dimensions), inertia = points.shape, np.inf
    for _ in range(_MOST_ITERATIONS):
        for point in range(n):
            nearest[point], distances[point] = 0, np.inf
        for centre in range(len(centres)):
            for point in range(n):
                squares[point] = 0
            for dimension in range(dimensions):
                coordinate = np.float32(centres[centre, dimension])
                for point in range(n):
                    step = columns[dimension, point] - coordinate
                    squares[point] += step * step
            keep_least(squares, np.float32(0), centre, nearest, distances)
        previous, inertia = inertia, 0.0
        for point in range(n):
            inertia += distances[point]
        fall = previous - inertia
        if fall <= 1e-6 * inertia or inertia - 10 * fall > bar:
            break
        add_moves(points, labels, nearest, sums)
        for centre in range(len(centres)):
            for dimension in range(dimensions if sums[centre, dimensions] else 0):
                centres[centre, dimension] = sums[centre, dimension] / sums[centre, dimensions]
    return inertia
