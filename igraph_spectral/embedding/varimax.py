"""Rotate eigenvectors so that each one stands for one community (Rohe and Zeng 2023)."""

from functools import partial

import numpy as np
import scipy.linalg

from ..runtime.arrays import Floats
from ..runtime.run import NUMBERS_PER_TASK, spans, start_run

_MOST_STEPS = 200
_STEADY = 1e-7  # The relative gain of a step at which the loadings have about three digits.


def varimax(vectors: Floats, threads: int | None = None) -> Floats:
    """Return the rotation of orthonormal columns whose squared entries vary most.

    Each column is signed to positive skew, and the columns are ordered by falling sum.

    Examples
    --------
    >>> halves = np.array([[1, 1], [1, 1], [1, -1], [1, -1]]) / 2
    >>> (varimax(halves) ** 2).round(6).max(axis=1).tolist()
    [0.5, 0.5, 0.5, 0.5]
    """
    n, k = vectors.shape

    def gradient(rotation: Floats, span: slice) -> Floats:
        rotated = vectors[span] @ rotation
        return vectors[span].T @ (rotated * rotated * rotated)

    with start_run(threads=threads) as run:
        # Eigenvectors themselves can be a saddle point, so start from k rows that lie far apart.
        pivots = scipy.linalg.qr(vectors.T, mode="r", pivoting=True, check_finite=False)[1]
        rotation, criterion = scipy.linalg.polar(vectors[pivots[:k]].T)[0], 0.0
        # All columns keep unit length, so the criterion is the sum of fourth powers. That is
        # convex, and the rotation nearest its gradient never lowers it.
        for _ in range(_MOST_STEPS):
            ascent = run.sum(partial(gradient, rotation), spans(n, NUMBERS_PER_TASK // k))
            before, criterion = criterion, float((ascent * rotation).sum())
            if criterion - before <= _STEADY * criterion:
                break
            rotation = scipy.linalg.polar(ascent)[0]
        loadings = vectors @ rotation
    centred = loadings - loadings.mean(axis=0)
    skew = np.einsum("ij,ij,ij->j", centred, centred, centred)
    # An indicator of half the vertices has no skew, and its sum must decide.
    has_skew = np.abs(skew) > 1e-9 * np.abs(centred).max(axis=0)
    loadings *= np.where(np.where(has_skew, skew, loadings.sum(axis=0)) < 0, -1.0, 1.0)
    return loadings[:, np.argsort(-loadings.sum(axis=0), kind="stable")]
