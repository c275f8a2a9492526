"""Separate clusters for who sends and who receives."""

from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np
import scipy.sparse as sp

from ..algorithms.components import find_components
from ..clustering.labelling import Discretization, label_vertices, warn_if_grouped
from ..embedding.embedding import Embedding, Settings, embed_network
from ..embedding.regularization import Tau, is_automatic
from ..graphs.edges import Edges
from ..graphs.matrices import checked_rows
from ..graphs.network import GraphLike, MatrixNetwork, Network, as_network, undirected_network
from ..graphs.sides import stated_sides
from ..graphs.weights import Weights
from ..partition import Partition, chosen_k_note, sizes_in_words
from ..runtime.arrays import Floats, Labels, Mask
from ..runtime.run import Run, start_run
from .fragments import answer_without_k

ROLES = ("sending", "receiving")
# A vector past the smaller k weighs its singular value to this power, relative to the last before
# it. A lower power lets in more noise; a higher one ignores structure that the smaller k misses.
_FADING_POWER = 4
_VALUES_SHOWN = 10


class CoClustering(NamedTuple):
    """The result of `co_cluster`. Vertices that do not send, or receive, are unassigned there.

    It prints as a summary. `summarize` and `write_report` say what its clusters are.
    """

    sending: Partition
    receiving: Partition
    singular_values: Floats
    tau: float

    def __repr__(self) -> str:
        values = ", ".join(f"{value:.3f}" for value in self.singular_values[:_VALUES_SHOWN])
        more = ", ..." if self.singular_values.size > _VALUES_SHOWN else ""
        lines = [f"CoClustering with singular values {values}{more}"]
        for role, partition in zip(ROLES, (self.sending, self.receiving), strict=True):
            members = partition.clusters.sizes.sum()
            lines.append(f"{role}: {members} vertices in {sizes_in_words(partition.clusters)}")
        return "\n  ".join(filter(None, [*lines, "; ".join(self.sending.notes)]))


def co_cluster(
    graph: GraphLike | np.ndarray,
    k: int | tuple[int, int] | None = None,
    *,
    tau: Tau = "auto",
    layers: str | None = None,
    weights: Weights = "auto",
    seed: int | None = 0,
    threads: int | None = None,
    progress: bool | None = None,
) -> CoClustering:
    """Cluster the vertices once by whom they send to, and once by whom they receive from.

    This is DI-SIM (Rohe, Qin and Yu 2016): k-means on the unit rows of the leading left and right
    singular vectors of (O + τI)^-½ A (P + τI)^-½, where O and P hold out- and in-strengths.

    Parameters
    ----------
    graph : igraph.Graph, sparse matrix or ndarray
        The rows of a matrix send and its columns receive. If it is rectangular, `sending` has one
        label for each row and `receiving` one for each column, and neither has a modularity.
        In an undirected bipartite graph, one side sends and the other receives. The sender is
        the side whose ``vs["type"]`` is false or, without that attribute, that of each
        component's first vertex.
    k : int or (int, int), optional
        The number of clusters in each partition, or of senders and of receivers. By default, as
        many as `find_communities` sees in the graph that joins senders to receivers.
    tau, layers, weights, seed, threads, progress
        As in `spectral_clustering`, but layers are added as they are, each in units of its mean
        weight, and negative weights are refused.

    Returns
    -------
    CoClustering

    Examples
    --------
    >>> import igraph as ig
    >>> likes = ig.Graph([(0, 4), (1, 4), (2, 5), (3, 5)], directed=True)
    >>> result = co_cluster(likes, 2)
    >>> result.sending[0], result.sending[1], result.receiving.unassigned.tolist()
    ([0, 1], [2, 3], [0, 1, 2, 3])
    >>> purchases = np.array([[5, 4, 3, 0, 0], [4, 5, 3, 0, 0], [0, 0, 3, 4, 5], [0, 0, 3, 5, 4]])
    >>> buyers, goods, *_ = co_cluster(purchases, (2, 3))
    >>> buyers.membership, goods.membership
    ([0, 0, 1, 1], [0, 0, 2, 1, 1])
    """
    with start_run(seed, threads, progress) as run:
        network, *sides = with_sides(graph, weights, layers)
        network.require_edges()
        cover = _double_cover(network, caps_loops=is_automatic(tau) and sides[0] is network)
        if is_chosen := k is None:
            k = answer_without_k(cover, run).found.k
        counts = _two_counts(network, k)
        embedding = embed_network(cover, Settings(max(counts), tau=tau, is_bipartite=True), run)
        partitions, notes = [], embedding.notes + [chosen_k_note(counts[0])] * is_chosen
        for role, side, start, count in zip(ROLES, sides, (0, network.n), counts, strict=True):
            half, among = slice(start, start + side.n), np.zeros(cover.n, bool)
            among[half] = cover.strength[half] > 0
            labels = _label_side(embedding, count, min(counts), among, run)[half]
            partitions.append(Partition(side, labels, method=f"co_cluster ({role})", notes=notes))
            if partitions[-1].k < count and not is_chosen:
                raise ValueError(
                    f"k={k} is too many: the {among.sum()} {role} vertices fall into "
                    f"{partitions[-1].k} clusters at most; lower k"
                )
    warn_if_grouped(embedding.spectrum.count_majors(min(counts)), min(counts))
    return CoClustering(partitions[0], partitions[1], embedding.eigenvalues, embedding.tau)


def with_sides(
    graph: Any, weights: Weights, layers: str | None
) -> tuple[Network, Network, Network]:
    """Return the network, and those whose vertices the sending and receiving partitions cover."""
    if isinstance(graph, np.ndarray) and graph.ndim == 2:
        graph = sp.coo_array(graph)
    if not sp.issparse(graph) or len(set(graph.shape)) == 1:
        return (network := _summed(graph, weights, layers)), network, network
    square = checked_rows(graph, "graph").copy()
    square.resize(max(graph.shape), max(graph.shape))
    arcs = MatrixNetwork(_summed(square, weights, layers).adjacency, directed=True)
    rows, columns = (as_network(sp.csr_array((size, size))) for size in graph.shape)
    return arcs, rows, columns


def _summed(graph: Any, weights: Weights, layers: str | None) -> Network:
    network = as_network(graph, weights, signed=True, layers=layers)
    network.refuse_signs("co_cluster", "find_communities takes them as foes, also on two sides")
    return network


def _two_counts(network: Network, k: Any) -> tuple[int, int]:
    if not isinstance(k, tuple | list):
        k = k, k
    if len(k) != 2:
        raise ValueError(f"k must be one number, or two for senders and receivers; got {k}")
    return network.check_k(k[0]), network.check_k(k[1])


def _label_side(embedding: Embedding, k: int, rank: int, among: Mask, run: Run) -> Labels:
    """Cluster one side. A block model has only `rank` vectors, so later ones count for less."""
    spectrum, power = embedding.spectrum, 0
    if k > rank:
        full_weight, power = embedding.eigenvalues[max(rank, 2) - 1], _FADING_POWER
        solved = {
            component: piece._replace(
                pairs=piece.pairs._replace(values=np.minimum(piece.pairs.values, full_weight))
            )
            for component, piece in spectrum.solved.items()
        }
        embedding = replace(embedding, spectrum=replace(spectrum, solved=solved))
    return label_vertices(embedding, k, Discretization("unit", power=power), run, among)


def _double_cover(network: Network, caps_loops: bool) -> Network:
    """Join sender i to receiver n + j: the eigenvectors then stack A's singular vectors."""
    matrix = network.adjacency
    arcs = Edges(matrix.rows(), matrix.indices + np.int32(network.n), matrix.data)
    if caps_loops:
        arcs = _with_light_loops(arcs, network.n)
    if network.directed:
        return undirected_network(2 * network.n, arcs)
    if sides := stated_sides(network):
        senders = sides.members[0]
    else:
        whole = undirected_network(2 * network.n, arcs)
        if (senders := _senders_by_cover(whole)).all():
            return whole
    return undirected_network(2 * network.n, arcs.only(senders[arcs.sources]))


def _with_light_loops(arcs: Edges, n: int) -> Edges:
    """Cap each loop at its sender's heaviest other arc, or heavy ones would take clusters.

    They are not dropped, since in a square matrix of two modes the diagonal is like any entry.
    """
    is_loop = arcs.sources + n == arcs.targets
    if is_loop.all() or not is_loop.any():
        return arcs
    heaviest = np.zeros(n)
    np.maximum.at(heaviest, arcs.sources[~is_loop], arcs.weights[~is_loop])
    weights = np.minimum(arcs.weights, heaviest[arcs.sources])
    return arcs._replace(weights=weights).only(weights > 0)


def _senders_by_cover(cover: Network) -> Mask:
    """Mark one side of each bipartite component, and the whole of any other."""
    # The two copies of a vertex are joined in the cover exactly if its component has an odd cycle.
    components = find_components(cover.symmetric)
    as_sender, as_receiver = np.split(components.spread(np.arange(components.sizes.size)), 2)
    return as_sender <= as_receiver
