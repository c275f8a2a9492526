"""Chebyshev filters, which amplify the spectrum above a cut and bound it below."""

import math

import numpy as np

from ..runtime.arrays import Floats
from .operator import Recurrence
from .subspace import Subspace

# How far a leading eigenvector may outgrow a column's own, at worst. More allows longer filters,
# but leaves fewer digits to tell the columns apart.
_SKEW_LIMIT = 1000.0
# How far a filter may amplify. Half precision would then lose the other columns to underflow, and
# single precision overflow in the Gram matrix.
_HALF_GAIN_LIMIT, _GAIN_LIMIT = 1e6, 1e12
_LARGEST_ENTRY = 3e4  # Within the range of half precision.


def apply_filter(space: Subspace, cut: float, degree: int, *, tapered: bool) -> None:
    """Multiply the basis by a polynomial in the operator.

    The first kind separates best across a gap. The fourth kind (`tapered`) falls from
    2 · degree + 1 at the cut to about 1 far below it, and so makes headway without a gap.
    They differ in the first step alone: x against 2x + 1.
    """
    if degree * _growth_rates(_mirrored_bound(space, cut), space.lower, cut) > _log_limit(space):
        space.lower = space.operator.lower  # Were the guess wrong, nothing else would be left.
    farthest = max(space.operator.upper, _mirrored_bound(space, cut))
    space.recur(_steps(space.lower, farthest, cut, degree, tapered))


def needed_degree(values: Floats, lower: float, cut: float, excess: Floats) -> float:
    """Estimate the degree that divides the residuals at these eigenvalues by `excess`."""
    return degree_for(excess, _growth_rates(values, lower, cut))


def degree_for(excess: Floats, rates: Floats) -> float:
    """Return the degree at which polynomials that grow at these rates have all gained `excess`."""
    logs = np.log(np.maximum(excess, 1))
    return float(((logs + np.sqrt(2 * logs)) / rates).max() + 1)  # cosh starts slowly.


def safe_degree(space: Subspace, cut: float) -> float:
    """Return the highest degree at which the leading vectors swamp no other column.

    A column holds about as much of a leading vector as that vector's own residual.
    """
    lower, upper = space.lower, space.operator.upper
    reach = np.minimum(space.values + space.residual_norms, upper)
    impurity = np.clip(space.residual_norms / np.maximum(reach - cut, 1e-200), space.precision, 1)
    swamping = np.log(_SKEW_LIMIT / impurity) / _growth_rates(reach, lower, cut)
    return float(min(swamping.min(), _log_limit(space) / _growth_rates(upper, lower, cut)))


def blind_degree(space: Subspace, cut: float) -> float:
    """Return the highest degree that leaves anything of random columns beside the first vector."""
    return math.log(_HALF_GAIN_LIMIT) / float(_growth_rates(space.operator.upper, space.lower, cut))


def _log_limit(space: Subspace) -> float:
    return math.log(_HALF_GAIN_LIMIT if space.basis.dtype == np.float16 else _GAIN_LIMIT)


def _mirrored_bound(space: Subspace, cut: float) -> float:
    """Return the place above the cut where a filter grows as it does at the true lower bound."""
    return cut + space.lower - space.operator.lower


def _steps(lower: float, upper: float, cut: float, degree: int, tapered: bool) -> list[Recurrence]:
    """Return the recurrence, scaled down wherever it could take a unit vector out of range."""
    centre, half_width = (cut + lower) / 2, (cut - lower) / 2
    step = Recurrence(1 / half_width, centre)
    if tapered:
        step = Recurrence(2 / half_width, centre - half_width / 2)
    steps, before, peak = [], 0.0, 1.0  # The last two polynomials, at the upper bound.
    for _ in range(degree):
        before, peak = peak, step.alpha * (upper - step.shift) * peak + step.beta * before
        shrink = _LARGEST_ENTRY / max(peak, _LARGEST_ENTRY)
        steps.append(Recurrence(shrink * step.alpha, step.shift, shrink * step.beta))
        peak, step = shrink * peak, Recurrence(2 / half_width, centre, -shrink)
    return steps


def _growth_rates(values: Floats | float, lower: float, cut: float) -> Floats:
    """Return the logarithm of the amplification per degree, at each eigenvalue."""
    return np.arccosh(np.maximum(1 + 2 * (values - cut) / (cut - lower), 1 + 1e-15))
