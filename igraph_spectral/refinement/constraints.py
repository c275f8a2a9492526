"""What a caller demands of the clusters: fixed labels, limits on size, and connectedness."""

import math
from typing import NamedTuple

import numpy as np

from ..graphs.labels import UNASSIGNED, Clusters, Membership, as_clusters
from ..graphs.network import Network
from ..linalg.csr import Csr
from ..runtime.arguments import check_flag, check_integer, spelled
from ..runtime.arrays import Floats, Indices, Labels, Mask, Offsets
from .groups import connected_pieces


class Constraints(NamedTuple):
    """The demands on every cluster. Unassigned vertices are exempt."""

    fixed: Clusters | None = None  # Vertices that are unassigned here are free.
    min_size: int = 1
    max_size: float = math.inf
    connected: bool = False

    @property
    def limits_size(self) -> bool:
        """Whether some size is ruled out."""
        return self.min_size > 1 or self.max_size < math.inf

    @property
    def allows_any_split(self) -> bool:
        """Whether cutting a cluster into its pieces can break no constraint."""
        return self.fixed is None and self.min_size == 1

    def pinned(self, n: int) -> Mask:
        """Mark the vertices that have a fixed label."""
        return np.zeros(n, bool) if self.fixed is None else self.fixed.labels < self.fixed.k

    def among(self, vertices: Offsets) -> "Constraints":
        """Return the constraints on these vertices, which must include the fixed ones."""
        if self.fixed is None:
            return self
        return self._replace(fixed=self.fixed._replace(labels=self.fixed.labels[vertices]))

    def misfits(self, sizes: np.ndarray) -> Floats:
        """Return by how many vertices each size misses the limits."""
        return np.maximum(sizes - self.max_size, self.min_size - sizes).clip(min=0)

    def are_met(self, matrix: Csr, labels: Indices, k: int | None) -> bool:
        """Tell whether k clusters meet the constraints. With a k, label k marks the unassigned."""
        if self.fixed is None and self == NO_CONSTRAINTS:
            return True
        sizes = np.bincount(labels, minlength=k or 0)
        sizes = sizes[sizes > 0] if k is None else sizes[:k]
        if self.misfits(sizes).any():
            return False
        if self.fixed is not None:
            pinned = self.pinned(labels.size)
            cluster_of = np.empty(self.fixed.k, labels.dtype)
            cluster_of[self.fixed.labels[pinned]] = labels[pinned]
            together = np.array_equal(cluster_of[self.fixed.labels[pinned]], labels[pinned])
            if not together or np.unique(cluster_of).size < cluster_of.size or k in cluster_of:
                return False
        if not self.connected:
            return True
        pieces = connected_pieces(matrix, labels)[0][is_assigned(labels, k)]
        return np.count_nonzero(np.bincount(pieces)) == sizes.size

    def __str__(self) -> str:
        """Name the arguments that were given, as the user typed them."""
        given = [] if self.fixed is None else [spelled("fixed")]
        for name, default in list(self._field_defaults.items())[1:]:
            if getattr(self, name) != default:
                given.append(spelled(name, getattr(self, name)))
        return " and ".join(given)


NO_CONSTRAINTS = Constraints()


def is_assigned(labels: Indices, k: int | None) -> Mask:
    """Mark the vertices that are in a cluster. With k free, all are."""
    return np.ones(labels.size, bool) if k is None else labels < k


def check_constraints(
    network: Network,
    fixed: Membership | None,
    min_size: object,
    max_size: object,
    connected: object,
) -> Constraints:
    """Check the four arguments of `refine`. Return `NO_CONSTRAINTS` if they demand nothing."""
    labels = None if fixed is None else as_clusters(network, fixed, "fixed")
    constraints = Constraints(
        labels if labels is not None and labels.k else None,
        1 if min_size is None else check_integer("min_size", min_size, 1),
        math.inf if max_size is None else check_integer("max_size", max_size, 1),
        check_flag("connected", connected),
    )
    if constraints.min_size > constraints.max_size:
        raise ValueError(
            f"{spelled('min_size', min_size)} is more than {spelled('max_size', max_size)}"
        )
    if constraints.fixed is None:
        return NO_CONSTRAINTS if constraints == NO_CONSTRAINTS else constraints
    if (sizes := constraints.fixed.sizes).max() > constraints.max_size:
        label = constraints.fixed.names[int(sizes.argmax())]
        raise ValueError(
            f"{sizes.max():,} vertices have the fixed label "
            f"{label!r}, more than {spelled('max_size', max_size)}"
        )
    return constraints


class Regions(NamedTuple):
    """Sets of vertices that no cluster may straddle, and the clusters that each can hold.

    They are the components if clusters must be connected. Otherwise there is only one.
    """

    of_vertex: Indices
    fewest: Offsets
    most: Offsets


def feasible_regions(matrix: Csr, constraints: Constraints, k: int | None) -> Regions:
    """Count what the vertices of `matrix` can hold, or refuse with the numbers that rule it out.

    Without `connected` this is exact. With it, what passes may still be impossible.
    """
    fixed, min_size, max_size, connected = constraints
    regions: Indices = np.zeros(matrix.n, np.int32)
    if connected:
        regions = connected_pieces(matrix, regions)[0]
    sizes = np.bincount(regions)
    labels = reserved = np.zeros_like(sizes)
    if fixed is not None:
        homes = _region_of_each_label(fixed, regions)
        labels = np.bincount(homes, minlength=sizes.size)
        reserved = np.bincount(homes, np.maximum(fixed.sizes, min_size), sizes.size).astype(int)
    fewest = np.maximum(np.ceil(sizes / max_size).astype(int), np.maximum(labels, 1))
    most = labels + (sizes - reserved) // min_size

    if k is not None and labels.sum() > k:
        raise ValueError(f"{spelled('fixed')} has {labels.sum():,} labels, more than k={k:,}")
    if k is not None and sizes.size > k:
        raise ValueError(
            f"the vertices to cluster lie in {sizes.size:,} components, more than k={k:,}, so "
            f"{spelled('connected', True)} is impossible; raise k, or leave small components out"
        )
    if (stuck := np.flatnonzero(fewest > most)).size:
        size, least = sizes[stuck[0]], fewest[stuck[0]]
        raise ValueError(
            f"no partition has {constraints}: {'a component of ' if sizes.size > 1 else 'the '}"
            f"{size:,} vertices must form at least {least:,} cluster{'s' * int(least > 1)}, "
            f"but can fill only {max(most[stuck[0]], 0):,}"
        )
    if k is not None and not fewest.sum() <= k <= most.sum():
        bound = (
            f"need at least {fewest.sum():,}"
            if k < fewest.sum()
            else f"can fill only {most.sum():,}"
        )
        raise ValueError(
            f"no partition into k={k:,} clusters has {constraints}: {matrix.n:,} vertices"
            f"{f' in {sizes.size:,} components' if sizes.size > 1 else ''} {bound}"
        )
    return Regions(regions, fewest, most)


def _region_of_each_label(fixed: Clusters, regions: Labels) -> Labels:
    pinned = fixed.labels < fixed.k
    labels, homes = fixed.labels[pinned], np.full(fixed.k, UNASSIGNED)
    homes[labels] = regions[pinned]
    if (apart := labels[homes[labels] != regions[pinned]]).size:
        count = np.unique(regions[fixed.labels == apart[0]]).size
        raise ValueError(
            f"the vertices with the fixed label {fixed.names[apart[0]]!r} lie in {count:,} "
            f"components, so {spelled('connected', True)} is impossible"
        )
    return homes
