"""The compressed sparse rows that all kernels read, and how to build them from entries."""

from itertools import pairwise
from typing import NamedTuple

import numpy as np

from ..runtime.arrays import Floats, Indices, Offsets
from ..runtime.compilation import inline, kernel
from ..runtime.run import NUMBERS_PER_TASK, current_run, spans
from ..runtime.simd import prefetch_item
from .passes import MOST_TASKS, converted

MAX_VERTICES = 2**31 - 1
# From so many entries, equal ones are stored once. Kernels are compiled anew for such an array,
# which only that much memory repays.
_MANY_ENTRIES = 2**26
_ROWS_AHEAD = 6  # Fewer leave the loop waiting for memory; more evict rows before their use.


class Csr(NamedTuple):
    """A square matrix with no entry repeated. Never written to.

    Its entries are positive, except where a function says that it takes signs.
    """

    indptr: Offsets
    indices: Indices
    data: Floats

    @property
    def n(self) -> int:
        """The number of rows."""
        return self.indptr.size - 1

    @property
    def is_pattern(self) -> bool:
        """Whether the entries come from `ones`. Other entries may all be 1 too."""
        return isinstance(self.data.base, _Ones)

    @property
    def is_signed(self) -> bool:
        """Whether some entry is negative. It takes a pass over them."""
        return not self.is_pattern and bool(self.data.min(initial=0) < 0)

    def absolute(self) -> "Csr":
        """Return the matrix without its signs."""
        return self._replace(data=np.abs(self.data)) if self.is_signed else self

    def signs(self) -> "Csr":
        """Return the matrix with every entry set to 1 or −1."""
        return self._replace(data=np.sign(self.data)) if self.is_signed else self.pattern()

    def pattern(self) -> "Csr":
        """Return the matrix with every entry set to 1."""
        return self._replace(data=ones(self.indices.size))

    def weighted(self) -> "Csr":
        """Return the matrix, with ones for entries if it was built with empty `data`."""
        return self if self.data.size else self.pattern()

    def rows(self) -> Indices:
        """Return the row of each entry."""
        return entry_rows(self.indptr)

    def row_sums(self) -> Floats:
        """Return the sum of each row."""
        if self.is_pattern:
            return np.subtract(self.indptr[1:], self.indptr[:-1], dtype=np.float64)
        sums = np.empty(self.n)
        current_run().map(
            lambda span: _sum_rows(self.indptr[span.start :], self.data, sums[span]),
            row_spans(self.indptr),
        )
        return sums


class _Ones(np.ndarray):
    """Owns the entries of an unweighted matrix, and so tells them from others without a pass."""


def ones(size: int) -> Floats:
    """Return the entries of an unweighted matrix, which must not be written to."""
    if size >= _MANY_ENTRIES:
        return np.broadcast_to(1.0, size)
    return converted(np.broadcast_to(1.0, size), np.float64, _Ones).view(np.ndarray)


def entry_rows(indptr: Offsets) -> Indices:
    """Return the row of each entry."""
    return np.repeat(np.arange(indptr.size - 1, dtype=np.int32), np.diff(indptr))


def row_spans(indptr: Offsets, entries: int = 2**17) -> list[slice]:
    """Cut the rows into tasks of about `entries` entries, and into no more than are useful."""
    n, size = indptr.size - 1, int(indptr[-1])
    tasks = min(size // max(entries, 1) + 1, MOST_TASKS)
    if tasks == 1:
        return [slice(0, n)]
    cuts = indptr.searchsorted([task * (size // tasks) for task in range(tasks)]).tolist()
    return [slice(start, stop) for start, stop in pairwise([*cuts, n])]


def from_entries(n: int, rows: Indices, columns: Indices, values: Floats, *, mirror: bool) -> Csr:
    """Sum entries into a matrix with sorted rows; with `mirror`, add its transpose.

    Empty `values` stand for ones. Two counting sorts, by column and then by row, take O(entries).
    """
    by_column = sort_by_key(n, columns, rows, values, mirror)
    if mirror and is_sorted(by_column):  # As from a sorted edge list.
        return by_column.weighted()
    matrix = sort_by_key(n, by_column.indices, by_column.rows(), by_column.data, False)
    del by_column
    if is_sorted(matrix):
        return matrix.weighted()
    indptr, indices, data = matrix if values.size else (*matrix[:2], np.ones(matrix.indices.size))
    size = _merge_repeats(indptr, indices, data)
    return Csr(indptr, indices[:size], data[:size])


def sort_by_key(n: int, keys: Indices, others: Indices, values: Floats, mirror: bool) -> Csr:
    """Make a row of each key. The sort is stable, so the number of tasks changes nothing."""
    run, size = current_run(), keys.size * (2 if mirror else 1)
    # Each task counts all n keys for itself.
    count = max(1, min(run.threads, size // max(2 * n, NUMBERS_PER_TASK // 2)))
    parts, cursors = spans(keys.size, -(-keys.size // count)), np.zeros((count, n), np.int64)
    tasks = [(keys[p], others[p], mirror, cursors[i], values[p]) for i, p in enumerate(parts)]
    run.map(lambda task: _count(*task[:4]), tasks)
    matrix = Csr(
        np.empty(n + 1, np.int64), np.empty(size, np.int32), np.empty(size if values.size else 0)
    )
    _counts_to_cursors(cursors, matrix.indptr)
    run.map(lambda task: _bucket(*task, *matrix[1:]), tasks)
    return matrix


def is_sorted(matrix: Csr) -> bool:
    """Tell whether the columns of each row rise, with none repeated."""
    indptr, indices, _ = matrix
    return all(
        current_run().map(
            lambda span: _is_sorted(indptr[span.start : span.stop + 1], indices),
            row_spans(indptr, 2 * NUMBERS_PER_TASK),
        )
    )


@kernel
def _is_sorted(indptr: Offsets, indices: Indices) -> bool:
    """Count falls over all entries, which vectorizes, and take off those between two rows."""
    entries, falls = indices[indptr[0] : indptr[-1]], 0
    for entry in range(entries.size - 1):
        falls += entries[entry + 1] <= entries[entry]
    for row in range(1, indptr.size - 1):
        if indptr[0] < indptr[row] < indptr[row + 1]:
            falls -= indices[indptr[row]] <= indices[indptr[row] - 1]
    return falls == 0


@inline
def prefetch_row(
    indptr: Offsets, values: np.ndarray, queue: Indices, position: int, stop: int
) -> None:
    """Start fetching the values of a row that comes soon in `queue[position:stop]`."""
    prefetch_item(indptr, queue[min(position + 2 * _ROWS_AHEAD, stop - 1)])
    row = queue[min(position + _ROWS_AHEAD, stop - 1)]
    if indptr[row] < indptr[row + 1]:
        prefetch_item(values, indptr[row])
        prefetch_item(values, (indptr[row] + indptr[row + 1]) // 2)
        prefetch_item(values, indptr[row + 1] - 1)


@kernel
def _count(keys: Indices, others: Indices, mirror: bool, counts: Offsets) -> None:
    for entry in range(keys.size):
        counts[np.uint32(keys[entry])] += 1
        if mirror:
            counts[np.uint32(others[entry])] += 1


@kernel
def _counts_to_cursors(counts: Offsets, indptr: Offsets) -> None:
    """Replace each task's count of each key by the slot of its first such entry."""
    indptr[0] = slot = 0
    for key in range(counts.shape[1]):
        for task in range(counts.shape[0]):
            counts[task, key], slot = slot, slot + counts[task, key]
        indptr[key + 1] = slot


@kernel
def _bucket(
    keys: Indices,
    others: Indices,
    mirror: bool,
    cursor: Offsets,
    values: Floats,
    indices: Indices,
    data: Floats,
) -> None:
    for entry in range(keys.size):
        key, other = np.uint32(keys[entry]), np.uint32(others[entry])
        for _ in range(2 if mirror else 1):
            slot = np.uint64(cursor[key])
            cursor[key] += 1
            indices[slot] = other
            if values.size:
                data[slot] = values[entry]
            key, other = other, key


@kernel
def _merge_repeats(indptr: Offsets, indices: Indices, data: Floats) -> int:
    """Add up neighbouring entries of one column, in place, and return how many are left."""
    kept = start = 0
    for row in range(indptr.size - 1):
        stop, previous = indptr[row + 1], -1
        for entry in range(start, stop):
            if indices[entry] == previous:
                data[kept - 1] += data[entry]
                continue
            previous = indices[entry]
            if kept != entry:
                indices[kept], data[kept] = previous, data[entry]
            kept += 1
        start, indptr[row + 1] = stop, kept
    return kept


@kernel
def _sum_rows(indptr: Offsets, data: Floats, sums: Floats) -> None:
    for row in range(sums.size):
        total = 0.0
        for entry in range(np.uint64(indptr[row]), np.uint64(indptr[row + 1])):
            total += data[entry]
        sums[row] = total
