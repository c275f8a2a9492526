"""Cluster directions from a column-pivoted QR (Damle, Minden and Ying 2019)."""

from typing import NamedTuple

import numpy as np
import scipy.linalg

from ..runtime.arrays import Offsets, Reals
from ..runtime.run import NUMBERS_PER_TASK, Run, spans

_SMALL_SAMPLE = 2000  # The QR's time grows with the sample; a smaller one may miss a cluster.


class Axes(NamedTuple):
    """One representative row per cluster, and the rotation that puts each near an axis."""

    pivots: Offsets
    rotation: Reals

    def label(self, vectors: Reals, run: Run) -> Offsets:
        """Give each row its nearest axis."""
        tasks = spans(len(vectors), max(NUMBERS_PER_TASK // self.pivots.size, 1024))
        nearest = run.map(lambda span: np.abs(vectors[span] @ self.rotation).argmax(axis=1), tasks)
        return np.concatenate(nearest)


def find_axes(vectors: Reals, rng: np.random.Generator) -> Axes:
    """Pick the k most independent rows of n × k eigenvectors, from a sample drawn by leverage."""
    n, k = vectors.shape
    draws = max(_SMALL_SAMPLE, int(2 * k * np.log(k)))
    rows = np.arange(n)
    if n > draws:
        leverage = np.cumsum(np.einsum("ij,ij->i", vectors, vectors), dtype=np.float64)
        marks = (rng.random() + np.arange(draws)) * (leverage[-1] / draws)
        rows = np.union1d(leverage[:-1].searchsorted(marks), rows[:k])  # At least k of them.
    ranking = scipy.linalg.qr(vectors[rows].T, mode="r", pivoting=True, check_finite=False)[1]
    pivots = rows[ranking[:k]]
    left, _, right = np.linalg.svd(vectors[pivots].T)
    return Axes(pivots, left @ right)
