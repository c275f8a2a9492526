"""The partition of shortest description, when k is free: propose, fit, and keep the best."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from ..embedding.embedding import Embedding
from ..graphs.labels import Clusters
from ..quality.block_model import BlockModel, Fit
from ..refinement.level import labels_of_groups
from ..runtime.run import Run
from .beliefs import most_probable_labels
from .cluster_tree import ClusterTree
from .greedy import Greedy

# Rounds of splitting. Each costs half a Leiden run, and can cut a cluster of m blocks into √m.
MOST_SPLITS = 4
# A share of the saving. A round that loses more is undone, and one that gains less is the last.
MIN_GAIN = 0.02


@dataclass(frozen=True)
class Candidate:
    """A partition under a model, and what proposed it."""

    name: str
    clusters: Clusters
    model: BlockModel
    embedding: Embedding | None = None

    @cached_property
    def fit(self) -> Fit:
        """The model's sums."""
        return self.model.fit(self.clusters)

    @cached_property
    def tree(self) -> ClusterTree:
        """The dendrogram above the clusters."""
        return ClusterTree.of(self.model, self.clusters)

    @cached_property
    def saving(self) -> float:
        """The nats by which the partition shortens the description."""
        return _rounded(-self.fit.description_length)


def shortest(*candidates: Candidate) -> Candidate:
    """Return the candidate of shortest description, and among equals the first.

    Where none saves anything, that would favour the one that says least, so the likeliest wins.
    """
    return max(
        candidates, key=lambda found: (max(found.saving, 0), _rounded(found.fit.log_likelihood))
    )


def split_and_merge(start: Candidate, greedy: Greedy, run: Run) -> Candidate:
    """Split each cluster, merge what does not pay, and relabel; again while that gains much."""
    best = pruned(start)
    for _ in range(MOST_SPLITS):
        split = pruned(replace(best, clusters=greedy.split(best.clusters)))
        found = pruned(with_likeliest_labels(split, run))
        gain, margin = found.saving - best.saving, MIN_GAIN * abs(best.saving)
        if gain < -margin and best.saving > 0:
            return pruned(with_likeliest_labels(best, run))
        best = found
        # Where the clusters are not flat, a coarser level will be chosen anyway.
        if gain <= margin or not (best.saving < 0 or best.tree.is_flat):
            break
    return best


def split_tree(clusters: Clusters, model: BlockModel, greedy: Greedy) -> ClusterTree:
    """Split each cluster, and return the tree that merges its parts back into it."""
    split = greedy.split(clusters)
    return ClusterTree.of(model, split, labels_of_groups(clusters.labels, split.labels, split.k))


def with_likeliest_labels(found: Candidate, run: Run) -> Candidate:
    """Give each vertex its most probable cluster, by belief propagation."""
    labels = most_probable_labels(found.model, found.clusters, run)
    return replace(found, clusters=Clusters.from_labels(labels))


def _rounded(nats: float) -> float:
    """Drop the last digits, so that rounding errors break no ties."""
    return float(f"{nats:.9g}")


def pruned(found: Candidate) -> Candidate:
    """Merge the clusters that do not pay for their labels, unless that would undo them all."""
    tops = found.tree.pruned()
    if found.tree.components < np.unique(tops).size < found.clusters.size:
        return replace(found, clusters=found.tree.merged(tops))
    return found
