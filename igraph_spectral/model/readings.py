"""Read weights as counts of edges."""

from functools import partial

import numpy as np

from ..graphs.conditioning import self_weighted_mean
from ..graphs.matrices import to_scipy
from ..linalg.csr import Csr
from ..linalg.passes import extremes
from ..linalg.rows import map_rows, scale_by_ends
from ..linalg.selection import entries_where
from ..runtime.arrays import Floats
from ..runtime.compilation import kernel

# Weights may be counts, or vary far more than counts do, or be nothing but noise.
POWERS = (1.0, 0.5, 0.0)
# A vertex that links to under a third of the others is not worth a copy of the weights.
_HARDLY_A_HUB = 0.9
TOKEN = 1e-6  # Of a hostile count: enough to keep a path, and too little to weigh.
_LIGHTEST = 1e-60  # Of the heaviest. Lighter weights would underflow when scaled and squared.


def distinct_powers(matrix: Csr) -> tuple[float, ...]:
    """Return the powers of the weights that read differently."""
    lightest, heaviest = extremes(matrix.absolute().data)
    return POWERS if lightest < heaviest else POWERS[:1]


def read_as_counts(matrix: Csr, power: float) -> Csr:
    """Raise a loop-free symmetric matrix to a power, and scale each edge by its two ends.

    A degree-corrected model absorbs factors of the ends, so the groups stay what they were.
    """
    lightest, heaviest = extremes(matrix.data)
    if not matrix.data.size:
        return matrix
    if lightest < 0:
        sizes = read_as_counts(matrix.absolute(), power)
        return matrix._replace(data=np.copysign(sizes.data, matrix.data))
    factors = _hub_factors(np.diff(matrix.indptr))
    if lightest < heaviest and power:
        shares = matrix.data / heaviest
        np.maximum(shares, _LIGHTEST, out=shares)
        shares **= power
        matrix = matrix._replace(data=shares)
        factors = factors * _levelling_factors(matrix)
    else:
        matrix = matrix if lightest == heaviest == 1 else matrix.pattern()
        if factors.min() > _HARDLY_A_HUB:
            return matrix
    counts = scale_by_ends(matrix, factors)
    np.divide(counts.data, self_weighted_mean(counts.data), out=counts.data)
    return counts


def by_sign(counts: Csr) -> tuple[Csr, Csr]:
    """Return the friends, with a token for each foe, and the sizes of the foes."""
    foes = entries_where(counts, counts.data < 0).absolute()
    return counts._replace(data=np.maximum(counts.data, -TOKEN * counts.data)), foes


def _hub_factors(degrees: np.ndarray) -> Floats:
    """Discount a vertex as far as it links to everyone: such an edge says nothing of its ends."""
    unlinked = 1 - (degrees / max(np.count_nonzero(degrees), degrees.max() + 1)) ** 2
    return np.minimum(unlinked / np.median(unlinked[degrees > 0]), 1)


def _levelling_factors(matrix: Csr) -> Floats:
    """Make each vertex's typical edge, Σw² / Σw, count as one, or its neighbours' if that is more.

    No heavy edge then outweighs a group, and a region of light edges counts like any other.
    """
    typical = np.ones(matrix.n)
    map_rows(partial(_typical_weights, matrix, typical), matrix)
    around = to_scipy(matrix) @ typical / np.maximum(matrix.row_sums(), 1e-300)
    return np.maximum(typical, around) ** -0.5


@kernel
def _typical_weights(matrix: Csr, typical: Floats, first: int, stop: int) -> None:
    for row in range(first, stop):
        total = squares = 0.0
        for entry in range(np.uint64(matrix.indptr[row]), np.uint64(matrix.indptr[row + 1])):
            total += matrix.data[entry]
            squares += matrix.data[entry] ** 2
        if total:
            typical[row] = squares / total
