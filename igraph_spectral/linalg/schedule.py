"""Which filter each round of the eigensolver applies, and how much of it."""

import math
from functools import cached_property

from ..runtime.arrays import Floats
from .banded import apply_inverse
from .chebyshev import apply_filter, needed_degree, safe_degree
from .subspace import Subspace

# The first filter damps this share of the spectrum. A higher cut gains faster on clear clusters,
# but damps the wanted eigenvalues of weak ones.
_FIRST_CUT, _FIRST_DEGREE = 0.65, 6
# A higher degree needs fewer Rayleigh–Ritz steps, but overshoots the tolerance by more.
_USUAL_DEGREE, _HIGHEST_DEGREE = 12, 3000
_ROUND_COST = 10  # A Rayleigh–Ritz step, in products.
_INVERSE_COST = 60  # A banded factorization and its solves, in products.
_WIDEST_BAND = 64  # The factorization's time grows with the square of the band.


class Schedule:
    """Raises the degree while progress is slow, and turns to an inverse where that is cheap."""

    def __init__(self, space: Subspace) -> None:
        self.products = 0
        self._space, self._operator = space, space.operator
        # A random start holds about n^-½ of each eigenvector, so a larger one needs more gain.
        self._degree = max(_FIRST_DEGREE, round(2 * math.log10(space.operator.n)) - 4)
        self._last_residual = 0.0
        self._inverting, self._may_invert = False, True

    def begin(self) -> None:
        """Filter the random start, about which nothing is known yet."""
        apply_filter(self._space, self._spectrum_at(_FIRST_CUT), self._degree, tapered=True)
        self.products += self._degree + _ROUND_COST

    def advance(self, excess: Floats) -> None:
        """Filter Ritz vectors whose leading residuals are `excess` times too large."""
        space = self._space
        residual = space.residual_norms[: excess.size].max()
        gain, self._last_residual = self._last_residual / max(residual, 1e-200), residual
        cut = max(float(space.values[-1]), self._spectrum_at(0.01))
        needed = needed_degree(space, cut, excess)
        # Early estimates of the gap are poor, so the degree grows step by step.
        ceiling = max(self._degree * (1 if gain > 10 else 2.5), _USUAL_DEGREE)
        self._degree = max(2, int(min(needed, ceiling, safe_degree(space, cut), _HIGHEST_DEGREE)))
        self.products += self._degree + _ROUND_COST

        if self._inverting and gain < 2:
            self._inverting = self._may_invert = False
        self._inverting = self._inverting or self._inverse_pays(needed)
        if self._inverting:
            space.use_double_precision()
            apply_inverse(space)
        else:
            gap = space.values[excess.size - 1] - cut
            apply_filter(space, cut, self._degree, tapered=residual > 5 * gap)

    def _spectrum_at(self, share: float) -> float:
        return self._operator.lower + share * (self._operator.upper - self._operator.lower)

    def _inverse_pays(self, needed: float) -> bool:
        budget = min(needed / 5, self._degree) - _INVERSE_COST
        return self._may_invert and budget > 0 and self._bandwidth <= min(budget / 4, _WIDEST_BAND)

    @cached_property
    def _bandwidth(self) -> int:
        return self._operator.bandwidth()
