"""The quotient of a matrix by a grouping of its rows and columns."""

from typing import NamedTuple

import numpy as np

from ..runtime.arrays import Floats, Indices, Offsets
from ..runtime.compilation import inline, uncounted_kernel
from .csr import Csr

Index = int | np.uint32  # Unsigned, it spares numba the test for a negative index.


class Tally(NamedTuple):
    """A sparse sum by label: `sums` is zero but for the labels at the front of `labels`."""

    sums: Floats
    labels: Indices


def new_tally(count: int) -> Tally:
    """Return an empty tally for labels below `count`."""
    return Tally(np.zeros(count), np.empty(count + 1, np.int32))


@inline
def tally_row(
    matrix: Csr, row: Index, labels: Indices, tally: Tally, listed: int
) -> tuple[int, float]:
    """Add a row's entries, but for the diagonal, to the sums of their columns' labels.

    Returns the new number of labels listed, and the diagonal entry.
    """
    diagonal = 0.0
    for entry in range(np.uint64(matrix.indptr[row]), np.uint64(matrix.indptr[row + 1])):
        column = np.uint32(matrix.indices[entry])
        if column == row:
            diagonal = matrix.data[entry]
            continue
        label = np.uint32(labels[column])
        before = tally.sums[label]
        # Always written and only sometimes kept: a branch here would be unpredictable.
        tally.labels[np.uint64(listed)] = label
        listed += before == 0
        tally.sums[label] = before + matrix.data[entry]
    return listed, diagonal


def quotient(matrix: Csr, labels: Indices, count: int) -> Csr:
    """Return the `count` × `count` matrix whose entry (a, b) sums the block of labels a and b.

    It takes O(entries + count), and leaves the rows unsorted.
    """
    room = min(matrix.indices.size, count * count)
    blocks = Csr(np.zeros(count + 1, np.int64), np.empty(room, np.int32), np.empty(room))
    ends = np.cumsum(np.bincount(labels, minlength=count))
    _sum_blocks(matrix, labels, ends, np.empty_like(labels), new_tally(count), blocks)
    size = blocks.indptr[-1]
    return Csr(blocks.indptr, blocks.indices[:size], blocks.data[:size])


@uncounted_kernel
def _sum_blocks(
    matrix: Csr, labels: Indices, ends: Offsets, members: Indices, tally: Tally, blocks: Csr
) -> None:
    for row in range(labels.size - 1, -1, -1):  # A counting sort of the rows by label.
        ends[labels[row]] -= 1
        members[ends[labels[row]]] = row
    position = size = 0
    for label in range(ends.size):
        listed, diagonal = 0, 0.0
        while position < members.size and labels[members[position]] == label:
            listed, own = tally_row(matrix, np.uint32(members[position]), labels, tally, listed)
            diagonal += own
            position += 1
        if diagonal > 0:
            tally.labels[listed] = label
            listed += tally.sums[label] == 0
            tally.sums[label] += diagonal
        for index in range(listed):
            other, slot = np.uint32(tally.labels[index]), np.uint64(size + index)
            blocks.indices[slot], blocks.data[slot] = other, tally.sums[other]
            tally.sums[other] = 0.0
        size += listed
        blocks.indptr[label + 1] = size
