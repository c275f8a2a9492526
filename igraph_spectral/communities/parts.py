"""Which clusters may have parts, told by a few products with the matrix and not by a search.

Take one cluster's modularity matrix, divided by the roots of the degrees. If the cluster is a
random graph, its eigenvalues lie within twice their root mean square (Wigner's semicircle). Parts
that would pay for their labels put one well outside. Chebyshev's recurrence on that interval
never lengthens a vector in the first case, and makes it grow exponentially in the second. All
clusters are tested at once.
"""

from typing import NamedTuple

import numpy as np

from ..graphs.labels import Clusters
from ..linalg.csr import Csr, row_spans
from ..linalg.selection import within_labels
from ..quality.block_model import BlockModel
from ..runtime.arrays import Floats, Indices, Mask, Reals
from ..runtime.compilation import uncounted_kernel
from ..runtime.run import Run

# τ, of the cluster's mean degree. With less, dangling trees pass for parts; with more, hubs do.
_TAU_SHARE = 0.2
# The faintest parts that pay make a vector 1.67 times as long per step, and its start has a share
# of 1/√n in them. So ln n steps bring them level with the rest, and these few make them stand out.
_SPARE_STEPS = 6
_GROWN = 1.5  # In squared length. That of a random cluster's vector stays near a half.
# If the interval reaches this share of the leading eigenvalue, no part could stand out from it.
_BLURRED = 0.8
_DEVIATIONS = 6  # Chance makes no outsider among a billion vertices.


class _Recurrence(NamedTuple):
    """The terms of y ← factor · (A y − degree · mean) − previous y, with A inside clusters."""

    inside: Csr
    labels: Indices
    degree: Floats
    factor: Floats


class Parts(NamedTuple):
    """What the test shows, for each vertex."""

    is_doubted: Mask  # Its cluster does not look like a random graph, or is too sparse to tell.
    has_grown: Mask  # The vector has, in its cluster.
    side: Mask  # Of the cut that the vector then suggests.


def look_for_parts(model: BlockModel, clusters: Clusters, run: Run) -> Parts:
    """Test all clusters."""
    labels, k = clusters.labels, clusters.size
    inside = within_labels(model.matrix, labels)
    degree, sizes = inside.row_sums(), np.bincount(labels)
    volumes = np.maximum(np.bincount(labels, degree), 1e-100)
    mass = degree + (_TAU_SHARE * volumes / sizes)[labels]
    spans = row_spans(inside.indptr, max(2**16, 8 * k))  # Each task has an array of length k.

    def sum_squares(span: slice) -> Floats:
        sums = np.zeros(k)
        _sum_squares(inside, labels, mass, span.start, span.stop, sums)
        return sums

    leading = np.bincount(labels, degree * (degree / mass)) / volumes
    radius = 2 * np.sqrt(np.maximum(run.sum(sum_squares, spans) - leading**2, 1e-4) / sizes)
    recurrence = _Recurrence(inside, labels, degree, 2 / (radius[labels] * mass))

    def step(span: slice) -> Floats:
        sums = np.zeros(k)
        _step(recurrence, means, vector, span.start, span.stop, previous, sums)
        return sums

    vector = run.rng(7).standard_normal(labels.size) / np.sqrt(mass)
    length = np.bincount(labels, mass * vector**2)
    previous, means = np.zeros(labels.size), np.bincount(labels, degree * vector) / volumes
    for done in range(int(np.log(sizes.max())) + _SPARE_STEPS):
        means = run.sum(step, spans) / volumes
        vector, previous = previous, vector
        if done == 0:  # T₁(x) is x, where the recurrence gives 2x.
            vector, means = vector / 2, means / 2
    squares = mass * vector**2
    grown_length = np.bincount(labels, squares)
    # A negative eigenvalue, as between hubs and their leaves, turns the sign at each step.
    keeps_sign = np.bincount(labels, mass * vector * previous) > 0
    has_grown = (grown_length > _GROWN * length) & keeps_sign
    # If the vector has one value on each of two parts, this lies midway, whatever their sizes.
    middle = np.bincount(labels, squares * vector) / (2 * np.maximum(grown_length, 1e-300))
    is_doubted = has_grown | (radius > _BLURRED * leading)
    is_doubted[labels[_are_outsiders(degree / model.unit, model.degrees, labels)]] = True
    has_grown = has_grown[labels]
    return Parts(is_doubted[labels], has_grown, has_grown & (vector > middle[labels]))


def _are_outsiders(inside: Floats, degrees: Floats, labels: Indices) -> Mask:
    """Mark those that keep far fewer edges inside than their cluster does, such as a global hub."""
    share = (np.bincount(labels, inside) / np.maximum(np.bincount(labels, degrees), 1e-300))[labels]
    return share * degrees - inside > _DEVIATIONS * np.sqrt(share * degrees)


@uncounted_kernel
def _sum_squares(
    inside: Csr, labels: Indices, mass: Floats, first: int, stop: int, sums: Floats
) -> None:
    """Sum by cluster the squared entries of the scaled matrix, and so its squared eigenvalues."""
    for row in range(first, stop):
        total, scale = 0.0, 1 / mass[row]
        for entry in range(np.uint64(inside.indptr[row]), np.uint64(inside.indptr[row + 1])):
            weight = inside.data[entry]
            total += weight * scale * (weight / mass[np.uint32(inside.indices[entry])])
        sums[labels[row]] += total


@uncounted_kernel
def _step(
    recurrence: _Recurrence,
    means: Floats,
    vector: Reals,
    first: int,
    stop: int,
    previous: Reals,
    sums: Floats,
) -> None:
    """Overwrite `previous` with the next vector, and sum that by cluster, weighted by degree."""
    inside, labels, degree, factor = recurrence
    for row in range(np.uint32(first), np.uint32(stop)):
        label = np.uint32(labels[row])
        total = -degree[row] * means[label]
        for entry in range(np.uint64(inside.indptr[row]), np.uint64(inside.indptr[row + 1])):
            total += inside.data[entry] * vector[np.uint32(inside.indices[entry])]
        previous[row] = factor[row] * total - previous[row]
        sums[label] += degree[row] * previous[row]
