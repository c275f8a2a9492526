"""Parts of a matrix: some vertices, the entries off the diagonal, or those inside clusters."""

import numpy as np

from ..runtime.arrays import Floats, Indices, Mask, Offsets
from ..runtime.compilation import kernel
from .csr import Csr
from .rows import map_rows


def submatrix(matrix: Csr, vertices: Offsets | Indices) -> Csr:
    """Return the rows and columns of these vertices, in their order."""
    position = np.full(matrix.n, -1, np.int32)
    position[vertices] = np.arange(vertices.size)
    room = int(np.diff(matrix.indptr)[vertices].sum())
    part = Csr(np.zeros(vertices.size + 1, np.int64), np.empty(room, np.int32), np.empty(room))
    size = _copy_among(*matrix, vertices.astype(np.int32), position, *part)
    return Csr(part.indptr, part.indices[:size], part.data[:size])


def without_diagonal(matrix: Csr) -> Csr:
    """Return the matrix without its diagonal: itself, if that is empty."""
    lengths = np.empty(matrix.n, np.int32)
    map_rows(lambda *span: _count_off_diagonal(*matrix[:2], lengths, *span), matrix)
    if lengths.sum() == matrix.indices.size:
        return matrix
    return _marked_entries(matrix, matrix.indices != matrix.rows(), lengths)


def within_labels(matrix: Csr, labels: Indices) -> Csr:
    """Keep the entries whose row and column have the same label."""
    is_kept, lengths = np.empty(matrix.indices.size, bool), np.empty(matrix.n, np.int32)
    map_rows(lambda *span: _mark_within(*matrix[:2], labels, is_kept, lengths, *span), matrix)
    return _marked_entries(matrix, is_kept, lengths)


def _marked_entries(matrix: Csr, is_kept: Mask, lengths: Indices) -> Csr:
    indptr = np.r_[0, np.cumsum(lengths)]
    kept = Csr(indptr, np.empty(indptr[-1], np.int32), np.empty(indptr[-1]))

    def copy(first: int, stop: int) -> None:
        old, new = slice(*matrix.indptr[[first, stop]]), slice(*indptr[[first, stop]])
        _copy_marked(
            matrix.indices[old], matrix.data[old], is_kept[old], kept.indices[new], kept.data[new]
        )

    map_rows(copy, matrix)
    return kept


@kernel
def _copy_among(
    indptr: Offsets,
    indices: Indices,
    data: Floats,
    vertices: Indices,
    position: Indices,
    new_indptr: Offsets,
    new_indices: Indices,
    new_data: Floats,
) -> int:
    size = 0
    for row in range(vertices.size):
        for entry in range(indptr[vertices[row]], indptr[vertices[row] + 1]):
            new_indices[size], new_data[size] = position[indices[entry]], data[entry]
            size += new_indices[size] >= 0
        new_indptr[row + 1] = size
    return size


@kernel
def _mark_within(
    indptr: Offsets,
    indices: Indices,
    labels: Indices,
    is_kept: Mask,
    lengths: Indices,
    first: int,
    stop: int,
) -> None:
    for row in range(first, stop):
        label, length = labels[row], 0
        for entry in range(np.uint64(indptr[row]), np.uint64(indptr[row + 1])):
            is_kept[entry] = is_within = labels[np.uint32(indices[entry])] == label
            length += is_within
        lengths[row] = length


@kernel
def _count_off_diagonal(
    indptr: Offsets, indices: Indices, lengths: Indices, first: int, stop: int
) -> None:
    for row in range(first, stop):
        length = 0
        for entry in range(np.uint64(indptr[row]), np.uint64(indptr[row + 1])):
            length += indices[entry] != row
        lengths[row] = length


@kernel
def _copy_marked(
    indices: Indices, data: Floats, is_kept: Mask, new_indices: Indices, new_data: Floats
) -> None:
    size = 0
    for entry in range(indices.size):
        if size == new_indices.size:
            return
        # Always written and only sometimes kept: a branch here would be unpredictable.
        new_indices[np.uint64(size)], new_data[np.uint64(size)] = indices[entry], data[entry]
        size += is_kept[entry]
