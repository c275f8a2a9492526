"""How much each layer counts: by how far its rates inside and between clusters differ.

Each layer is a term of the model, with degrees and rates of its own. The evidence of an edge is the
logarithm of their ratio, so the sum of the terms is one matrix, which the search then reads.
"""

from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from ..algorithms.labels import intersection, renumber, sum_by_label
from ..graphs.conditioning import self_weighted_mean
from ..graphs.edges import Layers
from ..graphs.labels import Clusters
from ..graphs.matrices import to_scipy
from ..graphs.network import Network, symmetric_network
from ..linalg.csr import Csr, from_entries
from ..model.block_model import BlockModel, Readings
from ..model.edges import TINY, EdgeSums
from ..runtime.arrays import Floats, Indices
from ..runtime.run import Run, current_run, start_run
from .search.candidates import Candidate
from .search.greedy import Greedy
from .search.search import Search

if TYPE_CHECKING:
    import pandas as pd

_MOST_ROUNDS = 3
# Weights that change by less than this share of the largest have settled. A layer with so little of
# the weight and of the evidence is noise: clusters that were fitted to it leave it a trace of both.
_SLIGHT = 0.1
_DEVIATIONS = 3  # By which a layer must avoid the inside of clusters, to count as hostile.
# Layers cut across each other if one partition explains at most this share of what their own do.
# Two that are independent leave a half.
_SHARED = 2 / 3


@dataclass(eq=False)
class _Kind:
    """The friends or the foes of one layer, among the vertices that have any."""

    layer: int
    sign: int
    vertices: Indices
    readings: Readings
    run: Run

    @cached_property
    def own(self) -> Candidate | None:
        """The clusters that these edges show alone, if they show any."""
        search = Search(self.readings, self.run) if self.sign > 0 else None
        return search.any_k() if search and search.blocks.k > search.components.k else None

    def fit(self, labels: Indices) -> tuple[BlockModel, EdgeSums]:
        """Return the reading in which these clusters of all vertices stand out, and their sums."""
        clusters = Clusters.from_labels(labels[self.vertices])
        model = self.readings.best_for(clusters)
        edges = model.fit(clusters).edges
        # A layer that keeps to a few clusters says much, so the absent count as usual members.
        absent = np.bincount(labels)[np.unique(labels[self.vertices])] - clusters.sizes
        shares = edges.strength / edges.strength.sum()
        reach = (shares * self.vertices.size + absent) / (shares * labels.size + TINY)
        present = self.vertices.size / labels.size
        return model, edges._replace(
            propensity=edges.propensity * reach**0.5,
            squares=edges.squares * reach,
            residual=present * edges.residual + (1 - present) * edges.strength,
        )

    def spread(self, found: Candidate, n: int) -> Indices:
        """Label all n vertices by clusters of these edges, and the others by one further label."""
        labels = np.full(n, found.k, np.int32)
        labels[self.vertices] = found.clusters.labels
        return labels


class _Weighing(NamedTuple):
    network: Network
    weights: Floats


def weighed(network: Network) -> Network:
    """Return the sum of the layers, each times its evidence. A network without layers passes."""
    if network.layers is None:
        return network
    if network.weighing is None:
        with start_run(0, current_run().threads) as run:
            network.weighing = _weigh(network, network.layers, run)
    return network.weighing.network


def layer_table(network: Network, clusters: Clusters, *, is_weighed: bool) -> "pd.DataFrame | None":
    """Return `Partition.layers`."""
    import pandas as pd

    if network.layers is None:
        return None
    (names, of_edges, _), (sources, targets, _) = network.layers, network.edges
    labels, weights = clusters.labels, network.signed_weights
    is_inside = (labels[sources] == labels[targets]) & (labels[sources] < clusters.k)

    def share_inside(sign: int) -> Floats:
        sizes = np.maximum(sign * weights, 0)
        total, inside = (
            np.bincount(of_edges, each, len(names)) for each in (sizes, sizes * is_inside)
        )
        return inside / np.where(total, total, np.nan)

    if is_weighed:
        weighed(network)
    columns = {
        "edges": np.bincount(of_edges, minlength=len(names)),
        "share_inside": share_inside(1),
        **({"foes_inside": share_inside(-1)} if network.is_signed else {}),
        "weight": network.weighing.weights if is_weighed else 1.0,
    }
    return pd.DataFrame(columns, pd.Index(names, name="layer", tupleize_cols=False))


def _weigh(network: Network, layers: Layers, run: Run) -> _Weighing:
    """Cluster the sum and fit the layers to its clusters, by turns."""
    if not (kinds := _kinds(network, layers, run)):
        return _Weighing(symmetric_network(network.signed), np.ones(len(layers.names)))
    models = tuple(kind.readings.as_given for kind in kinds)
    totals = np.array([model.edges.strength.sum() for model in models])
    signs = np.array([kind.sign for kind in kinds])
    # No layer starts with more say than the usual one, or a large one of noise would have it all.
    weights = signs * np.minimum(np.quantile(totals, 0.5, method="lower") / totals, 1)
    counts, cells = _summed(network.n, kinds, models, weights), None
    for step in range(_MOST_ROUNDS * (len(kinds) > 1 and counts.data.size > 0)):
        if (labels := _clusters(counts, kinds, run)) is None:
            break
        read, sums = zip(*(kind.fit(labels) for kind in kinds), strict=True)
        if not step and (cells := _crossed(kinds, sums, weights, network.n)) is not None:
            read, sums = zip(*(kind.fit(cells) for kind in kinds), strict=True)
        fitted = _weights(sums, signs)
        is_settled = read == models and np.abs(fitted - weights).max() < _SLIGHT
        if fitted.any() and not (is_settled and fitted.all()):
            models, weights = read, fitted
            counts = _summed(network.n, kinds, models, weights)
        if cells is not None:
            is_between = cells[counts.rows()] != cells[counts.indices]
            counts = counts._replace(data=counts.data * np.where(is_between, _SLIGHT, 1))
        if is_settled or cells is not None:
            break
    counts = counts if counts.data.size else network.signed  # The layers have cancelled.
    summed, of_kinds = symmetric_network(counts), np.array([kind.layer for kind in kinds])
    summed.is_in_counts = True
    said, given = (
        sum_by_label(of_kinds, each * totals, len(layers.names)) for each in (weights * signs, 1)
    )
    return _Weighing(summed, said / (given + TINY))


def _clusters(counts: Csr, kinds: list[_Kind], run: Run) -> Indices | None:
    """Return real clusters: of the sum or, if noise drowns that, of a layer. None if none has any.

    Greedy moves are quick, but their faint clusters would flatter every layer that they came from.
    """
    readings = Readings(counts, is_in_counts=True)
    rough = Candidate("", Greedy(readings.as_given, run).rough_clusters(), readings.as_given)
    if not rough.is_faint:
        return rough.clusters.labels
    if (search := Search(readings, run)).blocks.k > search.components.k:
        return search.blocks.clusters.labels
    return next((kind.spread(kind.own, counts.n) for kind in kinds if kind.own), None)


def _crossed(
    kinds: list[_Kind], joint: tuple[EdgeSums, ...], weights: Floats, n: int
) -> Indices | None:
    """Return the cells into which the layers' own clusters cut each other, if they are unrelated.

    Such as age in one layer and town in another: their sum has no preference among the two.
    """
    kept = sum(
        w * (sums.inside - sums.expected).sum() for w, sums in zip(weights, joint, strict=True)
    )
    if 2 * kept > sum(abs(w) * sums.strength.sum() for w, sums in zip(weights, joint, strict=True)):
        return None  # One partition holds most of all edges.
    own = [(kind, kind.own, sums) for kind, sums in zip(kinds, joint, strict=True) if kind.own]
    together = sum(sums.log_likelihood for *_, sums in own)
    apart = sum(found.fit.log_likelihood for _, found, _ in own)
    if len(own) < 2 or together > _SHARED * apart:
        return None
    return intersection([kind.spread(found, n) for kind, found, _ in own])


def _weights(layers: tuple[EdgeSums, ...], signs: np.ndarray) -> Floats:
    """Make the strongest evidence 1, and drop the noise. Foes never turn into friends."""
    inside, expected, between, dispersion = np.transpose(
        [(s.inside.sum(), s.expected.sum(), s.rate_between, s.dispersion) for s in layers]
    )
    evidence = np.log((inside + 1) / (expected + 1) / between) / dispersion
    deviations = (inside - expected) / np.sqrt(2 * expected * dispersion + TINY)
    evidence *= np.abs(deviations) > _SLIGHT  # In a complete graph, both are rounding errors.
    weights = evidence / (np.abs(evidence).max() + TINY)
    is_faint = np.abs(deviations) < _SLIGHT * np.linalg.norm(deviations)
    keeps_sign = (weights * signs > 0) | ((signs > 0) & (deviations < -_DEVIATIONS))
    return weights * (keeps_sign & ~(is_faint & (np.abs(weights) < _SLIGHT)))


def _kinds(network: Network, layers: Layers, run: Run) -> list[_Kind]:
    (sources, targets, sizes), kinds = network.edges, []
    keys = np.where(sources == targets, -1, 2 * layers.of_edges + (network.signed_weights < 0))
    order = np.argsort(keys, kind="stable")
    for own in np.split(order, np.flatnonzero(np.diff(keys[order])) + 1):
        if own.size and keys[own[0]] >= 0:
            ends = np.r_[sources[own], targets[own]]
            numbers, count = renumber(ends)
            vertices = np.empty(count, np.int32)
            vertices[numbers] = ends
            first, second = np.split(numbers, 2)
            matrix = from_entries(count, first, second, sizes[own], mirror=True)
            layer, is_hostile = divmod(int(keys[own[0]]), 2)
            kinds.append(_Kind(layer, 1 - 2 * is_hostile, vertices, Readings(matrix), run))
    return kinds


def _summed(n: int, kinds: list[_Kind], models: tuple[BlockModel, ...], weights: Floats) -> Csr:
    """Add the layers two at a time, which keeps the rows sorted, and count in typical edges."""
    parts = []
    for kind, model, weight in zip(kinds, models, weights, strict=True):
        indptr, indices, data = model.matrix
        lengths = np.zeros(n + 1, np.int64)
        lengths[kind.vertices + 1] = np.diff(indptr)
        parts.append((1, to_scipy(Csr(lengths.cumsum(), kind.vertices[indices], weight * data))))
        while len(parts) > 1 and (parts[-1][0] == parts[-2][0] or kind is kinds[-1]):
            (count, last), (_, before) = parts.pop(), parts.pop()
            parts.append((2 * count, before + last))
    total = parts[0][1]
    unit = self_weighted_mean(np.abs(total.data)) if total.nnz else 1.0
    return Csr(total.indptr.astype(np.int64), total.indices.astype(np.int32), total.data / unit)
