"""A proposed partition, and how the model judges it."""

from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np

from ...graphs.labels import Clusters
from ...linalg.csr import Csr
from ...model.block_model import BlockModel, Fit
from ...model.cluster_tree import ClusterTree
from ...model.foes import FoeSums
from ...runtime.arrays import Floats, Indices, Labels, Offsets

# See `merit_of`. A higher value answers with more and smaller clusters on real networks.
_FREE_ENTROPY = 2.2
# How sharply the discount sets in. With a higher power, a faint part of a large camp comes and goes
# with the seed; with a lower one, large graphs are cut too finely.
_ONSET = 3
_CUTS_PER_NAT = 4  # Of ln k. More cuts of the tree only take longer.


@dataclass
class Candidate:
    """A partition under a model, and what proposed it. Its fields never change."""

    name: str
    clusters: Clusters
    model: BlockModel
    unpolished: Indices | None = field(default=None, init=False)  # Where its beliefs started.

    @property
    def k(self) -> int:
        """The number of clusters."""
        return self.clusters.k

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
        return self.fit.saving

    @property
    def merit(self) -> float:
        """The saving, discounted for a fine division."""
        return self.merit_of(self.fit)

    @property
    def is_faint(self) -> bool:
        """Whether the clusters save less than they cost to name."""
        return self.saving < self.fit.cost

    @property
    def has_rivalry(self) -> bool:
        """Whether foes lie between the clusters beyond chance, as in no cloud of points."""
        foes = (sums for sums in self.fit.others if isinstance(sums, FoeSums))
        return any(sums.log_likelihood > sums.cost for sums in foes)

    @cached_property
    def cut_fits(self) -> tuple[Offsets, list[Fit]]:
        """Numbers of merges from 0 up, spread evenly over ln k, and the fit that each leaves."""
        most = self.tree.dendrogram.rates.size + 1
        left = np.geomspace(1, most, int(_CUTS_PER_NAT * np.log(most)) + 1).round()
        merges = np.unique(most - np.r_[left, most]).astype(np.int64)
        return merges, [self.tree.fit(self.tree.dendrogram.cut(count)) for count in merges]

    @cached_property
    def cuts(self) -> tuple[Offsets, Floats]:
        """Those numbers of merges, and the merit that each leaves."""
        merges, fits = self.cut_fits
        return merges, np.array(list(map(self.merit_of, fits)))

    def merit_of(self, fit: Fit) -> float:
        """Return the saving beyond the components', per nat of entropy. The first are nearly free.

        A real network has groups at every scale, and saves a little more with each further split.
        The discount stops that where returns diminish. Unrelated blocks return as much to the last.
        """
        saving, entropy = self.model.undivided
        discount = (_FREE_ENTROPY**_ONSET + abs(fit.entropy - entropy) ** _ONSET) ** (1 / _ONSET)
        return (fit.saving - saving) / discount

    def merged_fit(self, groups: Indices, links: Csr) -> Fit:
        """Return the fit of unions of the clusters, given the counts between the clusters."""
        edges = self.fit.edges.merged(groups, links)
        return self.model.fit_given(groups[self.clusters.labels], edges)

    def with_labels(self, labels: Labels) -> "Candidate":
        """Return another partition from the same proposer."""
        return replace(self, clusters=Clusters.from_labels(labels))

    def under(self, model: BlockModel) -> "Candidate":
        """Return the partition as another model judges it."""
        return self if model is self.model else replace(self, model=model)

    def pruned(self) -> "Candidate":
        """Undo the divisions that do not pay for their labels."""
        tree = self.tree.above(self.tree.pruned()[0])
        result = replace(self, clusters=tree.clusters)
        result.tree, result.fit = tree, tree.nodes.only(np.arange(tree.k))
        return result


def shortest(*candidates: Candidate) -> Candidate:
    """Return the candidate of shortest description, and among equals the first.

    Where none saves anything, that would favour the one that says least, so the likeliest wins.
    """
    return max(candidates, key=lambda found: (max(found.saving, 0), found.saving + found.fit.cost))
