"""One vertex's choice: where the rules let it go, and where it gains most. Nothing moves here."""

from typing import NamedTuple

import numpy as np

from ..algorithms.labels import sum_by_label
from ..linalg.tally import ZERO, Index, Tally, add_gathered
from ..runtime.arrays import Floats, Indices
from ..runtime.branchless import as_index, choose
from ..runtime.compilation import uncounted_inline
from .level import Level
from .sums import TIE, ClusterSums, Visit, gain

NEW_CLUSTER = 2**31 - 1  # A target: whichever cluster is empty when the vertex moves.


class Rules(NamedTuple):
    """Where a vertex may go, and what may be assumed of its gains."""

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
    min_sweep_gain: float  # A sweep after the first that gains less is the last.
    reads_links: bool  # The objective reads `Visit.links`. Otherwise those may be left empty.
    # A gain is the weight to the cluster, less a cost that is never negative. Weights then bound
    # the gains, which spares most visits.
    is_weight_less_cost: bool


class Assignment(NamedTuple):
    """The cluster of each vertex, and the size of each cluster."""

    labels: Indices
    sizes: Floats  # in original vertices
    vacant: Indices  # a stack of the empty clusters, with its height in the last place

    @classmethod
    def of(cls, level: Level, labels: Indices, used: int, count: int) -> "Assignment":
        """Take labels below `used`, all in use, and add empty clusters up to `count`."""
        vacant = np.arange(count - 1, -2, -1, dtype=np.int32)
        vacant[-1] = count - used
        return cls(labels, sum_by_label(labels, level.size, count), vacant)


@uncounted_inline
def may_leave(level: Level, vertex: Index, rules: Rules, clusters: Assignment) -> bool:
    """Tell whether the rules on labels and sizes let the vertex leave its cluster."""
    source = np.uint32(clusters.labels[vertex])
    if source >= rules.open_clusters or (level.pinned.size > 0 and level.pinned[vertex] > 0):
        return False
    if rules.keep_k:
        return clusters.sizes[source] - level.size[vertex] >= rules.min_sizes[source]
    if rules.min_sizes[0] <= 1:
        return True
    left = clusters.sizes[source] - level.size[vertex]
    return left == 0 or left >= rules.min_sizes[0]


@uncounted_inline
def may_part(source: Index, size: float, rules: Rules, clusters: Assignment) -> bool:
    """Tell whether a vertex of this size may leave its company for an empty cluster."""
    has_room = not rules.keep_k and clusters.vacant[-1] > 0
    return has_room and clusters.sizes[source] > size >= rules.min_sizes[0]


@uncounted_inline
def visit_of(
    level: Level, vertex: Index, source: Index, loop: float, links: Tally, linked: int
) -> Visit:
    """Look the vertex up in its level."""
    out_factor, in_factor = level.out_factor[vertex], level.in_factor[vertex]
    strength, size = level.strength[vertex], level.size[vertex]
    return Visit(out_factor, in_factor, strength, size, source, loop, links, linked)


@uncounted_inline
def list_links(links: Tally, gathered: int, source: Index, to_source: float) -> int:
    """Sum what `gather_row` found by cluster, with the source last. Return how many there are."""
    linked = add_gathered(links, ZERO, gathered)
    links.labels[np.uint64(linked)], links.sums[source] = source, to_source
    return linked + 1


@uncounted_inline
def clear_links(links: Tally, linked: int) -> None:
    """Clear the links for the next visit."""
    for index in range(np.uint64(linked)):
        links.sums[as_index(links.labels[index])] = 0.0


@uncounted_inline
def best_cluster(
    sums: ClusterSums, visit: Visit, to_beat: float, rules: Rules, clusters: Assignment
) -> tuple[Index, float]:
    """Return the cluster of the highest gain, or the source if none is above `to_beat`.

    Also returns the lead of that gain over the next, and over 0.
    """
    links, tie = visit.links, TIE * visit.strength
    best, highest, second = visit.source, to_beat, 0.0
    is_restricted = rules.open_clusters < clusters.sizes.size or rules.max_size < np.inf
    for index in range(np.uint64(rules.open_clusters if rules.try_all else visit.linked - 1)):
        cluster = np.uint32(index) if rules.try_all else np.uint32(links.labels[index])
        if is_restricted and (
            cluster >= rules.open_clusters or clusters.sizes[cluster] + visit.size > rules.max_size
        ):
            continue
        if cluster == visit.source:
            continue
        value = gain(sums, visit, cluster, links.sums[cluster], highest)
        best = choose(value > highest + tie, cluster, best)
        highest, second = max(highest, value), max(second, min(value, highest))
    # Under the objectives that leave k free, an empty cluster gains 0, or less a fine.
    if highest + tie < 0 and may_part(visit.source, visit.size, rules, clusters):
        vacant = np.uint32(clusters.vacant[clusters.vacant[-1] - 1])
        if gain(sums, visit, vacant, 0.0, highest) > highest + tie:
            return np.uint32(NEW_CLUSTER), 0.0
    return best, highest - second


@uncounted_inline
def relabel(clusters: Assignment, vertex: Index, size: float, source: Index, target: Index) -> None:
    """Record a move."""
    labels, sizes, vacant = clusters
    labels[vertex] = target
    height = vacant[-1] - (sizes[target] == 0)
    sizes[target] += size
    sizes[source] -= size
    vacant[np.uint64(height)] = source  # Always written, and kept only if the source is empty.
    vacant[-1] = height + (sizes[source] == 0)
