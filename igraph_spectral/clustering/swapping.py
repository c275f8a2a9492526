"""Random swaps, which bring k-means on few points as low as a hundred restarts would."""

from typing import Any

import numpy as np

from ..runtime.arrays import Floats, Indices, Reals
from ..runtime.compilation import uncounted_kernel
from ..runtime.run import Run
from .kmeans import Grouping, KMeansFit, add_moves, lloyd
from .nearest import Centres, Scoring, find_nearest, move_centres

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
    # Each trial takes over the labels and sums of the last, and so adds up few points again.
    scoring, grouping = Scoring.of(points), Grouping.of_fit(points, fit)
    best, least, marks = Centres(fit.centres, points).terms, np.inf, fit.distances
    draws, far = run.rng(5).random((trials + 1, 2)), np.ones((1, points.shape[1] + 1))
    terms = best.copy()
    for mark, place in draws.tolist():
        inertia = _iterate(scoring, grouping.labels, grouping.sums, terms, least)
        if inertia < least:
            best, least, marks = terms, inertia, scoring.distances.cumsum(dtype=np.float64)
        # The point is drawn by squared distance, as in k-means++.
        terms, far[0, :-1] = best.copy(), points[marks[:-1].searchsorted(mark * least)]
        move_centres(far, terms[int(place * k) :])
    if least >= (1 - 1e-5) * fit.inertia:
        return fit
    return lloyd(points, best[:k, :-1] / np.float64(-2), 0.0, run)


@uncounted_kernel
def _iterate(scoring: Scoring, labels: Indices, sums: Floats, terms: Reals, bar: float) -> float:
    """Run Lloyd's iteration in place, until it settles or falls too slowly to get below `bar`."""
    inertia = np.inf
    start: Any = np.int64(0)  # For a literal, numba would compile the search again.
    for _ in range(_MOST_ITERATIONS):
        previous, inertia = inertia, find_nearest(scoring, terms, start, labels.size)
        fall = previous - inertia
        if fall <= 1e-6 * inertia or inertia - 10 * fall > bar:
            break
        add_moves(scoring.points, labels, scoring.nearest, sums)
        move_centres(sums, terms)
    return inertia
