"""The quotient of a matrix by a grouping of its rows and columns."""

import numpy as np

from ..runtime.arrays import Indices
from .csr import Csr, from_entries


def quotient(matrix: Csr, labels: Indices, count: int) -> Csr:
    """Return the `count` × `count` matrix whose entry (a, b) sums the block of labels a and b."""
    rows = np.repeat(labels, np.diff(matrix.indptr))
    return from_entries(count, rows, labels[matrix.indices], matrix.data, mirror=False)
