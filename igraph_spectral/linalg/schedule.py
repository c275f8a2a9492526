"""Which filter each round of the eigensolver applies, and how much of it."""

import math

import numpy as np

from ..runtime.arrays import Floats
from .chebyshev import apply_filter, blind_degree, needed_degree, safe_degree
from .inverse import InverseFilter
from .inversion_cost import InversionCost
from .subspace import Subspace

# The first filter damps the bulk, but at most this share of the spectrum. A higher cut gains faster
# on clear clusters, but damps the wanted eigenvalues of weak ones.
_FIRST_CUT, _FIRST_DEGREE = 0.65, 6
# A higher degree needs fewer Rayleigh–Ritz steps, but overshoots the tolerance by more.
_USUAL_DEGREE, _HIGHEST_DEGREE = 12, 3000
# Ritz values lie below the eigenvalues by about their residual. The cut is raised by the first
# share of it, and the wanted values by the second. More would damp wanted vectors.
_CUT_LIFT, _VALUE_LIFT = 1.0, 0.65
_HIGHEST_LIFT = 0.7  # Of the way to the upper bound.
_OVERSHOOT = 1.5  # A filter aims this far past the tolerance: a degree costs less than a round.
_QUICK_GAIN = 10  # A round that divides the residuals by more has found a gap.
_ROUND_COST = 10  # A Rayleigh–Ritz step, in products.
# The work still to come is taken as at most this many times that done. More turns to the inverse
# sooner, but also where an early estimate of the gap was merely poor.
_FORESIGHT = 20
_IDLE_ROUNDS = 6  # The inverse is given up after so many rounds without a new least residual.


class Schedule:
    """Raises the degree while progress is slow, and turns to an inverse where that is cheap."""

    def __init__(self, space: Subspace) -> None:
        self.products = 0
        self._space, self._operator = space, space.operator
        self._degree = 0
        self._last_residual = 0.0
        self._last_cut, self._may_lift = -math.inf, True
        self._cost = InversionCost(space)
        self._inverse: InverseFilter | None = None
        self._least_residual, self._idle_rounds = math.inf, 0

    def begin(self) -> None:
        """Filter vectors about which nothing is known yet."""
        space, cut = self._space, self._spectrum_at(_FIRST_CUT)
        if space.bulk is not None:
            n, width = space.basis.shape
            cut = min(cut, space.bulk.below_top(width / n))
        # A random start holds about n^-½ of each eigenvector, so a larger one needs more gain.
        usual = max(_FIRST_DEGREE, round(2 * math.log10(self._operator.n)) - 4)
        self._degree = max(2, min(usual, round(blind_degree(space, cut))))
        self.products += self._degree + _ROUND_COST
        apply_filter(space, cut, self._degree, tapered=True)

    def advance(self, excess: Floats) -> None:
        """Filter Ritz vectors whose leading residuals are `excess` times too large."""
        space = self._space
        residual = space.residual_norms[: excess.size].max()
        gain, self._last_residual = self._last_residual / max(residual, 1e-200), residual
        cut, values = self._expected_spectrum(excess.size)
        needed = needed_degree(values, space.lower, cut, _OVERSHOOT * excess)
        # Without a gap the tolerance shrinks with the residuals, and the excess only as 1 / degree.
        remaining = max(needed, self._degree * excess.max()) if 0 < gain <= _QUICK_GAIN else 0
        if self._invert(excess, remaining, residual):
            return
        # Early estimates of the gap are poor, so the degree grows step by step.
        ceiling = max(self._degree * (1 if gain > _QUICK_GAIN else 2.5), _USUAL_DEGREE)
        self._degree = max(2, int(min(needed, ceiling, safe_degree(space, cut), _HIGHEST_DEGREE)))
        self.products += self._degree + _ROUND_COST
        gap = space.values[excess.size - 1] - space.values[-1]
        apply_filter(space, cut, self._degree, tapered=residual > 5 * gap)

    def _expected_spectrum(self, count: int) -> tuple[float, Floats]:
        """Return the cut, and where the wanted eigenvalues are likely to be."""
        values, upper = self._space.values, self._operator.upper
        # Once a cut has proved too high, only Ritz values are trusted.
        self._may_lift &= bool(values[count - 1] > self._last_cut)
        doubt = float(self._space.residual_norms[count - 1]) * self._may_lift
        cut = max(float(values[-1]), self._spectrum_at(0.01))
        lift = min(_CUT_LIFT * doubt, _HIGHEST_LIFT * max(upper - cut, 0))
        self._last_cut = cut + lift
        return self._last_cut, np.minimum(values[:count] + lift * _VALUE_LIFT / _CUT_LIFT, upper)

    def _invert(self, excess: Floats, remaining: float, residual: float) -> bool:
        """Filter by the inverse, if that beats the `remaining` products and makes headway."""
        if self._inverse is not None:
            self._idle_rounds = 0 if residual < self._least_residual else self._idle_rounds + 1
            self._least_residual = min(self._least_residual, residual)
        if self._idle_rounds >= _IDLE_ROUNDS:
            self._inverse = None
            return False
        if self._inverse is None:
            budget = min(max(remaining, self.products), _FORESIGHT * self.products)
            if (elimination := self._cost.elimination_within(budget)) is None:
                return False
            solves_to_factorize = self._cost.factorization / self._cost.solve
            self._inverse = InverseFilter(self._space, elimination, solves_to_factorize)
        self.products += round(self._inverse.apply(excess) * self._cost.solve) + _ROUND_COST
        return True

    def _spectrum_at(self, share: float) -> float:
        return self._space.lower + share * (self._operator.upper - self._space.lower)
