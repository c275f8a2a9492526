"""Shift-and-invert for long, thin graphs, whose gaps are too small for any polynomial."""

import numpy as np
from scipy.linalg import LinAlgError, cho_solve_banded, cholesky_banded

from ..runtime.run import spans
from .subspace import Subspace

_SOLVES_PER_ROUND = 2  # More reuse the factorization, but let one vector swamp the rest.


def apply_inverse(space: Subspace) -> None:
    """Multiply the basis by a power of (σ − M)⁻¹, with σ just above the spectrum."""
    operator = space.operator
    negated = -operator.lower_bands()

    # A shift any nearer the leading eigenvalue would turn every column into its eigenvector.
    margin = 0.01 * (space.values[0] - space.values[-1]) + 1e-13 * (operator.upper - operator.lower)
    try:
        factor = _factorize(
            negated, min(space.values[0] + space.residual_norms[0], operator.upper) + margin
        )
    except LinAlgError:  # The estimate was below the leading eigenvalue.
        factor = _factorize(negated, operator.upper + margin)

    def solve(span: slice) -> None:
        part = space.basis[:, span]
        for _ in range(_SOLVES_PER_ROUND):
            part = cho_solve_banded((factor, True), part, check_finite=False)
        space.basis[:, span] = part

    space.run.map(solve, spans(space.basis.shape[1], 4))


def _factorize(negated: np.ndarray, shift: float) -> np.ndarray:
    shifted = negated.copy(order="F")
    shifted[0] += shift
    return cholesky_banded(shifted, overwrite_ab=True, lower=True, check_finite=False)
