"""What each cluster is."""

from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np
import pandas as pd

from ...graphs.edges import Edges
from ...graphs.labels import UNASSIGNED, Clusters, Membership, as_clusters
from ...graphs.layers import network_for
from ...graphs.loops import without_loops
from ...graphs.network import GraphLike, Network
from ...graphs.weights import Weights
from ...quality.totals import Totals, cluster_totals
from ...refinement.groups import connected_pieces
from ...runtime.arguments import check_integer
from ...runtime.arrays import Floats, Labels, Offsets
from ..coclustering import CoClustering
from .attributes import Profile, profile_attributes
from .members import Names, Roster, rank_members
from .roles import Role, find_roles
from .ties import cluster_links, counted_ties


def summarize(
    graph: GraphLike,
    membership: Membership | CoClustering,
    *,
    names: Names = "auto",
    attributes: str | Iterable[str] | None = None,
    top: int = 5,
    layers: str | None = None,
    weights: Weights = "auto",
) -> pd.DataFrame:
    """Say what each cluster is: how large and how tight, who leads it, and what its members share.

    Parameters
    ----------
    graph : igraph.Graph, sparse matrix, or dict or list of those
        A directed graph is taken as A + Aᵀ. Each layer counts by its weight in `Partition.layers`.
    membership : VertexClustering, sequence, dict, Series, str or CoClustering
        From any method. Unassigned vertices get no row.
    names : str, list of str or None, default "auto"
        The vertex attribute by which members are shown, or several of which the first with a value
        counts. "auto" takes a `title` or `label` that tells the vertices apart. With `None`, or
        without a value, a vertex is shown by its name or else its index.
    attributes : names of vertex attributes, optional
        By default, those that differ between the clusters by more than chance, strongest first.
    top : int, default 5
        The number of members to name.
    layers, weights
        As in `spectral_clustering`. A `Partition` remembers its `layers`.

    Returns
    -------
    pandas.DataFrame
        One row per cluster, indexed by its label. The columns are `size`, `volume`, `conductance`,
        `pieces` (its connected components), `nearest` (the cluster with which it shares most
        weight) and `top` (the members with most weight to the others). The volume and conductance
        count loops, as the scores do, so a graph with loops adds `conductance_without_loops`.
        A graph of two sides adds the size and top members of each, as in ``size_film``.
        A quantity such as ``age`` adds its median. A category such as ``field`` adds its most
        enriched value, and in ``field_share`` the share of the members with a value that hold it.

        In a signed graph, `volume`, `conductance` and `pieces` are of the positive edges, and
        `nearest` and `top` go by the positive weight less the negative. It adds `opposed` (the
        cluster with which that is most negative) and `frustration` (the share of the members'
        absolute weight that is negative inside or positive outward).

        A `CoClustering` has a row for each role and cluster. Its `nearest` is a cluster of the
        other role, which has `nearest_share` of its volume. All of that leaves loops out.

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
    if isinstance(membership, CoClustering):
        roles = find_roles(graph, membership, names, weights, layers)[1]
        tables = {
            role.name: with_profiles(
                role_table(role, top),
                profile_attributes(role.network, role.clusters, attributes, role.roster),
            )
            for role in roles
        }
        return pd.concat(tables, names=["role"])
    network = network_for(graph, membership, weights, layers)
    clusters, roster = as_clusters(network, membership), Roster.of(network, names)
    profiles = profile_attributes(network, clusters, attributes, roster)
    if attributes is None and isinstance(membership, str):
        profiles.pop(membership, None)
    ties = counted_ties(network, membership)
    return with_profiles(structure_table(ties, clusters, roster, top), profiles)


def structure_table(network: Network, clusters: Clusters, roster: Roster, top: int) -> pd.DataFrame:
    """Return the columns of `summarize` that the `counted_ties` decide."""
    totals, k = cluster_totals(network.friends, clusters), clusters.k
    pieces, count = connected_pieces(network.friends.symmetric, clusters.labels)
    owners = np.empty(count, np.int32)
    owners[pieces] = clusters.labels
    columns: dict[str, Any] = {
        "size": clusters.sizes,
        "volume": totals.volumes[:k],
        "conductance": totals.conductance()[:k],
    }
    if (plain := without_loops(network)) is not network:
        loopless = cluster_totals(plain.friends, clusters)
        columns["conductance_without_loops"] = loopless.conductance()[:k]
    ranking, links = rank_members(plain, clusters), cluster_links(network, clusters)
    columns |= {
        "pieces": np.bincount(owners, minlength=k)[:k],
        "nearest": as_names(clusters, _nearest(links, k)),
    }
    if network.is_signed:
        columns["opposed"] = as_names(clusters, _nearest(links._replace(weights=-links.weights), k))
        columns["frustration"] = _frustration(totals, cluster_totals(network.foes, clusters))[:k]
    columns["top"] = _as_cells(roster.first(ranking, clusters, top))
    for members, noun in zip(*roster.sides, strict=True) if roster.sides else ():
        columns[f"size_{noun}"] = np.bincount(clusters.labels[members], minlength=k)[:k]
        columns[f"top_{noun}"] = _as_cells(roster.first(ranking[members[ranking]], clusters, top))
    return pd.DataFrame(columns, index=cluster_index(clusters))


def role_table(role: Role, top: int) -> pd.DataFrame:
    """Return the same for the senders or the receivers of a `CoClustering`."""
    nearest, shares = role.nearest()
    columns = {
        "size": role.clusters.sizes,
        "volume": role.volumes,
        "nearest": pd.arrays.IntegerArray(nearest.astype(np.int64), nearest == UNASSIGNED),
        "nearest_share": shares,
        "top": _as_cells(role.top_members(top)),
    }
    return pd.DataFrame(columns, index=cluster_index(role.clusters))


def _as_cells(lists: list[list[Any]]) -> Any:
    return pd.Series(lists, dtype=object).array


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


def _frustration(friends: Totals, foes: Totals) -> Floats:
    volumes = friends.volumes + foes.volumes
    return (friends.cuts + 2 * foes.inside) / np.where(volumes > 0, volumes, np.nan)


def _nearest(links: Edges, k: int) -> Offsets:
    heaviest = np.zeros(k)
    np.maximum.at(heaviest, links.sources, links.weights)
    links = links.only(links.weights == heaviest[links.sources])
    nearest = np.full(k, k)
    np.minimum.at(nearest, links.sources, links.targets)
    return np.where(nearest < k, nearest, UNASSIGNED)
