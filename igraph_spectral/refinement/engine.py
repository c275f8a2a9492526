"""The multilevel pass: move vertices, merge them into groups, move those, and come back down."""

from dataclasses import dataclass

import numpy as np

from ..runtime.arrays import Indices
from .groups import subcommunities
from .level import Level, labels_of_groups, renumber
from .moves import Rules, move_vertices
from .objectives import Objective

_MIN_SHRINKAGE = 0.95


@dataclass
class Engine:
    """Improves partitions under one objective, and counts its work. One thread uses it."""

    objective: Objective
    k: (
        int | None
    )  # The clusters to keep, with label k for unassigned vertices; None for any number.
    rng: np.random.Generator
    work: int = 0

    def run_pass(self, level: Level, labels: Indices) -> tuple[Indices, float]:
        """Return better labels, and their gain in merit."""
        labels, gained = self.move(level, labels)
        groups, count = subcommunities(level, labels, level.random_order(self.rng))
        self.work += 2 * level.cost
        if count > _MIN_SHRINKAGE * level.n:
            return labels, gained
        coarse = labels_of_groups(labels, groups, count)
        coarse, gained_above = self.run_pass(level.merged(groups, count), coarse)
        if not gained_above:
            return labels, gained
        labels, gained_below = self.move(level, coarse[groups])
        return labels, gained + gained_above + gained_below

    def move(self, level: Level, labels: Indices) -> tuple[Indices, float]:
        """Return the labels after greedy moves of the level's vertices, and their gain in merit."""
        labels, count = renumber(labels)
        if self.k is None:
            count = level.n
            rules = Rules(count, keep_k=False, try_all=False)
        else:
            rules = Rules(
                self.k, keep_k=True, try_all=level.n * self.k <= self.objective.level.cost
            )
        ledger = self.objective.open_ledger(level, labels, count)
        order = level.random_order(self.rng)
        gained, work = move_vertices(level, labels, count, ledger, rules, order)
        self.work += work
        return labels, gained / self.objective.total
