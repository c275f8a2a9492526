"""The points that k-means clusters, which are made from the eigenvectors a few rows at a time."""

from typing import Any

import numpy as np

from ..embedding.scaling import scale_rows
from ..linalg.dense import all_row_squares
from ..linalg.eigensolver import Eigenpairs
from ..runtime.arrays import Floats, Reals
from ..runtime.devices import beside
from ..runtime.run import Run


class Points:
    """Scaled rows in single precision, on a scale that k-means can square.

    Each vector is first multiplied by its eigenvalue to the `power`. `mass` is strength + τ for
    each row, in a graph of n vertices.

    Attributes
    ----------
    vectors, squares : ndarray
        The eigenvectors, and the squared length of each of their rows.
    """

    def __init__(
        self, pairs: Eigenpairs, mass: Floats, n: int, scaling: str, power: float, run: Run
    ) -> None:
        values, self.vectors = pairs[:2]
        self.squares = all_row_squares(self.vectors, run)
        self._emphasis = None
        if power:
            emphasis = np.abs(values / (np.abs(values).max() or 1.0)) ** power
            self._emphasis = beside(self.vectors, emphasis, self.vectors.dtype)
        self._scaling, self._n = scaling, n
        if scaling == "unit" and not power:  # The lengths to divide by are known.
            self._scaling, self._mass = "degree", self.squares
        else:
            self._mass = mass / mass.max()

    def __len__(self) -> int:
        return len(self.vectors)

    def __getitem__(self, rows: Any) -> Reals:
        """Return some points, on the device of the eigenvectors."""
        vectors = self.vectors[rows]
        if self._emphasis is not None:
            vectors = vectors * self._emphasis
        points = scale_rows(vectors, self._scaling, self._mass[rows], self._n)
        return points.astype(np.float32, copy=False)
