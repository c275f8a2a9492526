"""The partition of shortest description, when k is free: propose, fit, and keep the best."""

from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np

from ..embedding.embedding import Embedding
from ..graphs.labels import Clusters
from ..quality.block_model import BlockModel, Fit
from ..runtime.arrays import Mask
from ..runtime.run import Run
from .beliefs import BRIEF, SEARCHING, most_probable_labels
from .cluster_tree import ClusterTree
from .greedy import Greedy
from .parts import look_for_parts

# Rounds of splitting. Each costs a greedy search, and can cut a cluster of m blocks into √m.
MOST_SPLITS = 4
# A share of the saving. A round that loses more is undone, and one that gains less is the last.
MIN_GAIN = 0.02
# Misplaced vertices make unrelated blocks seem related, but never give such a `hierarchy_gain`.
# Below it, beliefs are propagated in each round. A higher value spends that on more real networks.
_CLEARLY_NESTED = 0.15
# If beliefs move this share of the vertices, their start was too poor for one call to settle them.
_MANY_MOVED = 0.1


@dataclass
class Candidate:
    """A partition under a model, and what proposed it. Its fields never change."""

    name: str
    clusters: Clusters
    model: BlockModel
    embedding: Embedding | None = None
    is_averaged: bool = field(default=False, init=False)  # Its labels are the likeliest already.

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
        return rounded(-self.fit.description_length)

    @property
    def is_faint(self) -> bool:
        """Whether the clusters save less than they cost to name."""
        return self.saving < self.fit.model_cost

    @property
    def is_clear(self) -> bool:
        """Whether they save something and are no faint blocks, whose labels need many rounds."""
        return self.saving > 0 and not (self.is_faint and self.tree.is_flat)


def shortest(*candidates: Candidate) -> Candidate:
    """Return the candidate of shortest description, and among equals the first.

    Where none saves anything, that would favour the one that says least, so the likeliest wins.
    """
    return max(
        candidates, key=lambda found: (max(found.saving, 0), rounded(found.fit.log_likelihood))
    )


def split_and_merge(start: Candidate, greedy: Greedy, run: Run) -> Candidate:
    """Split the clusters, and merge what does not pay; again while that gains much."""
    best, has_stalled = pruned(start), False
    for done in range(MOST_SPLITS):
        if best.saving > 0 and best.tree.is_flat:
            parts = look_for_parts(best.model, best.clusters, run)
            chosen = parts.has_grown if has_stalled else parts.is_doubted
            found = _with_blocks_split(best, chosen, parts.side if done else None, greedy)
        else:
            found = pruned(replace(best, clusters=greedy.split(best.clusters)))
        if found is None:
            break
        if found.saving <= 0 or found.tree.hierarchy_gain < _CLEARLY_NESTED:
            found = pruned(with_likeliest_labels(found, run))
        gain, margin = found.saving - best.saving, MIN_GAIN * abs(best.saving)
        if gain < -margin and best.saving > 0:
            break
        best, has_stalled = found, gain <= margin
        # Where the clusters are not flat, a coarser level will be chosen anyway.
        is_nested = best.saving >= 0 and not best.tree.is_flat
        if is_nested or (has_stalled and (done or best.saving <= 0)):
            break
    return best


def _with_blocks_split(
    best: Candidate, chosen: Mask, side: Mask | None, greedy: Greedy
) -> Candidate | None:
    """Split the clusters of the chosen vertices. Return None if that finds nothing new.

    Greedy moves can leave a small block padded with members of a large one, and so merged into it
    again. Later rounds therefore first cut each cluster by the `side` that its test suggests.
    """
    if not chosen.any():
        return None
    clusters = best.clusters
    if side is not None:
        clusters = Clusters.from_labels(2 * clusters.labels + side)
    found = pruned(replace(best, clusters=greedy.split(clusters, chosen)))
    is_no_better = found.clusters.k <= best.clusters.k and found.saving <= best.saving
    return None if side is not None and is_no_better else found


def with_likeliest_labels(found: Candidate, run: Run) -> Candidate:
    """Give each vertex its most probable cluster, by belief propagation."""
    if found.is_averaged:
        return found
    labels = most_probable_labels(
        found.model, found.clusters, run, BRIEF if found.is_clear else SEARCHING
    )
    result = replace(found, clusters=Clusters.from_labels(labels))
    result.is_averaged = bool(np.mean(labels != found.clusters.labels) < _MANY_MOVED)
    return result


def rounded(nats: float) -> float:
    """Drop the last digits, so that rounding errors break no ties."""
    return float(f"{nats:.9g}")


def pruned(found: Candidate) -> Candidate:
    """Merge the clusters that do not pay for their labels, unless that would undo them all."""
    tree, tops = found.tree, found.tree.pruned()
    if tree.components < np.unique(tops).size < tree.k:
        tree = tree.above(tops)
    result = replace(found, clusters=tree.clusters)
    result.tree, result.fit, result.is_averaged = tree, tree.leaves, found.is_averaged
    return result
