"""The library's best answer in one call, and its number of clusters."""

from dataclasses import replace

from ..clustering.labelling import warn_if_grouped
from ..embedding.count import count_clusters
from ..graphs.conditioning import Conditioned, condition
from ..graphs.labels import Membership
from ..graphs.network import GraphLike, Network, as_network
from ..graphs.weights import Weights
from ..partition import Partition, chosen_k_note
from ..refinement.constraints import check_constraints
from ..runtime.arguments import check_choice, check_integer
from ..runtime.arrays import Labels
from ..runtime.run import start_run
from .search import Candidate
from .steering.constrained import refuse_if_impossible, steered, without_small_components
from .with_k import find_k_communities
from .without_k import UNDIVIDED, SearchSpace, find_any_communities


def find_communities(
    graph: GraphLike,
    k: int | None = None,
    *,
    fixed: Membership | None = None,
    min_size: int | None = None,
    max_size: int | None = None,
    connected: bool = False,
    weights: Weights = "auto",
    seed: int | None = 0,
    threads: int | None = None,
    progress: bool | None = None,
    device: str = "cpu",
) -> Partition:
    """Find the communities of a graph, with or without being told how many.

    Partitions are proposed by greedy moves and by eigenvectors, and judged by their
    `description_length`. Each vertex then takes its most probable cluster, by belief propagation.
    Loops are ignored, and heavy-tailed weights are damped.

    Parameters
    ----------
    graph : igraph.Graph or sparse matrix
        A directed graph is taken as A + Aᵀ.
    k : int or None, default None
        None chooses it. That gives one cluster only where the graph has no structure, and the
        summary then says so. `find_hierarchy` gives the coarser and finer answers too.
    fixed, min_size, max_size, connected
        Constraints, as in `refine`. Each is met, or the call raises. Fragments stay outside them,
        unless one of their vertices is fixed.
    weights, seed, threads, progress
        As in `spectral_clustering`.
    device : {"cpu", "cuda"}, default "cpu"
        Where eigenvectors are found and clustered. Greedy moves and beliefs stay on the CPU.

    Returns
    -------
    Partition
        Its `method` names the proposal that won. With k, `embedding` holds that one's vectors, or
        else the default ones, which may be solved only on first use.

    References
    ----------
    Zhang and Peixoto (2020), Statistical inference of assortative community structures.
    Decelle, Krzakala, Moore and Zdeborová (2011), Asymptotic analysis of the stochastic block model
    for modular networks and its algorithmic applications.

    Examples
    --------
    >>> import igraph as ig
    >>> cliques = ig.Graph.Full(6) * 3 + [(0, 6), (7, 12)]
    >>> find_communities(cliques).sizes()
    [6, 6, 6]
    >>> find_communities(cliques, 2).sizes()
    [12, 6]
    >>> find_communities(cliques, 2, max_size=10, connected=True).sizes()
    [10, 8]
    """
    with start_run(seed, threads, progress, device) as run:
        network = as_network(graph, weights)
        network.require_edges()
        k = None if k is None else network.check_k(k)
        constraints = check_constraints(network, fixed, min_size, max_size, connected)
        refuse_if_impossible(network, k, constraints)
        searched = without_small_components(network, constraints)
        if k is None:
            space = SearchSpace.of(searched, run)
            conditioned, found = space.conditioned, find_any_communities(space, run)
            labels = space.all_labels(found.clusters)
        else:
            conditioned = condition(searched)
            found = find_k_communities(conditioned.network, k, run)
            labels = found.clusters.marked
        labels = steered(conditioned.network, labels, k, constraints, run)
    if k is not None and found.embedding is not None:
        warn_if_grouped(found.embedding.spectrum, k)
    return _partition(network, labels, found, conditioned, k)


def estimate_k(
    graph: GraphLike,
    *,
    method: str = "auto",
    max_k: int | None = None,
    weights: Weights = "auto",
    seed: int | None = 0,
    threads: int | None = None,
    progress: bool | None = None,
) -> int:
    """Estimate the number of clusters.

    Parameters
    ----------
    graph : igraph.Graph or sparse matrix
    method : {"auto", "bethe_hessian", "eigengap"}, default "auto"
        "auto" is the k of ``find_communities(graph)``. The other two see only the loop-free 0/1
        pattern, and suit blocks of like density without hubs. "bethe_hessian" counts the negative
        eigenvalues of (r² − 1)I − rA + D, with r² = Σd²/Σd − 1 (Saade, Krzakala and Zdeborová
        2014). "eigengap" takes, among those, the count from 2 up after which the regularized
        spectrum drops most.
    max_k : int or None, default None
        The largest answer. With None, the two spectral counts stop at 500, with a warning.
    weights, seed, threads, progress
        As in `spectral_clustering`.

    Returns
    -------
    int
        1 where there is no structure.

    Examples
    --------
    >>> from igraph_spectral import planted_partition
    >>> estimate_k(planted_partition(1000, 4))
    4
    """
    check_choice("method", method, ("auto", "bethe_hessian", "eigengap"))
    max_k = None if max_k is None else check_integer("max_k", max_k, 1)
    with start_run(seed, threads, progress) as run:
        network = as_network(graph, weights)
        if method != "auto":
            return count_clusters(network, run, method, max_k)
        k = find_any_communities(SearchSpace.of(network, run), run).clusters.k
    return min(k, max_k or k)


def chosen_partition(network: Network, space: SearchSpace, found: Candidate) -> Partition:
    """Return the result of a search without k, which says how its k came about."""
    return _partition(network, space.all_labels(found.clusters), found, space.conditioned, None)


def _partition(
    network: Network, labels: Labels, found: Candidate, conditioned: Conditioned, k: int | None
) -> Partition:
    embedding = (
        None if k is None or found.embedding is None else replace(found.embedding, network=network)
    )
    method = f"find_communities ({found.name})"
    partition = Partition(network, labels, method=method, embedding=embedding)
    if k is None:
        partition.notes.append(chosen_k_note(partition.k))
    if k is None and found.name == UNDIVIDED and partition.k > 1:
        partition.notes.append(
            "there is no community structure beyond chance inside the components"
        )
    partition.notes += conditioned.notes
    return partition
