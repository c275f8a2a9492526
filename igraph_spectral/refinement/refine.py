"""Greedy refinement of a partition."""

from functools import partial

import numpy as np

from ..algorithms.labels import renumber
from ..algorithms.voting import flood
from ..graphs.labels import UNASSIGNED, Membership, as_clusters
from ..graphs.network import GraphLike, Network, as_network
from ..graphs.weights import Weights
from ..linalg.csr import Csr
from ..partition import Partition
from ..runtime.arguments import check_choice, check_flag, check_number, spelled
from ..runtime.arrays import Indices, Labels, Offsets
from ..runtime.run import Run, start_run
from .constraints import NO_CONSTRAINTS, Constraints, check_constraints
from .engine import Engine
from .groups import connected_pieces
from .hollowing import without_hollowing
from .objectives import OBJECTIVES, bind_objective
from .repair import repaired
from .search import search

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
    fixed: Membership | None = None,
    min_size: int | None = None,
    max_size: int | None = None,
    connected: bool = False,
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
        Only "modularity" and "cpm" use direction; the other objectives see A + Aᵀ.
    membership : VertexClustering, sequence, dict, Series or str
        The start. A string names a vertex attribute, and a missing label means unassigned.
    objective : {"modularity", "cpm", "frustration", "ncut", "sbm", "dcsbm"}
        Raise `modularity` or the quality of the constant Potts model, lower `frustration` or
        `normalized_cut`, or raise `sbm_log_likelihood` or `dcsbm_log_likelihood`. The first three
        take negative weights as foes. The two likelihoods take at most 10,000 clusters.
    keep_k : bool
        If true, keep exactly the start's number of clusters, without draining any down to one
        vertex, and leave its unassigned vertices as they are. If false (the first three
        objectives only), also split and merge clusters; no vertex is then unassigned, and without
        foes every community is connected.
    resolution : float
        Higher values favour smaller communities. It multiplies modularity's null model. For "cpm"
        it is a density: the mean weight per pair of vertices that a community must exceed.
    effort : {"default", "thorough"}
        "thorough" goes on with restarts and recombination. Its work is counted, not timed,
        so a seed reproduces it.
    fixed : dict, Series, sequence, str or None
        Known labels of some vertices. Those that share one end in the same cluster, and those
        that differ end apart. `align` gives the clusters these labels back.
    min_size, max_size : int or None
        Limits on the number of vertices in each cluster.
    connected : bool
        Make each cluster connected, whatever the direction of its edges.
    weights : "auto", str, sequence or None
        "auto" uses the edge attribute ``weight``, or else one with another usual name.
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

    Raises
    ------
    ValueError
        If `fixed`, `min_size`, `max_size` and `connected` cannot be met, or no way is found.

    Notes
    -----
    The quality of the constant Potts model is Σ (A[i, j] − resolution) over the ordered pairs of
    vertices that share a cluster, as in leidenalg's ``CPMVertexPartition``.

    A start that breaks one of those four constraints is repaired first, and the result is never
    worse than the repaired start. Unassigned vertices are exempt: under a limit on size they stay
    unassigned even with `keep_k=False`. A fixed vertex is never unassigned.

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
    >>> refine(karate, halves, min_size=17, connected=True).sizes()
    [17, 17]
    >>> cliques = ig.Graph.Full(6) + ig.Graph.Full(3) + [(0, 6)]
    >>> refine(cliques, range(9), objective="cpm", resolution=0.5, keep_k=False).sizes()
    [6, 3]
    """
    check_choice("objective", objective, OBJECTIVES)
    check_choice("effort", effort, ("default", "thorough"))
    keep_k, resolution = check_flag("keep_k", keep_k), check_number("resolution", resolution)
    if not keep_k and not OBJECTIVES[objective].chooses_k:
        raise ValueError(
            f"{spelled('keep_k', False)} needs {spelled('objective', 'modularity')} or 'cpm' or "
            f"'frustration': {objective!r} cannot choose the number of clusters"
        )
    with start_run(seed, threads, progress) as run:
        network = as_network(graph, weights, signed=True)
        start = as_clusters(network, membership)
        constraints = check_constraints(network, fixed, min_size, max_size, connected)
        network.require_edges()
        if keep_k and not start.k:
            raise ValueError(
                "membership has no label for any vertex; label some, or pass keep_k=False"
            )
        labels, history = refine_labels(
            network,
            start.marked,
            run,
            objective=objective,
            keep_k=keep_k,
            resolution=resolution,
            effort=effort,
            constraints=constraints,
        )
    origin = membership if isinstance(membership, Partition) else None
    return Partition(
        network,
        labels,
        method=f"{origin.method}+refine" if origin is not None else "refine",
        resolution=1.0 if objective == "cpm" else resolution,  # It scores `.modularity`.
        embedding=origin.embedding_source if origin is not None else None,
        history=history,
        weighs_layers=False,
        notes=_potts_notes(labels, resolution) if objective == "cpm" and not keep_k else (),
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
    constraints: Constraints = NO_CONSTRAINTS,
) -> tuple[Indices, list[float]]:
    """Return refined labels and the objective's history; −1 marks unassigned vertices.

    The arguments are those of `refine`, unchecked. At most `passes` passes are made.
    """
    labels = _with_fixed_assigned(network, labels, constraints)
    unassigned = labels == UNASSIGNED
    # The engine sees the unassigned vertices as one more cluster, the last.
    labels, count = renumber(np.where(unassigned, labels.max() + 1, labels))
    bound = bind_objective(objective, network, resolution, count)
    if constraints.fixed is not None:
        bound = bound.with_pinned(constraints.pinned(network.n))
    improve = partial(_improved, run=run, effort=effort, passes=passes)
    if keep_k:
        engine = Engine(bound, count - bool(unassigned.any()), run.rng(), constraints=constraints)
        labels, history = improve(engine, labels)
        return np.where(unassigned, UNASSIGNED, labels), history

    # With k free the unassigned are clustered too, except under limits on size.
    clustered: slice | Offsets = slice(None)
    if constraints.limits_size and unassigned.any() and not unassigned.all():
        clustered = np.flatnonzero(~unassigned)
        bound, constraints = bound.among(clustered), constraints.among(clustered)
    if constraints.allows_any_split and not network.is_signed:
        constraints = constraints._replace(connected=False)  # The split below sees to that.
    engine = Engine(bound, None, run.rng(), constraints=constraints)
    improved, history = improve(engine, labels[clustered])
    # Without foes, splitting a cluster into pieces with no edge between them never costs quality.
    pieces, count = _split_into_pieces(bound.level.matrix, improved, constraints)
    if count > renumber(improved)[1]:
        rise = ((score := bound.score(pieces)) - history[-1]) / bound.unit
        history += [score] * (rise > 0)
        pieces = improved if network.is_signed and rise < 0 else pieces
    labels[:] = UNASSIGNED
    labels[clustered] = pieces
    return labels, history


def _potts_notes(labels: Indices, resolution: float) -> list[str]:
    """Explain the usual outcome of modularity's resolution of 1, which as a density is too high."""
    if labels.max() + 1 < labels.size:
        return []
    return [
        f"every vertex is alone, since no group is denser than {spelled('resolution', resolution)} "
        "per pair of vertices; lower it"
    ]


def _with_fixed_assigned(network: Network, labels: Labels, constraints: Constraints) -> Labels:
    """Put unassigned vertices that have a fixed label into the nearest cluster, for a start."""
    if constraints.fixed is None or labels.max() == UNASSIGNED:
        return labels
    newcomers = constraints.pinned(network.n) & (labels == UNASSIGNED)
    if not newcomers.any():
        return labels
    nearest = flood(network.symmetric, labels)[0]
    return np.where(newcomers, np.where(nearest == UNASSIGNED, labels.max(), nearest), labels)


def _improved(
    engine: Engine, labels: Indices, run: Run, effort: str, passes: int
) -> tuple[Indices, list[float]]:
    """Repair the start. Return the best labels that the search finds from it, and the history."""
    objective, labels = engine.objective, repaired(engine, labels)
    history = [objective.score(labels)]
    if not passes:
        return labels, history
    improvements = partial(search, run=run, effort=effort, passes=passes)
    for found in without_hollowing(improvements, engine, labels):
        run.progress.step("refining")
        score = objective.score(found)
        # Predicted gains carry rounding errors, so only the recomputed score can promise a rise.
        if score / objective.unit > history[-1] / objective.unit:
            labels = found
            history.append(score)
    return labels, history


def _split_into_pieces(
    matrix: Csr, labels: Indices, constraints: Constraints
) -> tuple[Indices, int]:
    """Make each connected piece a cluster, as far as the constraints allow."""
    pieces, count = connected_pieces(matrix, labels)
    if constraints.allows_any_split:
        return pieces, count
    stays = np.bincount(pieces) < constraints.min_size
    stays[pieces[constraints.pinned(labels.size)]] = True
    remainders = np.bincount(labels, stays[pieces])
    whole = (remainders > 0) & (remainders < constraints.min_size)
    return renumber(np.where(stays[pieces] | whole[labels], count + labels, pieces))
