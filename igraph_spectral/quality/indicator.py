"""The normalized cut of two clusters as a Rayleigh quotient."""

import numpy as np
from numpy.typing import ArrayLike

from ..graphs.labels import Membership, as_clusters
from ..graphs.network import GraphLike, as_network
from ..graphs.weights import Weights
from ..runtime.arrays import Floats
from .totals import cluster_totals


def ncut_indicator(
    graph: GraphLike, membership: Membership, *, weights: Weights = "auto"
) -> Floats:
    """Return z = 1/vol₀ on the first of two clusters and −1/vol₁ on the second.

    Isolated and unassigned vertices get 0. ``rayleigh_quotient(graph, z)`` equals the
    normalized cut.

    Examples
    --------
    >>> import igraph as ig
    >>> ncut_indicator(ig.Graph.Ring(4), [0, 0, 1, 1]).tolist()
    [0.25, 0.25, -0.25, -0.25]
    """
    network = as_network(graph, weights)
    clusters = as_clusters(network, membership)
    volumes = cluster_totals(network, clusters).volumes[: clusters.k]
    sides = np.flatnonzero(volumes)
    if sides.size != 2:
        raise ValueError(f"membership must have two clusters with edges, got {sides.size}")
    levels = np.zeros(clusters.size)
    levels[sides] = np.array([1.0, -1.0]) / volumes[sides]
    return np.where(network.strength > 0, levels[clusters.labels], 0.0)


def rayleigh_quotient(graph: GraphLike, z: ArrayLike, *, weights: Weights = "auto") -> float:
    """Return zᵀ(D − A)z / zᵀDz for a vector with one number per vertex.

    Examples
    --------
    >>> import igraph as ig
    >>> rayleigh_quotient(ig.Graph.Ring(4), [1, 1, -1, -1])
    1.0
    """
    network = as_network(graph, weights)
    vector = np.asarray(z, dtype=np.float64)
    if vector.shape != (network.n,):
        raise ValueError(f"z has shape {vector.shape}, but the graph has {network.n} vertices")
    if not np.isfinite(vector).all():
        raise ValueError(f"z must be finite, but is not at vertex {np.isfinite(vector).argmin()}")
    if not vector[network.strength > 0].any():
        raise ValueError("z is 0 on every vertex that has edges, so the quotient is undefined")
    vector = vector / np.abs(vector[network.strength > 0]).max()
    sources, targets, edge_weights = network.edges
    steps = (vector[sources] - vector[targets]) ** 2
    energy = steps @ edge_weights if edge_weights.size else steps.sum()
    return float(energy / (network.strength @ vector**2))
