"""The points that k-means clusters, which are made from the eigenvectors a few rows at a time."""

from typing import Any

import numpy as np

from ..embedding.embedding import Embedding
from ..embedding.scaling import scale_rows
from ..embedding.spectrum import ComponentSpectrum
from ..linalg.dense import all_row_squares
from ..runtime.arrays import Reals
from ..runtime.devices import beside
from ..runtime.run import Run


class Points:
    """Scaled rows in single precision, on a scale that k-means can square.

    Each vector is first multiplied by its eigenvalue to the `power`.

    Attributes
    ----------
    vectors, squares : ndarray
        The eigenvectors, and the squared length of each of their rows.
    """

    def __init__(
        self, part: ComponentSpectrum, embedding: Embedding, scaling: str, power: float, run: Run
    ) -> None:
        values, self.vectors = part.pairs[:2]
        self.squares = all_row_squares(self.vectors, run)
        self._emphasis = None
        if power:
            emphasis = np.abs(values / (np.abs(values).max() or 1.0)) ** power
            self._emphasis = beside(self.vectors, emphasis, self.vectors.dtype)
        network = embedding.conditioned.network
        self._scaling, self._n, self._mass = scaling, network.n, self.squares
        if scaling == "degree":
            mass = network.strength[part.vertices] + embedding.tau
            self._mass = mass / mass.max()
        elif scaling == "unit" and not power:  # The squared lengths are known, and serve as masses.
            self._scaling = "degree"

    def __len__(self) -> int:
        return len(self.vectors)

    def __getitem__(self, rows: Any) -> Reals:
        """Return some points, on the device of the eigenvectors."""
        vectors = self.vectors[rows]
        if self._emphasis is not None:
            vectors = vectors * self._emphasis
        points = scale_rows(vectors, self._scaling, self._mass[rows], self._n)
        return points.astype(np.float32, copy=False)
