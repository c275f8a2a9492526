"""Edges as arrays, and the layer of each."""

from collections.abc import Hashable
from typing import NamedTuple

from ..linalg.csr import Csr
from ..runtime.arrays import Floats, Indices, Mask


class Edges(NamedTuple):
    """Each edge once, unless its weight is 0. Empty `weights` stand for ones."""

    sources: Indices
    targets: Indices
    weights: Floats

    def only(self, kept: Mask) -> "Edges":
        """Keep the marked edges."""
        weights = self.weights[kept] if self.weights.size else self.weights
        return Edges(self.sources[kept], self.targets[kept], weights)


class Layers(NamedTuple):
    """The kinds of tie, that of each edge, and the edge attribute that named them, if one did."""

    names: tuple[Hashable, ...]
    of_edges: Indices
    attribute: str | None = None


def edges_of(matrix: Csr, directed: bool) -> Edges:
    """Return the entries, or the upper triangle of a symmetric matrix."""
    entries = Edges(matrix.rows(), matrix.indices, matrix.data)
    if directed:
        return entries
    edges = entries.only(entries.sources <= entries.targets)
    edges.weights[edges.sources == edges.targets] /= 2  # A counts an undirected loop twice.
    return edges
