"""The small dense algebra of a Rayleigh–Ritz step, on the inner products of a basis."""

from typing import Any, NamedTuple

import numpy as np
from scipy.linalg import lapack

from ..runtime.arrays import Floats

_SOUND_CONDITION = 1e4  # Of the Gram matrix. Above it, one orthonormalization is not enough.
# A sketch that shrinks a squared length to less than this share has let two vectors cancel.
_FAITHFUL_SHARE = 0.2


class Whitening(NamedTuple):
    """A triangular W with Wᵀ G W = I, and whether rounding lets it be trusted."""

    matrix: Floats
    is_sound: bool

    @classmethod
    def of(cls, gram: Floats, dtype: Any) -> "Whitening":
        """Factorize a Gram matrix that was summed in this precision.

        Directions lost to rounding are blown up from the noise, so the block keeps its width.
        """
        balance = 1 / np.sqrt(np.maximum(gram.diagonal(), np.finfo(np.float32).tiny))
        balanced, shift = gram * balance * balance[:, None], float(np.finfo(dtype).eps)
        while (factor := _cholesky(balanced, shift)) is None and shift < 1:
            shift *= 16
        if factor is None:
            raise np.linalg.LinAlgError("the eigensolver's basis is not finite")
        inverse = lapack.dtrtri(factor)[0]
        condition = np.square(inverse).sum(axis=0).max() * max(shift / np.finfo(dtype).eps, 1)
        return cls(balance[:, None] * inverse, bool(condition < _SOUND_CONDITION))

    def applied_to(self, products: Floats) -> Floats:
        """Return the inner products as they are in the orthonormal basis."""
        return self.matrix.T @ products @ self.matrix


def sketched_projection(whitening: Whitening, gram: Floats, projected: Floats) -> Floats | None:
    """Estimate the projected matrix by least squares, unless the sketch is unfaithful.

    `gram` and `projected` are the sketched basis's inner products with itself and with its image.
    Each column of the result errs in proportion to the residual of its own vector.
    """
    gram = whitening.applied_to(gram)
    if _cholesky(gram, -_FAITHFUL_SHARE) is None:
        return None
    return lapack.dposv(gram, whitening.applied_to(projected))[1]


def ritz_pairs(whitening: Whitening, projected: Floats) -> tuple[Floats, Floats]:
    """Return the Ritz values, leading first, and the combinations of the basis that have them."""
    # Of two entries that should be equal, that in the earlier column is the more accurate.
    values, vectors = np.linalg.eigh(projected, "L")
    return values[::-1], whitening.matrix @ vectors[:, ::-1]


def _cholesky(matrix: Floats, shift: float) -> Floats | None:
    factor, failure = lapack.dpotrf(matrix + shift * np.eye(len(matrix)))
    return None if failure else factor
