"""The hot loop: a sparse matrix times a block of vectors, fused with a three-term recurrence."""

from typing import Any, NamedTuple

import numpy as np

from ..runtime.arrays import Indices, Offsets, Reals
from ..runtime.compilation import inline, uncounted_kernel
from ..runtime.memory import require_memory
from ..runtime.run import Run
from .csr import row_spans
from .operator import Recurrence
from .simd import (
    LINE_BYTES,
    add_scaled,
    aligned_zeros,
    as_stored,
    load,
    opaque,
    prefetch,
    scale,
    store,
    stored_per_line,
    summed_per_line,
)

_ENTRIES_AHEAD = 32  # Fewer leave the loop waiting for memory; more evict rows before their use.
_ROWS_PER_PASS = 1024  # Their entries stay in cache while all strips of the block are summed.
_LINES_PER_TASK = 2**17  # Smaller tasks balance the threads better, but each costs a handover.

Terms = tuple[float, float, float]  # A `Recurrence`, as kernels take it.


class SparseRows(NamedTuple):
    """A matrix as compressed rows plus a diagonal, in the precision of the blocks it meets.

    The diagonal has single precision at least.
    """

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
    arrays = matrix._replace(values=as_stored(matrix.values)), as_stored(block), as_stored(out)
    run.map(
        lambda span: multiply_rows(*arrays, terms, span.start, span.stop),
        row_spans(matrix.indptr, _LINES_PER_TASK * LINE_BYTES // block.strides[0]),
    )


@uncounted_kernel
def multiply_rows(
    matrix: SparseRows, block: Reals, out: Reals, terms: Terms, start: int, stop: int
) -> None:
    """Set out ← α (matrix − shift) block + β out on a range of rows, for terms (α, shift, β).

    Both blocks come from `aligned_zeros`. They are summed in strips of 4, 2 and 1 cache lines.
    """
    lanes, width = summed_per_line(block), block.shape[1]
    for first in range(start, stop, _ROWS_PER_PASS):
        rows, column = (first, min(first + _ROWS_PER_PASS, stop)), 0
        while column + 4 * lanes <= width:
            _multiply_strip(matrix, block, out, terms, rows, column, 4)
            column += 4 * lanes
        if column + 2 * lanes <= width:
            _multiply_strip(matrix, block, out, terms, rows, column, 2)
            column += 2 * lanes
        if column < width:
            _multiply_strip(matrix, block, out, terms, rows, column, 1)


@inline
def _multiply_strip(
    matrix: SparseRows,
    block: Reals,
    out: Reals,
    terms: Terms,
    rows: tuple[int, int],
    column: int,
    lines: int,
) -> None:
    indptr, indices, values, diagonal = matrix
    alpha, shift, beta = terms
    for row in range(np.uint64(rows[0]), np.uint64(rows[1])):
        total = scale(diagonal[row] - shift, load(block, row, column, lines))
        entry, end = np.uint64(indptr[row]), np.uint64(indptr[row + np.uint64(1)])
        lead = np.uint64(min(_ENTRIES_AHEAD, indices.size - np.int64(end)))
        while entry < end:
            for offset in range(0, lines * summed_per_line(block), stored_per_line(block)):
                prefetch(block, np.uint32(indices[entry + lead]), column + offset)
            term = load(block, np.uint32(indices[entry]), column, lines)
            total = add_scaled(total, values[entry], term)
            entry = opaque(entry + np.uint64(1))
        total = add_scaled(scale(alpha, total), beta, load(out, row, column, lines))
        store(out, row, column, total)
