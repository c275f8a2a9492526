"""Seams: borders that only cut through a continuum, such as one cloud of points.

The description length certifies the tiles of any neighbour graph, so this test needs no model.
Across a seam, the ends of an edge share neighbours as they do anywhere, and samples draw the border
elsewhere. A real border is crossed by weak ties, or else comes back.
"""

from collections import deque
from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np
import scipy.sparse as sp

from ...algorithms.labels import sum_by_label
from ...embedding.shape import Shape
from ...graphs.labels import Clusters
from ...graphs.network import symmetric_network
from ...graphs.triangles import count_common_neighbours
from ...model.edges import ROUNDING, TINY, EdgeSums, EdgeTerm
from ...runtime.arrays import Floats, Indices, Mask, Offsets
from ...runtime.run import Run
from .candidates import Candidate

# See `_plainest`. A lower value merges classes that touch, and a higher one leaves thin clouds in
# pieces.
_SEAM = 0.18
# Added to the closure, which in a hundred dimensions is next to none. With less, such a cloud
# stays in tiles.
_LEAST_CLOSURE = 0.1
# A continuum has no thin periphery: fewer than this share have half the median strength or less.
# Or else it thins out gradually, as a graph of a fixed radius does, so that neighbours are alike.
_THIN_SHARE = 0.1
_DEVIATIONS = 3  # By which the closure of all borders must pass chance, before any is tested.
# Of conductance. The tiles of a Gaussian cloud stay this near their median in any dimension.
_ISLAND = 0.2
_EDGES_PER_CLUSTER = 256  # So many border edges are examined.

Samples = Callable[[], list[Indices]]


class Borders(NamedTuple):
    """Pairs of clusters, the counts between them, and in `means` a row for each measure.

    The first is the closure: the share of their neighbours that the ends of an edge have in common,
    less that by chance.
    """

    pairs: Offsets
    lengths: Floats
    means: Floats

    def merged(self, tops: Offsets) -> "Borders":
        """Return the borders between the groups in `tops`, each once."""
        k, (low, high) = tops.size, np.sort(tops[self.pairs], axis=0)
        keys, border = np.unique(low * k + high, return_inverse=True)
        pairs, lengths = np.array(np.divmod(keys, k)), np.bincount(border, self.lengths)
        means = np.array([np.bincount(border, self.lengths * row) for row in self.means]) / lengths
        are_two = pairs[0] != pairs[1]
        return Borders(pairs[:, are_two], lengths[are_two], means[:, are_two])


def seamless_groups(found: Candidate, samples: Samples, run: Run, k: int | None = None) -> Offsets:
    """Return for each cluster the one that stands for all that seams join it to.

    If k groups are wanted, any border may go to make that many, but only a seam that is twice as
    plain to make fewer.
    """
    last = deque(_merges(found, samples, run, k, _LEAST_CLOSURE), maxlen=1)
    return last[0] if last else np.arange(found.k)


def has_seams(found: Candidate, samples: Samples, run: Run, *, is_finer: bool) -> bool:
    """Tell whether some border is a seam.

    If `found` is finer than the samples, they join the sides of real borders too, so only shared
    neighbours can show one.
    """
    rounds = _merges(found, samples, run, None, 0 if is_finer else _LEAST_CLOSURE)
    return next(rounds, None) is not None


def stand_out(tiles: EdgeSums, shares: Floats) -> Mask:
    """Mark the tiles that lose far less weight than is usual, for these shares of their clouds."""
    conductance = tiles.leaving / (tiles.strength * (1 - np.minimum(shares, 1 / 2)) + TINY)
    return (shares < 1 / 2) & (conductance < np.median(conductance) - _ISLAND)


def _open_borders(found: Candidate, run: Run) -> Borders | None:
    """Return the borders, unless the graph is no continuum and so has no seams."""
    edges, clusters = found.model.edges, found.clusters
    has_border = found.fit.edges.has_border[clusters.labels]
    if not has_border.any() or found.has_rivalry:
        return None
    thin, median = np.quantile(edges.strength[has_border], [_THIN_SHARE, 0.5])
    if thin <= median / 2 and not Shape(symmetric_network(edges.matrix)).is_even:
        return None
    pairs, counts, closure = _crossings(edges, clusters, run)
    shared = counts * closure
    if not shared.sum() > _DEVIATIONS * np.linalg.norm(shared):
        return None
    lengths = counts * (found.fit.edges.leaving.sum() / 2 / counts.sum())
    return Borders(pairs, lengths, closure).merged(np.arange(found.k))


def _merges(
    found: Candidate, samples: Samples, run: Run, k: int | None, least_closure: float
) -> Iterator[Offsets]:
    """Yield the groups after each round of merges."""
    if (borders := _open_borders(found, run)) is None:
        return
    edges, tops = found.model.edges, np.arange(found.k)
    overlaps = _overlaps(edges, found.clusters, samples(), borders.pairs)
    typical = edges.strength.mean()  # In this unit, lengths and volumes count vertices.
    means = np.vstack([borders.means + least_closure, *overlaps])
    borders = Borders(borders.pairs, borders.lengths / typical, means)
    while borders.lengths.size:
        volumes = sum_by_label(tops.astype(np.int32), found.fit.edges.strength / typical, found.k)
        (kept, gone), scores = _plainest(borders, volumes)
        spare = np.arange(scores.size) < np.count_nonzero(tops == np.arange(found.k)) - (k or 0)
        is_seam = scores > np.where(spare, 0 if k else _SEAM, 2 * _SEAM)
        is_seam &= 2 * scores >= scores[0]  # Plainer ones may yet change the others.
        if not is_seam.any():
            return
        parents = np.arange(found.k)
        parents[gone[is_seam]] = kept[is_seam]
        tops, borders = parents[tops], borders.merged(parents)
        yield tops


def _crossings(edges: EdgeTerm, clusters: Clusters, run: Run) -> Borders:
    """Return a sample of the edges between clusters, each as a border of its own."""
    (matrix, strength, propensity, _), labels = edges, clusters.labels
    entries = np.flatnonzero(np.repeat(labels, np.diff(matrix.indptr)) < labels[matrix.indices])
    if entries.size > _EDGES_PER_CLUSTER * clusters.k:
        entries = np.sort(run.rng(9).choice(entries, _EDGES_PER_CLUSTER * clusters.k, False))
    sources = np.searchsorted(matrix.indptr, entries, side="right").astype(np.int32) - 1
    targets = matrix.indices[entries]
    one, other = propensity[sources], propensity[targets]
    by_chance = one * other * (propensity @ propensity - one**2 - other**2)
    closure = count_common_neighbours(matrix, sources, targets) - by_chance
    closure *= 2 / (strength[sources] + strength[targets])
    pairs = np.array([labels[sources], labels[targets]], np.int64)
    return Borders(pairs, matrix.data[entries], closure[None])


def _overlaps(
    edges: EdgeTerm, clusters: Clusters, samples: list[Indices], pairs: Offsets
) -> tuple[Floats, Floats]:
    """Return the drift and the cohesion of each pair of clusters.

    The cohesion is how often a sample keeps two members of one cluster together, beyond chance. The
    drift is how often it joins a member of each, beside two of one.
    """
    labels, (first, second) = clusters.labels, pairs
    volumes = sum_by_label(labels, edges.strength)
    shares = edges.strength / (volumes + TINY)[labels]
    # The table holds each cluster's share in each cluster of each sample.
    n, count, width = labels.size, len(samples), max(sample.max() for sample in samples) + 1
    members = sp.csc_array((shares, labels, np.arange(n + 1))).tocsr()
    columns = (np.column_stack(samples) + width * np.arange(count)).ravel()
    table = members @ sp.csr_array((np.ones(columns.size), columns, count * np.arange(n + 1)))
    together = table @ table.T / count
    within, volumes = together.diagonal(), volumes / volumes.sum()
    drift = together[first, second] / np.sqrt(within[first] * within[second] + TINY)
    # A cluster that is larger than the samples' holds together if theirs stay inside it.
    theirs = together @ volumes + TINY
    chance = np.minimum(np.maximum(volumes, theirs), 1 - ROUNDING)
    cohesion = np.maximum(within * chance / theirs - chance, ROUNDING) / (1 - chance)
    return drift, np.minimum(cohesion[first], cohesion[second])


def _plainest(borders: Borders, volumes: Floats) -> tuple[Offsets, Floats]:
    """Return pairs of groups, none of them twice, and how plainly their border is a seam, falling.

    As the dimension of a cloud rises, the closure falls, and so does the cohesion. In a plane, a
    chance gap comes back in every sample, so a busy border counts as drift too. Such gaps are
    short, so a border's score is raised by its standard error.
    """
    pairs, lengths, (closure, drift, cohesion) = borders
    conductance = lengths / volumes[pairs].min(axis=0)
    score = closure * np.sqrt((drift + conductance) / cohesion) * (1 + (1 + lengths) ** -0.5)
    # A group is judged by its longest border: of its many short ones, some look like seams.
    score *= lengths >= _highest(pairs, lengths, volumes.size)[pairs].min(axis=0)
    rank = np.argsort(np.argsort(score, kind="stable")).astype(np.float64)
    chosen = np.flatnonzero((_highest(pairs, rank, volumes.size)[pairs] == rank).all(axis=0))
    chosen = chosen[np.argsort(-rank[chosen])]
    return pairs[:, chosen], score[chosen]


def _highest(pairs: Offsets, values: Floats, k: int) -> Floats:
    """Return for each group the highest value among the pairs that it is part of."""
    highest = np.zeros(k)
    np.maximum.at(highest, pairs.ravel(), np.tile(values, 2))
    return highest
