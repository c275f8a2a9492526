"""Lead k-means out of a local optimum: merge two clusters, and split another.

A few such moves, each chosen for its predicted gain, do the work of many random restarts.
"""

import numpy as np

from ..runtime.arrays import Floats, Indices, Reals
from ..runtime.compilation import uncounted_kernel
from ..runtime.run import Run
from .kmeans import Grouping, KMeansFit, lloyd

_MOST_ROUNDS = 5  # Each costs a k-means run on the sample; later ones rarely gain.
_LEAST_GAIN = 0.2  # Of a mean cluster's inertia. A round that gains less has only stirred noise.
_SPLIT_ITERATIONS = 3  # Of 2-means, which only has to rank the splits.
_MERGE_DISCOUNT = 1.5  # A merge costs less than Ward's rise, as other clusters take some points.


def relocate_centres(points: Reals, fit: KMeansFit, tolerance: float, run: Run) -> KMeansFit:
    """Return a fit whose inertia is no higher."""
    rng = run.rng(2)
    for _ in range(_MOST_ROUNDS if len(fit.centres) > 2 else 0):
        centres = _propose(points, fit, rng)
        if centres is None:
            break
        moved = lloyd(points, centres, tolerance, run, near=Grouping.of_fit(points, fit))
        gain = 1 - moved.inertia / fit.inertia if moved.inertia < fit.inertia else 0.0
        fit = moved if gain else fit
        if gain * len(centres) < _LEAST_GAIN:
            break
    return fit


def _propose(points: Reals, fit: KMeansFit, rng: np.random.Generator) -> Floats | None:
    """Pair the best splits with the cheapest merges. Return `None` if none would pay."""
    sizes = np.bincount(fit.labels).astype(np.float64)
    costs = _merge_costs(fit.centres, sizes) / _MERGE_DISCOUNT
    if costs.min() >= np.bincount(fit.labels, fit.distances).max():
        return None
    halves, gains = _splits(points, fit, rng)
    centres, moves = fit.centres.copy(), 0
    while True:
        split = int(gains.argmax())
        costs[split] = costs[:, split] = np.inf
        kept, freed = divmod(int(costs.argmin()), sizes.size)
        if gains[split] <= costs[kept, freed]:
            return centres if moves else None
        share = sizes[freed] / (sizes[kept] + sizes[freed])
        centres[kept] += share * (centres[freed] - centres[kept])
        centres[split], centres[freed] = halves[split]
        for used in (split, kept, freed):
            costs[used], costs[:, used], gains[used] = np.inf, np.inf, 0
        moves += 1


def _merge_costs(centres: Floats, sizes: Floats) -> Floats:
    """Return Ward's rise in inertia for each pair of clusters."""
    gram = centres @ centres.T
    squares = gram.diagonal() + gram.diagonal()[:, None] - 2 * gram
    costs = np.maximum(squares, 0) / (1 / sizes + 1 / sizes[:, None])
    np.fill_diagonal(costs, np.inf)
    return costs


def _splits(points: Reals, fit: KMeansFit, rng: np.random.Generator) -> tuple[Floats, Floats]:
    """Run 2-means inside every cluster. Return the means of the halves, and the fall in inertia."""
    k, dimensions = fit.centres.shape
    # Each starts toward one of its points, drawn by squared distance as in k-means++.
    keys, highest = fit.distances / rng.standard_exponential(len(points)), np.zeros(k)
    np.maximum.at(highest, fit.labels, keys)
    drawn, winners = np.empty(k, np.intp), (keys == highest.take(fit.labels)).nonzero()[0]
    drawn[fit.labels[winners]] = winners
    directions, middles = points[drawn] - fit.centres, fit.centres
    grouping, sides = Grouping(points, 2 * k), np.empty(len(points), np.int32)
    for _ in range(_SPLIT_ITERATIONS):
        _take_sides(points, fit.labels, directions, np.vecdot(directions, middles), sides)
        grouping.relabel(slice(None), sides, grouping.sums)
        halves = grouping.means.reshape(k, 2, dimensions)
        directions, middles = halves[:, 1] - halves[:, 0], (halves[:, 1] + halves[:, 0]) / 2
    lower, upper = grouping.sums[:, -1].reshape(k, 2).T
    return halves, np.vecdot(directions, directions) * lower * upper / (lower + upper)


@uncounted_kernel
def _take_sides(
    points: Reals, labels: Indices, directions: Floats, borders: Floats, sides: Indices
) -> None:
    """Give each point 2c or 2c + 1, by its side of the plane through its cluster c."""
    for point in range(labels.size):
        cluster, height = np.uint32(labels[point]), 0.0
        for dimension in range(points.shape[1]):
            height += points[point, dimension] * directions[cluster, dimension]
        sides[point] = 2 * labels[point] + (height > borders[cluster])
