"""Run one method with one seed, and score what it gives in the one way that all are scored."""

from typing import Any, NamedTuple

import pandas as pd

from ..graphs.labels import UNASSIGNED, Membership, as_clusters
from ..partition import Partition
from ..quality.scores import scores
from .columns import run_columns
from .methods import ComparedMethod
from .problem import Problem

# The columns that only signed graphs have, or only the others, and their names in `scores`.
_BY_SIGNS = {
    "frustration": "frustration",
    "ncut": "normalized_cut",
    "sbm_log_likelihood": "sbm_log_likelihood",
}


class ScoredRun(NamedTuple):
    """The row of one run, and its partition unless it failed."""

    row: dict[str, Any]
    partition: Partition | None


def as_table(
    rows: list[dict[str, Any]], labels: list[str], with_truth: bool, signed: bool = False
) -> pd.DataFrame:
    """Tabulate runs. Counts are floats, so that a failed run changes no column's type."""
    numbers = run_columns(with_truth, signed)
    table = pd.DataFrame(rows, columns=[*labels, *numbers, "error"])
    return table.astype(dict.fromkeys(numbers, float))


def run_method(problem: Problem, name: str, method: ComparedMethod, seed: int) -> ScoredRun:
    """Return the scored run, or a row that says why there is none."""
    row = {"method": name, "seed": seed, "error": ""}
    try:
        membership, seconds, _ = method.run(problem, seed)
        partition = _as_partition(problem, name, membership)
    except Exception as error:  # Whatever went wrong, the other methods' work must stand.
        one_line = " ".join(f"{type(error).__name__}: {error}".split())
        return ScoredRun(row | {"error": one_line}, None)
    return ScoredRun(row | _score(problem, partition) | {"seconds": seconds}, partition)


def _as_partition(problem: Problem, name: str, membership: Membership) -> Partition:
    """Bind the labels to this comparison's weights and resolution, whatever made them."""
    partition = Partition(
        problem.network,
        as_clusters(problem.network, membership, "the result").marked,
        method=name,
        resolution=problem.resolution,
        embedding=getattr(membership, "embedding", None),
        history=getattr(membership, "history", ()),
        weighs_layers=getattr(membership, "weighs_layers", False),
    )
    if isinstance(membership, Partition) and membership.network is problem.network:
        partition.features, partition.used_features = membership.features, membership.used_features
        partition.evidence = membership.evidence
    return partition


def _score(problem: Problem, partition: Partition) -> dict[str, float]:
    """Score the methods' own objectives on the partition as it is, and the rest without fragments.

    The baselines make a cluster of each fragment, and this library's methods leave them
    unassigned. That convention must not decide a comparison.
    """
    network, fragments = problem.network, problem.setting.fragments
    whole = scores(network, partition, resolution=problem.resolution)
    labels = as_clusters(network, partition).marked
    labels[fragments] = UNASSIGNED
    trimmed = Partition(network, labels, method=partition.method)
    is_same = trimmed.unassigned.size == partition.unassigned.size
    without = whole if is_same else scores(network, trimmed)
    return {
        "clusters": trimmed.k,
        "unassigned": trimmed.unassigned.size,
        "modularity": whole["modularity"],
        "description_length": without["description_length"],
        **{column: whole[score] for column, score in _BY_SIGNS.items() if score in whole},
        "balance": without["balance"],
        **({} if problem.truth is None else problem.truth.outside(fragments).agreement(partition)),
    }
