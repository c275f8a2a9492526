"""Proposals by greedy modularity maximization, with the number of clusters free."""

from dataclasses import replace

import numpy as np

from ..graphs.labels import Clusters
from ..graphs.network import Network
from ..refinement.engine import Engine
from ..refinement.groups import connected_pieces
from ..refinement.level import Level
from ..refinement.objectives import bind_objective
from ..runtime.arrays import Indices
from ..runtime.run import Run


class Greedy:
    """Runs the refinement engine on one undirected network, each time from a new random stream."""

    def __init__(self, network: Network, run: Run) -> None:
        self._objective = bind_objective("modularity", network, 1.0, 0)
        self._level, self._run, self._calls = self._objective.level, run, 0

    def maximize(self, resolution: float, start: Clusters | None = None) -> Clusters:
        """Move vertices and groups of every size. The clusters are connected."""
        level = self._at(resolution)
        labels = self._from_singletons(level) if start is None else start.labels
        engine = self._engine(level)
        *_, labels = engine.passes(level, labels, 1, try_singletons=start is not None)
        return Clusters.from_labels(connected_pieces(level.matrix, labels)[0])

    def split(self, clusters: Clusters) -> Clusters:
        """Maximize the modularity of each cluster as a graph of its own.

        That finds groups of any density, which no one resolution for the whole graph does.
        """
        level = self._level.apart(clusters.labels)
        return Clusters.from_labels(
            self._engine(level).optimize(level, self._from_singletons(level), 1)
        )

    def _at(self, resolution: float) -> Level:
        return self._level._replace(out_factor=self._level.out_factor * resolution)

    def _from_singletons(self, level: Level) -> Indices:
        return self._engine(level).move_vertices(level, np.arange(level.n, dtype=np.int32))[0]

    def _engine(self, level: Level) -> Engine:
        self._calls += 1
        self._run.progress.step("proposing")
        return Engine(replace(self._objective, level=level), None, self._run.rng(3, self._calls))
