"""The multilevel pass: merge vertices into groups, move those, and come back down."""

from collections import deque
from collections.abc import Iterator
from concurrent.futures import CancelledError
from dataclasses import dataclass, field
from threading import Event

import numpy as np

from ..runtime.arrays import Indices
from .groups import connected_pieces, subcommunities
from .level import Level, labels_of_groups, renumber
from .moves import TIE, Rules, move_vertices
from .objectives import Objective

_SETTLED = 1e-4  # A pass that gains less merit than this is the last.
_SLACK = 0.1  # What a vertex risks so that its neighbours may follow; see `Rules`.
_MIN_SHRINKAGE = 0.05  # Levels shrink geometrically, so a pass takes near-linear time.
_CALL_WORK = 20_000  # What Python adds to each step, in edges read.
_FEW_CHOICES = 20_000


@dataclass
class Engine:
    """Improves partitions under one objective, and counts its work. One thread uses it.

    Gains are in merit, and no method changes the labels that it is given.
    """

    objective: Objective
    k: int | None  # The clusters to keep (label k is unassigned), or None for any number.
    rng: np.random.Generator
    cancelled: Event = field(default_factory=Event)  # Ctrl-C reaches only the main thread.
    work: int = 0

    def passes(
        self, level: Level, labels: Indices, limit: int, *, challenge: bool = False
    ) -> Iterator[Indices]:
        """Yield the labels after each pass, until one gains little.

        With `challenge`, which needs a free k, the first pass also tries a start of its own.
        """
        if self.k is not None:  # With k free, groups that are cut from the raw start end higher.
            labels, _ = self.move_vertices(level, labels)
        for number in range(limit):
            labels, gained = self._move_groups(level, labels, challenge and number == 0)
            labels, gained_below = self.move_vertices(level, labels)
            yield labels
            if gained + gained_below <= _SETTLED:
                return

    def climb(self, level: Level, labels: Indices, limit: int) -> Indices:
        """Return the labels after the last pass."""
        return deque(self.passes(level, labels, limit), maxlen=1)[0]

    def move_vertices(
        self, level: Level, labels: Indices, slack: float = _SLACK
    ) -> tuple[Indices, float]:
        """Move the level's own vertices until none gains; start again if `slack` ends in a loss."""
        start, (labels, count) = labels, renumber(labels)
        if self.k is None:
            count = level.n
            rules = Rules(count, keep_k=False, try_all=False, slack=slack)
        else:
            try_all = self._may_try_all(level, labels, self.k)
            rules = Rules(self.k, keep_k=True, try_all=try_all, slack=slack)
        ledger = self.objective.open_ledger(level, labels, count)
        order = level.random_order(self.rng)
        gained = 0.0
        for gain, work in move_vertices(level, labels, count, ledger, rules, order):
            gained += gain
            self._spend(work)
        if gained < 0:
            return self.move_vertices(level, start, slack=0.0)
        return labels, gained / self.objective.total

    def group(self, level: Level, labels: Indices) -> tuple[Level, Indices] | None:
        """Return the level of the subcommunities and each vertex's own, unless too few merge."""
        groups, count = subcommunities(level, labels, level.random_order(self.rng))
        self._spend(level.cost)
        # Isolated vertices and finished fragments, however many, must not stop the others.
        linked = np.count_nonzero(np.diff(level.matrix.indptr) > 1)
        if level.n - count <= _MIN_SHRINKAGE * linked:
            return None
        return self.merge(level, groups, count), groups

    def merge(self, level: Level, groups: Indices, count: int) -> Level:
        """Return the level with one vertex per group."""
        self._spend(2 * level.cost)
        return level.merged(groups, count)

    def _move_groups(
        self, level: Level, labels: Indices, challenge: bool = False
    ) -> tuple[Indices, float]:
        """Move the level's subcommunities, and every coarser group."""
        if (grouped := self.group(level, labels)) is None:
            return labels, 0.0
        coarse, groups = grouped
        labels, gained = self._cycle(coarse, labels_of_groups(labels, groups, coarse.n))
        # Greedy moves keep the outline of their start, and a start that gains much has a poor one.
        if challenge and gained > _SETTLED:
            rival, _ = self._cycle(coarse, np.arange(coarse.n, dtype=np.int32))
            if (lead := coarse.modularity(rival) - coarse.modularity(labels)) > TIE:
                labels, gained = rival, gained + lead
        return labels.take(groups), gained

    def _cycle(self, level: Level, labels: Indices) -> tuple[Indices, float]:
        """Move vertices, then their groups, and the vertices again on the way back down."""
        labels, gained = self.move_vertices(level, labels)
        labels, gained_above = self._move_groups(level, labels)
        if gained_above <= TIE:
            return labels, gained
        labels, gained_below = self.move_vertices(level, labels)
        return labels, gained + gained_above + gained_below

    def _may_try_all(self, level: Level, labels: Indices, k: int) -> bool:
        """Tell whether vertices may join clusters in which they have no neighbour.

        Across components, that would raise modularity by pooling vertices that no path joins.
        """
        if level.n * k > max(_FEW_CHOICES, self.objective.level.cost // 8):
            return False
        if self.objective.is_likelihood:
            return True
        pieces = connected_pieces(level.matrix, labels < k)[0][labels < k]
        return bool((pieces == pieces[:1]).all())

    def _spend(self, work: int) -> None:
        self.work += work + _CALL_WORK
        if self.cancelled.is_set():
            raise CancelledError
