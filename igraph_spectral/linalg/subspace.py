"""A block of vectors, and its Rayleigh–Ritz step."""

import math
from collections.abc import Callable
from typing import Any

import numpy as np

from ..runtime.arrays import Floats, Reals
from ..runtime.devices import beside, namespace
from ..runtime.run import NUMBERS_PER_TASK, Run
from .dense import column_sums, inner_products
from .half import read_rows, write_rows
from .operator import Operator, Recurrence
from .ritz import Whitening, ritz_pairs, sketched_projection

_WORD_DEVIATION = 2**31 / math.sqrt(3)  # The standard deviation of a random int32.
_SOUND_CONDITION = 1e4  # Of the Gram matrix. Above it, one orthonormalization is not enough.


class Subspace:
    """Two blocks: a basis, and room for its image.

    Attributes
    ----------
    values : ndarray
        The Ritz values θ, leading first.
    residual_norms : ndarray
        The lengths of the residuals M x − θ x.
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

    def shifted_product(self, factor: float, shift: float) -> None:
        """Set image ← factor · (M − shift) basis, from the residuals if they are at hand."""
        if self._rotation is not None:
            self._copy_into(self.basis)
        if not self._holds_residuals:
            self.operator.multiply(self.basis, self.image, Recurrence(factor, shift))
            return
        self._holds_residuals = False
        gaps = self._beside(self.values - shift)

        def combine(span: slice) -> None:
            rows = read_rows(self.basis, span) * gaps
            rows += read_rows(self.image, span)
            rows *= factor
            write_rows(self.image, span, rows)

        self._map(combine)

    def rayleigh_ritz(self) -> None:
        """Rotate the basis into the best approximate eigenvectors that it spans.

        The basis is made orthonormal exactly. The image only has to give the projected matrix and
        the residuals, and a sketch of it errs in both by a small share of those residuals.
        """
        self.operator.multiply(self.basis, self.image)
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
        leading, others = np.split(self._distortions, [count])
        return bool(leading.max() < limit and others.max() * norm <= max(limit * norm, accuracy))

    @property
    def _summed(self) -> Any:
        """The precision of dense algebra on the blocks."""
        return np.promote_types(self.basis.dtype, np.float32)

    def _beside(self, small: Reals) -> Reals:
        return beside(self.basis, small, self._summed)

    def _map(self, function: Callable[[slice], None]) -> None:
        self.run.map_rows(function, self.basis, self._rows_per_task)

    def _copy_into(self, target: Reals) -> Reals:
        """Write as many Ritz vectors as the target has room for. It may be the basis itself."""
        rotation, self._rotation, count = self._rotation, None, target.shape[1]

        def copy(span: slice) -> None:
            rows = read_rows(self.basis, span)
            rows = rows[:, :count] if rotation is None else rows @ rotation[:, :count]
            write_rows(target, span, rows)

        self._map(copy)
        return target

    def _randomize(self) -> None:
        """Start from the operator's guess, and random columns of about unit length.

        An entry is the product of a random word for its row and an odd one for its column, modulo
        2³². That makes columns uncorrelated, takes few draws, and starts every device alike.
        """
        (n, width), guess = self.basis.shape, self.operator.guess
        first = self._beside(guess / np.linalg.norm(guess))
        words = self.run.rng(0).bit_generator.random_raw((n + width + 1) // 2).view(np.int32)
        by_column, by_row = beside(first, words[:width] | 1), beside(first, words[width:, None])
        step = 1 / (_WORD_DEVIATION * math.sqrt(n))

        def fill(span: slice) -> None:
            noise = (by_row[span] * by_column).astype(np.float32)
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
