"""Chebyshev filters in (σ − M)⁻¹, for gaps that are too small for any polynomial in M.

The shift σ lies just above the first Ritz value that has not converged. Converged vectors above it,
such as a hub's, are held fixed.
"""

import numpy as np

from ..runtime.arrays import Floats
from ..runtime.devices import beside, to_host
from .chebyshev import degree_for
from .elimination import Elimination
from .factorization import Factorization
from .operator import Recurrence
from .subspace import Subspace

# The shift's distance from the Ritz value, as a share of the block's spread. Early spreads are far
# too wide, so a larger share soon needs a new factorization; a smaller one shortens the filters.
_MARGIN = 1e-5
_LEAST_MARGIN = 1e-13  # Of the spectrum's width. Rounding moves the eigenvalues nearly as far.
_RETREAT = 8  # A shift that proves too low moves this many times as far from its Ritz value.
_LOG_SKEW_LIMIT = np.log(1e5)  # As in the polynomial filter, for double precision.
# A higher degree needs fewer Rayleigh–Ritz steps, but relies for longer on a poor cut.
_FIRST_DEGREE, _HIGHEST_DEGREE = 2, 16


class InverseFilter:
    """Keeps a factorization for as long as that is cheaper than one at a better shift."""

    def __init__(self, space: Subspace, elimination: Elimination, solves_to_factorize: float):
        self._space, self._elimination = space, elimination
        self._solves_to_factorize = solves_to_factorize
        self._factors: Factorization | None = None
        self._ceiling = _FIRST_DEGREE

    def apply(self, excess: Floats) -> int:
        """Filter Ritz vectors whose residuals are `excess` times too large; count the solves."""
        space, settled = self._space, int(np.argmax(excess > 1))
        space.raise_precision(np.float64)
        space.values = np.minimum(space.values, space.operator.upper)  # Rounding may exceed it.
        factors = self._factors
        if factors is None or not self._serves(factors, settled, excess):
            self._factors = factors = None  # Free the old one first.
            self._factors = factors = self._factorize(settled)
        needed = self._needed_degree(factors.shift, factors.above, excess)
        degree = max(1, int(min(needed, self._safe_degree(factors), self._ceiling)))
        self._ceiling = min(2 * self._ceiling, _HIGHEST_DEGREE)
        self._filter(factors, degree)
        return degree

    def _serves(self, factors: Factorization, settled: int, excess: Floats) -> bool:
        if factors.above > settled or self._space.values[factors.above] >= factors.shift:
            return False
        anew = self._needed_degree(self._shift_above(settled), settled, excess)
        kept = self._needed_degree(factors.shift, factors.above, excess)
        # The kept shift gets worse as the spread shrinks, so a new one counts at half its price.
        # Where the last wanted value ties with the cut, both estimates are far too high.
        return kept <= max(anew + self._solves_to_factorize / 2, 2 * anew)

    def _shift_above(self, index: int) -> float:
        space, operator = self._space, self._space.operator
        spread = space.values[index] - space.values[-1]
        value, residual = space.values[index], space.residual_norms[index]
        # The bound cannot prove too low, so it is taken wherever a retreat would pass it.
        reach = operator.upper if value + _RETREAT * residual > operator.upper else value + residual
        return float(reach + _MARGIN * spread + _LEAST_MARGIN * (operator.upper - operator.lower))

    def _factorize(self, settled: int) -> Factorization:
        """Factorize at a shift that only converged vectors lie above."""
        value, shift = self._space.values[settled], self._shift_above(settled)
        while (factors := Factorization(self._elimination, shift, self._space.run)).above > settled:
            self._space.run.progress.step("eigenvectors")
            shift = value + _RETREAT * (shift - value)
        return factors

    def _growth_rates(self, shift: float, above: int) -> Floats:
        """Return the logarithm of the amplification per degree, for the columns that move."""
        distances = np.maximum(shift - self._space.values[above:], 1e-30)
        return np.arccosh(np.maximum(2 * distances[-1] / distances - 1, 1 + 1e-15))

    def _needed_degree(self, shift: float, above: int, excess: Floats) -> float:
        return degree_for(excess[above:], self._growth_rates(shift, above)[: excess.size - above])

    def _safe_degree(self, factors: Factorization) -> float:
        space, above = self._space, factors.above
        drops = np.maximum(space.values[above:] - space.values[-1], 1e-200)
        impurity = np.clip(space.residual_norms[above:] / drops, space.precision, 1)
        limits = _LOG_SKEW_LIMIT - np.log(impurity)
        return float((limits / self._growth_rates(factors.shift, above)).min())

    def _filter(self, factors: Factorization, degree: int) -> None:
        """Damp the inverse's eigenvalues from 0 to that of the last Ritz value."""
        space = self._space
        previous, current = to_host(space.image), to_host(space.basis)  # The factors are there.
        fixed = current[:, : factors.above].copy()
        centre = 0.5 / (factors.shift - space.values[-1])
        # The first step is a plain solve, which removes the rough part that makes residuals large.
        steps = [Recurrence(1 / centre), Recurrence(1 / centre, centre)]
        steps += [Recurrence(2 / centre, centre, -1.0)] * degree
        for step in steps[:degree]:
            factors.multiply(current, previous, step)
            previous, current = current, previous
            if fixed.size:
                current -= fixed @ (fixed.T @ current)
            space.run.progress.step("eigenvectors")
        current[:, : factors.above] = fixed
        space.replace(beside(space.basis, current), beside(space.basis, previous))
