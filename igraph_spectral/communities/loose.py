"""Loose clusters, which keep hardly an edge inside.

The model fits best with a hub that links everywhere set apart, but that is no community.
"""

from dataclasses import replace

import numpy as np

from ..graphs.labels import UNASSIGNED, Clusters
from ..linalg.voting import flood_over
from ..runtime.arrays import Mask
from ..runtime.run import Run
from .beliefs import most_probable_labels
from .search import Candidate

# A cluster is loose if its share of edges inside is under this times all clusters'. Real groups in
# noisy networks reach three times as much.
_LOOSE = 0.1
# Below this, a block may be only a hub and its followers, whom beliefs send home by and by.
_DOUBTFUL = 0.5
_KEPT_MEMBERS = 0.9  # Doubtful blocks that keep so many through one call have stopped dwindling.
_MOST_CALLS = 4  # Each sends about half of the followers home.


def without_loose_clusters(found: Candidate, run: Run) -> Candidate:
    """Give the members of loose clusters to their neighbours' clusters."""
    for _ in range(_MOST_CALLS):
        is_doubtful = _below(found, _DOUBTFUL) & ~_below(found, _LOOSE)
        if not (is_doubtful.any() and found.saving > 0 and found.tree.is_flat):
            break
        labels = most_probable_labels(found.model, found.clusters, run)
        if is_doubtful[labels].sum() >= _KEPT_MEMBERS * is_doubtful[found.clusters.labels].sum():
            break
        found = replace(found, clusters=Clusters.from_labels(labels))
    labels, is_loose = found.clusters.labels, _below(found, _LOOSE)
    if not is_loose.any():
        return found
    seeds = np.where(is_loose[labels], UNASSIGNED, labels)
    return replace(
        found, clusters=Clusters.from_labels(flood_over(found.model.matrix, seeds, labels))
    )


def _below(found: Candidate, factor: float) -> Mask:
    return found.fit.observed < factor * found.fit.shares * found.fit.observed.sum()
