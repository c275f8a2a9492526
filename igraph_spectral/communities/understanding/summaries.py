"""What each cluster is."""

from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np
import pandas as pd

from ...graphs.labels import UNASSIGNED, Clusters, Membership, as_clusters
from ...graphs.network import Edges, GraphLike, Network, as_network
from ...graphs.weights import Weights
from ...linalg.quotient import quotient
from ...quality.totals import cluster_totals
from ...refinement.groups import connected_pieces
from ...runtime.arguments import check_integer
from ...runtime.arrays import Floats, Indices, Labels, Offsets
from ...runtime.compilation import uncounted_kernel
from .attributes import Profile, profile_attributes


def summarize(
    graph: GraphLike,
    membership: Membership,
    *,
    attributes: str | Iterable[str] | None = None,
    top: int = 5,
    weights: Weights = "auto",
) -> pd.DataFrame:
    """Say what each cluster is: how large and how tight, who leads it, and what its members share.

    Parameters
    ----------
    graph : igraph.Graph or sparse matrix
        A directed graph is taken as A + Aᵀ.
    membership : VertexClustering, sequence, dict, Series or str
        From any method. Unassigned vertices get no row.
    attributes : names of vertex attributes, optional
        By default, those that differ between the clusters by more than chance, strongest first.
    top : int, default 5
        The number of members to name.
    weights : str, sequence or None, default "auto"
        As in `spectral_clustering`.

    Returns
    -------
    pandas.DataFrame
        One row per cluster, indexed by its label. The columns are `size`, `volume`, `conductance`,
        `pieces` (its connected components), `nearest` (the cluster with which it shares most
        weight) and `top` (names, or else indices, by falling strength inside the cluster).
        A quantity such as ``age`` adds its median. A category such as ``field`` adds its most
        enriched value, and in ``field_share`` the share of the members with a value that hold it.

    Examples
    --------
    >>> import igraph as ig
    >>> graph = ig.Graph.Formula("a-b-c-a, c-d, d-e-f-d")
    >>> graph.vs["team"] = ["red"] * 3 + ["blue"] * 3
    >>> summarize(graph, [0, 0, 0, 1, 1, 1], top=2).round(2).T
    cluster           0       1
    size              3       3
    volume          7.0     7.0
    conductance    0.14    0.14
    pieces            1       1
    nearest           1       0
    top          [a, b]  [d, e]
    team            red    blue
    team_share      1.0     1.0
    """
    top = check_integer("top", top, 0)
    network = as_network(graph, weights)
    clusters = as_clusters(network, membership)
    profiles = profile_attributes(network, clusters, attributes)
    if attributes is None and isinstance(membership, str):
        profiles.pop(membership, None)
    return with_profiles(structure_table(network, clusters, top), profiles)


def structure_table(network: Network, clusters: Clusters, top: int) -> pd.DataFrame:
    """Return the columns of `summarize` that the edges decide."""
    totals, k = cluster_totals(network, clusters), clusters.k
    pieces, count = connected_pieces(network.symmetric, clusters.labels)
    owners = np.empty(count, np.int32)
    owners[pieces] = clusters.labels
    columns = {
        "size": clusters.sizes,
        "volume": totals.volumes[:k],
        "conductance": totals.conductance()[:k],
        "pieces": np.bincount(owners, minlength=k)[:k],
        "nearest": as_names(clusters, _nearest(cluster_links(network, clusters), k)),
        "top": pd.Series(top_members(network, clusters, top), dtype=object).array,
    }
    return pd.DataFrame(columns, index=cluster_index(clusters))


def with_profiles(table: pd.DataFrame, profiles: Mapping[str, Profile]) -> pd.DataFrame:
    """Add each attribute's columns. One whose name is taken gets the suffix ``_attribute``."""
    columns = {name: table[name].array for name in table}
    for name, profile in profiles.items():
        while name in columns or f"{name}_share" in columns:
            name = f"{name}_attribute"
        columns[name] = profile.values.array
        if profile.shares is not None:
            columns[f"{name}_share"] = profile.shares
    return pd.DataFrame(columns, index=table.index)


def cluster_index(clusters: Clusters) -> pd.Index:
    """Return the index of a table with one row per cluster."""
    return pd.Index(clusters.names, name="cluster", tupleize_cols=False)


def as_names(clusters: Clusters, labels: Labels) -> Any:
    """Return a pandas array of the caller's own labels, missing where `labels` is −1."""
    names = cluster_index(clusters)
    nullable = names.astype("Int64") if names.dtype.kind == "i" else names.astype(object)
    return nullable.array.take(labels, allow_fill=True)


def cluster_links(network: Network, clusters: Clusters) -> Edges:
    """Return the weight between each two clusters that touch, once in each direction."""
    blocks = quotient(network.symmetric, clusters.labels, clusters.size)
    links = Edges(blocks.rows(), blocks.indices, blocks.data)
    are_assigned = np.maximum(links.sources, links.targets) < clusters.k
    return links.only(are_assigned & (links.sources != links.targets))


def _nearest(links: Edges, k: int) -> Offsets:
    heaviest = np.zeros(k)
    np.maximum.at(heaviest, links.sources, links.weights)
    links = links.only(links.weights == heaviest[links.sources])
    nearest = np.full(k, k)
    np.minimum.at(nearest, links.sources, links.targets)
    return np.where(nearest < k, nearest, UNASSIGNED)


def top_members(network: Network, clusters: Clusters, top: int) -> list[list[Any]]:
    """Name each cluster's members of highest strength inside it."""
    inside = np.zeros(network.n)
    _sum_inside(*network.edges, clusters.labels, inside)
    order = np.argsort(-inside, kind="stable")
    order = order[np.argsort(clusters.labels[order], kind="stable")]
    names, sizes = network.names or range(network.n), clusters.sizes
    starts = np.cumsum(sizes) - sizes
    return [
        [names[vertex] for vertex in order[start : start + min(size, top)].tolist()]
        for start, size in zip(starts.tolist(), sizes.tolist(), strict=True)
    ]


@uncounted_kernel
def _sum_inside(
    sources: Indices, targets: Indices, weights: Floats, labels: Indices, inside: Floats
) -> None:
    for edge in range(sources.size):
        source, target = np.uint32(sources[edge]), np.uint32(targets[edge])
        weight = (weights[edge] if weights.size else 1.0) * (labels[source] == labels[target])
        inside[source] += weight
        inside[target] += weight
