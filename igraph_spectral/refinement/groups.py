"""Connected groups of vertices inside clusters: what the next level moves as one.

No cluster depends on another here, so each is a task for one thread. Kernels know a vertex by its
position in the `Buckets`: that keeps what a thread writes together, and apart from the others'.
"""

from typing import Any, NamedTuple

import numpy as np

from ..algorithms.labels import renumber
from ..algorithms.pieces import piece_roots
from ..algorithms.voting import flood_over
from ..linalg.buckets import Buckets, Order, bucket_rows
from ..linalg.csr import Csr
from ..linalg.selection import within_labels
from ..linalg.tally import ZERO, Index, Tally, new_tally, prefetch_entries, weight_of
from ..runtime.arrays import Indices, Labels, Mask, Offsets
from ..runtime.branchless import as_index, choose
from ..runtime.compilation import uncounted_inline, uncounted_kernel
from ..runtime.team import NO_TASK, new_board, take_task, work_as_team
from .level import Level
from .sums import TIE

# A group's factors in the null model, and the weight to it from one vertex. That vertex is the last
# visitor with an edge to the group, so the weight needs no clearing.
LINKED_SUMS = np.dtype(
    [
        ("out_factor", np.float64),
        ("in_factor", np.float64),
        ("weight", np.float64),
        ("visitor", np.int64),
    ]
)


class _Groups(NamedTuple):
    joined: Indices  # the vertex that each vertex joined, or else itself
    is_joined: Mask  # by another vertex
    sums: np.ndarray


def subcommunities(
    level: Level,
    labels: Indices,
    order: Order,
) -> tuple[Indices, int]:
    """Let each vertex that is still alone join the best group of its cluster, by modularity.

    This is the refinement phase of Leiden (Traag, Waltman and van Eck 2019), made greedy. The
    groups of one cluster get consecutive numbers.
    """
    level = level.compact
    buckets = bucket_rows(level.matrix, labels, int(labels.max()) + 1, order)
    if np.count_nonzero(buckets.starts[1:] != buckets.starts[:-1]) == level.n:
        return buckets.positions, level.n  # No vertex has company in its cluster.
    groups = _Groups(
        np.empty(level.n, np.int32), np.zeros(level.n, bool), np.empty(level.n, LINKED_SUMS)
    )
    board = new_board(buckets.tasks)
    work_as_team(
        lambda: _join_groups(level, buckets, board, groups, new_tally(0, level.n)), level.cost
    )
    numbers, count = renumber(groups.joined)
    return numbers.take(buckets.positions), count


def connected_pieces(matrix: Csr, labels: np.ndarray) -> tuple[Indices, int]:
    """Split each cluster into its connected components, numbered in order of their first vertices.

    Returns their labels and their number.
    """
    return renumber(piece_roots(matrix, labels.astype(np.int32)))


def split_around_seeds(matrix: Csr, labels: Indices, seeds: Labels) -> Indices:
    """Give each vertex the label of the nearest seed in its own cluster, if it can reach one.

    `seeds` holds a label for the vertices that are seeds, and −1 for the others.
    """
    inside = within_labels(matrix, labels.astype(np.int32))
    return flood_over(inside, seeds, labels).astype(np.int32, copy=False)


@uncounted_kernel
def _join_groups(
    level: Level, buckets: Buckets, board: Offsets, groups: _Groups, inside: Tally
) -> None:
    while True:
        task = take_task(board)
        if task == NO_TASK:
            return
        for cluster in range(buckets.cuts[task], buckets.cuts[task + 1]):
            first, stop = buckets.starts[cluster] + ZERO, buckets.starts[cluster + 1] + ZERO
            for position in range(np.uint64(first), np.uint64(stop)):
                vertex, sums = as_index(buckets.rows[position]), groups.sums[position]
                sums.out_factor, sums.in_factor = level.out_factor[vertex], level.in_factor[vertex]
                sums.visitor, groups.joined[position] = -1, position
            for position in range(first, stop if stop - first > 1 else first):
                prefetch_entries(level.matrix, buckets.rows, position, buckets.rows.size)
                if not groups.is_joined[np.uint32(position)]:
                    vertex = np.uint32(buckets.rows[np.uint32(position)])
                    count = _gather_inside(level.matrix, buckets, vertex, first, stop, inside)
                    _join(groups, np.uint32(position), inside, count, TIE * level.strength[vertex])


@uncounted_inline
def _join(groups: _Groups, position: Index, inside: Tally, count: int, tie: float) -> None:
    """Let a vertex join its best group, if one gains.

    The gain of joining a group only grows with each edge to it, so one loop sums and chooses.
    """
    out_factor, in_factor = groups.sums[position].out_factor, groups.sums[position].in_factor
    best, highest = position, 0.0
    for index in range(np.uint64(count)):
        group = np.uint32(groups.joined[np.uint32(inside.labels[index])])
        gain = add_link(groups.sums[group], inside.weights[index], position, out_factor, in_factor)
        best, highest = choose(gain > highest + tie, group, best), max(highest, gain)
    if best != position:
        groups.sums[best].out_factor += out_factor
        groups.sums[best].in_factor += in_factor
        groups.joined[position], groups.is_joined[best] = best, True


@uncounted_inline
def add_link(
    sums: Any, weight: float, visitor: Index, out_factor: float, in_factor: float
) -> float:
    """Add one of the visitor's edges to a record of `LINKED_SUMS`, and return its gain so far."""
    weight += choose(sums.visitor == visitor, sums.weight, 0.0)
    sums.weight, sums.visitor = weight, visitor
    return weight - (out_factor * sums.in_factor + in_factor * sums.out_factor)


@uncounted_inline
def _gather_inside(
    matrix: Csr, buckets: Buckets, vertex: Index, first: int, stop: int, inside: Tally
) -> int:
    """List the positions in `first:stop` of the vertex's neighbours, with weights. Count them."""
    count = 0
    for entry in range(np.uint64(matrix.indptr[vertex]), np.uint64(matrix.indptr[vertex + 1])):
        other = as_index(matrix.indices[entry])
        position, slot = buckets.positions[other], np.uint64(count)
        inside.labels[slot], inside.weights[slot] = position, weight_of(matrix, entry)
        count += (np.uint32(position - first) < np.uint32(stop - first)) & (other != vertex)
    return count
