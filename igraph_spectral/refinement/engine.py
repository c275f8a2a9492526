"""The multilevel pass: aggregate vertices into groups, move those, and come back down."""

from collections import deque
from collections.abc import Iterable, Iterator
from concurrent.futures import CancelledError
from dataclasses import dataclass, field
from threading import Event

import numpy as np

from ..algorithms.labels import labels_of_groups, renumber
from ..runtime.arrays import Floats, Indices
from .choices import Assignment, Rules
from .constraints import NO_CONSTRAINTS, Constraints
from .cuts import ModularitySums
from .direct import move_directly
from .groups import connected_pieces, subcommunities
from .level import Level
from .moves import move_vertices
from .objectives import Objective
from .sums import TIE, ClusterSums

# A pass that gains less quality is the last. Lower values buy a further decimal with whole passes.
_MIN_PASS_GAIN = 1e-4
# The first moves from singletons stop at a sweep that gains less. Lower values spend many short
# sweeps, in which threads idle, on gains that the moves of groups find anyway.
_MIN_FIRST_SWEEP_GAIN = 0.03
# See `Rules.tolerated_loss`. Higher values escape more local optima, but more moves are undone.
_TOLERATED_LOSS = 0.1
# Coarsening stops when a level loses a smaller share of its vertices. Lower values find a few more
# moves of groups, but add levels that each take nearly as long as the one below.
_MIN_SHRINKAGE = 0.05
# With k free, moves have so many empty clusters at hand, and start again if they use all. More
# take memory on every thread, and few are ever needed.
_SPARE_CLUSTERS, _VERTICES_PER_SPARE = 2**10, 16
# The work that Python adds to each call of a kernel. Without it, small graphs would seem free.
_CALL_WORK = 20_000
# From this cost, a level's moves are shared among threads. A lower one would suit many cores, but
# slows two.
_TEAM_COST = 2**20
# Up to this many pairs of a vertex and a cluster, trying them all takes no noticeable time.
_FEW_PAIRS = 20_000


@dataclass
class Work:
    """The work of an engine, and of the engines that are derived from it."""

    done: int = 0


@dataclass
class Engine:
    """Improves partitions under one objective, and counts its work. One thread calls it.

    Gains are in quality, and no method changes the labels that it is given.
    """

    objective: Objective
    k: int | None  # The clusters to keep (label k is unassigned), or None for any number.
    rng: np.random.Generator
    cancelled: Event = field(default_factory=Event)  # Ctrl-C reaches only the main thread.
    work: Work = field(default_factory=Work)
    constraints: Constraints = NO_CONSTRAINTS  # Labels that meet them still do after any method.
    min_sizes: Floats | None = None  # With k kept, a further floor under each cluster's size.
    leaps: bool = True  # With k kept, a vertex may join a cluster where it has no neighbour.

    def passes(
        self, level: Level, labels: Indices, limit: int, *, try_singletons: bool = False
    ) -> Iterator[Indices]:
        """Yield the labels after each of at most `limit` passes, until one gains little.

        With `try_singletons`, the first pass also clusters the groups from scratch, and goes on
        from whichever partition is better. That needs a free k, and neither a smallest size nor
        connected clusters among the constraints.
        """
        if self.k is not None:  # With k free, results are better if grouping comes before moving.
            labels, _ = self.move_vertices(level, labels)
        for number in range(limit):
            labels, by_groups = self._move_groups(level, labels, try_singletons and number == 0)
            labels, by_vertices = self.move_vertices(level, labels)
            yield labels
            if by_groups + by_vertices <= _MIN_PASS_GAIN:
                return

    def optimize(self, level: Level, labels: Indices, limit: int) -> Indices:
        """Return the labels after the last of at most `limit` passes."""
        return deque(self.passes(level, labels, limit), maxlen=1)[0]

    def grow_clusters(self, level: Level, labels: Indices) -> Indices:
        """Make one pass from a start in which most vertices are alone. That needs a free k.

        It goes through the coarser levels twice. That finds most of what a second pass would, and
        spares the finest level, which takes longest.
        """
        labels, _ = self.move_vertices(level, labels, min_sweep_gain=_MIN_FIRST_SWEEP_GAIN)
        if coarsened := self.coarsen(level, labels):
            coarse, groups = coarsened
            found, gained = self._v_cycle(coarse, labels_of_groups(labels, groups, coarse.n))
            if gained > _MIN_PASS_GAIN:
                found = self.optimize(coarse, found, 1)
            labels = found.take(groups)
        return self.move_vertices(level, labels)[0]

    def move_vertices(
        self,
        level: Level,
        labels: Indices,
        tolerated_loss: float = _TOLERATED_LOSS,
        min_sweep_gain: float = -np.inf,
    ) -> tuple[Indices, float]:
        """Move the level's own vertices until none gains. Return the labels and the gain.

        If the tolerated losses are not won back, start again without them.
        """
        start, (labels, used) = labels, renumber(labels)
        count = used
        if self.k is None:
            count = min(used + max(_SPARE_CLUSTERS, level.n // _VERTICES_PER_SPARE), level.n)
        clusters = Assignment.of(level, labels, used, count)
        sums = self.objective.sum_clusters(level, labels, count)
        rules = self._rules(level, labels, sums, tolerated_loss, min_sweep_gain)
        order = level.random_order(self.rng)
        if isinstance(sums, ModularitySums) and self._moves_directly(level, rules, count):
            stretches: Iterable[tuple[float, int]] = [move_directly(level, clusters, rules, order)]
        else:
            stretches = move_vertices(level, clusters, sums, rules, order)
        gained = 0.0
        for gain, work in stretches:
            gained += gain
            self._count_work(work)
        if gained < 0:
            return self.move_vertices(level, start, 0.0, min_sweep_gain)
        gained /= self.objective.total
        if self.k is None and count < level.n and not clusters.vacant[-1]:
            labels, further = self.move_vertices(level, labels, 0.0, min_sweep_gain)
            gained += further
        return labels, gained

    def coarsen(self, level: Level, labels: Indices) -> tuple[Level, Indices] | None:
        """Return the next level and the group of each vertex, or None if too few vertices join."""
        indptr = level.matrix.indptr
        can_join = indptr[1:] - indptr[:-1] > 1
        if level.pinned.size:  # A pinned vertex would hold back every free one in its group.
            labels = 2 * labels + (level.pinned > 0)
            can_join &= level.pinned == 0
        groups, count = subcommunities(level, labels, level.random_order(self.rng))
        self._count_work(level.cost)
        # Shrinkage is measured against the vertices that could still join another. Otherwise many
        # isolated vertices, or components that are already one vertex, would end the coarsening.
        if level.n - count <= _MIN_SHRINKAGE * np.count_nonzero(can_join):
            return None
        return self.aggregate(level, groups, count), groups

    def aggregate(self, level: Level, groups: Indices, count: int) -> Level:
        """Return the level with one vertex per group."""
        self._count_work(2 * level.cost)
        return level.aggregated(groups, count)

    def _move_groups(
        self, level: Level, labels: Indices, try_singletons: bool = False
    ) -> tuple[Indices, float]:
        """Move the level's groups, and those of every coarser level."""
        if (coarsened := self.coarsen(level, labels)) is None:
            return labels, 0.0
        coarse, groups = coarsened
        labels, gained = self._v_cycle(coarse, labels_of_groups(labels, groups, coarse.n))
        # Greedy moves never quite forget their start. One that they improved much was poor, so
        # singletons may end higher.
        if try_singletons and gained > _MIN_PASS_GAIN:
            afresh, _ = self._v_cycle(coarse, coarse.singletons(labels))
            if (lead := coarse.modularity(afresh) - coarse.modularity(labels)) > TIE:
                labels, gained = afresh, gained + lead
        return labels.take(groups), gained

    def _v_cycle(self, level: Level, labels: Indices) -> tuple[Indices, float]:
        """Move vertices, then their groups, and the vertices again on the way back down."""
        labels, gained = self.move_vertices(level, labels)
        labels, by_groups = self._move_groups(level, labels)
        if by_groups <= TIE:
            return labels, gained
        labels, by_vertices = self.move_vertices(level, labels)
        return labels, gained + by_groups + by_vertices

    def _rules(
        self,
        level: Level,
        labels: Indices,
        sums: ClusterSums,
        tolerated_loss: float,
        min_sweep_gain: float,
    ) -> Rules:
        _, min_size, max_size, connected = self.constraints
        min_sizes = np.zeros(self.k or 1) + min_size
        return Rules(
            open_clusters=self.k or level.n,
            keep_k=self.k is not None,
            min_sizes=min_sizes
            if self.min_sizes is None
            else np.maximum(min_sizes, self.min_sizes),
            max_size=float(max_size),
            # With k free a piece that is cut off becomes a cluster, but a small one could not.
            connected=connected or (self.k is None and min_size > 1),
            try_all=self.k is not None
            and self.leaps
            and not connected
            and self._may_try_all(level, labels, self.k),
            tolerated_loss=0.0 if level.is_signed else tolerated_loss,
            min_sweep_gain=min_sweep_gain * self.objective.total,
            reads_links=self.objective.is_likelihood,
            is_weight_less_cost=isinstance(sums, ModularitySums),
        )

    def _moves_directly(self, level: Level, rules: Rules, count: int) -> bool:
        is_free = rules.max_size == np.inf and count <= rules.open_clusters
        is_plain = not (level.is_signed or level.pinned.size or rules.connected or rules.try_all)
        return is_free and is_plain and level.cost < _TEAM_COST

    def _may_try_all(self, level: Level, labels: Indices, k: int) -> bool:
        """Tell whether vertices may join clusters in which they have no neighbour.

        It must take little time beside reading the graph once. On a disconnected graph only the
        block models may: the other objectives would gain by pooling vertices that no path joins.
        """
        if level.n * k > max(_FEW_PAIRS, self.objective.level.cost // 8):
            return False
        if self.objective.is_likelihood:
            return True
        components = connected_pieces(level.matrix, labels < k)[0][labels < k]
        return bool((components == components[:1]).all())

    def _count_work(self, work: int) -> None:
        self.work.done += work + _CALL_WORK
        if self.cancelled.is_set():
            raise CancelledError
