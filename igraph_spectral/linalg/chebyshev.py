"""Chebyshev filters, which amplify the spectrum above a cut and bound it below."""

import numpy as np

from ..runtime.arrays import Floats
from .operator import Recurrence
from .subspace import Subspace

# How far a leading eigenvector may outgrow a column's own. More allows longer filters, but leaves
# single precision fewer digits to tell the columns apart.
_LOG_SKEW_LIMIT = np.log(300.0)
_LOG_OVERFLOW_LIMIT = np.log(1e12)  # The Gram matrix squares this, within single precision.


def apply_filter(space: Subspace, cut: float, degree: int, *, tapered: bool) -> None:
    """Multiply the basis by a polynomial in the operator.

    The first kind separates best across a gap. The fourth kind (`tapered`) falls from
    2 · degree + 1 at the cut to about 1 far below it, and so makes headway without a gap.
    They differ in the first step alone: x against 2x + 1.
    """
    lower = space.operator.lower
    centre, half_width = (cut + lower) / 2, (cut - lower) / 2
    if tapered:
        space.shifted_product(2 / half_width, centre - half_width / 2)
    else:
        space.shifted_product(1 / half_width, centre)
    previous, current = space.basis, space.image
    for _ in range(degree - 1):
        space.operator.multiply(current, previous, Recurrence(2 / half_width, centre, -1.0))
        previous, current = current, previous
        space.run.progress.step("eigenvectors")
    space.replace(current, previous)


def needed_degree(space: Subspace, cut: float, excess: Floats) -> float:
    """Estimate the degree that divides the leading residuals by `excess`."""
    return degree_for(excess, _growth_rates(space.values[: excess.size], space.operator.lower, cut))


def degree_for(excess: Floats, rates: Floats) -> float:
    """Return the degree at which polynomials that grow at these rates have all gained `excess`."""
    logs = np.log(np.maximum(excess, 1))
    return float(((logs + np.sqrt(2 * logs)) / rates).max() + 1)  # cosh starts slowly.


def safe_degree(space: Subspace, cut: float) -> float:
    """Return the highest degree at which the leading vectors swamp no other column.

    A column holds about as much of a leading vector as that vector's own residual.
    """
    lower, upper = space.operator.lower, space.operator.upper
    reach = np.minimum(space.values + space.residual_norms, upper)
    impurity = np.clip(space.residual_norms / np.maximum(reach - cut, 1e-200), space.precision, 1)
    swamping = (_LOG_SKEW_LIMIT - np.log(impurity)) / _growth_rates(reach, lower, cut)
    return float(min(swamping.min(), _LOG_OVERFLOW_LIMIT / _growth_rates(upper, lower, cut)))


def _growth_rates(values: Floats | float, lower: float, cut: float) -> Floats:
    """Return the logarithm of the amplification per degree, at each eigenvalue."""
    return np.arccosh(np.maximum(1 + 2 * (values - cut) / (cut - lower), 1 + 1e-15))
