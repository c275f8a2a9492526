"""Parts of a matrix: some vertices, the entries off the diagonal, or those inside clusters."""

import numpy as np

from ..runtime.arrays import Floats, Indices, Offsets
from ..runtime.compilation import kernel
from .csr import Csr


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
    rows, entries = np.empty(matrix.n, np.int32), np.empty(matrix.n, np.int64)
    count = _find_diagonal(matrix.indptr, matrix.indices, rows, entries)
    if not count:
        return matrix
    indptr = matrix.indptr - np.searchsorted(rows[:count], np.arange(matrix.n + 1))
    loops = entries[:count]
    return Csr(indptr, np.delete(matrix.indices, loops), np.delete(matrix.data, loops))


def within_labels(matrix: Csr, labels: Indices) -> Csr:
    """Keep the entries whose row and column have the same label."""
    kept = Csr(
        np.zeros_like(matrix.indptr), np.empty_like(matrix.indices), np.empty_like(matrix.data)
    )
    size = _copy_within(*matrix, labels, *kept)
    return Csr(kept.indptr, kept.indices[:size], kept.data[:size])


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
def _copy_within(
    indptr: Offsets,
    indices: Indices,
    data: Floats,
    labels: Indices,
    new_indptr: Offsets,
    new_indices: Indices,
    new_data: Floats,
) -> int:
    size = 0
    for row in range(labels.size):
        for entry in range(np.uint64(indptr[row]), np.uint64(indptr[row + 1])):
            new_indices[np.uint64(size)], new_data[np.uint64(size)] = indices[entry], data[entry]
            size += labels[np.uint32(indices[entry])] == labels[row]
        new_indptr[row + 1] = size
    return size


@kernel
def _find_diagonal(indptr: Offsets, indices: Indices, rows: Indices, entries: Offsets) -> int:
    count = 0
    for row in range(rows.size):
        for entry in range(np.uint64(indptr[row]), np.uint64(indptr[row + 1])):
            if indices[entry] == row:
                rows[count], entries[count] = row, entry
                count += 1
    return count
