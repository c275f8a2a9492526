"""Connected groups of vertices inside clusters: what the next level moves as one."""

import numpy as np

from ..linalg.csr import Csr
from ..linalg.quotient import Tally, new_tally, uncounted_kernel
from ..runtime.arrays import Indices, Mask, Offsets
from .cuts import ModularityLedger
from .ledger import gain, update
from .level import Level, renumber
from .moves import TIE, end_visit, start_visit


def subcommunities(level: Level, labels: Indices, order: Indices) -> tuple[Indices, int]:
    """Let each vertex that is still alone join the best group of its cluster, by modularity.

    This is the refinement phase of Leiden (Traag, Waltman and van Eck 2019), made greedy.
    """
    groups = np.arange(level.n, dtype=np.int32)
    ledger = ModularityLedger(level.sent.copy(), level.received.copy())
    _join_groups(level, labels, order, ledger, new_tally(level.n), np.ones(level.n, bool), groups)
    return renumber(groups)


def connected_pieces(matrix: Csr, labels: np.ndarray) -> tuple[Indices, int]:
    """Split each cluster into its connected components."""
    pieces = np.full(matrix.n, -1, np.int32)
    return pieces, _flood(matrix, labels.astype(np.int64), np.empty_like(pieces), pieces)


@uncounted_kernel
def _join_groups(
    level: Level,
    labels: Indices,
    order: Indices,
    ledger: ModularityLedger,
    links: Tally,
    alone: Mask,
    groups: Indices,
) -> None:
    """A group bears the number of the vertex that the others joined."""
    for position in range(order.size):
        vertex = np.uint32(order[position])
        if not alone[vertex]:
            continue
        visit = start_visit(level, vertex, groups, links)
        best, highest = vertex, 0.0
        for index in range(visit.linked):
            group = np.uint32(links.labels[index])
            value = gain(ledger, visit, group, highest) * (labels[group] == labels[vertex])
            if value > highest + TIE * visit.strength:
                best, highest = group, value
        end_visit(visit)
        if best != vertex:
            update(ledger, visit, best, 1.0)
            groups[vertex], alone[best] = best, False


@uncounted_kernel
def _flood(matrix: Csr, labels: Offsets, found: Indices, pieces: Indices) -> int:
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
