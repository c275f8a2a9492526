"""Row scalings: how eigenvectors become the points that are clustered."""

from collections.abc import Sequence

import numpy as np

from ..runtime.arrays import Floats, Reals

SCALINGS = ("unit", "none", "degree", "ratio")
MAGNIFYING = ("unit", "ratio")  # They blow short rows up, with their errors.


def scale_rows(
    vectors: Reals, scaling: str, mass: Floats, n: int, firsts: Sequence[int] = (0,)
) -> Reals:
    """Scale some rows of the eigenvectors of a graph of n vertices.

    `mass` is strength + τ for these rows. `firsts` are the columns that lead a component.
    """
    if scaling == "none":
        return vectors
    if scaling == "ratio":
        # Clipping at ln n, as in Jin (2015), tames rows where the first vector all but vanishes.
        first = np.abs(vectors[:, list(firsts)]).sum(axis=1, keepdims=True)
        ratios = vectors[:, 1:] / np.maximum(first, 1e-30)
        return ratios.clip(-np.log(n + 1), np.log(n + 1), out=ratios)
    squares = np.einsum("ij,ij->i", vectors, vectors) if scaling == "unit" else mass
    lengths = np.sqrt(squares, dtype=vectors.dtype)
    return vectors / np.where(lengths > 0, lengths, 1)[:, None]
