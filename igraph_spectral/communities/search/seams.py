"""Seams: borders that only cut through a continuum, such as one cloud of points.

The description length certifies the tiles of any neighbour graph, so this test needs no model.
Across a seam, the ends of an edge share neighbours as they do anywhere, and samples draw the border
elsewhere. A real border is crossed by weak ties, or else comes back.
"""

from collections.abc import Callable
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

# See `_plainest_borders`. A lower value merges classes that touch, and a higher one leaves thin
# clouds in pieces.
_SEAM = 0.11
# Added to the closure, which in a hundred dimensions is next to none. With less, such a cloud
# stays in tiles.
_LEAST_CLOSURE = 0.1
# The power of a border's length that counts against a seam. With less, chance gaps cut thin clouds.
_LENGTH_POWER = 0.1
# A continuum has no thin periphery: fewer than this share have half the median strength or less.
# Or else it thins out gradually, as a graph of a fixed radius does, so that neighbours are alike.
_THIN_SHARE = 0.1
_DEVIATIONS = 3  # By which the closure of all borders must pass chance, before any is tested.
# Of conductance. The tiles of a Gaussian cloud stay this near their median in any dimension.
_ISLAND = 0.2
_EDGES_PER_CLUSTER = 256  # So many border edges are examined.


class _Crossings(NamedTuple):
    """Edges between clusters: the two clusters, the count, and the ends' shared neighbours.

    The closure is the share of their neighbours that they have in common, less that by chance.
    """

    first: Indices
    second: Indices
    counts: Floats
    closure: Floats


def seamless_groups(
    found: Candidate,
    samples: Callable[[], list[Indices]],
    run: Run,
    k: int | None = None,
    *,
    is_finer: bool = False,
) -> Offsets:
    """Return for each cluster the one that stands for all that seams join it to.

    If k groups are wanted, any border may go to make that many, but only a seam that is twice as
    plain to make fewer. If `found` is finer than the samples, they join the sides of real borders
    too, so only shared neighbours can show a seam.
    """
    edges, clusters, tops = found.model.edges, found.clusters, np.arange(found.k)
    has_border = found.fit.edges.has_border[clusters.labels]
    if not has_border.any() or found.has_rivalry:
        return tops
    thin, median = np.quantile(edges.strength[has_border], [_THIN_SHARE, 0.5])
    if thin <= median / 2 and not Shape(symmetric_network(edges.matrix)).is_even:
        return tops
    crossings = _crossings(edges, clusters, run)
    shared = crossings.counts * crossings.closure
    if not shared.sum() > _DEVIATIONS * np.linalg.norm(shared):
        return tops
    overlaps = _overlaps(edges, clusters, samples(), crossings)
    sampled = 2 * crossings.counts.sum() / found.fit.edges.leaving.sum()
    typical = edges.strength[has_border].mean()
    # Lengths are then those of whole borders, in vertices.
    crossings = crossings._replace(
        counts=crossings.counts / (sampled * typical),
        closure=crossings.closure + (0 if is_finer else _LEAST_CLOSURE),
    )
    volumes = found.fit.edges.strength / typical
    while True:
        (kept, gone), scores = _plainest_borders(crossings, *overlaps, volumes, tops)
        spare = np.arange(scores.size) < np.unique(tops).size - (k or 0)
        is_seam = scores > np.where(spare, 0 if k else _SEAM, 2 * _SEAM)
        is_seam &= 2 * scores >= scores.max(initial=0)  # Plainer ones may yet change the others.
        if not is_seam.any():
            return tops
        parents = np.arange(clusters.k)
        parents[gone[is_seam]] = kept[is_seam]
        tops = parents[tops]


def stand_out(tiles: EdgeSums, shares: Floats) -> Mask:
    """Mark the tiles that lose far less weight than is usual, for these shares of their clouds."""
    conductance = tiles.leaving / (tiles.strength * (1 - shares) + TINY)
    return (shares < 1 / 2) & (conductance < np.median(conductance) - _ISLAND)


def _crossings(edges: EdgeTerm, clusters: Clusters, run: Run) -> _Crossings:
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
    return _Crossings(labels[sources], labels[targets], matrix.data[entries], closure)


def _overlaps(
    edges: EdgeTerm, clusters: Clusters, samples: list[Indices], crossings: _Crossings
) -> tuple[Floats, Floats]:
    """Return the drift and the cohesion of the two clusters at each crossing.

    The cohesion is how often a sample keeps two members of one cluster together, beyond chance. The
    drift is how often it joins a member of each, beside two of one.
    """
    labels, (first, second, *_) = clusters.labels, crossings
    shares = edges.strength / (sum_by_label(labels, edges.strength) + TINY)[labels]
    # The vertices are sorted by cluster once, and SciPy's product adds up repeated entries.
    order, firsts = np.argsort(labels, kind="stable"), np.r_[0, np.cumsum(clusters.sizes)]
    columns = np.column_stack(samples)[order]
    columns += np.r_[0, np.cumsum(columns.max(axis=0) + 1)[:-1]].astype(columns.dtype)
    entries = np.repeat(shares[order], len(samples)), columns.ravel(), firsts * len(samples)
    tables = sp.eye_array(clusters.k, format="csr") @ sp.csr_array(entries)
    together = tables @ tables.T / len(samples)
    within, volumes = (
        together.diagonal(),
        sum_by_label(labels, edges.strength / edges.strength.sum()),
    )
    drift = together[first, second] / np.sqrt(within[first] * within[second] + TINY)
    # A cluster that is larger than the samples' holds together if theirs stay inside it.
    theirs = together @ volumes + TINY
    chance = np.minimum(np.maximum(volumes, theirs), 1 - ROUNDING)
    cohesion = np.maximum(within * chance / theirs - chance, ROUNDING) / (1 - chance)
    return drift, np.minimum(cohesion[first], cohesion[second])


def _plainest_borders(
    crossings: _Crossings, drift: Floats, cohesion: Floats, volumes: Floats, tops: Offsets
) -> tuple[Offsets, Floats]:
    """Return pairs of groups, none of them twice, and how plainly their border is a seam, falling.

    As the dimension of a cloud rises, the closure falls, and so does the cohesion. In a plane, a
    chance gap comes back in every sample, so a busy border counts as drift too. Such gaps are
    short, so the longer a border is that comes back, the surer it is real.
    """
    k, (low, high) = tops.size, np.sort([tops[crossings.first], tops[crossings.second]], axis=0)
    borders, border = np.unique(low * k + high, return_inverse=True)
    pairs, length = np.array(np.divmod(borders, k)), np.bincount(border, crossings.counts)
    closure, drift, cohesion = (
        np.bincount(border, crossings.counts * values) / length
        for values in (crossings.closure, drift, cohesion)
    )
    conductance = length / np.bincount(tops, volumes, k)[pairs].min(axis=0)
    score = closure * np.sqrt((drift + conductance) / cohesion)
    score *= (pairs[0] != pairs[1]) / length**_LENGTH_POWER
    # A group is judged by its longest border: of its many short ones, some look like seams.
    longest = _highest(pairs, length * (pairs[0] != pairs[1]), k)
    score *= length >= longest[pairs].min(axis=0)
    rank = np.argsort(np.argsort(score, kind="stable")).astype(np.float64)
    chosen = np.flatnonzero((_highest(pairs, rank, k)[pairs] == rank).all(axis=0))
    chosen = chosen[np.argsort(-rank[chosen])]
    return pairs[:, chosen], score[chosen]


def _highest(pairs: Offsets, values: Floats, k: int) -> Floats:
    """Return for each group the highest value among the pairs that it is part of."""
    highest = np.zeros(k)
    np.maximum.at(highest, pairs.ravel(), np.tile(values, 2))
    return highest
