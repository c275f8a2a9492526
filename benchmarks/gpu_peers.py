"""What users would run on a GPU instead: the recipe of `peers`, written with CuPy."""

import cupy as cp
import cupyx.scipy.sparse as cusp
from cupyx.scipy.sparse.linalg import eigsh

KMEANS_TOLERANCE, KMEANS_ITERATIONS = 1e-4, 300  # As in scikit-learn.


def recipe(matrix, k):
    """The textbook: double precision, `eigsh` at its default tolerance, 20 restarts."""
    return _regularized(matrix, k, cp.float64, tol=0, restarts=20)


def tuned_recipe(matrix, k):
    """What an expert makes of it: single precision, a loose tolerance and one k-means."""
    return _regularized(matrix, k, cp.float32, tol=1e-3, restarts=1)


def _regularized(matrix, k, dtype, tol, restarts):
    rng = cp.random.default_rng(0)
    adjacency = cusp.csr_matrix(matrix, dtype=dtype)
    degree = adjacency @ cp.ones(matrix.shape[0], dtype)
    scale = 1 / cp.sqrt(degree + degree.mean())
    adjacency.data *= scale[adjacency.tocoo(copy=False).row] * scale[adjacency.indices]
    start = rng.standard_normal(degree.size, dtype)
    vectors = eigsh(adjacency, k, which="LA", tol=tol, v0=start)[1]
    points = cp.ascontiguousarray(vectors / cp.linalg.norm(vectors, axis=1, keepdims=True))
    fits = (_kmeans(points, k, rng) for _ in range(restarts))
    return min(fits, key=lambda fit: fit[0])[1].get()


def _kmeans(points, k, rng):
    """Lloyd's iteration on unit rows, from greedy k-means++. Return the inertia and the labels."""
    centres, bar = _spread_centres(points, k, rng), KMEANS_TOLERANCE / points.shape[1]
    for _ in range(KMEANS_ITERATIONS):
        scores = (centres**2).sum(axis=1) - 2 * (points @ centres.T)
        labels = scores.argmin(axis=1)
        members = (labels[:, None] == cp.arange(k)).astype(points.dtype)
        sizes = cp.maximum(cp.bincount(labels, minlength=k), 1).astype(points.dtype)
        previous, centres = centres, members.T @ points / sizes[:, None]
        if ((centres - previous) ** 2).sum() <= bar:
            break
    return float(scores.min(axis=1).sum()), labels


def _spread_centres(points, k, rng):
    nearest, chosen = cp.full(len(points), 4, points.dtype), []
    trials = 2 + int(cp.log(k))
    for _ in range(k):
        mass = cp.cumsum(nearest, dtype=cp.float64)
        drawn = points[cp.searchsorted(mass[:-1], rng.random(trials) * mass[-1])]
        distances = cp.minimum(nearest, cp.maximum(2 - 2 * (drawn @ points.T), 0))
        best = (distances @ cp.ones_like(nearest)).argmin()
        nearest = distances[best]
        chosen.append(drawn[best])
    return cp.stack(chosen)
