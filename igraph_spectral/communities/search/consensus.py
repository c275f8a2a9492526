"""The answer where there are groups at every scale: the scale, and what runs there agree on."""

import numpy as np

from ...algorithms.labels import intersection, labels_of_groups
from ...graphs.labels import Clusters
from ...model.edges import TINY
from ...runtime.arrays import Indices
from .blocks import CLOSE
from .candidates import Candidate
from .greedy import Greedy

_RESTARTS = 4  # At each size of the graph. Fewer agree less from seed to seed.


def choose_resolution(blocks: Candidate) -> float:
    """Return the resolution of modularity around which the cuts of the tree have most merit.

    The merit has a broad top, so a weighted mean varies far less with the seed than the best does.
    """
    merges, merits = blocks.cuts
    heights = blocks.tree.dendrogram.log_heights[merges]
    spans = np.gradient(-heights) + TINY if heights.size > 1 else 1
    lags = (merits.max() - merits) / (abs(merits.max()) + TINY)
    return float(np.exp(np.average(heights, weights=spans * np.exp(-lags / CLOSE))))


def consensus(greedy: Greedy, resolution: float, known: list[Indices]) -> Clusters:
    """Maximize modularity, moving as one what several runs and the `known` clusters keep together.

    Those cores make a small graph, in which restarts are cheap. Their own cores make a smaller
    one, in which restarts agree (Ovelgönne and Geyer-Schulz 2013).
    """
    level = greedy.level.at(resolution)
    runs = greedy.restarts(lambda _: level, _RESTARTS)
    cores = greedy.connected(intersection(runs + known))
    coarse = level.aggregated(cores.labels, cores.k)
    runs = greedy.cluster_each([coarse] * _RESTARTS)
    inner = Clusters.from_labels(intersection(runs))
    smallest = coarse.aggregated(inner.labels, inner.k)
    runs = [labels_of_groups(labels, inner.labels, inner.k) for labels in runs]
    best = max(runs + greedy.cluster_each([smallest] * _RESTARTS), key=smallest.modularity)
    engine = greedy.engine(level)
    labels = engine.optimize(coarse, best[inner.labels], 1)[cores.labels]
    return greedy.connected(engine.move_vertices(level, labels)[0])
