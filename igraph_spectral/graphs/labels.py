"""The one parser of labels: any `membership`, `truth` or `fixed` becomes numbered `Clusters`."""

from array import array
from collections.abc import Hashable, Iterable, Mapping, Sequence, Set
from contextlib import suppress
from itertools import chain
from typing import Any, NamedTuple, TypeAlias

import igraph as ig
import numpy as np

from ..runtime.arrays import Indices, Labels, Offsets
from .igraph_graphs import vertex_identities
from .network import Network

Membership: TypeAlias = (
    ig.VertexClustering | Mapping[Any, Hashable] | Iterable[Hashable] | Iterable[Set[Any]] | str
)

UNASSIGNED = -1
"""In `Labels`, the mark of a vertex that is in no cluster. Users' own −1 is a cluster."""


class Clusters(NamedTuple):
    """A partition in the form that scores and kernels index by.

    Attributes
    ----------
    labels : ndarray
        0..k−1, all in use, and k for unassigned vertices.
    size : int
        The labels in use: k, or k + 1 if a vertex is unassigned.
    k : int
    names : sequence
        The caller's own label for each cluster.
    """

    labels: Indices
    size: int
    k: int
    names: Sequence[Any] = ()

    @classmethod
    def from_labels(cls, labels: Labels, names: Sequence[Any] | None = None) -> "Clusters":
        """Close the gaps between labels, keeping their order. `names` is indexed by label."""
        shifted = labels - UNASSIGNED
        used = np.bincount(shifted, minlength=1) > 0
        k = int(np.count_nonzero(used[1:]))
        number = np.cumsum(np.r_[False, used[1:]], dtype=np.int32) - 1
        number[0] = k
        # A list would take longer than all the rest where most clusters are single vertices.
        kept = range(k) if used[1 : k + 1].all() else np.flatnonzero(used[1:]).tolist()
        named = kept if names is None else [names[label] for label in kept]
        return cls(number[shifted], k + bool(used[0]), k, named)

    @property
    def marked(self) -> Labels:
        """The labels, with unassigned vertices marked by `UNASSIGNED` in place of k."""
        return np.where(self.labels == self.k, UNASSIGNED, self.labels)

    @property
    def sizes(self) -> Offsets:
        """The number of vertices in each of the k clusters."""
        return np.bincount(self.labels, minlength=self.k)[: self.k]

    def without(self, name: Any) -> "Clusters":
        """Leave the vertices of the cluster that bears this label unassigned."""
        if name not in self.names:
            return self
        dropped = self.labels == self.names.index(name)
        return Clusters.from_labels(np.where(dropped, UNASSIGNED, self.marked), self.names)


def as_clusters(network: Network, membership: Membership, name: str = "membership") -> Clusters:
    """Match the labels to the vertices, and number the clusters.

    Clusters are numbered in the order of their labels, or of appearance if those have no order.
    A vertex is unassigned if its label is missing, or if labels keyed by name leave it out.
    `name` is the argument's, for errors.
    """
    clusters, keys, are_indices = _parse(network, membership, name)
    if keys is None or (not are_indices and keys == network.names):
        if clusters.labels.size != network.n:
            raise ValueError(
                f"{name} has {clusters.labels.size} labels, but the graph has {network.n} "
                "vertices; give one label per vertex of this graph"
            )
        return clusters
    vertices = range(network.n) if are_indices or network.names is None else network.names
    rows = match_keys(keys, vertices, name)
    labels = np.where(rows >= 0, clusters.marked[rows], UNASSIGNED)
    return Clusters.from_labels(labels, clusters.names)


def number_labels(membership: Membership, name: str = "membership") -> Clusters:
    """Number labels that come without a graph, in the order in which they are given."""
    return _parse(None, membership, name).clusters


def is_missing(label: Any) -> bool:
    """Tell whether a label is None, NaN or pandas' NA."""
    try:
        return label is None or bool(label != label)
    except TypeError:  # NA has no truth value.
        return True


class _Parsed(NamedTuple):
    clusters: Clusters
    keys: list[Any] | None = None  # The vertex of each label; None where they go by position.
    keys_are_indices: bool = False


def _parse(network: Network | None, membership: Any, name: str) -> _Parsed:
    if isinstance(membership, str):
        attributes = [] if network is None else network.vertex_attributes()
        if network is None or membership not in attributes:
            raise ValueError(
                f"{name}={membership!r} is not a vertex attribute; the graph has {attributes}"
            )
        values: Any = network.vertex_values(membership)
        return _Parsed(_number_categories(values) or _number(values, name))
    if isinstance(membership, ig.Clustering):
        clusters, keys = _parse_clustering(membership, name)
        return _Parsed(clusters, None if network is None or network.names is None else keys)
    if isinstance(membership, Mapping):
        return _Parsed(_number(list(membership.values()), name), list(membership))
    if clusters_by_category := _number_categories(membership):
        return _Parsed(clusters_by_category, *keys_of_index(membership))
    if hasattr(membership, "__array__"):
        values = np.asarray(membership)
        if values.ndim != 1:
            raise ValueError(f"{name} must have one label per vertex, got shape {values.shape}")
        if values.dtype.kind == "f" and hasattr(membership, "tolist"):
            values = membership.tolist()  # NumPy makes floats of pandas' integers beside an NA.
        return _Parsed(_number(values, name), *keys_of_index(membership))
    if isinstance(membership, Set) or not isinstance(membership, Iterable):
        raise TypeError(
            f"{name} must be a VertexClustering, one label per vertex, a dict or Series keyed by "
            f"vertex name, a list of sets of vertices, or a vertex attribute's name; got "
            f"{type(membership).__name__}"
        )
    items = membership if isinstance(membership, list) else list(membership)
    if _are_communities(items, network):
        labels = np.repeat(np.arange(len(items)), list(map(len, items)))
        return _Parsed(Clusters.from_labels(labels), list(chain.from_iterable(items)))
    return _Parsed(_number(items, name))


def _are_communities(items: list[Any], network: Network | None) -> bool:
    """Tell sets of vertices, as NetworkX returns, from a frozen set as each vertex's label."""
    if not items or not all(isinstance(item, Set) for item in items):
        return False
    may_be_labels = isinstance(items[0], Hashable) and (network is None or len(items) == network.n)
    return not may_be_labels or sum(map(len, items)) == len(set(chain.from_iterable(items)))


def _parse_clustering(clustering: Any, name: str) -> tuple[Clusters, list[Any] | None]:
    """Return the clusters, and the names of the vertices of the graph that was clustered."""
    if hasattr(clustering, "network"):  # A Partition, which lies in a higher layer.
        return clustering.clusters, clustering.network.names
    graph = getattr(clustering, "graph", None)
    is_unedited = graph is not None and graph.vcount() == clustering.n
    keys = vertex_identities(graph).get("name") if is_unedited else None
    return _number(clustering.membership, name), keys


def keys_of_index(values: Any) -> tuple[list[Any] | None, bool]:
    """Return a Series' index unless it is the default, and whether it holds vertex indices."""
    index: Any = getattr(values, "index", None)
    if not hasattr(index, "is_unique"):
        return None, False
    are_indices = index.name == "index" and index.dtype.kind in "iu"  # As in `Partition.to_frame`.
    counts_up = getattr(index, "start", None) == 0 and index.step == 1
    if counts_up and (index.name is None or are_indices):
        return None, False
    return index.tolist(), are_indices


def match_keys(keys: list[Any], vertices: Sequence[Any], name: str) -> Offsets:
    """Return the position of each vertex among the keys, or −1."""
    # Files give ids as text where pandas gives numbers, so those are compared as text.
    for spell in (lambda ids: ids, lambda ids: list(map(str, ids))):
        row_of = {key: row for row, key in enumerate(spell(keys))}
        rows = np.array([row_of.get(vertex, -1) for vertex in spell(vertices)], np.int64)
        if (rows >= 0).any():
            break
    else:
        raise ValueError(
            f"{name} is keyed by vertex name, but none of its keys, such as {keys[:3]}, is a "
            f"vertex of this graph, such as {list(vertices[:3])}; to go by position, pass a list"
        )
    if len(row_of) < len(keys):
        repeated = next(key for row, key in enumerate(spell(keys)) if row_of[key] != row)
        raise ValueError(f"{name} has vertex {repeated!r} twice; give each vertex one label")
    if (uses := np.bincount(rows[rows >= 0])).max() > 1:
        raise ValueError(
            f"{name} is keyed by vertex name, but the graph has several vertices named "
            f"{keys[uses.argmax()]!r}; pass one label per vertex, in a list"
        )
    return rows


def _number_categories(values: Any) -> Clusters | None:
    """Number a pandas categorical in the order of its categories, such as "9" before "10"."""
    if not hasattr(getattr(values, "dtype", None), "categories") or not hasattr(values, "isna"):
        return None
    codes = np.asarray(getattr(values, "cat", values).codes, np.intp)
    return Clusters.from_labels(codes, values.dtype.categories.tolist())


def _number(values: list[Any] | np.ndarray, name: str) -> Clusters:
    if isinstance(values, list) and not (values and isinstance(values[0], bool)):
        with suppress(TypeError, OverflowError):
            values = np.frombuffer(array("q", values), np.int64)
    if isinstance(values, list):
        return _number_hashables(values, name)
    if values.dtype.kind not in "iu":
        return _number_hashables(values.tolist(), name)
    if values.min(initial=0) < 0 or values.max(initial=0) > values.size:
        distinct, labels = np.unique(values, return_inverse=True)
        return Clusters.from_labels(labels, distinct.tolist())
    return Clusters.from_labels(values.astype(np.intp, copy=False))


def _number_hashables(values: list[Any], name: str) -> Clusters:
    try:
        distinct = [label for label in dict.fromkeys(values) if not is_missing(label)]
    except TypeError as error:
        raise TypeError(f"{name} must hold one hashable label per vertex: {error}") from None
    with suppress(TypeError):
        distinct = sorted(distinct)
    number = {label: index for index, label in enumerate(distinct)}
    labels = np.fromiter((number.get(label, UNASSIGNED) for label in values), np.intp, len(values))
    return Clusters.from_labels(labels, distinct)
