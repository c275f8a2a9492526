"""Local moving on one thread, for modularity without signs or constraints.

A gain then only grows with each edge to a cluster, so one loop over a row both sums and chooses,
and the vertex moves at once. That takes half the work of `moves`, and more than pays for the other
threads unless the level is large.
"""

from typing import Any

import numpy as np

from ..linalg.buckets import Order
from ..linalg.csr import Csr
from ..linalg.tally import Index
from ..runtime.arrays import Floats, Indices
from ..runtime.branchless import as_index, choose
from ..runtime.compilation import uncounted_inline, uncounted_kernel
from .batches import MAX_MEAN_VISITS, SCANNED_PER_STEP, TRUSTED_SHARE, WAITING
from .choices import Assignment, Rules, may_leave, may_part, relabel
from .groups import LINKED_SUMS, add_link
from .level import Level
from .sums import TIE


def move_directly(
    level: Level, clusters: Assignment, rules: Rules, order: Order
) -> tuple[float, int]:
    """Move vertices to their best cluster until none gains. Return the gain and the work."""
    sums, slack = np.zeros(clusters.sizes.size + 1, LINKED_SUMS), np.full(level.n, float(WAITING))
    return _sweep(level, rules, clusters, order, sums, slack)


@uncounted_kernel
def _sweep(
    level: Level, rules: Rules, clusters: Assignment, order: Order, sums: np.ndarray, slack: Floats
) -> tuple[float, int]:
    matrix, labels, n = level.matrix, clusters.labels, slack.size
    for vertex in range(np.uint64(n)):
        _add_vertex(level, vertex, sums[np.uint32(labels[vertex])], 1.0)
    total, read, visits, tolerated_loss = 0.0, 0, 0, rules.tolerated_loss
    # Where most vertices are alone, most move, and the first sweep would wake all anyway.
    keeps_slack, is_first = 2 * (sums.size - clusters.vacant[-1]) < n, True
    while read < MAX_MEAN_VISITS * (n + matrix.indices.size):
        gained, has_moved = 0.0, False
        for run in range(order.starts.size):
            start = order.starts[run]
            for vertex in range(np.uint64(start), np.uint64(min(start + order.length, n))):
                if slack[vertex] >= 0:
                    continue
                slack[vertex] = 0.0 if keeps_slack else WAITING
                if rules.keep_k and not may_leave(level, vertex, rules, clusters):
                    continue
                source, visits = np.uint32(labels[vertex]), visits + 1
                read += 1 + matrix.indptr[vertex + 1] - matrix.indptr[vertex]
                target, highest, staying = _best_other(level, labels, sums, vertex, visits)
                tie = TIE * level.strength[vertex]
                if highest < -tie and may_part(source, level.size[vertex], rules, clusters):
                    target, highest = np.uint32(clusters.vacant[clusters.vacant[-1] - 1]), 0.0
                if highest - staying <= tie - tolerated_loss * sums[source].weight:
                    if keeps_slack:
                        slack[vertex] = TRUSTED_SHARE * max(staying - max(highest, 0.0), 0.0)
                    continue
                _add_vertex(level, vertex, sums[source], -1.0)
                _add_vertex(level, vertex, sums[target], 1.0)
                relabel(clusters, vertex, level.size[vertex], source, target)
                gained, has_moved = gained + highest - staying, True
                if keeps_slack:
                    _use_up_slack(matrix, labels, slack, vertex, source)
                    slack[vertex] = 0.0 if highest > staying else WAITING
        total, read = total + gained, read + n // SCANNED_PER_STEP
        if not has_moved or (gained < rules.min_sweep_gain and not is_first):
            break
        keeps_slack, is_first, tolerated_loss = True, False, 0.0
    return total, 2 * read


@uncounted_inline
def _best_other(
    level: Level, labels: Indices, sums: np.ndarray, vertex: Index, visit: int
) -> tuple[Index, float, float]:
    """Return the best of the neighbours' other clusters, its gain, and the gain of staying.

    For the time of the loop, the vertex is in the spare last cluster, which takes in its diagonal
    entry. Both that and its own cluster expect no end of weight, so the loop needs no test.
    """
    matrix, source, spare = level.matrix, np.uint32(labels[vertex]), np.uint32(sums.size - 1)
    out_factor, in_factor = level.out_factor[vertex], level.in_factor[vertex]
    own = sums[source]
    own_out, own.weight, own.visitor = own.out_factor, 0.0, visit
    own.out_factor, sums[spare].out_factor, labels[vertex] = np.inf, np.inf, spare
    best, highest, tie = source, -np.inf, TIE * level.strength[vertex]
    for entry in range(np.uint64(matrix.indptr[vertex]), np.uint64(matrix.indptr[vertex + 1])):
        label = as_index(labels[np.uint32(matrix.indices[entry])])
        gain = add_link(sums[label], matrix.data[entry], visit, out_factor, in_factor)
        best, highest = choose(gain > highest + tie, label, best), max(highest, gain)
    own.out_factor, labels[vertex] = own_out, source
    expected = out_factor * (own.in_factor - in_factor) + in_factor * (own_out - out_factor)
    return best, highest, own.weight - expected


@uncounted_inline
def _add_vertex(level: Level, vertex: Index, cluster: Any, sign: float) -> None:
    cluster.out_factor += sign * level.out_factor[vertex]
    cluster.in_factor += sign * level.in_factor[vertex]


@uncounted_inline
def _use_up_slack(
    matrix: Csr, labels: Indices, slack: Floats, vertex: Index, source: Index
) -> None:
    """Take from each neighbour the most that its lead falls by the move."""
    target = labels[vertex]
    for entry in range(np.uint64(matrix.indptr[vertex]), np.uint64(matrix.indptr[vertex + 1])):
        other = as_index(matrix.indices[entry])
        label = labels[other]
        slack[other] -= matrix.data[entry] * (np.int64(label != target) + (label == source))
