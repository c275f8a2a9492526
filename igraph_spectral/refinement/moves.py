"""Greedy moves of single vertices, driven by a queue. This is the engine's only greedy loop."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from ..linalg.quotient import Index, Tally, new_tally, tally_row
from ..runtime.arrays import Indices, Mask, Offsets
from ..runtime.compilation import inline, uncounted_kernel
from .ledger import Ledger, Visit, gain, steps, update
from .level import Level

# Gains closer than this, per unit of a vertex's strength, are ties, so rounding decides nothing.
TIE = 1e-10
_STEPS_PER_CALL = 2**24  # Python sees Ctrl-C between calls.
_MAX_MEAN_VISITS = 64


class Rules(NamedTuple):
    """Where a vertex may go."""

    open_clusters: int  # Clusters from this number on neither gain nor lose a vertex.
    keep_k: bool  # No cluster may be emptied, nor an empty one filled.
    try_all: bool  # Try every cluster, and not only those of the neighbours.
    slack: float  # A first visit may lose this much, per unit of the weight to its own cluster.


class _Queue(NamedTuple):
    ring: Indices
    waiting: Mask
    span: Offsets  # the position of the head, the length, and the first visits still to come


class _Clusters(NamedTuple):
    labels: Indices
    sizes: Offsets
    vacant: Indices  # a stack of the empty clusters, with its height in the last place


def move_vertices(
    level: Level, labels: Indices, count: int, ledger: Ledger, rules: Rules, order: Indices
) -> Iterator[tuple[float, int]]:
    """Move vertices to their best cluster until none gains; `labels` and `ledger` follow.

    All vertices are visited in `order`, and a move queues the neighbours it leaves outside. A
    vertex that moved at a loss is queued behind them, and so returns unless one of them follows.
    Yields the gain and the work of each short stretch.
    """
    queue = _Queue(order.copy(), np.ones(level.n, bool), np.array([0, level.n, level.n]))
    sizes = np.bincount(labels, minlength=count)
    empty = np.flatnonzero(sizes == 0)
    clusters = _Clusters(labels, sizes, np.full(count + 1, empty.size, np.int32))
    clusters.vacant[: empty.size] = empty
    links, read = new_tally(count), 0
    # The bound matters where a long chain of moves keeps queueing the same hub.
    while queue.span[1] and read < _MAX_MEAN_VISITS * level.cost:
        gained, newly_read, weighed = _drain(level, ledger, rules, clusters, queue, links)
        read += newly_read
        yield gained, newly_read + weighed


@uncounted_kernel
def _drain(
    level: Level, ledger: Ledger, rules: Rules, clusters: _Clusters, queue: _Queue, links: Tally
) -> tuple[float, int, int]:
    """Visit queued vertices for a while. Return the gain, and the work of reading and weighing."""
    gained, weighed, read = 0.0, 0, 0
    while queue.span[1] and read + weighed < _STEPS_PER_CALL:
        slack = rules.slack if queue.span[2] > 0 else 0.0
        vertex = _pop(queue)
        source = np.uint32(clusters.labels[vertex])
        read += 1
        if source >= rules.open_clusters or (rules.keep_k and clusters.sizes[source] == 1):
            continue
        read += level.matrix.indptr[vertex + 1] - level.matrix.indptr[vertex]
        visit = start_visit(level, vertex, clusters.labels, links)
        update(ledger, visit, source, -1.0)
        target, advantage, tried = _best_cluster(ledger, visit, source, slack, rules, clusters)
        update(ledger, visit, target, 1.0)
        end_visit(visit)
        weighed += tried * steps(ledger, visit)
        if target != source:
            gained += advantage
            _relabel(clusters, vertex, source, target)
            _queue_neighbours(queue, level, vertex, clusters.labels)
            if advantage <= 0:
                _push(queue, vertex, True)
    return gained, read, weighed


@inline
def start_visit(level: Level, vertex: Index, labels: Indices, links: Tally) -> Visit:
    """Sum the edges of a vertex by the label at their other end."""
    linked, loop = tally_row(level.matrix, vertex, labels, links, 0)
    sent, received = level.sent[vertex], level.received[vertex]
    return Visit(sent, received, level.strength[vertex], level.size[vertex], loop, links, linked)


@inline
def end_visit(visit: Visit) -> None:
    """Clear the links for the next visit."""
    for index in range(visit.linked):
        visit.links.sums[np.uint32(visit.links.labels[index])] = 0.0


@inline
def _best_cluster(
    ledger: Ledger, visit: Visit, source: Index, slack: float, rules: Rules, clusters: _Clusters
) -> tuple[Index, float, int]:
    """Return the best cluster, its gain over staying, and the number of clusters tried."""
    candidates = rules.open_clusters if rules.try_all else visit.linked
    height = clusters.vacant[-1]
    if not rules.keep_k and height and clusters.sizes[source] > 1:
        visit.links.labels[candidates] = clusters.vacant[height - 1]
        candidates += 1
    best, stay = source, gain(ledger, visit, source, -np.inf)
    highest = stay - slack * visit.links.sums[source]
    for index in range(candidates):
        cluster = np.uint32(index if rules.try_all else visit.links.labels[index])
        if cluster != source and cluster < rules.open_clusters:
            value = gain(ledger, visit, cluster, highest)
            if value > highest + TIE * visit.strength:
                best, highest = cluster, value
    return best, highest - stay, candidates


@inline
def _relabel(clusters: _Clusters, vertex: Index, source: Index, target: Index) -> None:
    labels, sizes, vacant = clusters
    labels[vertex] = target
    if sizes[target] == 0:
        vacant[-1] -= 1
    sizes[target] += 1
    sizes[source] -= 1
    if sizes[source] == 0:
        vacant[vacant[-1]] = source
        vacant[-1] += 1


@inline
def _pop(queue: _Queue) -> Index:
    head = queue.span[0]
    vertex = np.uint32(queue.ring[head])
    queue.span[0] = head + 1 if head + 1 < queue.ring.size else 0
    queue.span[1] -= 1
    queue.span[2] -= 1
    queue.waiting[vertex] = False
    return vertex


@inline
def _push(queue: _Queue, vertex: Index, wanted: bool) -> None:
    """Write the vertex to the free slot, and keep it if wanted: that spares a branch."""
    ring, tail = queue.ring, queue.span[0] + queue.span[1]
    ring[np.uint64(tail if tail < ring.size else tail - ring.size)] = vertex
    joins = wanted & (not queue.waiting[vertex])
    queue.waiting[vertex] |= joins
    queue.span[1] += joins


@inline
def _queue_neighbours(queue: _Queue, level: Level, vertex: Index, labels: Indices) -> None:
    matrix = level.matrix  # The ring has a free slot, as `vertex` is not waiting.
    for entry in range(np.uint64(matrix.indptr[vertex]), np.uint64(matrix.indptr[vertex + 1])):
        other = np.uint32(matrix.indices[entry])
        _push(queue, other, labels[other] != labels[vertex])
