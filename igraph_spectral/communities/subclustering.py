"""Look inside one cluster."""

from collections.abc import Hashable
from itertools import count, islice
from typing import Any

import numpy as np
import pandas as pd

from ..graphs.features import Features, FeaturesLike, as_features
from ..graphs.labels import Membership, as_clusters, match_keys
from ..graphs.layers import network_for
from ..graphs.network import GraphLike, Network
from ..graphs.weights import Weights
from ..partition import Partition
from ..runtime.arguments import check_integer
from ..runtime.arrays import Offsets
from .finding import check_scale, find_communities


def subcluster(
    graph: GraphLike,
    membership: Membership,
    cluster: Hashable,
    k: int | None = None,
    *,
    features: "FeaturesLike | None" = None,
    resolution: float | None = None,
    layers: str | None = None,
    weights: Weights = "auto",
    seed: int | None = 0,
    threads: int | None = None,
    progress: bool | None = None,
) -> pd.Series:
    """Find the communities inside one cluster, as if it were the whole graph.

    Parameters
    ----------
    graph : igraph.Graph or sparse matrix
    membership : VertexClustering, sequence, dict, Series or str
        From any method, or from an earlier call.
    cluster : label
        As it is, or as text.
    k, resolution
        As in `find_communities`. Without either, only real divisions are made, so calls can be
        repeated until nothing changes.
    features : array, sparse matrix, DataFrame or list of str, optional
        Of all the graph's vertices, as in `find_communities`. By default, those that a `Partition`
        was given, unless `resolution` is set, which knows only edges.
    layers, weights, seed, threads, progress
        As in `spectral_clustering`.

    Returns
    -------
    pandas.Series
        Every vertex's label as text, by name. Cluster 3 has become "3.0", "3.1" and so on, by
        falling size. It stays "3" if it has no parts, and so do members that no part reaches.

    Examples
    --------
    >>> import igraph as ig
    >>> cliques = ig.Graph.Full(6) * 3 + [(0, 6), (7, 12)]
    >>> finer = subcluster(cliques, [0] * 12 + [1] * 6, 0)
    >>> list(finer.unique()), subcluster(cliques, finer, "0.1").equals(finer)
    (['0.0', '0.1', '1'], True)
    """
    check_scale(k, resolution, features)
    network = network_for(graph, membership, weights, layers)
    clusters = as_clusters(network, membership)
    texts = [_as_text(name) for name in clusters.names]
    if len(set(texts)) < len(texts):
        raise ValueError("membership has labels that read alike as text, such as 1 and '1'")
    if (parent := _as_text(cluster)) not in texts:
        shown = ", ".join(texts[:10]) + ", ..." * (len(texts) > 10)
        raise ValueError(f"membership has no cluster {cluster!r}; its labels are {shown}")
    labels = np.array([*texts, None], object)[clusters.labels]
    members = np.flatnonzero(clusters.labels == texts.index(parent))
    inside = network.restrict(members)
    known = None if resolution is not None else _features(network, membership, features, members)
    if k is not None and check_integer("k", k, 1) > members.size:
        raise ValueError(f"k={k} is more than the {members.size} members of cluster {parent}")
    if inside.has_edges:
        options: dict[str, Any] = {"seed": seed, "threads": threads, "progress": progress}
        parts = find_communities(inside, k, features=known, resolution=resolution, **options)
        if parts.k > 1:
            taken = set(texts)
            unused = (text for part in count() if (text := f"{parent}.{part}") not in taken)
            labels[members] = np.array([*islice(unused, parts.k), parent], object)[parts.labels]
    elif k is not None and k > 1:
        raise ValueError(f"no edge joins two members of cluster {parent}, so it has no parts")
    return pd.Series(labels, _index(network), name="cluster")


def _features(
    network: Network, membership: Membership, features: "FeaturesLike | None", members: Offsets
) -> Features | None:
    if features is not None:
        return as_features(network, features).take(members)
    if not isinstance(membership, Partition) or membership.features is None:
        return None
    names, vertices = membership.network.names, network.names
    if names and vertices and names != vertices:  # The labels were matched by name too.
        members = match_keys(names, vertices, "membership")[members]
    return membership.features.take(members)


def _as_text(label: Hashable) -> str:
    """Beside a missing label, pandas makes floats of whole numbers. Those are no parts."""
    return str(int(label) if isinstance(label, float) and label.is_integer() else label)


def _index(network: Network) -> pd.Index:
    names = pd.Index(network.names or [], name="name", tupleize_cols=False)
    return names if names.size and names.is_unique else network.table_index()
