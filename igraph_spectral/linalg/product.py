"""The hot loop: a sparse matrix times a block of vectors, fused with a three-term recurrence."""

from functools import partial
from typing import Any, NamedTuple

import numpy as np

from ..runtime.arrays import Floats, Indices, Offsets, Reals
from ..runtime.atomics import fetch_add
from ..runtime.branchless import opaque
from ..runtime.compilation import inline, uncounted_inline, uncounted_kernel
from ..runtime.memory import require_memory
from ..runtime.simd import (
    LINE_BYTES,
    add_scaled,
    aligned_zeros,
    as_stored,
    load,
    prefetch,
    scale,
    store,
    stored_per_line,
    summed_per_line,
)
from ..runtime.team import await_value, team_size, work_as_team
from .operator import Recurrence
from .passes import MOST_TASKS

_ENTRIES_AHEAD = 32  # Fewer leave the loop waiting for memory; more evict rows before their use.
_LINES_PER_STRIP = 4  # More sums would not fit the registers.
_LINES_PER_TASK = 2**14  # Smaller tasks balance the threads better, but each has to be claimed.
_LINES_PER_READ = 2  # A team's work is counted in reads that take so much longer.
_FINISHED, _ARRIVED = 0, 1  # The team's counters. The first runs up to 0.

Terms = tuple[float, float, float]  # A `Recurrence`, as kernels take it.


class SparseRows(NamedTuple):
    """A matrix as compressed rows plus a diagonal, in the precision of the blocks it meets.

    The diagonal has single precision at least.
    """

    indptr: Offsets
    indices: Indices
    values: Reals
    diagonal: Reals


def require_room(block_bytes: float, n: int, entries: int, what: str, remedy: str) -> None:
    """Refuse blocks of so many bytes in all, unless they fit beside a matrix of `entries`."""
    require_memory(block_bytes + 8 * entries, what, remedy)


def zeros(rows: int, columns: int, dtype: Any) -> Reals:
    """Return a block that `multiply` accepts."""
    return aligned_zeros(rows, columns, dtype)


def staging(size: int, dtype: Any) -> np.ndarray:
    """Return an empty array in main memory, for the entries that `resident` will be given."""
    return np.empty(size, dtype)


def resident(matrix: SparseRows) -> SparseRows:
    """Return the matrix as `multiply` takes it."""
    return matrix


def multiply(matrix: SparseRows, block: Reals, out: Reals, *steps: Recurrence) -> None:
    """Apply the steps to `out` and `block` in turn, on the threads of the current run."""
    matrix = SparseRows(*matrix[:2], as_stored(matrix.values), matrix.diagonal)
    blocks, terms = (as_stored(block), as_stored(out)), np.array(steps, float)
    strip = _LINES_PER_STRIP * LINE_BYTES // max(block.itemsize, 4)
    lines = matrix.indices.size * -(-min(strip, block.shape[1]) * block.itemsize // LINE_BYTES)
    work = lines // _LINES_PER_READ
    team = team_size(work)
    tasks = 1 if team == 1 else min(lines // _LINES_PER_TASK, MOST_TASKS) // team + 1
    # One strip of a wide block stays in cache where the whole would not, so strips go one by one.
    for column in range(0, block.shape[1], strip):
        board = np.zeros((len(steps), team + 1, LINE_BYTES // 8), np.int64)
        board[:, team, _FINISHED] = -team * tasks
        work_as_team(partial(multiply_rows, matrix, blocks, terms, column, tasks, board), work)


@uncounted_kernel
def multiply_rows(
    matrix: SparseRows,
    blocks: tuple[Reals, Reals],
    steps: Floats,
    column: int,
    tasks: int,
    board: Offsets,
) -> None:
    """As one of a team, set out ← α (matrix − shift) block + β out for each step (α, shift, β).

    It covers the strip that starts at `column`. Both blocks come from `aligned_zeros`.

    The rows fall into a share of `tasks` for each member, who does its own before it helps others.
    Rows that changed hands at every step would cost more than a second core gains. For each step,
    the board has a cache line per share that counts the tasks taken, and one for the whole team.
    """
    lanes, team = summed_per_line(blocks[0]), board.shape[1] - 1
    lines, member = (blocks[0].shape[1] - column) // lanes, fetch_add(board[0, team], _ARRIVED, 1)
    for step in range(len(steps)):
        block, out = blocks[step % 2], blocks[1 - step % 2]
        terms, finished = (steps[step, 0], steps[step, 1], steps[step, 2]), 0
        for turn in range(team):
            share = (member + turn) % team
            while True:
                task = fetch_add(board[step, share], 0, 1)
                if task >= tasks:
                    break
                task += share * tasks
                rows = (
                    _first_row(matrix.indptr, task, team * tasks),
                    _first_row(matrix.indptr, task + 1, team * tasks),
                )
                if lines >= _LINES_PER_STRIP:
                    _multiply_strip(matrix, block, out, terms, rows, column, _LINES_PER_STRIP)
                elif lines >= 2:
                    _multiply_strip(matrix, block, out, terms, rows, column, 2)
                if lines < _LINES_PER_STRIP and lines % 2:
                    last = column + (lines - 1) * lanes
                    _multiply_strip(matrix, block, out, terms, rows, last, 1)
                finished += 1
        fetch_add(board[step, team], _FINISHED, finished)
        await_value(board[step, team], _FINISHED)


@uncounted_inline
def _first_row(indptr: Offsets, task: int, tasks: int) -> int:
    """Share out the rows and entries evenly."""
    low, high = 0, indptr.size - 1
    mark = (indptr[high] + high) * task // tasks
    while low < high:
        middle = (low + high) // 2
        low, high = (middle + 1, high) if indptr[middle] + middle < mark else (low, middle)
    return low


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
        lead = np.uint64(min(_ENTRIES_AHEAD, indices.size - int(indptr[row + np.uint64(1)])))
        while entry < end:
            for offset in range(0, lines * summed_per_line(block), stored_per_line(block)):
                prefetch(block, np.uint32(indices[entry + lead]), column + offset)
            term = load(block, np.uint32(indices[entry]), column, lines)
            total = add_scaled(total, values[entry], term)
            entry = opaque(entry + np.uint64(1))
        total = add_scaled(scale(alpha, total), beta, load(out, row, column, lines))
        store(out, row, column, total)
