"""Local moving: vertices from a queue change cluster. This is the only greedy loop."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from ..linalg.quotient import Index, Tally, new_tally, tally_row
from ..runtime.arrays import Floats, Indices, Mask, Offsets
from ..runtime.compilation import inline, uncounted_kernel
from .cut_vertices import CutSearch, may_disconnect
from .level import Level, sum_by_label
from .sums import ClusterSums, Visit, gain, steps, update

# Gains closer than this, per unit of a vertex's strength, are ties, so rounding decides nothing.
TIE = 1e-10
# The work of one call of the kernel. Python sees Ctrl-C only between calls, each of which costs.
_STEPS_PER_CALL = 2**24
# Moving stops once the level has been read this many times. Ordinary graphs need a few readings;
# a long chain of moves that keeps queueing the same hub would take quadratic time.
_MAX_MEAN_VISITS = 64


class Rules(NamedTuple):
    """Where a vertex may go."""

    open_clusters: int  # Clusters from this number on neither gain nor lose a vertex.
    keep_k: bool  # No cluster may be emptied, nor an empty one filled.
    # Sizes count original vertices. No cluster may shrink below its entry in `min_sizes`, which has
    # one entry for all if k is free, or grow above `max_size`.
    min_sizes: Floats
    max_size: float
    connected: bool  # No move may leave a cluster in more pieces.
    try_all: bool  # Try every cluster, and not only those of the neighbours.
    # On its first visit a vertex may move at a loss, in the hope that its neighbours follow. This
    # is the largest such loss, as a share of the vertex's weight to its own cluster.
    tolerated_loss: float


class _Queue(NamedTuple):
    ring: Indices
    waiting: Mask
    span: Offsets  # the position of the head, the length, and the first visits still to come


class _Clusters(NamedTuple):
    labels: Indices
    sizes: Floats  # in original vertices
    vacant: Indices  # a stack of the empty clusters, with its height in the last place


def move_vertices(
    level: Level, labels: Indices, count: int, sums: ClusterSums, rules: Rules, order: Indices
) -> Iterator[tuple[float, int]]:
    """Move vertices to their best cluster until none gains; `labels` and `sums` follow.

    The vertices in `order` are visited, and no others ever move. A move queues the neighbours that
    it leaves outside. A vertex that moved at a loss is queued behind them, and so returns unless
    one of them follows. Yields the gain and the work of each short stretch.
    """
    queue = _Queue(order.copy(), np.ones(level.n, bool), np.array([0, order.size, order.size]))
    sizes = sum_by_label(labels, level.size, count)
    empty = np.flatnonzero(sizes == 0)
    clusters = _Clusters(labels, sizes, np.full(count + 1, empty.size, np.int32))
    clusters.vacant[: empty.size] = empty
    links, read = new_tally(count), 0
    search = CutSearch.new(level.n) if rules.connected else None
    while queue.span[1] and read < _MAX_MEAN_VISITS * level.cost:
        gained, newly_read, evaluated = _drain(level, sums, rules, clusters, queue, links, search)
        read += newly_read
        yield gained, newly_read + evaluated


@uncounted_kernel
def _drain(
    level: Level,
    sums: ClusterSums,
    rules: Rules,
    clusters: _Clusters,
    queue: _Queue,
    links: Tally,
    search: CutSearch | None,
) -> tuple[float, int, int]:
    """Visit queued vertices for a while. Return the gain, and the work on edges and on gains.

    Where `search` is None, numba compiles no test of connectedness.
    """
    gained, evaluated, read = 0.0, 0, 0
    while queue.span[1] and read + evaluated < _STEPS_PER_CALL:
        tolerated_loss = rules.tolerated_loss if queue.span[2] > 0 else 0.0
        vertex = _pop(queue)
        source = np.uint32(clusters.labels[vertex])
        read += 1
        if source >= rules.open_clusters or not _may_leave(level, vertex, source, rules, clusters):
            continue
        read += level.matrix.indptr[vertex + 1] - level.matrix.indptr[vertex]
        visit = start_visit(level, vertex, clusters.labels, links)
        update(sums, visit, source, -1.0)
        target, advantage, tried = _best_cluster(
            sums, visit, source, tolerated_loss, rules, clusters
        )
        if search is not None:  # noqa: SIM102, or numba would not drop the branch.
            if target != source:
                splits, searched = may_disconnect(level.matrix, clusters.labels, vertex, search)
                target = source if splits else target
                evaluated += searched
        update(sums, visit, target, 1.0)
        end_visit(visit)
        evaluated += tried * steps(sums, visit)
        if target != source:
            gained += advantage
            _relabel(clusters, vertex, visit.size, source, target)
            _queue_neighbours(queue, level, vertex, clusters.labels)
            if advantage <= 0:
                _push(queue, vertex, True)
    return gained, read, evaluated


@inline
def start_visit(level: Level, vertex: Index, labels: Indices, links: Tally) -> Visit:
    """Sum the edges of a vertex by the label at their other end."""
    linked, loop = tally_row(level.matrix, vertex, labels, links, 0)
    out_factor, in_factor = level.out_factor[vertex], level.in_factor[vertex]
    return Visit(
        out_factor, in_factor, level.strength[vertex], level.size[vertex], loop, links, linked
    )


@inline
def end_visit(visit: Visit) -> None:
    """Clear the links for the next visit."""
    for index in range(visit.linked):
        visit.links.sums[np.uint32(visit.links.labels[index])] = 0.0


@inline
def _may_leave(
    level: Level, vertex: Index, source: Index, rules: Rules, clusters: _Clusters
) -> bool:
    left = clusters.sizes[source] - level.size[vertex]
    if rules.keep_k:
        return left >= rules.min_sizes[source]
    return left == 0 or left >= rules.min_sizes[0]


@inline
def _best_cluster(
    sums: ClusterSums,
    visit: Visit,
    source: Index,
    tolerated_loss: float,
    rules: Rules,
    clusters: _Clusters,
) -> tuple[Index, float, int]:
    """Return the best cluster, its gain over staying, and the number of clusters tried."""
    candidates = rules.open_clusters if rules.try_all else visit.linked
    height = clusters.vacant[-1]
    if not rules.keep_k and height and clusters.sizes[source] > visit.size >= rules.min_sizes[0]:
        visit.links.labels[candidates] = clusters.vacant[height - 1]
        candidates += 1
    best, stay = source, gain(sums, visit, source, -np.inf)
    highest = stay - tolerated_loss * visit.links.sums[source]
    for index in range(candidates):
        cluster = np.uint32(index if rules.try_all else visit.links.labels[index])
        if cluster != source and cluster < rules.open_clusters:
            value = gain(sums, visit, cluster, highest)
            if (
                value > highest + TIE * visit.strength
                and clusters.sizes[cluster] + visit.size <= rules.max_size
            ):
                best, highest = cluster, value
    return best, highest - stay, candidates


@inline
def _relabel(clusters: _Clusters, vertex: Index, size: float, source: Index, target: Index) -> None:
    labels, sizes, vacant = clusters
    labels[vertex] = target
    if sizes[target] == 0:
        vacant[-1] -= 1
    sizes[target] += size
    sizes[source] -= size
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
    """Write the vertex to the free slot, and keep it if wanted: that saves a branch."""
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
