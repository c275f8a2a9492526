"""Turn the `membership` argument into checked integer labels."""

from array import array
from collections.abc import Hashable, Iterable, Mapping, Set
from contextlib import suppress
from typing import Any, NamedTuple, TypeAlias

import igraph as ig
import numpy as np

from ..runtime.arrays import Indices
from .network import Network

Membership: TypeAlias = ig.VertexClustering | Iterable[Hashable] | str


class Grouping(NamedTuple):
    """Labels 0..size−1, all in use. Where `size` is k + 1, label k marks unassigned vertices."""

    labels: Indices
    size: int
    k: int


def as_grouping(network: Network, membership: Membership, name: str = "membership") -> Grouping:
    """Number the clusters in the order of their labels, or of appearance if they have no order."""
    grouping = getattr(membership, "_grouping", None)  # A Partition has been through here.
    if grouping is None:
        labels, size = _number(label_values(network, membership, name), name)
        return Grouping(labels, size, size)
    _check_length(network, grouping.labels.size, name)
    return grouping


def label_values(network: Network, membership: Membership, name: str) -> list[Any] | np.ndarray:
    """Return the label of each vertex as the user gave it."""
    values: Any = membership
    if isinstance(membership, str):
        if membership not in network.vertex_attributes():
            raise ValueError(
                f"{name}={membership!r} is not a vertex attribute; "
                f"the graph has {network.vertex_attributes()}"
            )
        values = network.graph.vs[membership]
    elif isinstance(membership, ig.Clustering):
        values = membership.membership
    elif hasattr(membership, "__array__"):
        values = np.asarray(membership)
        if values.ndim != 1:
            raise ValueError(f"{name} must have one label per vertex, got shape {values.shape}")
    elif isinstance(membership, Mapping | Set) or not isinstance(membership, Iterable):
        raise TypeError(
            f"{name} must be a VertexClustering, one label per vertex or a vertex attribute's "
            f"name; got {type(membership).__name__}"
        )
    elif not isinstance(membership, list):
        values = list(membership)
    _check_length(network, len(values), name)
    return values


def is_missing(label: Any) -> bool:
    """Tell whether a label is None, NaN or pandas' NA."""
    try:
        return label is None or bool(label != label)
    except TypeError:  # NA has no truth value.
        return True


def _check_length(network: Network, length: int, name: str) -> None:
    if length != network.n:
        raise ValueError(
            f"{name} has {length} labels, but the graph has {network.n} vertices; "
            "give one label per vertex of this graph"
        )


def _number(values: list[Any] | np.ndarray, name: str) -> tuple[Indices, int]:
    if isinstance(values, list):
        with suppress(TypeError, OverflowError):
            values = np.frombuffer(array("q", values), np.int64)
    if isinstance(values, list):
        return _number_hashables(values, name)
    if values.dtype.kind not in "iu":
        return _number_hashables(values.tolist(), name)
    if values.min(initial=0) < 0 or values.max(initial=0) > values.size:
        values = np.unique(values, return_inverse=True)[1]
    labels = values.astype(np.int32)
    used = np.bincount(labels) > 0
    if used.all():
        return labels, used.size
    return (np.cumsum(used, dtype=np.int32) - 1)[labels], int(used.sum())


def _number_hashables(values: list[Any], name: str) -> tuple[Indices, int]:
    try:
        distinct = list(dict.fromkeys(values))
    except TypeError as error:
        raise TypeError(f"{name} must hold one hashable label per vertex: {error}") from None
    if any(map(is_missing, distinct)):
        vertex = next(vertex for vertex, label in enumerate(values) if is_missing(label))
        raise ValueError(
            f"{name} has no label for vertex {vertex} ({values[vertex]!r}); label every vertex"
        )
    with suppress(TypeError):
        distinct = sorted(distinct)
    number = {label: index for index, label in enumerate(distinct)}
    return np.fromiter(map(number.__getitem__, values), np.int32, len(values)), len(distinct)
