"""Row scalings: how eigenvectors become the points that are clustered."""

import math
from collections.abc import Sequence

from ..linalg.dense import row_squares
from ..runtime.arrays import Floats, Reals
from ..runtime.devices import beside, namespace

SCALINGS = ("unit", "none", "degree", "ratio")
MAGNIFYING = ("unit", "ratio")  # They blow short rows up, with their errors.


def scale_rows(
    vectors: Reals, scaling: str, mass: Floats, n: int, firsts: Sequence[int] = (0,)
) -> Reals:
    """Scale some rows of the eigenvectors of a graph of n vertices.

    `mass` is strength + τ for these rows. `firsts` are the columns that lead a component.
    """
    xp = namespace(vectors)
    if scaling == "none":
        return vectors
    if scaling == "ratio":
        # Clipping at ln n, as in Jin (2015), tames rows where the first vector all but vanishes.
        first = xp.abs(vectors[:, list(firsts)]).sum(axis=1, keepdims=True)
        ratios = vectors[:, 1:] / xp.maximum(first, 1e-30)
        bound = math.log(n + 1)
        return ratios.clip(-bound, bound, out=ratios)
    squares = row_squares(vectors) if scaling == "unit" else beside(vectors, mass, vectors.dtype)
    lengths = xp.sqrt(squares)
    return vectors / xp.where(lengths > 0, lengths, 1)[:, None]
