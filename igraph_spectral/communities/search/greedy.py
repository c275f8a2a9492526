"""Greedy moves, on the model's counts and its null."""

from collections.abc import Callable, Sequence

import numpy as np

from ...algorithms.labels import labels_of_groups, renumber
from ...algorithms.pieces import piece_roots
from ...graphs.labels import Clusters
from ...linalg.csr import Csr
from ...linalg.passes import extremes
from ...linalg.quotient import quotient
from ...model.block_model import BlockModel
from ...refinement.engine import Engine
from ...refinement.level import Level
from ...refinement.objectives import modularity_of
from ...runtime.arrays import Indices, Mask
from ...runtime.run import Run

# A group with a larger share of its cluster's volume could straddle two parts, so a split takes
# it apart. A lower share finds slightly better parts, and moves more vertices one by one.
_LARGE_GROUP = 0.03
# A sweep over the vertices that gains less modularity is the last. A higher value could stop on the
# plateau before large blocks take shape, or at once in a dense graph.
_MIN_SWEEP_GAIN = 1e-3
_ROUGH_GAIN = 1e-2  # The same, for restarts. Finer ones only take longer.
# On a cheaper level, threads would mostly wait for each other's Python.
_THREAD_COST = 2**17


class Greedy:
    """Runs the refinement engine on one model, each time from a new random stream.

    Most of the engine's time goes into gathering single vertices into small groups. So a split
    starts from the groups of the call before, and does the rest of its work on their graph.
    """

    def __init__(self, model: BlockModel, run: Run, *, heeds_foes: bool = True) -> None:
        self.level, self._friends = level_of(model, heeds_foes), model.matrix
        self.run, self._streams, self._groups = run, 0, alone(self.level.n)

    def rough_clusters(self) -> Clusters:
        """Maximize modularity from single vertices."""
        return self.connected(self._regroup_and_cluster(self.level, alone(self.level.n)))

    def split(self, clusters: Clusters) -> Clusters:
        """Maximize the modularity of each cluster as a graph of its own.

        That finds groups of any density, which no one resolution for the whole graph does.
        """
        labels, strength = clusters.labels, self.level.strength
        volumes = np.bincount(self._groups, strength)[self._groups]
        is_large = volumes > _LARGE_GROUP * np.bincount(labels, strength)[labels]
        groups = _nested(self._groups, labels, is_large)
        return Clusters.from_labels(self._regroup_and_cluster(self.level.apart(labels), groups))

    def restarts(
        self, make_level: Callable[[np.random.Generator], Level], count: int
    ) -> list[Indices]:
        """Cluster so many levels of the graph's size, each from singletons and with its stream."""

        def grouped(rng: np.random.Generator) -> tuple[Indices, Level]:
            level = make_level(rng)
            return _regroup(self.engine(level, rng=rng), level, alone(level.n), _ROUGH_GAIN)

        groups, levels = zip(
            *self.run.map(grouped, [self.rng() for _ in range(count)]), strict=True
        )
        return list(map(np.take, self.cluster_each(levels), groups))

    def cluster_each(self, levels: Sequence[Level]) -> list[Indices]:
        """Cluster coarse levels from singletons: on a thread each, or in one search if small."""
        if levels[0].cost >= _THREAD_COST:
            searches = [(self.engine(level), level) for level in levels]
            return self.run.map(lambda search: _louvain(*search), searches)
        joined = Level.side_by_side(levels)
        labels = _louvain(self.engine(joined), joined)
        firsts = np.cumsum([level.n for level in levels[:-1]])
        return [renumber(part)[0] for part in np.split(labels, firsts)]

    def aggregated(self, clusters: Clusters) -> tuple[Level, Csr]:
        """Return the level of the clusters, and the friendly counts between them."""
        level = self.level.aggregated(clusters.labels, clusters.k)
        if not level.is_signed:
            return level, level.matrix
        return level, quotient(self._friends, clusters.labels, clusters.k)

    def connected(self, labels: Indices) -> Clusters:
        """Make a cluster of each connected piece."""
        return Clusters.from_labels(piece_roots(self.level.matrix, labels))

    def engine(
        self, level: Level, k: int | None = None, rng: np.random.Generator | None = None
    ) -> Engine:
        """Return an engine for this level, which keeps k clusters if k is given."""
        return Engine(modularity_of(level), k, rng or self.rng(), leaps=False)

    def rng(self) -> np.random.Generator:
        """Return the next random stream."""
        self._streams += 1
        self.run.progress.step("proposing")
        return self.run.rng(3, self._streams)

    def _regroup_and_cluster(self, level: Level, groups: Indices) -> Indices:
        engine = self.engine(level)
        self._groups, coarse = _regroup(engine, level, groups, _MIN_SWEEP_GAIN)
        labels, _ = engine.move_vertices(coarse, alone(coarse.n))
        return engine.optimize(coarse, labels, 1)[self._groups]


def level_of(model: BlockModel, heeds_foes: bool) -> Level:
    """Return the model's counts and its null, as the engine reads them."""
    matrix, strength, propensity, _ = model.edges
    if model.signed is not None and heeds_foes:
        return Level.signed(model.signed, np.ones(matrix.n))
    level = Level(matrix, propensity / 2, propensity, strength, np.ones(matrix.n))
    return level._replace(is_unweighted=extremes(matrix.data) == (1, 1))


def alone(n: int) -> Indices:
    """Return the labels that leave each vertex in a cluster of its own."""
    return np.arange(n, dtype=np.int32)


def _regroup(engine: Engine, level: Level, groups: Indices, gain: float) -> tuple[Indices, Level]:
    """Move vertices between the groups, and return the new groups and their graph."""
    groups, count = renumber(engine.move_vertices(level, groups, min_sweep_gain=gain)[0])
    return groups, level.aggregated(groups, count)


def _louvain(engine: Engine, level: Level) -> Indices:
    """Move vertices, then their groups as vertices, and the vertices again on the way back down."""
    groups, coarse = _regroup(engine, level, alone(level.n), _ROUGH_GAIN)
    if coarse.n == level.n or (labels := _louvain(engine, coarse)).max() + 1 == coarse.n:
        return groups
    return engine.move_vertices(level, labels[groups], 0.0, _ROUGH_GAIN)[0]


def _nested(groups: Indices, labels: Indices, is_taken_out: Mask) -> Indices:
    """Take single vertices out of the groups, until each group lies in one cluster."""
    n = groups.size
    is_taken_out = is_taken_out | (labels != labels_of_groups(labels, groups, n)[groups])
    return renumber(np.where(is_taken_out, np.arange(n, 2 * n), groups))[0]
