"""The eigenpairs of largest magnitude, from the two ends of the spectrum."""

from collections.abc import Callable
from typing import Any

import numpy as np
from scipy.sparse import csr_array

from ..runtime.arrays import Floats, Reals
from ..runtime.devices import beside, namespace
from ..runtime.run import Run
from .eigensolver import Eigenpairs, leading_eigenpairs
from .operator import Operator, Pattern, Recurrence
from .tolerance import Tolerance

_DECIMALS = 9  # A bipartite graph's eigenvalues come in pairs ±λ, of which +λ must lead.


def largest_eigenpairs(
    operator: Operator, count: int, tolerance: Tolerance, run: Run
) -> Eigenpairs:
    """Return the `count` eigenvalues of largest magnitude, and their vectors."""
    top = leading_eigenpairs(operator, count, tolerance, run)
    bar = max(float(top.values[-1]), 0.0)

    def targets_above_bar(values: Floats, count: int) -> Floats:
        # A value below the bar only has to be sure of staying there, which takes far less work.
        return np.maximum(tolerance.targets(values, count), 0.2 * (bar - values[:count]))

    above_bar = tolerance._replace(targets=targets_above_bar)
    bottom = leading_eigenpairs(_Negated(operator), max(count - 1, 1), above_bar, run)
    # Near 0, the two ends of a small spectrum can hold the same vector.
    from_top, from_bottom = top.values.round(_DECIMALS) >= 0, bottom.values.round(_DECIMALS) > 0
    values = np.r_[top.values[from_top], -bottom.values[from_bottom]]
    slack = np.r_[top.residuals[from_top], -bottom.residuals[from_bottom]]
    chosen = np.argsort(-(np.abs(values) + slack).round(_DECIMALS), kind="stable")[:count]
    ends = top.vectors[:, from_top], beside(top.vectors, bottom.vectors[:, from_bottom])
    vectors = namespace(top.vectors).hstack(ends)
    # Magnitudes that tie within the residuals are made equal, or a later sort would swap them.
    magnitudes = np.minimum.accumulate(np.abs(values[chosen]))
    return Eigenpairs(
        np.copysign(magnitudes, values[chosen]),
        vectors[:, chosen],
        np.abs(slack[chosen]),
        top.converged and bottom.converged,
    )


class _Negated:
    """The `Operator` −M."""

    def __init__(self, operator: Operator) -> None:
        self._operator, self.n, self.entries = operator, operator.n, operator.entries
        self.lower, self.upper = -operator.upper, -operator.lower
        self.rank_one: Floats | None = None

    @property
    def guess(self) -> Floats:
        return self._operator.guess

    def require_room(self, block_bytes: float, what: str, remedy: str) -> None:
        self._operator.require_room(block_bytes, what, remedy)

    def first_precision(self, width: int) -> Any:
        return self._operator.first_precision(width)

    def sketcher(self, width: int) -> Callable[[Reals], Reals] | None:
        return self._operator.sketcher(width)

    def bulk(self, dtype: Any) -> None:
        return None  # Communities would lie below the guess.

    def new_block(self, width: int, dtype: Any) -> Reals:
        return self._operator.new_block(width, dtype)

    def multiply(self, block: Reals, out: Reals, *steps: Recurrence) -> None:
        negated = [Recurrence(-alpha, -shift, beta) for alpha, shift, beta in steps]
        self._operator.multiply(block, out, *negated)

    def release(self) -> None:
        self._operator.release()

    def rounding(self, dtype: Any) -> float:
        return self._operator.rounding(dtype)

    def dense(self) -> Floats:
        return -self._operator.dense()

    def pattern(self) -> Pattern | None:
        return self._operator.pattern() if self._operator.rank_one is None else None

    def sparse(self) -> csr_array:
        return -self._operator.sparse()
