"""Run one method with one seed, and score what it gives in the one way that all are scored."""

from typing import Any, NamedTuple

import pandas as pd

from ..graphs.labels import Membership, as_clusters
from ..partition import Partition
from ..quality.scores import scores
from .methods import ComparedMethod
from .problem import Problem

SCORES = ("clusters", "unassigned", "modularity", "ncut", "sbm_log_likelihood", "balance")
TRUTH_SCORES = ("ami", "ari")


class ScoredRun(NamedTuple):
    """The row of one run, and its partition unless it failed."""

    row: dict[str, Any]
    partition: Partition | None


def measures(with_truth: bool) -> list[str]:
    """Return the names of a run's numbers, in the order of every table."""
    return [*SCORES, *(TRUTH_SCORES if with_truth else ()), "seconds"]


def as_table(rows: list[dict[str, Any]], labels: list[str], with_truth: bool) -> pd.DataFrame:
    """Tabulate runs. Counts are floats, so that a failed run changes no column's type."""
    numbers = measures(with_truth)
    table = pd.DataFrame(rows, columns=[*labels, *numbers, "error"])
    return table.astype(dict.fromkeys(numbers, float))


def run_method(problem: Problem, name: str, method: ComparedMethod, seed: int) -> ScoredRun:
    """Return the scored run, or a row that says why there is none."""
    row = {"method": name, "seed": seed, "error": ""}
    try:
        membership, seconds, _ = method.run(problem, seed)
        partition = _as_partition(problem, name, membership)
    except Exception as error:  # Whatever went wrong, the other methods' work must stand.
        return ScoredRun(
            row | {"error": " ".join(f"{type(error).__name__}: {error}".split())}, None
        )
    return ScoredRun(row | _score(problem, partition) | {"seconds": seconds}, partition)


def _as_partition(problem: Problem, name: str, membership: Membership) -> Partition:
    """Bind the labels to this comparison's weights and resolution, whatever made them."""
    return Partition(
        problem.network,
        as_clusters(problem.network, membership, "the result").marked,
        method=name,
        resolution=problem.resolution,
        embedding=getattr(membership, "embedding", None),
        history=getattr(membership, "history", ()),
    )


def _score(problem: Problem, partition: Partition) -> dict[str, float]:
    found = scores(problem.network, partition, resolution=problem.resolution)
    found |= {
        "clusters": partition.k,
        "unassigned": partition.unassigned.size,
        "ncut": found["normalized_cut"],
    }
    agreement = {} if problem.truth is None else problem.truth.agreement(partition)
    return {name: found[name] for name in SCORES} | agreement
