"""A graph's matrix plus a few outer products, as an `Operator`."""

from collections.abc import Callable
from typing import Any

import numpy as np
from scipy.sparse import csr_array

from ..runtime.arrays import Floats, Reals
from ..runtime.devices import beside
from ..runtime.run import NUMBERS_PER_TASK, Run
from .dense import inner_products
from .operator import Bulk, Operator, Recurrence, in_turn
from .principal import gram


class WithLowRank:
    """The matrix M + U Uᵀ, which is never formed. `norm` is the largest eigenvalue of U Uᵀ."""

    rank_one: Floats | None = None

    def __init__(self, matrix: Operator, factor: Reals, norm: float, run: Run) -> None:
        self._matrix, self._factor, self._run = matrix, factor, run
        self._resident: Reals | None = None
        self.n, self.entries = matrix.n, matrix.entries + 2 * factor.size
        self.lower, self.upper = matrix.lower, matrix.upper + norm

    @property
    def guess(self) -> Floats:
        """A vector that resembles a leading eigenvector."""
        return self._matrix.guess

    def require_room(self, block_bytes: float, what: str, remedy: str) -> None:
        """Raise `TooLargeError` unless blocks of so many bytes in all fit beside the matrix."""
        self._matrix.require_room(block_bytes + self._factor.nbytes, what, remedy)

    def first_precision(self, width: int) -> Any:
        """Return float32: the dense part would gain nothing by half precision."""
        return np.float32

    def sketcher(self, width: int) -> Callable[[Reals], Reals] | None:
        """Return what shortens blocks of this width."""
        return self._matrix.sketcher(width)

    def bulk(self, dtype: Any) -> Bulk | None:
        """Return that of M, since the outer products only raise a few eigenvalues."""
        return self._matrix.bulk(dtype)

    def new_block(self, width: int, dtype: Any) -> Reals:
        """Return n × `width` zeros that `multiply` accepts."""
        return self._matrix.new_block(width, dtype)

    def multiply(self, block: Reals, out: Reals, *steps: Recurrence) -> None:
        """Apply the steps to `out` and `block` in turn, in place."""
        for source, target, step in in_turn(block, out, steps):
            self._apply(source, target, step)

    def _apply(self, block: Reals, out: Reals, step: Recurrence) -> None:
        self._matrix.multiply(block, out, step)
        if self._resident is None or self._resident.dtype != block.dtype:
            self._resident = beside(block, self._factor, block.dtype)
        factor = self._resident
        projection = beside(block, step.alpha * gram(factor, block, self._run), block.dtype)

        def add(span: slice) -> None:
            out[span] += factor[span] @ projection

        self._run.map_rows(add, block, NUMBERS_PER_TASK // block.shape[1] + 1)

    def release(self) -> None:
        """Free what products keep, until the next one."""
        self._resident = None
        self._matrix.release()

    def rounding(self, dtype: Any) -> float:
        """Return the residual norm below which rounding stops all progress in this precision."""
        return self._matrix.rounding(dtype) * max(self.upper / (self._matrix.upper or 1), 1)

    def dense(self) -> Floats:
        """Return the whole matrix."""
        return self._matrix.dense() + inner_products(*[self._factor.T.astype(np.float64)] * 2)

    def pattern(self) -> None:
        """Return None, which keeps the solver from factorizing the sparse part alone."""

    def sparse(self) -> csr_array:
        """Return the sparse part."""
        return self._matrix.sparse()
