"""The cells of a sweep, and the tasks that fill them."""

import pickle
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from itertools import product
from typing import Any, NamedTuple, TypeAlias

import scipy.sparse as sp

from ..comparison.methods import NAMED_METHODS, ComparedMethod
from ..comparison.problem import KSetting, Problem
from ..comparison.runs import run_method
from ..comparison.selection import check_given_partitions
from ..graphs.inputs import is_graph
from ..graphs.network import GraphLike, Network
from ..runtime.arguments import check_integer
from .fingerprint import digest, method_digest, problem_digest

Graphs: TypeAlias = GraphLike | Mapping[str, GraphLike] | Iterable[GraphLike]
Ks = int | Iterable[int | None] | None


class Cell(NamedTuple):
    """One row of a sweep. `key` digests everything that decides its result."""

    graph: str
    k: int | None
    k_estimated: bool
    method: str
    seed: int
    key: str


@dataclass
class SharedProblem:
    """A problem that is pickled once, however many tasks take it to other processes."""

    problem: Problem

    @cached_property
    def _pickled(self) -> bytes:
        return pickle.dumps(self.problem)

    def __reduce__(self) -> tuple[Any, ...]:
        return _unpickle, (self._pickled,)


@lru_cache(maxsize=1)
def _unpickle(pickled: bytes) -> SharedProblem:
    """Keep the last problem in each worker: rebuilding a graph can cost more than a run on it."""
    return SharedProblem(pickle.loads(pickled))


@dataclass(frozen=True)
class Task:
    """One run. It fills one cell, or the cells of every k for a method that chooses its own."""

    shared: SharedProblem
    setting: KSetting
    method: ComparedMethod
    cells: list[Cell]


def run_task(task: Task) -> list[dict[str, Any]]:
    """Return the rows of the task's cells."""
    first = task.cells[0]
    problem = replace(task.shared.problem, setting=task.setting)
    row = run_method(problem, first.method, task.method, first.seed).row
    settings = {"resolution": problem.resolution, "threads": problem.threads}
    return [row | settings | cell._asdict() for cell in task.cells]


def plan_tasks(
    name: str,
    problem: Problem,
    ks: list[int | None],
    methods: dict[str, ComparedMethod],
    seeds: list[int],
) -> Iterator[Task]:
    """Yield the tasks of one graph."""
    check_given_partitions(problem, methods)
    settings = {}
    for k in sorted(ks, key=bool):  # None comes first, so a given k replaces an equal estimate.
        setting = problem.with_k(k, seeds[0]).setting
        settings[setting.k] = setting
    shared, content = SharedProblem(problem), problem_digest(problem)
    for label, method in methods.items():
        identity = digest(content, method_digest(problem.network, method.source))
        if method is NAMED_METHODS["find-communities"] and problem.given_resolution is not None:
            identity = digest(identity, "at the resolution")  # Even 1 differs from none.
        for group, seed in product(_served_by_one_run(method, settings.values()), seeds):
            places = [(name, each.k, each.is_estimate, label, seed) for each in group]
            cells = [Cell(*place, key=digest(identity, *place)) for place in places]
            yield Task(shared, group[0], method, cells)


def _served_by_one_run(
    method: ComparedMethod, settings: Iterable[KSetting]
) -> list[list[KSetting]]:
    """Group the values of k. A method that ignores k has one row for each set of fragments."""
    groups = defaultdict(list)
    for setting in settings:
        depends_on = setting.fragments.tobytes() if method.k_use == "unused" else setting.k
        groups[depends_on].append(setting)
    return list(groups.values())


def name_graphs(graphs: Graphs) -> dict[str, GraphLike]:
    """Return the graphs by name. Those of a list are named by their position."""
    if is_graph(graphs) or isinstance(graphs, Network) or sp.issparse(graphs):
        graphs = [graphs]
    if isinstance(graphs, str) or not isinstance(graphs, Iterable):
        raise TypeError(f"graphs must be a dict or a list of graphs, got {type(graphs).__name__}")
    pairs = list(graphs.items() if isinstance(graphs, Mapping) else enumerate(graphs))
    named = {str(name): graph for name, graph in pairs}
    if not named or len(named) < len(pairs):
        raise ValueError("graphs must hold at least one graph, and no two under one name")
    return named


def select_ks(ks: Ks) -> list[int | None]:
    """Return the numbers of clusters as a list, in which None asks for an estimate."""
    values = [ks] if isinstance(ks, str) or not isinstance(ks, Iterable) else list(ks)
    if not values:
        raise ValueError("ks is empty; give at least one k, or None to estimate it")
    return [None if k is None else check_integer("each of ks", k, 1) for k in values]
