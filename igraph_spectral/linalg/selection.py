"""Parts of a matrix: some vertices, the entries off the diagonal, or those inside clusters."""

import numpy as np

from ..runtime.arrays import Floats, Indices, Offsets
from ..runtime.compilation import kernel
from ..runtime.run import Run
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


def without_diagonal(matrix: Csr, run: Run | None = None) -> Csr:
    """Return the matrix without its diagonal: itself, if that is empty."""
    lengths = np.empty(matrix.n, np.int32)
    map_rows(lambda *span: _count_off_diagonal(*matrix[:2], lengths, *span), matrix, run)
    if (size := lengths.sum()) == matrix.indices.size:
        return matrix
    kept = Csr(np.r_[0, np.cumsum(lengths)], np.empty(size, np.int32), np.empty(size))
    map_rows(lambda *span: _copy_off_diagonal(*matrix, *kept, *span), matrix, run)
    return kept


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
def _count_off_diagonal(
    indptr: Offsets, indices: Indices, lengths: Indices, first: int, stop: int
) -> None:
    for row in range(first, stop):
        length = 0
        for entry in range(np.uint64(indptr[row]), np.uint64(indptr[row + 1])):
            length += indices[entry] != row
        lengths[row] = length


@kernel
def _copy_off_diagonal(
    indptr: Offsets,
    indices: Indices,
    data: Floats,
    new_indptr: Offsets,
    new_indices: Indices,
    new_data: Floats,
    first: int,
    stop: int,
) -> None:
    size = new_indptr[first]
    for row in range(first, stop):
        for entry in range(np.uint64(indptr[row]), np.uint64(indptr[row + 1])):
            if indices[entry] != row:
                slot = np.uint64(size)
                new_indices[slot], new_data[slot] = indices[entry], data[entry]
                size += 1
