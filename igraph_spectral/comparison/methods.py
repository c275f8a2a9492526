"""The methods that can be asked for by name."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from ..communities.finding import find_communities
from ..embedding.methods import METHODS as SPECTRAL_METHODS
from ..refinement.refine import refine
from . import baselines
from .baselines import DEFAULT_ITERATIONS, UNTIL_STABLE
from .isolation import run_baseline
from .problem import Problem
from .timing import Timed, time_warm

Runner = Callable[[Problem, int], Timed]  # The second argument is the seed.

DEFAULT_METHODS = (
    "spectral",
    "spectral+refine",
    "spectral+refine-any-k",
    "leiden",
    "igraph-leiden",
    "louvain",
)


class ComparedMethod(NamedTuple):
    """A way to cluster. `source` is what the user gave for it: a name, a callable or labels."""

    run: Runner
    uses_k: bool
    description: str
    source: object = None


def _refined(problem: Problem, seed: int, *, keep_k: bool) -> Timed:
    start = problem.spectral_start(seed)
    return time_warm(
        lambda: refine(
            problem.network,
            start.result,
            keep_k=keep_k,
            resolution=problem.resolution,
            seed=seed,
            threads=problem.threads,
            progress=False,
        )
    ).plus(start.seconds)


def _found(problem: Problem, seed: int) -> Timed:
    return time_warm(
        lambda: find_communities(
            problem.network, problem.k, seed=seed, threads=problem.threads, progress=False
        )
    ).plus(problem.setup_seconds)


def _leiden(problem: Problem, seed: int, *, iterations: int) -> Timed:
    work = partial(
        baselines.leiden, resolution=problem.resolution, seed=seed, iterations=iterations
    )
    return run_baseline(problem.network, seed, work)


def _igraph_leiden(problem: Problem, seed: int, *, iterations: int) -> Timed:
    work = partial(baselines.igraph_leiden, resolution=problem.resolution, iterations=iterations)
    return run_baseline(problem.network, seed, work)


def _louvain(problem: Problem, seed: int) -> Timed:
    work = partial(baselines.louvain, resolution=problem.resolution)
    return run_baseline(problem.network, seed, work)


def _fastgreedy(problem: Problem, seed: int) -> Timed:
    return run_baseline(problem.network, seed, baselines.fastgreedy)


def _leading_eigenvector(problem: Problem, seed: int) -> Timed:
    return run_baseline(problem.network, seed, baselines.leading_eigenvector)


_USING_K: dict[str, tuple[Runner, str]] = {
    "spectral": (Problem.spectral_start, "regularized spectral clustering"),
    "spectral+refine": (
        partial(_refined, keep_k=True),
        "the spectral partition, refined for modularity with k kept",
    ),
    "spectral+refine-any-k": (
        partial(_refined, keep_k=False),
        "the spectral partition, refined for modularity with splits and merges",
    ),
    "find-communities": (_found, "the best of several refined embeddings, chosen without labels"),
    **{
        name: (partial(Problem.spectral, method=name), f"spectral clustering by method={name!r}")
        for name in SPECTRAL_METHODS
    },
}
_CHOOSING_K: dict[str, tuple[Runner, str]] = {
    "leiden": (
        partial(_leiden, iterations=DEFAULT_ITERATIONS),
        "leidenalg for modularity, two iterations",
    ),
    "leiden-stable": (
        partial(_leiden, iterations=UNTIL_STABLE),
        "leidenalg for modularity, until an iteration gains nothing",
    ),
    "igraph-leiden": (
        partial(_igraph_leiden, iterations=DEFAULT_ITERATIONS),
        "igraph's Leiden for modularity, two iterations",
    ),
    "igraph-leiden-stable": (
        partial(_igraph_leiden, iterations=UNTIL_STABLE),
        "igraph's Leiden for modularity, until an iteration gains nothing",
    ),
    "louvain": (_louvain, "igraph's Louvain, on the undirected graph"),
    "fastgreedy": (_fastgreedy, "igraph's greedy merging at resolution 1, on the undirected graph"),
    "leading-eigenvector": (
        _leading_eigenvector,
        "igraph's splits by the modularity matrix at resolution 1, on the undirected graph",
    ),
}
NAMED_METHODS = {
    name: ComparedMethod(run, name in _USING_K, description, name)
    for name, (run, description) in (_USING_K | _CHOOSING_K).items()
}
