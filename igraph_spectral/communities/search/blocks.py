"""The finest clusters that the model supports, by greedy moves and by eigenvectors."""

from dataclasses import replace

import numpy as np

from ...algorithms.labels import labels_of_groups
from ...clustering.spectral import cluster_spectrally
from ...embedding.embedding import Settings
from ...graphs.labels import Clusters
from ...graphs.network import symmetric_network
from ...linalg.csr import Csr
from ...model.beliefs import likeliest_labels
from ...model.edges import ROUNDING, EdgeSums
from ...runtime.run import Run
from .candidates import Candidate
from .greedy import Greedy

MOST_VECTORS = 58  # With more, the solver's dense algebra costs more than any greedy search.
CLOSE = 0.03  # Merits that differ by this share are as good as equal.
_BRIEF = 3  # Rounds of beliefs between two splits. More change few labels that a split would keep.
# Solid clusters lose at most this share of their edges, and a split takes at most so much off each.
# The branches of a random tree lose twice as much before they are solid.
_SLIGHT = 0.15


def split(found: Candidate, greedy: Greedy) -> Candidate:
    """Split each cluster as a graph of its own."""
    return replace(found, clusters=greedy.split(found.clusters))


def solid_clusters(coarse: Candidate, parts: Candidate, greedy: Greedy) -> Candidate | None:
    """Split on until nothing more comes apart, and return the pieces if few edges join them.

    They need no other evidence. Stars have none, since a leaf's one edge only repays its label.
    """
    while _are_apart(parts.fit.edges):
        parents = labels_of_groups(coarse.clusters.labels, parts.clusters.labels, parts.k)
        largest = np.zeros(coarse.k)
        np.maximum.at(largest, parents, parts.fit.edges.strength)
        if (largest >= (1 - _SLIGHT) * coarse.fit.edges.strength).all():
            return coarse
        coarse, parts = parts, split(parts, greedy)
    return None


def _are_apart(edges: EdgeSums) -> bool:
    is_slight = edges.leaving.sum() <= _SLIGHT * edges.strength[edges.has_border].sum() + ROUNDING
    return bool(is_slight and (edges.inside >= edges.leaving).all())


def greedy_blocks(coarse: Candidate, parts: Candidate, greedy: Greedy) -> Candidate:
    """Prune the parts, place their vertices and split again, while that gains merit.

    Of two that are as good as equal, the finer wins. If a coarser cut has clearly more merit, the
    parts only serve to choose among such cuts.
    """
    best = None
    while True:
        found = parts.pruned()
        if found.is_faint or are_distinct(found):
            labels = likeliest_labels(found.model, found.clusters, greedy.run, _BRIEF)
            found = found.with_labels(labels).pruned()
        if not are_distinct(found):
            return found
        best = best or coarse.pruned()
        gain, margin = found.merit - best.merit, CLOSE * abs(best.merit)
        if gain <= margin:
            return found if gain > -margin * (found.k > best.k) else best
        best, parts = found, split(found, greedy)


def are_distinct(blocks: Candidate) -> bool:
    """Tell whether no coarser cut is clearly better. Of blocks that save nothing, none can be."""
    merits = blocks.cuts[1]
    return bool(merits[0] >= (1 - CLOSE) * merits.max() or merits.max() <= 0)


def spectral_clusters(matrix: Csr, k: int, run: Run) -> Clusters:
    """Return the default spectral clustering."""
    return cluster_spectrally(symmetric_network(matrix), Settings(k), "kmeans", run).clusters
