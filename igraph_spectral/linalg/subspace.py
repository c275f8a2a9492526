"""A block of vectors, and its Rayleigh–Ritz step."""

import numpy as np

from ..runtime.arrays import Floats, Reals
from ..runtime.run import NUMBERS_PER_TASK, Run, spans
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
        self._spans = spans(operator.n, max(NUMBERS_PER_TASK // width, 4 * width))
        run.map(self._randomize, self._spans)
        self.basis[:, 0] = operator.guess / np.linalg.norm(operator.guess)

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
        gaps = (self.values - shift).astype(self.basis.dtype)

        def combine(span: slice) -> None:
            self.image[span] += self.basis[span] * gaps
            self.image[span] *= factor

        self.run.map(combine, self._spans)

    def rayleigh_ritz(self) -> None:
        """Rotate the basis into the best approximate eigenvectors that it spans."""
        self.operator.multiply(self.basis, self.image)
        gram, projected = self.run.sum(self._project, self._spans)
        whitening, condition = _whitening(gram, self.precision)
        values, rotation = np.linalg.eigh(whitening.T @ projected @ whitening)
        self.values = values[::-1]
        rotation = (whitening @ rotation[:, ::-1]).astype(self.basis.dtype)
        squares = self.run.sum(lambda span: self._rotate(span, rotation), self._spans)
        self.residual_norms = np.sqrt(squares)
        self.is_orthonormal = condition < _SOUND_CONDITION
        self._holds_residuals = True

    def _in_double_precision(self, block: Reals) -> Reals:
        copy = self.operator.new_block(block.shape[1], np.float64)
        copy[:] = block
        return copy

    def _randomize(self, span: slice) -> None:
        part = self.basis[span]
        noise = self.run.rng(0, span.start).bit_generator.random_raw(part.size // 8).view(np.int8)
        np.add(noise.reshape(part.shape), np.float32(0.5), out=part)

    def _project(self, span: slice) -> Floats:
        basis, image = self.basis[span], self.image[span]
        return np.array([basis.T @ basis, basis.T @ image], np.float64)

    def _rotate(self, span: slice, rotation: Reals) -> Floats:
        basis, residuals = self.basis[span] @ rotation, self.image[span] @ rotation
        self.basis[span] = basis
        basis *= self.values.astype(basis.dtype)
        residuals = np.subtract(residuals, basis, out=self.image[span])
        return np.einsum("ij,ij->j", residuals, residuals).astype(np.float64)


def _whitening(gram: Floats, precision: float) -> tuple[Floats, float]:
    """Return W with Wᵀ G W = I, and the condition of G with its columns balanced.

    Directions lost to rounding are blown up from the noise, so the block keeps its width.
    """
    balance = 1 / np.sqrt(np.maximum(gram.diagonal(), np.finfo(np.float32).tiny))
    values, vectors = np.linalg.eigh(gram * balance * balance[:, None])
    values = np.maximum(values, precision * values[-1])
    return balance[:, None] * vectors / np.sqrt(values), values[-1] / values[0]
