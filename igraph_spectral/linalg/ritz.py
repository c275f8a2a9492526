"""The small dense algebra of a Rayleigh–Ritz step, on the inner products of a basis."""

from typing import Any, NamedTuple

import numpy as np
from scipy.linalg import get_lapack_funcs, lapack

from ..runtime.arrays import Floats, Reals

# A sketch that shrinks a squared length to less than this share has let two vectors cancel.
_FAITHFUL_SHARE = 0.2


class Whitening(NamedTuple):
    """A triangular W with Wᵀ G W = I.

    Attributes
    ----------
    roundings : ndarray
        For each column of the basis, the root of the error in its entry of G's diagonal.
    """

    matrix: Reals
    roundings: Floats

    @classmethod
    def of(cls, gram: Floats, dtype: Any) -> "Whitening":
        """Factorize a Gram matrix of a basis that is stored in this precision.

        Directions lost to rounding are blown up from the noise, so the block keeps its width.
        """
        balance = 1 / np.sqrt(np.maximum(gram.diagonal(), np.finfo(np.float32).tiny))
        balanced = gram * balance * balance[:, None]
        shift = float(np.finfo(np.promote_types(dtype, np.float32)).eps)
        while (factor := _cholesky(balanced, shift)) is None and shift < 1:
            shift *= 16
        if factor is None:
            raise np.linalg.LinAlgError("the eigensolver's basis is not finite")
        inverse = lapack.dtrtri(factor)[0]
        # Beside the rounding of half precision, that of single is nothing, and it is twice as fast.
        matrix = (balance[:, None] * inverse).astype(np.float32 if dtype == np.float16 else float)
        return cls(matrix, np.sqrt(shift) / balance)

    def applied_to(self, products: Floats) -> Reals:
        """Return the inner products as they are in the orthonormal basis."""
        return self.matrix.T @ products.astype(self.matrix.dtype) @ self.matrix

    def distortions(self, combinations: Reals) -> Floats:
        """Return the errors in the squared lengths of these combinations of the basis."""
        return np.square(combinations * self.roundings[:, None]).sum(axis=0)


def sketched_projection(whitening: Whitening, gram: Floats, projected: Floats) -> Reals | None:
    """Estimate the projected matrix by least squares, unless the sketch is unfaithful.

    `gram` and `projected` are the sketched basis's inner products with itself and with its image.
    Each column of the result errs in proportion to the residual of its own vector.
    """
    near_identity = whitening.applied_to(gram)
    if _cholesky(near_identity, -_FAITHFUL_SHARE) is None:
        return None
    solve = get_lapack_funcs("posv", [near_identity])
    return solve(near_identity, whitening.applied_to(projected))[1]


def ritz_pairs(whitening: Whitening, projected: Reals) -> tuple[Floats, Reals]:
    """Return the Ritz values, leading first, and the combinations of the basis that have them."""
    # Of two entries that should be equal, that in the earlier column is the more accurate.
    values, vectors, failure = get_lapack_funcs("syevd", dtype=projected.dtype)(projected, lower=1)
    if failure:
        raise np.linalg.LinAlgError("the eigensolver's Ritz values did not converge")
    return values[::-1].astype(np.float64), (whitening.matrix @ vectors)[:, ::-1].copy()


def _cholesky(matrix: Reals, shift: float) -> Floats | None:
    factor, failure = lapack.dpotrf(matrix + shift * np.eye(len(matrix)))
    return None if failure else factor
