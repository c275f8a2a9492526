"""Shift-and-invert for long, thin graphs, whose gaps are too small for any polynomial."""

import numpy as np
from scipy.linalg import LinAlgError, cho_solve_banded, cholesky_banded

from ..runtime.run import spans
from .csr import entry_rows
from .subspace import Subspace

_SOLVES_PER_ROUND = 2


def apply_inverse(space: Subspace, band: int) -> None:
    """Multiply the basis by a power of (σ − M)⁻¹, with σ just above the spectrum."""
    operator = space.operator
    indptr, columns, values, diagonal = operator.rows(np.float64)
    rows = entry_rows(indptr)
    below = rows >= columns
    negated = np.zeros((band + 1, operator.n), order="F")
    negated[(rows - columns)[below], columns[below]] = -values[below]
    negated[0] -= diagonal

    # Any nearer, and the first vector would swamp the others.
    margin = 0.01 * (space.values[0] - space.values[-1]) + 1e-13 * (operator.upper - operator.lower)
    try:
        factor = _factorize(
            negated, min(space.values[0] + space.errors[0], operator.upper) + margin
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
