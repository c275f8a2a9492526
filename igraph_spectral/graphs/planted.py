"""Random graphs with known communities."""

import igraph as ig
import numpy as np

from ..runtime.arguments import check_integer, check_number, check_seed
from ..runtime.arrays import Floats, Offsets
from .building import build_graph, require_room_for_graph


def planted_partition(
    n: int,
    k: int,
    *,
    mean_degree: float = 20.0,
    mixing: float = 0.3,
    degree_exponent: float | None = 2.5,
    seed: int | None = 0,
) -> ig.Graph:
    """Draw a simple graph from a degree-corrected block model, in O(edges) draws.

    Vertices get edge ends in proportion to a propensity. With probability `mixing` an end pairs
    with one from the whole graph, and otherwise with one from its own block. Loops and
    repeats are dropped, so small, dense blocks end below `mean_degree`.

    Parameters
    ----------
    n : int
        The number of vertices.
    k : int
        The number of blocks, of equal size and scattered over the vertex indices.
    mean_degree : float, default 20
    mixing : float, default 0.3
        From 0, for separate blocks, to 1, for no structure.
    degree_exponent : float or None, default 2.5
        Propensities follow a power law with this exponent, above 2, cut off where the expected
        degree passes √(n · mean_degree). None makes them equal.
    seed : int or None, default 0

    Returns
    -------
    igraph.Graph
        With each vertex's block in ``vs["block"]``.

    Examples
    --------
    >>> graph = planted_partition(300, 3, mean_degree=10, mixing=0.1)
    >>> graph.vs["block"].count(0), graph.is_simple()
    (100, True)
    """
    n, k = check_integer("n", n, 1), check_integer("k", k, 1)
    if k > n:
        raise ValueError(f"k={k} is more than the n={n} vertices; lower k")
    mean_degree = check_number("mean_degree", mean_degree, maximum=n)
    mixing = check_number("mixing", mixing, maximum=1)
    draws = round(n * mean_degree / 2)
    require_room_for_graph(n, 2 * draws, "lower n or mean_degree")
    rng = np.random.default_rng(check_seed(seed))

    block = np.arange(n) * k // n
    propensity = _propensities(n, mean_degree, degree_exponent, rng)
    sources, targets = _draw_ends(block, propensity, draws, mixing, rng)
    scatter = rng.permutation(n)
    graph = build_graph(n, *_distinct_pairs(n, scatter[sources], scatter[targets]))
    graph.vs["block"] = block[np.argsort(scatter)].tolist()
    return graph


def _propensities(
    n: int, mean_degree: float, exponent: float | None, rng: np.random.Generator
) -> Floats:
    if exponent is None:
        return np.ones(n)
    if check_number("degree_exponent", exponent) <= 2:
        raise ValueError(f"degree_exponent must be above 2 for a finite mean, got {exponent}")
    mean = (exponent - 1) / (exponent - 2)
    return np.minimum(1 + rng.pareto(exponent - 1, n), mean * np.sqrt(n / max(mean_degree, 1)))


def _draw_ends(
    block: Offsets, propensity: Floats, draws: int, mixing: float, rng: np.random.Generator
) -> tuple[Offsets, Offsets]:
    """Share the edges' ends out among the vertices, then pair them at random."""
    ends = np.repeat(
        np.arange(block.size), rng.multinomial(2 * draws, propensity / propensity.sum())
    )
    roams = rng.random(ends.size) < mixing
    local = ends[~roams]
    for members in np.split(local, np.flatnonzero(np.diff(block[local])) + 1):
        rng.shuffle(members)
        members[: members.size % 2] = -1  # An odd end would pair with the next block.
    ends = np.concatenate([local[local >= 0], rng.permutation(ends[roams])])
    return ends[0:-1:2], ends[1::2]


def _distinct_pairs(n: int, sources: Offsets, targets: Offsets) -> tuple[Offsets, Offsets]:
    keys = np.sort(
        (np.minimum(sources, targets) * n + np.maximum(sources, targets))[sources != targets]
    )
    return np.divmod(keys[np.diff(keys, prepend=-1) > 0], n)
