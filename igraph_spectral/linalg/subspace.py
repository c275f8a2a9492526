"""A block of vectors, and its Rayleigh–Ritz step."""

from collections.abc import Callable

import numpy as np

from ..runtime.arrays import Floats, Reals
from ..runtime.devices import beside, namespace
from ..runtime.run import NUMBERS_PER_TASK, Run, spans
from .dense import column_sums, inner_products
from .operator import Operator, Recurrence

_SOUND_CONDITION = 1e4  # Of the Gram matrix. Above it, one orthonormalization is not enough.


class Subspace:
    """Two blocks: a basis, and room for its image. `rayleigh_ritz` leaves M x − θ x there.

    Attributes
    ----------
    values : ndarray
        The Ritz values θ, leading first.
    residual_norms : ndarray
        The lengths of the residuals.
    is_orthonormal : bool
        False while rounding has left the basis too skewed to be returned.
    """

    values: Floats
    residual_norms: Floats
    is_orthonormal = False
    _holds_residuals = False

    def __init__(self, operator: Operator, width: int, run: Run) -> None:
        self.operator, self.run = operator, run
        self.basis = operator.new_block(width, np.float32)
        self.image = operator.new_block(width, np.float32)
        self._rows_per_task = max(NUMBERS_PER_TASK // width, 4 * width)
        self._randomize()
        self.basis[:, 0] = beside(self.basis, operator.guess / np.linalg.norm(operator.guess))

    @property
    def precision(self) -> float:
        """The machine epsilon of the blocks."""
        return float(np.finfo(self.basis.dtype).eps)

    def use_double_precision(self) -> None:
        """Carry on in float64."""
        if self.basis.dtype == np.float32:
            self.basis = self._in_double_precision(self.basis)
            self.image = self._in_double_precision(self.image)
            self._holds_residuals = False

    def replace(self, basis: Reals, spare: Reals) -> None:
        """Take a filtered basis, and the other block as room for its image."""
        self.basis, self.image, self._holds_residuals = basis, spare, False

    def shifted_product(self, factor: float, shift: float) -> None:
        """Set image ← factor · (M − shift) basis, from the residuals if they are at hand."""
        if not self._holds_residuals:
            self.operator.multiply(self.basis, self.image, Recurrence(factor, shift))
            return
        self._holds_residuals = False
        gaps = self._beside(self.values - shift)

        def combine(span: slice) -> None:
            self.image[span] += self.basis[span] * gaps
            self.image[span] *= factor

        self.run.map_rows(combine, self.basis, self._rows_per_task)

    def rayleigh_ritz(self) -> None:
        """Rotate the basis into the best approximate eigenvectors that it spans."""
        self.operator.multiply(self.basis, self.image)
        gram, projected = self._sum(self._project)
        whitening, condition = _whitening(gram, self.precision)
        values, rotation = np.linalg.eigh(whitening.T @ projected @ whitening)
        self.values = values[::-1]
        rotation, values = self._beside(whitening @ rotation[:, ::-1]), self._beside(self.values)
        squares = self._sum(lambda span: self._rotate(span, rotation, values))
        self.residual_norms = np.sqrt(squares)
        self.is_orthonormal = condition < _SOUND_CONDITION
        self._holds_residuals = True

    def _in_double_precision(self, block: Reals) -> Reals:
        copy = self.operator.new_block(block.shape[1], np.float64)
        copy[:] = block
        return copy

    def _beside(self, small: Floats) -> Reals:
        return beside(self.basis, small, self.basis.dtype)

    def _sum(self, function: Callable[[slice], Floats]) -> Floats:
        return self.run.sum_rows(function, self.basis, self._rows_per_task)

    def _randomize(self) -> None:
        """Draw bytes in main memory: they are quick to send, and start every device alike."""
        noise = np.empty(self.basis.shape, np.int8)

        def draw(span: slice) -> None:
            words = noise[span].reshape(-1).view(np.uint64)
            words[:] = self.run.rng(0, span.start).bit_generator.random_raw(words.size)

        def centre(span: slice) -> None:
            bytes_, part = beside(self.basis, noise[span]), self.basis[span]
            namespace(part).add(bytes_, np.float32(0.5), out=part)

        self.run.map(draw, spans(len(noise), self._rows_per_task))
        self.run.map_rows(centre, self.basis, self._rows_per_task)

    def _project(self, span: slice) -> Floats:
        basis, image = self.basis[span], self.image[span]
        return np.array([inner_products(basis, basis), inner_products(basis, image)])

    def _rotate(self, span: slice, rotation: Reals, values: Reals) -> Floats:
        xp = namespace(rotation)
        basis, residuals = self.basis[span] @ rotation, self.image[span] @ rotation
        self.basis[span] = basis
        basis *= values
        return column_sums(
            xp.square(xp.subtract(residuals, basis, out=self.image[span]), out=basis)
        )


def _whitening(gram: Floats, precision: float) -> tuple[Floats, float]:
    """Return W with Wᵀ G W = I, and the condition of G with its columns balanced.

    Directions lost to rounding are blown up from the noise, so the block keeps its width.
    """
    balance = 1 / np.sqrt(np.maximum(gram.diagonal(), np.finfo(np.float32).tiny))
    values, vectors = np.linalg.eigh(gram * balance * balance[:, None])
    values = np.maximum(values, precision * values[-1])
    return balance[:, None] * vectors / np.sqrt(values), values[-1] / values[0]
