"""Greedy refinement of a partition."""

from collections.abc import Iterator
from functools import partial

import numpy as np

from ..graphs.labels import UNASSIGNED, Membership, as_clusters
from ..graphs.network import GraphLike, Network, as_network
from ..graphs.weights import Weights
from ..partition import Partition
from ..runtime.arguments import check_choice, check_flag, check_number, spelled
from ..runtime.arrays import Indices
from ..runtime.run import Run, start_run
from .engine import Engine
from .evolution import evolve
from .groups import connected_pieces
from .hollowing import without_hollowing
from .level import renumber
from .objectives import OBJECTIVES, bind_objective

# Each further pass takes about as long as the first, and gains a small part of the one before.
_PASSES = 3


def refine(
    graph: GraphLike,
    membership: Membership,
    *,
    objective: str = "modularity",
    keep_k: bool = True,
    resolution: float = 1.0,
    effort: str = "default",
    weights: Weights = "auto",
    seed: int | None = 0,
    threads: int | None = None,
    progress: bool | None = None,
) -> Partition:
    """Improve a partition by moving vertices and whole groups. The result is never worse.

    Each pass merges the vertices of each cluster into connected groups, and those into larger
    ones, and greedily moves the groups of every size between clusters.

    Parameters
    ----------
    graph : igraph.Graph or sparse matrix
        Only modularity uses direction; the other objectives see A + Aᵀ.
    membership : VertexClustering, sequence, dict, Series or str
        The start. A string names a vertex attribute, and a missing label means unassigned.
    objective : {"modularity", "ncut", "sbm", "dcsbm"}
        Raise `modularity`, lower `normalized_cut`, or raise `sbm_log_likelihood` or
        `dcsbm_log_likelihood`. The two likelihoods take at most 10,000 clusters.
    keep_k : bool
        If true, keep exactly the start's number of clusters, without draining any down to one
        vertex, and leave its unassigned vertices as they are. If false (modularity only), also
        split and merge clusters; every community is then connected, and no vertex is unassigned.
    resolution : float
        The weight of modularity's null model. Higher values favour smaller communities.
    effort : {"default", "thorough"}
        "thorough" goes on with restarts and recombination. Its work is counted, not timed,
        so a seed reproduces it.
    weights : "auto", str, sequence or None
        "auto" uses the edge attribute ``weight`` where it exists.
    seed : int or None
        Decides the order of the moves. None draws fresh entropy.
    threads : int or None
        None uses every core that the process may use. The result does not depend on it.
    progress : bool or None
        None shows a bar on long work in a terminal or notebook.

    Returns
    -------
    Partition
        Its ``history`` is the objective at the start, and after each pass that improved it.

    References
    ----------
    Traag, Waltman and van Eck (2019), From Louvain to Leiden: guaranteeing well-connected
    communities. Karrer and Newman (2011), Stochastic blockmodels and community structure in
    networks.

    Examples
    --------
    >>> import igraph as ig
    >>> karate = ig.Graph.Famous("Zachary")
    >>> halves = [0] * 17 + [1] * 17
    >>> refined = refine(karate, halves)
    >>> refined.k, round(refined.history[0], 2), round(refined.modularity, 2)
    (2, 0.24, 0.37)
    >>> best = refine(karate, halves, keep_k=False, effort="thorough")
    >>> best.k, round(best.modularity, 4)
    (4, 0.4198)
    """
    check_choice("objective", objective, OBJECTIVES)
    check_choice("effort", effort, ("default", "thorough"))
    keep_k, resolution = check_flag("keep_k", keep_k), check_number("resolution", resolution)
    if not keep_k and objective != "modularity":
        raise ValueError(
            f"{spelled('keep_k', False)} needs {spelled('objective', 'modularity')}: "
            f"{objective!r} cannot choose the number of clusters"
        )
    network = as_network(graph, weights)
    start = as_clusters(network, membership)
    network.require_edges()
    if keep_k and not start.k:
        raise ValueError("membership has no label for any vertex; label some, or pass keep_k=False")
    with start_run(seed, threads, progress) as run:
        labels, history = refine_labels(
            network,
            start.marked,
            run,
            objective=objective,
            keep_k=keep_k,
            resolution=resolution,
            effort=effort,
        )
    origin = membership if isinstance(membership, Partition) else None
    return Partition(
        network,
        labels,
        method=f"{origin.method}+refine" if origin is not None else "refine",
        resolution=resolution,
        embedding=origin.embedding if origin is not None else None,
        history=history,
    )


def refine_labels(
    network: Network,
    labels: np.ndarray,
    run: Run,
    *,
    objective: str = "modularity",
    keep_k: bool = True,
    resolution: float = 1.0,
    effort: str = "default",
    passes: int = _PASSES,
) -> tuple[Indices, list[float]]:
    """Return refined labels and the objective's history; −1 marks unassigned vertices.

    The arguments are those of `refine`, unchecked. At most `passes` passes are made.
    """
    unassigned = labels == UNASSIGNED
    # The engine sees the unassigned vertices as one more cluster, the last.
    labels, count = renumber(np.where(unassigned, labels.max() + 1, labels))
    bound = bind_objective(objective, network, resolution, count)
    k = count - bool(unassigned.any()) if keep_k else None
    history = [bound.score(labels)]
    search = partial(_search, run=run, effort=effort, passes=passes)
    for found in without_hollowing(search, Engine(bound, k, run.rng()), labels):
        run.progress.step("refining")
        score = bound.score(found)
        # Predicted gains carry rounding errors, so only the recomputed score can promise a rise.
        if score / bound.unit > history[-1] / bound.unit:
            labels = found
            history.append(score)
    if keep_k:
        return np.where(unassigned, UNASSIGNED, labels), history
    # Splitting a cluster into pieces with no edge between them never lowers modularity.
    pieces, count = connected_pieces(bound.level.matrix, labels)
    if count > renumber(labels)[1] and (score := bound.score(pieces)) > history[-1]:
        history.append(score)
    return pieces, history


def _search(
    engine: Engine, labels: Indices, run: Run, effort: str, passes: int
) -> Iterator[Indices]:
    """Yield the labels after each pass, and then each improvement of the thorough search."""
    level = engine.objective.level
    for found in engine.passes(level, labels, passes, try_singletons=engine.k is None):
        yield found
    if effort == "thorough":
        yield from evolve(engine, found, run)
