"""Greedy refinement of a partition."""

import numpy as np

from ..graphs.membership import Membership, as_grouping
from ..graphs.network import GraphLike, Network, as_network
from ..graphs.weights import Weights
from ..partition import UNASSIGNED, Partition
from ..runtime.arguments import check_choice, check_flag, check_number
from ..runtime.arrays import Indices
from ..runtime.run import Run, start_run
from .engine import Engine
from .groups import connected_pieces
from .level import renumber
from .objectives import OBJECTIVES, bind_objective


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
    """Improve a partition by moving vertices and whole groups. The result is never worse."""
    check_choice("objective", objective, OBJECTIVES)
    check_choice("effort", effort, ("default", "thorough"))
    keep_k, resolution = check_flag("keep_k", keep_k), check_number("resolution", resolution)
    if not keep_k and objective != "modularity":
        raise ValueError(
            f"keep_k=False needs objective='modularity': {objective!r} cannot choose the number "
            "of clusters, so leave keep_k=True"
        )
    network = as_network(graph, weights)
    start = as_grouping(network, membership)
    network.require_edges()
    with start_run(seed, threads, progress) as run:
        labels, history = refine_labels(
            network,
            np.where(start.labels < start.k, start.labels, UNASSIGNED),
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
) -> tuple[Indices, list[float]]:
    """Return refined labels and the objective's history; −1 marks unassigned vertices.

    The arguments are those of `refine`, unchecked. `effort="vertices"` moves single vertices only.
    """
    unassigned = labels == UNASSIGNED
    labels, count = renumber(np.where(unassigned, labels.max() + 1, labels))
    bound = bind_objective(objective, network, resolution, count)
    engine = Engine(bound, count - bool(unassigned.any()) if keep_k else None, run.rng())
    history = [bound.score(labels)]
    if effort == "vertices":
        steps = [engine.move_vertices(bound.level, labels)[0]]
    else:
        steps = engine.passes(bound.level, labels, 4, 1e-3 if keep_k else 0)
    for labels in steps:
        if not keep_k:
            labels = connected_pieces(bound.level.matrix, labels)[0]
        history.append(bound.score(labels))
    return (np.where(unassigned, UNASSIGNED, labels) if keep_k else labels), history
