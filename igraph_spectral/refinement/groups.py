"""Connected groups of vertices inside clusters: what the next level moves as one."""

from typing import NamedTuple

import numpy as np

from ..linalg.csr import Csr
from ..linalg.selection import within_labels
from ..linalg.voting import flood
from ..runtime.arrays import Floats, Indices, Labels, Mask, Offsets
from ..runtime.compilation import uncounted_kernel
from .level import Level, renumber
from .moves import TIE


class _GroupSums(NamedTuple):
    """For each group, its factors in the null model, and the weight to it from one vertex.

    That vertex is `visitor`, the last with an edge to the group, so `weight` needs no clearing.
    """

    out_factor: Floats
    in_factor: Floats
    weight: Floats
    visitor: Indices


def subcommunities(level: Level, labels: Indices, order: Indices) -> tuple[Indices, int]:
    """Let each vertex that is still alone join the best group of its cluster, by modularity.

    This is the refinement phase of Leiden (Traag, Waltman and van Eck 2019), made greedy.
    """
    groups = np.arange(level.n, dtype=np.int32)
    sums = _GroupSums(
        level.out_factor.copy(),
        level.in_factor.copy(),
        np.zeros(level.n),
        np.zeros(level.n, np.int32),
    )
    _join_groups(level, labels, order, sums, np.ones(level.n, bool), groups)
    return renumber(groups)


def connected_pieces(matrix: Csr, labels: np.ndarray) -> tuple[Indices, int]:
    """Split each cluster into its connected components. Return their labels and their number."""
    pieces = np.full(matrix.n, -1, np.int32)
    return pieces, _number_pieces(matrix, labels.astype(np.int64), np.empty_like(pieces), pieces)


def split_around_seeds(matrix: Csr, labels: Indices, seeds: Labels) -> Indices:
    """Give each vertex the label of the nearest seed in its own cluster, if it can reach one.

    `seeds` holds a label for the vertices that are seeds, and −1 for the others.
    """
    spread, depths = flood(within_labels(matrix, labels.astype(np.int32)), seeds)
    return np.where(depths >= 0, spread, labels)


@uncounted_kernel
def _join_groups(
    level: Level, labels: Indices, order: Indices, sums: _GroupSums, alone: Mask, groups: Indices
) -> None:
    """Write to `groups` the number of the vertex that each vertex joined, or else its own.

    The gain of joining a group only grows with each edge to it, so one loop over the edges both
    sums and chooses. It uses arithmetic in place of branches, which would be unpredictable.
    """
    matrix = level.matrix
    for position in range(order.size):
        vertex = np.uint32(order[position])
        if not alone[vertex]:
            continue
        out_factor, in_factor, cluster = (
            level.out_factor[vertex],
            level.in_factor[vertex],
            labels[vertex],
        )
        best, highest, tie = np.int64(vertex), 0.0, TIE * level.strength[vertex]
        for entry in range(np.uint64(matrix.indptr[vertex]), np.uint64(matrix.indptr[vertex + 1])):
            other = np.uint32(matrix.indices[entry])
            group = np.uint32(groups[other])
            weight = matrix.data[entry] + sums.weight[group] * (sums.visitor[group] == vertex)
            sums.weight[group], sums.visitor[group] = weight, vertex
            gain = weight - out_factor * sums.in_factor[group] - in_factor * sums.out_factor[group]
            gain *= (labels[other] == cluster) & (other != vertex)
            best += (group - best) * (gain > highest + tie)
            highest = max(highest, gain)
        if best != vertex:
            sums.out_factor[best] += out_factor
            sums.in_factor[best] += in_factor
            groups[vertex], alone[best] = best, False


@uncounted_kernel
def _number_pieces(matrix: Csr, labels: Offsets, found: Indices, pieces: Indices) -> int:
    """Number the pieces by breadth-first search, and return how many there are."""
    count = head = tail = 0
    for root in range(labels.size):
        if pieces[root] >= 0:
            continue
        pieces[root], found[tail] = count, root
        tail += 1
        while head < tail:
            vertex = np.uint32(found[head])
            head += 1
            for entry in range(matrix.indptr[vertex], matrix.indptr[vertex + 1]):
                other = np.uint32(matrix.indices[np.uint64(entry)])
                if (pieces[other] < 0) & (labels[other] == labels[root]):
                    pieces[other], found[tail] = count, other
                    tail += 1
        count += 1
    return count
