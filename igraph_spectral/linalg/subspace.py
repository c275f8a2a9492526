"""A block of vectors, and its Rayleigh–Ritz step."""

import math
from collections.abc import Callable
from typing import Any

import numpy as np

from ..runtime.arrays import Floats, Reals
from ..runtime.devices import beside, namespace
from ..runtime.run import NUMBERS_PER_TASK, Run, spans
from .dense import column_sums, inner_products
from .half import read_rows, write_rows
from .operator import PLAIN_PRODUCT, Operator, Recurrence
from .ritz import Whitening, ritz_pairs, sketched_projection

_WORD_DEVIATION = 2**31 / math.sqrt(3)  # The standard deviation of a random int32.
_RUN = 32  # Rows that share a random word. NumPy is slow on arrays as narrow as one.
_PRODUCTS_PER_CALL = 2**29  # Multiplications that Ctrl-C and the progress bar wait for.
_SOUND_CONDITION = 1e4  # Of the Gram matrix. Above it, one orthonormalization is not enough.


class Subspace:
    """Two blocks: a basis, and room for its image.

    Attributes
    ----------
    values : ndarray
        The Ritz values θ, leading first.
    residual_norms : ndarray
        The lengths of the residuals M x − θ x.
    lower : float
        Filters damp the spectrum from here up. It starts as the guess of the operator's `bulk`,
        since its bound is mostly far too low.
    """

    values: Floats
    residual_norms: Floats
    _distortions: Floats
    _holds_residuals = False  # Whether they are in `image`.
    _rotation: Reals | None = None  # Due to the basis, and put off until the next pass over it.

    def __init__(self, operator: Operator, width: int, run: Run, *, may_sketch: bool) -> None:
        self.operator, self.run = operator, run
        self.basis = operator.new_block(width, operator.first_precision(width))
        self._rows_per_task = max(NUMBERS_PER_TASK // width, 4 * width)
        self._sketcher = operator.sketcher(width) if may_sketch else None
        self.bulk = operator.bulk(self.basis.dtype)
        self.lower = operator.lower if self.bulk is None else max(operator.lower, self.bulk.lower)
        self._randomize()
        self.image = operator.new_block(width, self.basis.dtype)

    @property
    def precision(self) -> float:
        """The machine epsilon of the blocks."""
        return float(np.finfo(self.basis.dtype).eps)

    def raise_precision(self, dtype: Any) -> None:
        """Carry on in this precision, unless the blocks have as much."""
        if np.dtype(dtype).itemsize <= self.basis.dtype.itemsize:
            return
        del self.image
        self.basis = self._copy_into(self.operator.new_block(self.basis.shape[1], dtype))
        self.image = self.operator.new_block(self.basis.shape[1], dtype)
        self._holds_residuals = False
        if dtype == np.float64:
            self._sketcher = None

    def release(self, count: int) -> Reals:
        """Return the leading vectors, in single precision or more, and free all else."""
        del self.image
        if self.basis.dtype != np.float16 and self._rotation is None:
            return self.basis[:, :count]
        self.operator.release()
        return self._copy_into(np.empty((self.operator.n, count), np.float32))

    def replace(self, basis: Reals, spare: Reals) -> None:
        """Take a filtered basis, and the other block as room for its image."""
        self.basis, self.image, self._holds_residuals = basis, spare, False

    def recur(self, steps: list[Recurrence]) -> None:
        """Filter the basis by a recurrence, whose first step may come from the residuals."""
        if self._rotation is not None:
            self.replace(self._copy_into(self.image), self.basis)
        if self._holds_residuals:
            self._step_by_residuals(steps[0])
            self.replace(self.image, self.basis)
            steps = steps[1:]
        width = self.basis.shape[1]
        for span in spans(len(steps), _PRODUCTS_PER_CALL // (self.operator.entries * width + 1)):
            self.operator.multiply(self.basis, self.image, *steps[span])
            if len(steps[span]) % 2:
                self.replace(self.image, self.basis)
            self.run.progress.step("eigenvectors")

    def _step_by_residuals(self, step: Recurrence) -> None:
        gaps = self._beside(self.values - step.shift)

        def combine(span: slice) -> None:
            rows = read_rows(self.basis, span) * gaps
            rows += read_rows(self.image, span)
            rows *= step.alpha
            write_rows(self.image, span, rows)

        self._map(combine)

    def rayleigh_ritz(self) -> None:
        """Rotate the basis into the best approximate eigenvectors that it spans.

        The basis is made orthonormal exactly. The image only has to give the projected matrix and
        the residuals, and a sketch of it errs in both by a small share of those residuals.
        """
        self.operator.multiply(self.basis, self.image, PLAIN_PRODUCT)
        whitening = Whitening.of(self._inner_products(self.basis, self.basis), self.basis.dtype)
        projected = None
        if self._sketcher is not None:
            basis, image = self._sketcher(self.basis), self._sketcher(self.image)
            sums = self._inner_products(basis, basis), self._inner_products(basis, image)
            projected = sketched_projection(whitening, *sums)
        self._holds_residuals = projected is None
        if projected is None:
            basis, image = self.basis, self.image
            projected = whitening.applied_to(self._inner_products(basis, image))
        self.values, rotation = ritz_pairs(whitening, projected)
        self.residual_norms = self._rotate_pair(basis, image, self._beside(rotation))
        self._rotation = None if basis is self.basis else self._beside(rotation)
        self._distortions = whitening.distortions(rotation)

    def is_sound(self, count: int, accuracy: float) -> bool:
        """Tell whether the leading vectors are orthonormal, and the other values this accurate.

        Rounding spoils those that a skewed basis holds only as small differences.
        """
        limit = _SOUND_CONDITION * float(np.finfo(self._summed).eps)
        norm = max(self.operator.upper, -self.operator.lower)
        leading, others = self._distortions[:count], self._distortions[count:]
        return bool(leading.max() < limit and others.max() * norm <= max(limit * norm, accuracy))

    @property
    def has_intruder(self) -> bool:
        """Whether a filter has grown a vector from below the guess at the least eigenvalue."""
        if self.bulk is None:
            return False
        # A mixture of vectors from both ends has a middling value, but a long image.
        is_low = self.values - 2 * self.residual_norms < self.bulk.lower
        return bool(
            np.any(is_low & (np.hypot(self.values, self.residual_norms) > -self.bulk.lower))
        )

    def restart(self) -> None:
        """Give up the guess and all that it led to. No filter washes an intruder out soon."""
        self.bulk, self.lower, self._rotation = None, self.operator.lower, None
        self._randomize()
        self._holds_residuals = False

    @property
    def _summed(self) -> Any:
        """The precision of dense algebra on the blocks."""
        return np.promote_types(self.basis.dtype, np.float32)

    def _beside(self, small: Reals) -> Reals:
        return beside(self.basis, small, self._summed)

    def _map(self, function: Callable[[slice], None]) -> None:
        self.run.map_rows(function, self.basis, self._rows_per_task)

    def _copy_into(self, target: Reals) -> Reals:
        """Write as many Ritz vectors as the target has room for."""
        rotation, self._rotation, count = self._rotation, None, target.shape[1]

        def copy(span: slice) -> None:
            rows = read_rows(self.basis, span)
            if rotation is None:
                write_rows(target, span, rows[:, :count])
            elif target.dtype == rows.dtype:
                np.matmul(rows, rotation[:, :count], out=target[span])
            else:
                write_rows(target, span, rows @ rotation[:, :count])

        self._map(copy)
        return target

    def _randomize(self) -> None:
        """Start from the operator's guess, and random columns of about unit length.

        An entry is the product of a random word for its run of rows and an odd one for its place
        there, modulo 2³². That makes columns uncorrelated, takes few draws, and starts every device
        alike.
        """
        (n, width), guess = self.basis.shape, self.operator.guess
        first, places = self._beside(guess / math.sqrt(guess @ guess)), _RUN * width
        words = self.run.rng(0).bit_generator.random_raw((places + n // _RUN) // 2 + 1)
        words = words.view(np.int32)
        by_place, by_run = beside(first, words[:places] | 1), beside(first, words[places:, None])
        step = 1 / (_WORD_DEVIATION * math.sqrt(n))

        def fill(span: slice) -> None:
            runs, skipped = by_run[span.start // _RUN : -(-span.stop // _RUN)], span.start % _RUN
            noise = (runs * by_place).astype(np.float32).reshape(-1, width)
            noise = noise[skipped : skipped + span.stop - span.start]
            noise *= step
            noise[:, 0] = first[span]
            write_rows(self.basis, span, noise)

        self._map(fill)

    def _inner_products(self, left: Reals, right: Reals) -> Floats:
        def partial_sum(span: slice) -> Floats:
            rows = read_rows(left, span)
            return inner_products(rows, rows if right is left else read_rows(right, span))

        return self.run.sum_rows(partial_sum, left, self._rows_per_task)

    def _rotate_pair(self, basis: Reals, image: Reals, rotation: Reals) -> Floats:
        """Rotate a basis, put its residuals in place of its image, and return their lengths."""
        xp, values = namespace(rotation), self._beside(self.values)

        def rotate(span: slice) -> Floats:
            vectors, residuals = (read_rows(block, span) @ rotation for block in (basis, image))
            write_rows(basis, span, vectors)
            vectors *= values
            residuals -= vectors
            write_rows(image, span, residuals)
            return column_sums(xp.square(residuals, out=residuals))

        return np.sqrt(self.run.sum_rows(rotate, basis, self._rows_per_task))
