"""The leading principal axes of a wide matrix, by randomized subspace iteration."""

from typing import Any, NamedTuple

import numpy as np
import scipy.linalg
import scipy.sparse as sp

from ..runtime.arrays import Floats, Reals
from ..runtime.run import NUMBERS_PER_TASK, Run
from . import product
from .dense import inner_products
from .operator import PLAIN_PRODUCT
from .product import SparseRows

_ITERATIONS = 3  # More sharpen only the last axes, which hold little but noise.
_SPARE = 16  # Further axes that are carried along, since the last are the least exact.
_RANK = 1e-6  # Of the largest variance. Single precision cannot tell less from none.


class Centred(NamedTuple):
    """The matrix `values` − `known` `means`, which is never formed, so sparse values stay sparse.

    All are in single precision. `known` has a row per row of the values, and `means` a column per
    column.
    """

    values: Reals | sp.csr_array
    known: Reals
    means: Reals

    @classmethod
    def already(cls, values: Reals | sp.csr_array) -> "Centred":
        """Take values that need no centring."""
        n, width = values.shape
        return cls(values, np.empty((n, 0), np.float32), np.empty((0, width), np.float32))


def principal_axes(matrix: Centred, count: int, run: Run) -> tuple[Reals, Reals]:
    """Return the rows' coordinates on about the `count` leading axes, and those axes in columns.

    A matrix that is hardly wider is left as it is. See Halko, Martinsson and Tropp (2011).
    """
    values, known, means = matrix
    width, rng = values.shape[1], run.rng(7)

    def project(axes: Reals) -> Reals:
        points = times(values, axes, run)
        return np.subtract(points, known @ (means @ axes), out=points) if means.size else points

    if width <= count + _SPARE:
        axes: Reals = np.eye(width, dtype=np.float32)
        return project(axes), axes
    transposed = None if isinstance(values, np.ndarray) else values.T.tocsr()
    points: Reals = rng.random((values.shape[0], count + _SPARE), np.float32) - np.float32(0.5)
    for _ in range(_ITERATIONS):
        axes = gram(values, points, run) if transposed is None else times(transposed, points, run)
        axes = axes.astype(np.float32, copy=False) - means.T @ (known.T @ points)
        axes = axes @ whitening(inner_products(axes, axes)).astype(np.float32)
        points = project(axes)
        run.progress.step("reading features")
    leading = np.linalg.eigh(gram(points, points, run))[1][:, -count:].astype(np.float32)
    return times(points, leading, run), axes @ leading


def whitening(covariance: Floats) -> Floats:
    """Return W with Wᵀ C W = I, without the directions in which C is as good as zero."""
    if not covariance.size:
        return covariance
    values, vectors = scipy.linalg.eigh(covariance, driver="evd", check_finite=False)
    is_kept = values > _RANK * values[-1]
    return vectors[:, is_kept] / np.sqrt(values[is_kept])


def gram(left: Reals, right: Reals, run: Run) -> Floats:
    """Return leftᵀ right, for tall blocks."""
    rows = NUMBERS_PER_TASK // max(right.shape[1], 1)
    return run.sum_rows(lambda span: inner_products(left[span], right[span]), left, rows)


def times(matrix: Reals | sp.csr_array, block: Reals, run: Run) -> Reals:
    """Return the product of a dense or sparse matrix of any shape and a narrow block."""
    (n, inner), width = matrix.shape, block.shape[1]
    if isinstance(matrix, np.ndarray):
        block, out = block.astype(np.float32, copy=False), np.empty((n, width), np.float32)
        rows = NUMBERS_PER_TASK // max(inner, 1) + 1
        run.map_rows(lambda span: np.matmul(matrix[span], block, out=out[span]), out, rows)
        return out
    # The kernel takes the matrix for square, and reads a row of the block for each of its own.
    padded, out = (product.zeros(rows, width or 1, np.float32) for rows in (max(n, inner), n))
    padded[:inner, :width] = block
    arrays = zip((matrix.indptr, matrix.indices, matrix.data), ("i8", "i4", "f4"), strict=True)
    stored: Any = [*(array.astype(kind, copy=False) for array, kind in arrays), np.zeros(n, "f4")]
    product.multiply(SparseRows(*stored), padded, out, PLAIN_PRODUCT)
    return np.ascontiguousarray(out[:, :width])
