"""Build a large igraph graph by filling in its vectors, where their layout is proven.

igraph sorts new edges through linked lists, and spends most of its time waiting for memory.
Identical edges spare it that, so it is given those, and they are then overwritten. Nothing is
allocated or resized on its behalf. Tests hold the result equal to igraph's own, byte for byte.
"""

from functools import cache
from itertools import repeat

import igraph as ig
import numpy as np

from ..runtime.compilation import kernel
from .capsule import capsule_is_proven, stored_vectors


def from_pairs(n: int, sources: np.ndarray, targets: np.ndarray, directed: bool) -> ig.Graph:
    """Build through igraph's public interface."""
    # Pairs made one at a time cost igraph a third of what an array of pairs does.
    ends = (np.ascontiguousarray(end).data for end in (sources, targets))
    return ig.Graph(n=n, edges=zip(*ends, strict=True), directed=directed)


def filled_in(n: int, sources: np.ndarray, targets: np.ndarray, directed: bool) -> ig.Graph:
    """Build the graph of `from_pairs`, which must have an edge."""
    if min(sources.min(), targets.min()) < 0 or max(sources.max(), targets.max()) >= n:
        raise ValueError(f"an edge's end is not one of the {n:,} vertices")
    graph = ig.Graph(n=n, edges=repeat((0, 0), len(sources)), directed=directed)
    first, second, by_first, by_second, first_starts, second_starts = stored_vectors(graph)
    if not directed:
        sources, targets = np.maximum(sources, targets), np.minimum(sources, targets)
    first[:], second[:] = sources, targets
    sources, targets = sources.astype(np.int32, copy=False), targets.astype(np.int32, copy=False)
    for ends, starts in ((sources, first_starts), (targets, second_starts)):
        np.cumsum(np.bincount(ends, minlength=n), out=starts[1:])
    # Each sort is stable, so the last key leads. igraph lists parallel edges from last to first.
    order = _sorted_by(targets, second_starts, np.arange(len(sources))[::-1].copy())
    by_first[:] = order = _sorted_by(sources, first_starts, order)
    by_second[:] = _sorted_by(targets, second_starts, order)
    return graph


def _sorted_by(ends: np.ndarray, starts: np.ndarray, edges: np.ndarray) -> np.ndarray:
    ordered = np.empty_like(edges)
    _distribute(edges, ends[edges], starts.copy(), ordered)
    return ordered


@kernel
def _distribute(
    edges: np.ndarray, ends: np.ndarray, positions: np.ndarray, ordered: np.ndarray
) -> None:
    for index, end in enumerate(ends):
        ordered[positions[end]] = edges[index]
        positions[end] += 1


@cache
def filling_is_proven() -> bool:
    """Tell whether the layout can be read, and both routes fill it alike on a small graph."""
    sources, targets = np.array([[3, 0, 2, 0, 4, 3, 1], [0, 3, 1, 3, 4, 1, 2]])
    return capsule_is_proven() and all(
        are_stored_alike(
            filled_in(6, sources, targets, directed), from_pairs(6, sources, targets, directed)
        )
        for directed in (False, True)
    )


def are_stored_alike(one: ig.Graph, other: ig.Graph) -> bool:
    """Compare two graphs' vectors."""
    return all(map(np.array_equal, stored_vectors(one), stored_vectors(other)))
