"""The compressed sparse rows that all kernels read, and how to build them from entries."""

from itertools import pairwise
from typing import NamedTuple

import numpy as np

from ..runtime.arrays import Floats, Indices, Offsets
from ..runtime.compilation import inline, kernel
from .simd import prefetch_item

MAX_VERTICES = 2**31 - 1
_MOST_TASKS = 64  # Enough for any number of cores; each further task costs a handover.
_ROWS_AHEAD = 6  # Fewer leave the loop waiting for memory; more evict rows before their use.


class Csr(NamedTuple):
    """A square matrix with positive entries, none of them repeated. Never written to."""

    indptr: Offsets
    indices: Indices
    data: Floats

    @property
    def n(self) -> int:
        """The number of rows."""
        return self.indptr.size - 1

    def pattern(self) -> "Csr":
        """Return the matrix with every entry set to 1."""
        return self._replace(data=np.ones(self.data.size))

    def rows(self) -> Indices:
        """Return the row of each entry."""
        return entry_rows(self.indptr)

    def row_sums(self) -> Floats:
        """Return the sum of each row."""
        sums = np.empty(self.n)
        _sum_rows(self.indptr, self.data, sums)
        return sums


def entry_rows(indptr: Offsets) -> Indices:
    """Return the row of each entry."""
    return np.repeat(np.arange(indptr.size - 1, dtype=np.int32), np.diff(indptr))


def row_spans(indptr: Offsets, entries: int = 2**17) -> list[slice]:
    """Cut the rows into tasks of about `entries` entries, and into no more than are useful."""
    n, tasks = indptr.size - 1, min(int(indptr[-1]) // max(entries, 1) + 1, _MOST_TASKS)
    if tasks == 1:
        return [slice(0, n)]
    cuts = np.searchsorted(indptr, np.arange(tasks) * (indptr[-1] // tasks)).tolist()
    return [slice(start, stop) for start, stop in pairwise([*cuts, n])]


def from_entries(n: int, rows: Indices, columns: Indices, values: Floats, *, mirror: bool) -> Csr:
    """Sum entries into a matrix with sorted rows; with `mirror`, add its transpose.

    Empty `values` stand for ones. Two counting sorts, by column and then by row, take O(entries).
    """
    size = rows.size * (2 if mirror else 1)
    stored = size if values.size else 0
    by_column = Csr(_offsets(n, columns, rows, mirror), np.empty(size, np.int32), np.empty(stored))
    _bucket(columns, rows, values, mirror, by_column.indptr[:-1].copy(), *by_column[1:])

    if mirror and is_sorted(by_column.indptr, by_column.indices):  # As from a sorted edge list.
        return by_column if stored else by_column._replace(data=np.ones(size))

    indptr = by_column.indptr if mirror else _offsets(n, rows, columns, mirror)
    indices = np.empty(size, np.int32)
    data = np.empty(size) if stored else np.ones(size)
    _transpose(*by_column, indptr[:-1].copy(), indices, data)
    size = _merge_repeats(indptr, indices, data)
    return Csr(indptr, indices[:size], data[:size])


def _offsets(n: int, keys: Indices, others: Indices, mirror: bool) -> Offsets:
    counts = np.zeros(n + 1, np.int64)
    _count(keys, counts[1:])
    if mirror:
        _count(others, counts[1:])
    return np.cumsum(counts, out=counts)


@kernel
def is_sorted(indptr: Offsets, indices: Indices) -> bool:
    """Tell whether the columns of each row rise, with none repeated."""
    for row in range(indptr.size - 1):
        for entry in range(indptr[row] + 1, indptr[row + 1]):
            if indices[entry] <= indices[entry - 1]:
                return False
    return True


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
def _count(keys: Indices, counts: Offsets) -> None:
    for key in keys:
        counts[key] += 1


@kernel
def _bucket(
    keys: Indices,
    others: Indices,
    values: Floats,
    mirror: bool,
    cursor: Offsets,
    indices: Indices,
    data: Floats,
) -> None:
    for entry in range(keys.size):
        key, other = keys[entry], others[entry]
        for _ in range(2 if mirror else 1):
            slot = cursor[key]
            cursor[key] = slot + 1
            indices[slot] = other
            if values.size:
                data[slot] = values[entry]
            key, other = other, key


@kernel
def _transpose(
    indptr: Offsets,
    indices: Indices,
    data: Floats,
    cursor: Offsets,
    new_indices: Indices,
    new_data: Floats,
) -> None:
    for column in range(indptr.size - 1):
        for entry in range(indptr[column], indptr[column + 1]):
            row = indices[entry]
            slot = cursor[row]
            cursor[row] = slot + 1
            new_indices[slot] = column
            if data.size:
                new_data[slot] = data[entry]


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
        for entry in range(indptr[row], indptr[row + 1]):
            total += data[entry]
        sums[row] = total
