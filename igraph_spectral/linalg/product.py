"""The hot loop: a sparse matrix times a block of vectors, fused with a three-term recurrence."""

from typing import Any, NamedTuple

import numpy as np

from ..runtime.arrays import Indices, Offsets, Reals
from ..runtime.compilation import inline, kernel
from ..runtime.memory import require_memory
from ..runtime.run import Run
from .csr import row_spans
from .operator import Recurrence
from .simd import LINE_BYTES, add_scaled, aligned_zeros, load, prefetch, scale, store

_ENTRIES_AHEAD = 48  # Fewer leave the loop waiting for memory; more evict rows before their use.
_ROWS_IN_CACHE = 50_000  # A block of fewer rows stays in cache, where prefetching only costs.
_LINES_PER_TASK = 2**17  # Smaller tasks balance the threads better, but each costs a handover.

Terms = tuple[float, float, float]  # A `Recurrence`, as kernels take it.


class SparseRows(NamedTuple):
    """A matrix as compressed rows plus a diagonal, in the precision of the blocks it meets."""

    indptr: Offsets
    indices: Indices
    values: Reals
    diagonal: Reals


def require_room(block_bytes: float, entries: int, what: str, remedy: str) -> None:
    """Refuse blocks of so many bytes in all, unless they fit beside a matrix of `entries`."""
    require_memory(block_bytes + 8 * entries, what, remedy)


def zeros(rows: int, columns: int, dtype: Any) -> Reals:
    """Return a block that `multiply` accepts."""
    return aligned_zeros(rows, columns, dtype)


def resident(matrix: SparseRows) -> SparseRows:
    """Return the matrix as `multiply` takes it."""
    return matrix


def multiply(matrix: SparseRows, block: Reals, out: Reals, step: Recurrence, run: Run) -> None:
    """Apply the step to all rows of `out`, on the run's threads."""
    terms = (float(step.alpha), float(step.shift), float(step.beta))
    run.map(
        lambda span: multiply_rows(matrix, block, out, terms, span.start, span.stop),
        row_spans(matrix.indptr, _LINES_PER_TASK * LINE_BYTES // block.strides[0]),
    )


@kernel
def multiply_rows(
    matrix: SparseRows, block: Reals, out: Reals, terms: Terms, start: int, stop: int
) -> None:
    """Set out ← α (matrix − shift) block + β out on a range of rows, for terms (α, shift, β).

    Both blocks come from `aligned_zeros`. A row is summed in strips of 4, 2 and 1 cache lines.
    """
    lanes, width = LINE_BYTES // block.itemsize, block.shape[1]
    for row in range(start, stop):
        column = 0
        while column + 4 * lanes <= width:
            _multiply_strip(matrix, block, out, terms, row, column, 4)
            column += 4 * lanes
        if column + 2 * lanes <= width:
            _multiply_strip(matrix, block, out, terms, row, column, 2)
            column += 2 * lanes
        if column < width:
            _multiply_strip(matrix, block, out, terms, row, column, 1)


@inline
def _multiply_strip(
    matrix: SparseRows, block: Reals, out: Reals, terms: Terms, row: int, column: int, lines: int
) -> None:
    indptr, indices, values, diagonal = matrix
    alpha, shift, beta = terms
    total = scale(diagonal[row] - shift, load(block, row, column, lines))
    for entry in range(np.uint64(indptr[row]), np.uint64(indptr[row + 1])):
        if block.shape[0] > _ROWS_IN_CACHE:
            ahead = min(np.uint64(entry + _ENTRIES_AHEAD), np.uint64(indices.size - 1))
            for line in range(lines):
                prefetch(block, indices[ahead], column + line * (LINE_BYTES // block.itemsize))
        total = add_scaled(total, values[entry], load(block, indices[entry], column, lines))
    store(out, row, column, add_scaled(scale(alpha, total), beta, load(out, row, column, lines)))
