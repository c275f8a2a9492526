"""The rows of a matrix sorted by label, and cut into tasks that split no label."""

from typing import NamedTuple

import numpy as np

from ..runtime.arrays import Indices, Offsets
from ..runtime.compilation import uncounted_kernel
from .csr import Csr

# The rows and entries of a task. Smaller tasks share out more evenly, and each has to be claimed.
_TASK_LOAD = 2**13


class Order(NamedTuple):
    """An order of the rows, as runs of consecutive ones. The run of the last row may be short."""

    starts: Indices
    length: int


class Buckets(NamedTuple):
    """Label c has `rows[starts[c]:starts[c + 1]]`. Task t has labels `cuts[t]:cuts[t + 1]`."""

    rows: Indices
    positions: Indices  # of each row in `rows`
    starts: Indices
    cuts: Indices
    largest_load: int  # the most rows and entries that one task has

    @property
    def tasks(self) -> int:
        """The number of tasks."""
        return self.cuts.size - 1


def bucket_rows(matrix: Csr, labels: Indices, count: int, order: Order | None = None) -> Buckets:
    """Sort the rows by their labels, which are below `count`. Equal ones stay in `order`."""
    n = matrix.n
    rows, positions = np.empty(n, np.int32), np.empty(n, np.int32)
    starts = np.zeros(count + 2, np.int32)
    cuts = np.zeros((n + matrix.indices.size) // _TASK_LOAD + 2, np.int32)
    order = order or Order(np.zeros(1, np.int32), n)
    buckets = Buckets(rows, positions, starts, cuts, 0)
    tasks, largest_load = _sort(matrix.indptr, labels, order, np.zeros(count, np.int64), buckets)
    return Buckets(rows, positions, starts[:-1], cuts[: tasks + 1], largest_load)


@uncounted_kernel
def _sort(
    indptr: Offsets, labels: Indices, order: Order, loads: Offsets, buckets: Buckets
) -> tuple[int, int]:
    # Each label is counted two places on, and filled one place on, which leaves its start in place.
    rows, positions, starts, cuts, _ = buckets
    for row in range(labels.size):
        starts[np.uint32(labels[row] + 2)] += 1
        loads[np.uint32(labels[row])] += indptr[row + 1] - indptr[row] + 1
    tasks = load = largest_load = 0
    for label in range(loads.size):
        starts[label + 2] += starts[label + 1]
        load += loads[label]
        if load >= _TASK_LOAD or label == loads.size - 1:
            tasks, load, largest_load = tasks + 1, 0, max(largest_load, load)
            cuts[tasks] = label + 1
    for run in range(order.starts.size):
        first = order.starts[run]
        for row in range(np.uint64(first), np.uint64(min(first + order.length, labels.size))):
            cursor = np.uint32(labels[row] + 1)
            positions[row], rows[np.uint32(starts[cursor])] = starts[cursor], row
            starts[cursor] += 1
    return tasks, largest_load
