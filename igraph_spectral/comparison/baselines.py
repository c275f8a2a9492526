"""Leiden, Louvain, Infomap and igraph's other methods, given the weights that are scored.

Each takes a network and returns labels. Those of igraph draw from its global random generator.
"""

from collections.abc import Callable, Iterator
from functools import partial

import igraph as ig
import leidenalg
import numpy as np

from ..graphs.building import build_graph
from ..graphs.edges import Edges
from ..graphs.network import Network
from ..runtime.arrays import Offsets
from .resolution import search_resolution

DEFAULT_ITERATIONS = 2  # The default of both leidenalg and igraph.
UNTIL_STABLE = -1

WeightedGraph = tuple[ig.Graph, list[float] | None]


def leiden(network: Network, resolution: float, seed: int, iterations: int) -> list[int]:
    """Run leidenalg."""
    graph, weights = _for_leidenalg(network)
    return leidenalg.find_partition(
        graph,
        leidenalg.RBConfigurationVertexPartition,
        weights=weights,
        resolution_parameter=resolution,
        n_iterations=iterations,
        seed=seed % 2**31,
    ).membership


def leiden_multiplex(
    network: Network, resolution: float, seed: int, iterations: int, *, is_equal: bool
) -> list[int]:
    """Run leidenalg on a graph for each layer and sign. The foes' modularity is subtracted.

    Each graph counts by its weight, which for signs alone is the modularity that is scored. With
    `is_equal` they count alike, as with the `ModularityVertexPartition` of leidenalg's manual.
    """
    partitions, shares = [], []
    for sign, part in _layers_by_sign(network):
        graph, weights = _for_leidenalg(part)
        partitions.append(
            leidenalg.RBConfigurationVertexPartition(
                graph, weights=weights, resolution_parameter=resolution if sign > 0 else 1
            )
        )
        total = 1 if is_equal else part.signed_weights.sum()
        shares.append(sign * total / graph.ecount())  # Its weights have a mean of 1.
    optimiser = leidenalg.Optimiser()
    optimiser.set_rng_seed(seed % 2**31)
    layer_weights = (np.array(shares) / np.abs(shares).max()).tolist()
    optimiser.optimise_partition_multiplex(partitions, layer_weights, n_iterations=iterations)
    return partitions[0].membership


def _layers_by_sign(network: Network) -> Iterator[tuple[int, Network]]:
    keys = 2 * (network.layers.of_edges if network.layers else 0) + (network.signed_weights < 0)
    for key in np.unique(keys):
        part = network.only(keys == key)
        yield (-1, part.foes) if part.is_signed else (1, part)


def _for_leidenalg(network: Network) -> WeightedGraph:
    """Sum repeated loops, or leidenalg's move gains would be wrong."""
    sources, targets, _ = network.edges
    repeats_a_loop = np.bincount(sources[sources == targets]).max(initial=0) > 1
    return _summed(network, network.directed) if repeats_a_loop else _as_given(network)


def igraph_leiden(network: Network, resolution: float, iterations: int) -> list[int]:
    """Run igraph's Leiden."""
    improve = partial(_igraph_leiden_call(network), resolution=resolution)
    if iterations != UNTIL_STABLE:
        return improve(n_iterations=iterations).membership
    # igraph's own loop waits for the labels to settle, and with tied moves they never do.
    best = improve(n_iterations=1)
    while True:
        found = improve(n_iterations=1, initial_membership=best.membership)
        if not found.quality > best.quality:
            return best.membership
        best = found


def igraph_leiden_k(network: Network, resolution: float, k: int, fragments: Offsets) -> list[int]:
    """Search from `resolution` for the one at which Leiden finds k clusters outside fragments."""
    call = _igraph_leiden_call(network)

    def cluster(trial: float) -> tuple[int, list[int]]:
        labels = call(resolution=trial, n_iterations=DEFAULT_ITERATIONS).membership
        return int(np.count_nonzero(np.bincount(np.delete(labels, fragments)))), labels

    return search_resolution(cluster, k, resolution or 1.0)


def _igraph_leiden_call(network: Network) -> Callable[..., ig.VertexClustering]:
    """Bind the vertex weights, whose default is wrong for modularity with loops or direction."""
    graph, weights = _as_given(network)
    return partial(
        graph.community_leiden,
        "modularity",
        weights=weights,
        node_weights=graph.strength(mode="out", weights=weights),
        node_in_weights=graph.strength(mode="in", weights=weights) if network.directed else None,
    )


def infomap(network: Network) -> list[int]:
    """Run igraph's two-level Infomap, which keeps the best of its default ten trials.

    igraph 1.0.0 ignores direction here. Dropping it first makes that so in every version.
    """
    graph, weights = _undirected(network)
    return graph.community_infomap(edge_weights=weights).membership


def louvain(network: Network, resolution: float) -> list[int]:
    """Run igraph's Louvain, which refuses directed graphs."""
    graph, weights = _undirected(network)
    return graph.community_multilevel(weights=weights, resolution=resolution).membership


def fastgreedy(network: Network) -> list[int]:
    """Merge greedily up to the best modularity. igraph needs parallel edges summed for this."""
    needs_sums = network.directed or network.graph.has_multiple()
    graph, weights = _summed(network, directed=False) if needs_sums else _as_given(network)
    return graph.community_fastgreedy(weights=weights).as_clustering().membership


def leading_eigenvector(network: Network) -> list[int]:
    """Split by the modularity matrix's leading eigenvector for as long as that gains."""
    graph, weights = _undirected(network)
    return graph.community_leading_eigenvector(weights=weights).membership


def _undirected(network: Network) -> WeightedGraph:
    return _summed(network, directed=False) if network.directed else _as_given(network)


def _as_given(network: Network) -> WeightedGraph:
    """Return the user's graph itself, unless it has edges of weight 0, which are no edges."""
    return network.positive_graph(), _of_mean_one(network.edges.weights)


def _summed(network: Network, directed: bool) -> WeightedGraph:
    """Return a graph with one edge for each pair of vertices, which has their total weight."""
    sources, targets, weights = _sum_parallel(network.n, network.edges, directed)
    return build_graph(network.n, sources, targets, directed=directed), _of_mean_one(weights)


def _sum_parallel(n: int, edges: Edges, directed: bool) -> Edges:
    sources, targets, weights = edges
    if not directed:
        sources, targets = np.minimum(sources, targets), np.maximum(sources, targets)
    pairs, pair_of_edge = np.unique(sources.astype(np.int64) * n + targets, return_inverse=True)
    totals = np.bincount(pair_of_edge, weights if weights.size else None).astype(np.float64)
    return Edges((pairs // n).astype(np.int32), (pairs % n).astype(np.int32), totals)


def _of_mean_one(weights: np.ndarray) -> list[float] | None:
    """Rescale, since the baselines compare gains with absolute thresholds."""
    return (weights / weights.mean()).tolist() if weights.size else None
