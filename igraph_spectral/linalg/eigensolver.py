"""Leading eigenpairs of any `Operator`, by filtered subspace iteration.

Each round filters a block of vectors and takes its Rayleigh–Ritz approximations. The block is a
little wider than asked, so it finds repeated eigenvalues and its last value shows the gap.
"""

import warnings
from typing import NamedTuple

import numpy as np
import scipy.linalg

from ..runtime.arrays import Floats, Reals
from ..runtime.devices import to_host
from ..runtime.memory import require_memory
from ..runtime.run import Run
from ..runtime.simd import padded_width
from .operator import Operator
from .schedule import Schedule
from .subspace import Subspace
from .tolerance import Tolerance

MAX_PRODUCTS = 30_000  # Bounds the wait where eigenvalues all but tie.
_DENSE_ROWS = 160  # Up to here, LAPACK's cubic time is less than the overhead of iterating.
# Wider blocks are padded so that their rows fill whole cache lines in half precision too. For
# narrower ones, the dense algebra would lose more than the products gain.
_WIDE, _HALVES_PER_LINE = 256, 32
_STALLED_PRODUCTS_PER_ROW = 10  # After so many, a dense decomposition is the quicker way on.
_MOST_HALF_PRODUCTS = 200  # Longer filters gather more rounding than half precision can bear.
_MEASURABLE = 3  # Rounding adds 2% to a residual that is so many times its floor.
_FREE_ACCURACY = 2e-6  # The relative residual that single precision reaches on small matrices.
_NEGLIGIBLE_WORK = 2e7  # Multiplications; about a millisecond.


class ConvergenceWarning(RuntimeWarning):
    """The eigensolver reached its limit of work."""


class Eigenpairs(NamedTuple):
    """Unit eigenvectors in columns, leading first, and the lengths of M v − λ v.

    The vectors may be on a GPU.
    """

    values: Floats
    vectors: Reals
    residuals: Floats
    converged: bool = True
    following: float = -np.inf  # The next eigenvalue, or a lower bound on it.

    def __reduce__(self) -> tuple[type, tuple]:
        """Pickle from main memory, so that a result opens where there is no GPU."""
        return Eigenpairs, tuple(self._replace(vectors=to_host(self.vectors)))

    def first(self, count: int) -> "Eigenpairs":
        """Keep the `count` leading pairs."""
        values, vectors, residuals, converged, following = self
        following = float(values[count]) if count < values.size else following
        return Eigenpairs(
            values[:count], vectors[:, :count], residuals[:count], converged, following
        )


def leading_eigenpairs(
    operator: Operator, count: int, tolerance: Tolerance, run: Run
) -> Eigenpairs:
    """Return the `count` algebraically largest eigenvalues and their vectors."""
    width = padded_width(count + max(4, count // 10), np.float32)
    if width > _WIDE:
        width += -width % _HALVES_PER_LINE
    what = f"an embedding of {operator.n:,} vertices by {count:,} vectors"
    remedy = "lower k, or cluster a core of the graph"
    if operator.n <= max(_DENSE_ROWS, 4 * width):
        require_memory(24 * operator.n**2, what, remedy)
        return _solve_dense(operator, count)
    block_bytes = operator.n * width * np.dtype(operator.first_precision(width)).itemsize
    operator.require_room(3 * block_bytes, what, remedy)
    return _iterate(
        Subspace(operator, width, run, may_sketch=not tolerance.is_promised), count, tolerance
    )


def warn_unconverged(excess: float) -> None:
    """Say that a solver stopped with residuals `excess` times its target."""
    warnings.warn(
        f"the eigenvectors did not converge within {MAX_PRODUCTS:,} products: the residuals are "
        f"{excess:.3g} times too large. Cluster a core of the graph, even out its "
        "weights, or raise tau or tol where the function has them",
        ConvergenceWarning,
        stacklevel=2,
    )


def _solve_dense(operator: Operator, count: int) -> Eigenpairs:
    matrix = operator.dense()
    # The whole decomposition: LAPACK's drivers for a subset can fail on repeated eigenvalues.
    values, vectors = scipy.linalg.eigh(matrix, driver="evd", check_finite=False)
    values, vectors = values[::-1][: count + 1], vectors[:, ::-1][:, : count + 1].copy()
    residuals = np.linalg.norm(matrix @ vectors - vectors * values, axis=0)
    return Eigenpairs(values, vectors, residuals).first(count)


def _iterate(space: Subspace, count: int, tolerance: Tolerance) -> Eigenpairs:
    schedule = Schedule(space)
    schedule.begin()
    half_floor, single_floor, double_floor = map(
        space.operator.rounding, (np.float16, np.float32, np.float64)
    )
    product_cost = space.operator.entries * space.basis.shape[1]
    while True:
        space.rayleigh_ritz()
        if space.has_intruder:  # As in a bipartite graph. Its value would pass for a wide gap.
            space.restart()
            schedule.begin()
            continue
        targets = np.maximum(tolerance.targets(space.values, count), double_floor)
        residual_norms = space.residual_norms[:count]
        excess = residual_norms / targets
        finest = float(np.min(targets))
        is_blurred = tolerance.is_promised and residual_norms.max() < _MEASURABLE * half_floor
        needs_digits = space.basis.dtype == np.float16 and (finest <= half_floor or is_blurred)
        is_trusted = space.is_sound(count, finest) and not needs_digits
        converged = bool(excess.max() <= 1) and is_trusted
        if not converged and _STALLED_PRODUCTS_PER_ROW * space.operator.n <= min(
            schedule.products, MAX_PRODUCTS
        ):
            return _solve_dense(space.operator, count)
        if schedule.products >= MAX_PRODUCTS:
            break
        if 0 < residual_norms[excess > 1].max(initial=0) < single_floor:
            space.raise_precision(np.float64)
        elif needs_digits or schedule.products > _MOST_HALF_PRODUCTS:
            space.raise_precision(np.float32)
        if schedule.products * product_cost < _NEGLIGIBLE_WORK:
            # Accuracy that takes no noticeable time makes small results independent of the seed.
            excess = residual_norms / np.minimum(
                targets, _FREE_ACCURACY * np.abs(space.values).max()
            )
        if excess.max() <= 1 and is_trusted:
            break
        schedule.advance(excess)
    if not converged:
        warn_unconverged(excess.max())
    pairs = Eigenpairs(space.values, space.release(count), space.residual_norms, converged)
    return pairs.first(count)
