"""Whether each cluster is found again when part of the edges is missing."""

import inspect
import warnings
from collections.abc import Callable
from contextlib import closing
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from ...clustering.covariates import COVARIATE_ASSISTED
from ...clustering.spectral import spectral_clustering
from ...embedding.methods import METHODS
from ...graphs.edges import Edges
from ...graphs.features import Features
from ...graphs.labels import Clusters, Membership, as_clusters
from ...graphs.layers import network_for
from ...graphs.network import GraphLike, Network
from ...graphs.weights import Weights
from ...partition import Partition
from ...refinement.groups import connected_pieces
from ...runtime.arguments import check_choice, check_integer, check_number
from ...runtime.arrays import Floats, Mask, Offsets
from ...runtime.progress import Progress
from ...runtime.run import start_run
from ..finding import find_communities
from ..hierarchy import find_hierarchy
from ..verdict import judge
from .summaries import cluster_index

_Recluster = Callable[[Network, int, int], Membership]  # Of a network, k and a seed.
_DISSOLVED = 0.5  # Hennig's bound: below it, two clusters could match equally well.


def stability(
    graph: GraphLike,
    membership: Membership,
    *,
    method: str | Callable[..., Membership] | None = None,
    samples: int = 20,
    drop: float = 0.2,
    layers: str | None = None,
    weights: Weights = "auto",
    seed: int | None = 0,
    threads: int | None = None,
    progress: bool | None = None,
) -> pd.DataFrame:
    """Drop part of the edges, cluster again at the same k, and see which clusters come back.

    A cluster's overlap with a sample is the largest |C ∩ D| / |C ∪ D| over the sample's clusters
    D, among the vertices that the sample still places. Clusters with no edge to any other are
    not clustered again: their overlap is the share of their largest connected piece. A `Partition`
    that was made with features is made again with all of them.

    Parameters
    ----------
    graph : igraph.Graph or sparse matrix
    membership : VertexClustering, sequence, dict, Series or str
        From any method. Unassigned vertices and their edges are left out.
    method : str or callable, optional
        "find_communities", "find_hierarchy" (cut at k), a method of `spectral_clustering`, or a
        function from an igraph graph, and k if it takes one, to a membership. By default, the
        one that made a `Partition`: "find_hierarchy" if it was found without k, or else at its
        resolution. Any other membership gets "find_communities". A function's samples run one at
        a time.
    samples : int, default 20
    drop : float, default 0.2
        The share of the linked pairs of vertices that lose their edges.
    layers, weights, seed, threads, progress
        As in `spectral_clustering`.

    Returns
    -------
    pandas.DataFrame
        One row per cluster: `size`, `jaccard` (the mean overlap), `dissolved` (the share of the
        samples in which the overlap is below one half) and `real` (whether the data tell it from
        every other cluster). ``attrs["verdict"]`` is the report's headline.

    References
    ----------
    Hennig (2007), Cluster-wise assessment of cluster stability.

    Examples
    --------
    >>> import igraph as ig
    >>> cliques = ig.Graph.Full(8) * 2 + [(0, 8)]
    >>> stability(cliques, ["a"] * 8 + ["b"] * 8, samples=5)["jaccard"].to_dict()
    {'a': 1.0, 'b': 1.0}
    """
    samples, drop = check_integer("samples", samples, 1), check_number("drop", drop, maximum=0.9)
    network = network_for(graph, membership, weights, layers)
    clusters = as_clusters(network, membership)
    network.require_edges()
    is_own = isinstance(membership, Partition) and clusters is membership.clusters
    features = getattr(membership, "used_features", None) if is_own else None
    recluster = _as_recluster(method, membership, features)
    part, contested = _contested_part(network, clusters, features is not None)
    pairs = _number_pairs(part.edges, network.n)
    overlaps = np.tile(_largest_piece_shares(network, clusters), (samples, 1))

    def sample(number: int) -> None:
        rng = run.rng(number)
        thinned = part.only((rng.permutation(pairs.max() + 1) >= int(drop * pairs.max()))[pairs])
        k = min(np.count_nonzero(contested), np.count_nonzero(thinned.strength))
        found = recluster(thinned, int(k), int(rng.integers(2**31)))
        again = as_clusters(thinned, found, "the result of method")
        overlaps[number, contested] = _best_overlaps(clusters, again, thinned.strength > 0)[
            contested
        ]
        bar.step("resampling")

    with (
        start_run(seed, 1 if callable(method) else threads) as run,
        closing(Progress(progress, samples)) as bar,
        warnings.catch_warnings(),
    ):
        if not callable(method):  # They would be about graphs that the caller never sees.
            warnings.simplefilter("ignore", UserWarning)
        run.map(sample, range(samples if pairs.size else 0))
    table = pd.DataFrame(overlaps, columns=cluster_index(clusters))
    dissolved = (table < _DISSOLVED).sum() / table.count()
    result = pd.DataFrame({"size": clusters.sizes, "jaccard": table.mean(), "dissolved": dissolved})
    verdict = judge(network, clusters, threads, membership)
    result["real"], result.attrs["verdict"] = verdict.is_real, f"{verdict.sentence}."
    return result


def _as_recluster(method: Any, membership: Membership, features: Features | None) -> _Recluster:
    if callable(method):
        parameters = list(inspect.signature(method).parameters.values())[1:2]
        takes_k = any(
            second.name == "k"
            or (second.default is second.empty and second.kind <= second.POSITIONAL_OR_KEYWORD)
            for second in parameters
        )
        return lambda network, k, _: method(network.graph, *[k][:takes_k])
    quietly: dict[str, Any] = {"threads": 1, "progress": False}
    if method is None and isinstance(membership, Partition) and "(resolution" in membership.method:
        quietly["resolution"] = membership.resolution
        return lambda network, _, seed: find_communities(network, seed=seed, **quietly)
    if features is not None and method in (None, "find_communities", "regularized"):
        is_spectral = (method or getattr(membership, "method", "")) in (
            COVARIATE_ASSISTED,
            "regularized",
        )
        method, quietly["features"] = "regularized" if is_spectral else "find_communities", features
    method = _own_method(membership) if method is None else method
    functions = {"find_communities": find_communities, "find_hierarchy": _cut_hierarchy}
    check_choice("method", method, (*functions, *METHODS))
    cluster: Any = functions.get(method, partial(spectral_clustering, method=method))
    return lambda network, k, seed: cluster(network, k, seed=seed, **quietly)


def _own_method(membership: Membership) -> str:
    """Return the nearest to what made the partition, so that only the edges differ."""
    if not isinstance(membership, Partition):
        return "find_communities"
    if membership.method in METHODS:
        return membership.method
    made_without_k = membership.method.startswith("find_") and membership.embedding_source is None
    return "find_hierarchy" if made_without_k else "find_communities"


def _cut_hierarchy(network: Network, k: int, **options: Any) -> Partition:
    hierarchy = find_hierarchy(network, **options)
    return hierarchy.cut(min(k, network.n - hierarchy.best.unassigned.size))


def _contested_part(
    network: Network, clusters: Clusters, has_features: bool
) -> tuple[Network, Mask]:
    """Return the edges of the clusters that touch another, as all do by features, and those."""
    sources, targets, _ = network.edges
    first, second = clusters.labels[sources], clusters.labels[targets]
    crossing = (first != second) & (np.maximum(first, second) < clusters.k)
    contested = np.r_[np.full(clusters.k, has_features), False]
    contested[first[crossing]] = contested[second[crossing]] = True
    return network.only(contested[first] & contested[second]), contested[:-1]


def _number_pairs(edges: Edges, n: int) -> Offsets:
    """Give parallel and opposite edges one number: each alone would stand in for the others."""
    low, high = np.minimum(edges.sources, edges.targets), np.maximum(edges.sources, edges.targets)
    return np.unique(low.astype(np.int64) * n + high, return_inverse=True)[1]


def _largest_piece_shares(network: Network, clusters: Clusters) -> Floats:
    pieces, _ = connected_pieces(network.symmetric, clusters.labels)
    largest = np.zeros(clusters.size, np.int64)
    np.maximum.at(largest, clusters.labels, np.bincount(pieces)[pieces])
    return largest[: clusters.k] / clusters.sizes


def _best_overlaps(clusters: Clusters, again: Clusters, has_edges: Mask) -> Floats:
    """Return each cluster's highest Jaccard index, or NaN if the sample places no member."""
    placed = has_edges & (again.labels < again.k)
    first, second = clusters.labels[placed].astype(np.int64), again.labels[placed]
    cells, shared = np.unique(first * again.size + second, return_counts=True)
    rows, columns = np.divmod(cells, again.size)
    either = np.bincount(first)[rows] + np.bincount(second)[columns] - shared
    best = np.full(clusters.k, np.nan)
    np.fmax.at(best, rows, shared / either)
    return best
