"""Graphs that join nearby points."""

import igraph as ig
import numpy as np
from numpy.typing import ArrayLike

from ..runtime.arguments import check_choice, check_flag, check_integer, check_number
from ..runtime.arrays import Floats, Offsets
from ..runtime.memory import TooLargeError
from ..runtime.run import start_run
from .building import build_graph, require_room_for_graph
from .edges import Edges
from .neighbours import Pairs, PointCloud

MAX_EDGES = 100_000_000
_COVERED_SHARE = 0.98
# An automatic ε stops at the larger of these numbers of edges, in all and per point. More would
# reach further into the sparse fringe, at the price of joining thousands in the dense middle.
_AMPLE_EDGES, _AMPLE_EDGES_PER_POINT = 4_000_000, 30
# Whatever it costs, this share of the points keeps so many neighbours, or a diffuse cluster beside
# a dense one would fall apart.
_LEAST_SHARE, _FEWEST_NEIGHBOURS = 0.95, 3
_LOCAL_SCALE_NEIGHBOUR = 7
_LARGEST_EXPONENT = 60.0  # Keeps an outlier's weights above zero.


def epsilon_graph(
    points: ArrayLike,
    epsilon: float | None = None,
    *,
    metric: str = "euclidean",
    kernel: str | None = None,
    threads: int | None = None,
) -> ig.Graph:
    """Join the points that are nearer than `epsilon`.

    Parameters
    ----------
    points : array of shape (n, d)
    epsilon : float or None, default None
        None takes the distance within which 98% of the points have 2 ln n neighbours. If
        that makes over 4 million edges and over 30 per point, it is lowered to make that many, as
        long as 95% of the points keep three neighbours.
    metric : str, default "euclidean"
        Any that scikit-learn's ``NearestNeighbors`` knows by name.
    kernel : {None, "gaussian", "local"}, default None
        No weights; exp(−d² / 2σ²) with σ the median length of an edge; or exp(−d² / σᵢσⱼ) with
        σᵢ the distance to the seventh neighbour (Zelnik-Manor and Perona 2004).
    threads : int or None, default None

    Returns
    -------
    igraph.Graph
        Simple and undirected, with the radius in ``graph["epsilon"]``.

    Examples
    --------
    >>> epsilon_graph([[0], [1], [3]], 2).get_edgelist()
    [(0, 1)]
    """
    with start_run(threads=threads) as run:
        cloud = PointCloud(points, metric, run)
        epsilon = resolve_epsilon(cloud, epsilon)
        graph = _to_graph(cloud.n, epsilon_edges(cloud, epsilon, kernel), kernel)
    graph["epsilon"] = epsilon
    return graph


def knn_graph(
    points: ArrayLike,
    n_neighbors: int = 10,
    *,
    mutual: bool = False,
    metric: str = "euclidean",
    kernel: str | None = None,
    exact: bool = False,
    seed: int | None = 0,
    threads: int | None = None,
) -> ig.Graph:
    """Join each point to its nearest neighbours.

    Parameters
    ----------
    points : array of shape (n, d)
    n_neighbors : int, default 10
        Not counting the point itself.
    mutual : bool, default False
        Join two points only if each is a neighbour of the other, not if either is.
    metric, kernel, threads
        As in `epsilon_graph`.
    exact : bool, default False
        Otherwise 20,000 or more dense points are searched approximately, if the metric is cosine or
        correlation, or Euclidean in 10 or more dimensions. The search is tuned on a sample to find
        at least 95% of the true neighbours. It needs the ``faiss`` extra: without that, such points
        are searched exactly, with a warning.
    seed : int or None, default 0
        For the approximate search.

    Returns
    -------
    igraph.Graph
        Simple and undirected.

    Examples
    --------
    >>> knn_graph([[0], [1], [3]], 1).get_edgelist()
    [(0, 1), (1, 2)]
    """
    with start_run(seed, threads) as run:
        cloud = PointCloud(points, metric, run)
        edges = knn_edges(cloud, n_neighbors, mutual, kernel, exact=check_flag("exact", exact))
        return _to_graph(cloud.n, edges, kernel)


def resolve_epsilon(cloud: PointCloud, epsilon: float | None) -> float:
    """Check `epsilon`, or choose one that connects all but the outliers to their surroundings."""
    if epsilon is not None:
        return check_number("epsilon", epsilon, positive=True)
    count, reach = int(2 * np.log(cloud.n)) + 1, 0.0
    while not reach and cloud.n > 1 and count < 4 * cloud.n:  # Duplicates are at distance 0.
        rows = _sample(cloud, min(4000, 10**7 // count + 1))
        distances = cloud.nearest(min(count, cloud.n - 1), rows)[1]
        reach = np.quantile(distances[:, -1], _COVERED_SHARE)
        count *= 4
    ample = max(_AMPLE_EDGES, _AMPLE_EDGES_PER_POINT * cloud.n)
    if reach and cloud.n**2 / 2 > ample:
        least = np.quantile(distances[:, _FEWEST_NEIGHBOURS - 1], _LEAST_SHARE)
        reach = max(_radius_for(cloud, ample, reach), least) or reach
    return float(reach * (1 + 1e-9)) or 1.0


def _radius_for(cloud: PointCloud, edges: int, at_most: float) -> float:
    """Estimate the radius that makes so many edges."""
    rows = _sample(cloud, 400)
    lengths, share = np.sort(cloud.within(at_most, rows).distances), edges * rows.size // cloud.n
    return float(lengths[share]) if share < lengths.size else at_most


def epsilon_edges(cloud: PointCloud, epsilon: float, kernel: str | None) -> Edges:
    """Return the edges of the ε-graph, after estimating their number from a sample."""
    _check_kernel(kernel)
    rows = _sample(cloud, max(16, min(256, 10**7 // cloud.n)))
    expected = cloud.within(epsilon, rows).first.size * cloud.n / rows.size
    _require_room(cloud.n, expected, f"lower epsilon={epsilon:g}, or use knn_graph")
    return _weighted(cloud, cloud.within(epsilon), kernel)


def knn_edges(
    cloud: PointCloud, n_neighbors: int, mutual: bool, kernel: str | None, *, exact: bool = False
) -> Edges:
    """Return the edges of the neighbour graph."""
    _check_kernel(kernel)
    count, mutual = check_integer("n_neighbors", n_neighbors, 1), check_flag("mutual", mutual)
    if count >= cloud.n:
        raise ValueError(f"n_neighbors={count} needs more than the {cloud.n} points; lower it")
    _require_room(cloud.n, cloud.n * count, f"lower n_neighbors={count}")
    # A local kernel takes its scales from the same search.
    searched = max(count, min(_LOCAL_SCALE_NEIGHBOUR, cloud.n - 1)) if kernel == "local" else count
    found, reaches = cloud.nearest(searched) if exact else cloud.nearly_nearest(searched)
    found, distances = found[:, :count], reaches[:, :count]
    own = np.arange(cloud.n)[:, None]
    keys = (np.minimum(own, found) * cloud.n + np.maximum(own, found)).ravel()
    order = np.argsort(keys)
    repeats = np.diff(keys[order], prepend=-1) == 0  # Each end has named the other.
    kept = order[repeats == mutual]
    first, second = (end.astype(np.int32) for end in np.divmod(keys[kept], cloud.n))
    return _weighted(cloud, Pairs(first, second, distances.ravel()[kept]), kernel, reaches)


def _check_kernel(kernel: str | None) -> None:
    if kernel is not None:
        check_choice("kernel", kernel, ("gaussian", "local"))


def _sample(cloud: PointCloud, size: int) -> Offsets:
    """Spread `size` rows evenly over the points."""
    size = min(size, cloud.n)
    return (2 * np.arange(size) + 1) * cloud.n // (2 * size)


def _require_room(n: int, edges: float, remedy: str) -> None:
    if edges > MAX_EDGES:
        raise TooLargeError(
            f"the graph would have about {edges:,.0f} edges; the limit is {MAX_EDGES:,}: {remedy}"
        )
    require_room_for_graph(n, edges, remedy)


def _weighted(
    cloud: PointCloud, pairs: Pairs, kernel: str | None, reaches: Floats | None = None
) -> Edges:
    """Weigh the pairs. `reaches` are the distances to each point's nearest, if known."""
    first, second, distances = pairs
    if kernel is None or not distances.size:
        return Edges(first, second, np.empty(0))
    typical = np.median(distances[distances > 0]) if distances.any() else 1.0
    exponents: Floats = (distances / typical) ** 2 / 2
    if kernel == "local":
        rank = min(_LOCAL_SCALE_NEIGHBOUR, cloud.n - 1)
        scale = (cloud.nearest(rank)[1] if reaches is None else reaches)[:, rank - 1].copy()
        scale[scale == 0] = typical
        exponents = (distances / scale[first]) * (distances / scale[second])
    return Edges(first, second, np.exp(-np.minimum(exponents, _LARGEST_EXPONENT)))


def _to_graph(n: int, edges: Edges, kernel: str | None) -> ig.Graph:
    return build_graph(n, edges.sources, edges.targets, None if kernel is None else edges.weights)
