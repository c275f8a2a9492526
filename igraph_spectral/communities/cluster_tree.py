"""A partition's dendrogram, with the block model's sums at every node."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.special import gammaln, xlogy

from ..graphs.labels import Clusters
from ..linalg.quotient import quotient
from ..linalg.rows import inside_and_outside
from ..quality.block_model import BlockModel, Fit
from ..runtime.arrays import Floats, Indices, Mask, Offsets
from ..runtime.compilation import kernel
from .dendrogram import SLIGHT, Dendrogram, agglomerate, among_siblings

# See `hierarchy_gain`. Planted blocks stay below 0.01, and real networks mostly exceed 0.1.
# A higher value answers with the finest clusters more often.
_FLAT_GAIN = 0.05
_MOST_PRUNINGS = 4  # Each refits the rate between clusters, which soon stops changing.


@dataclass(frozen=True)
class ClusterTree:
    """Scores any merging of the clusters without reading the graph again."""

    clusters: Clusters
    dendrogram: Dendrogram
    nodes: Fit

    @classmethod
    def of(
        cls, model: BlockModel, clusters: Clusters, parents: Indices | None = None
    ) -> "ClusterTree":
        """Build the tree over these clusters. With `parents`, only those that share one merge."""
        links = quotient(model.matrix, clusters.labels, clusters.size)
        inside, outside = inside_and_outside(links, np.arange(links.n, dtype=np.int32))
        volumes, fit = inside + outside, model.fit_given(clusters, inside)
        if parents is not None:
            links = among_siblings(links, parents, SLIGHT * model.matrix.data.min())
        tree = agglomerate(links, volumes, volumes.sum())
        nodes = fit._replace(
            observed=tree.sums(fit.observed, tree.weights / model.unit),
            shares=tree.sums(fit.shares),
            squares=tree.sums(fit.squares),
            sizes=tree.sums(fit.sizes),
        )
        return cls(clusters, tree._replace(weights=tree.weights / model.unit), nodes)

    @property
    def k(self) -> int:
        """The number of leaves."""
        return self.dendrogram.k

    @property
    def components(self) -> int:
        """The number of nodes that are left after all merges."""
        return self.k - self.dendrogram.rates.size

    @cached_property
    def leaves(self) -> Fit:
        """The fit of the clusters as they are, unmerged."""
        return self._among(np.arange(self.k))

    @cached_property
    def hierarchy_gain(self) -> float:
        """The nats per edge between clusters that a rate for each merge saves, beyond its cost."""
        _, weights, rates, k = self.dendrogram
        if not weights.size:
            return 0.0
        likelihood = weights @ np.log(rates / self.leaves.rate_between)
        cost = k * np.log(k) + np.log1p(weights).sum() / 2
        return float((likelihood - cost) / max(weights.sum(), 1.0))

    @property
    def is_flat(self) -> bool:
        """Whether one rate between all clusters describes them about as well as the tree."""
        return self.hierarchy_gain < _FLAT_GAIN

    def saving(self, merges: int) -> float:
        """Return the nats by which the partition after so many merges shortens the description."""
        return -self.fit(self.dendrogram.cut(merges)).description_length

    def fit(self, tops: Indices) -> Fit:
        """Return the fit of the partition that puts each cluster into its node in `tops`."""
        return self._among(np.unique(tops))

    def merged(self, tops: Indices) -> Clusters:
        """Return that partition."""
        return Clusters.from_labels(tops[self.clusters.labels])

    def above(self, tops: Indices) -> "ClusterTree":
        """Return the tree of that partition, which is the upper part of this one."""
        dendrogram, nodes = self.dendrogram.above(tops)
        return ClusterTree(self.merged(tops), dendrogram, self._among(nodes))

    def pruned(self) -> Indices:
        """Return the nodes, at whatever heights, that make the shortest description."""
        tops, fit = self.dendrogram.cut(0), self.leaves
        for _ in range(_MOST_PRUNINGS):
            coarser, _ = self._cheapest(fit.rate_between, tops)
            coarser_fit = self.fit(coarser)
            if coarser_fit.description_length >= fit.description_length:
                break
            tops, fit = coarser, coarser_fit
        return tops

    def pruned_below_roots(self) -> tuple[Indices, float]:
        """Divide each root as a graph of its own. Return the nodes, and the nats that they save.

        Each root has its own rate between its parts, as in a nested block model.
        """
        roots = self.dendrogram.node_tops(np.ones(self.dendrogram.rates.size, bool))
        tops, totals = self.dendrogram.cut(0), (self.nodes.observed, self.nodes.expected)
        for _ in range(_MOST_PRUNINGS):
            parts = np.unique(tops)
            observed, expected = (
                np.maximum(total - np.bincount(roots[parts], total[parts], roots.size), 0) + 0.5
                for total in totals
            )
            tops, savings = self._cheapest((observed / expected)[roots], tops)
        return tops, float(savings[np.unique(roots)].sum())

    def _among(self, nodes: Indices | Offsets) -> Fit:
        observed, shares, squares, sizes = (sums[nodes] for sums in self.nodes[:4])
        return self.nodes._replace(observed=observed, shares=shares, squares=squares, sizes=sizes)

    def _cheapest(self, rate_between: float | Floats, tops: Indices) -> tuple[Indices, Floats]:
        """Return the best nodes, and for every node what its best division saves.

        With the rate between clusters held, each node's part in the description is its own.
        """
        observed, sizes = self.nodes.observed, self.nodes.sizes
        expected = np.maximum(self.nodes.expected * rate_between, 1e-100)
        surplus = np.maximum(observed, expected)
        likelihood = xlogy(surplus, surplus / expected) - surplus + expected
        of_size = np.log(max(sizes[np.unique(tops)].mean(), 1))
        whole = of_size - gammaln(sizes + 1) + np.log1p(observed) / 2 - likelihood
        best, made = whole.copy(), np.zeros(self.dendrogram.rates.size, bool)
        _choose_merges(self.dendrogram.children, best, made)
        return self.dendrogram.tops(made), whole - best


@kernel
def _choose_merges(children: Offsets, costs: Floats, made: Mask) -> None:
    """Mark the nodes that cost less whole than the best division of their children."""
    k = costs.size - made.size
    for merge in range(made.size):
        divided = costs[children[merge, 0]] + costs[children[merge, 1]]
        made[merge] = costs[k + merge] < divided
        costs[k + merge] = min(costs[k + merge], divided)
