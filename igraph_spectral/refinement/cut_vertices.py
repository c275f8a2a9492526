"""Tell whether a cluster would fall apart without one of its vertices."""

from typing import NamedTuple

import numpy as np

from ..linalg.csr import Csr
from ..linalg.tally import Index
from ..runtime.arrays import Indices
from ..runtime.compilation import inline, uncounted_kernel

# The edges to read before giving up, and keeping the vertex where it is. More would let a vertex
# leave a very long cycle, and slow down each move that would cut a large cluster in half.
_MAX_EDGES_READ = 2**14


class CutSearch(NamedTuple):
    """Room for one breadth-first search from each neighbour. Searches that meet become one."""

    queue: Indices
    reached_by: Indices  # for each vertex, or −1
    merged_into: Indices  # for each search, as in union–find
    waiting: Indices  # the vertices that each search still has in the queue

    @classmethod
    def new(cls, n: int) -> "CutSearch":
        """Return room for a level of n vertices."""
        return cls(*(np.full(n, -1, np.int32) for _ in cls._fields))


@uncounted_kernel
def may_disconnect(
    matrix: Csr, labels: Indices, vertex: Index, room: CutSearch
) -> tuple[bool, int]:
    """Tell whether the vertex's neighbours in its cluster were not found to be joined without it.

    The searches advance together, so they end as soon as the smallest side of a cut is used up,
    or the last two have met. Also returns the edges read.
    """
    queue, reached_by, merged_into, waiting = room
    cluster = labels[vertex]
    head = tail = read = 0
    for entry in range(matrix.indptr[vertex], matrix.indptr[vertex + 1]):
        other = matrix.indices[entry]
        if labels[other] == cluster and other != vertex:
            queue[tail], reached_by[other], merged_into[tail], waiting[tail] = other, tail, tail, 1
            tail += 1
    apart = tail
    while apart > 1 and read < _MAX_EDGES_READ:
        current = queue[head]
        head += 1
        search = _root(merged_into, reached_by[current])
        read += matrix.indptr[current + 1] - matrix.indptr[current]
        for entry in range(matrix.indptr[current], matrix.indptr[current + 1]):
            other = matrix.indices[entry]
            if labels[other] != cluster or other == vertex:
                continue
            if reached_by[other] < 0:
                queue[tail], reached_by[other] = other, search
                tail += 1
                waiting[search] += 1
                continue
            met = _root(merged_into, reached_by[other])
            if met != search:
                merged_into[met] = search
                waiting[search] += waiting[met]
                apart -= 1
        waiting[search] -= 1
        if waiting[search] == 0:
            break
    for index in range(tail):
        reached_by[queue[index]] = -1
    return apart > 1, read


@inline
def _root(merged_into: Indices, search: int) -> int:
    while merged_into[search] != search:
        merged_into[search] = merged_into[merged_into[search]]
        search = merged_into[search]
    return search
