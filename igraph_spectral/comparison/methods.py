"""The methods that can be asked for by name."""

from collections.abc import Callable
from functools import partial
from typing import Literal, NamedTuple

from ..communities.finding import find_communities
from ..embedding.methods import METHODS as SPECTRAL_METHODS
from ..graphs.network import Network
from ..refinement.refine import refine
from . import baselines
from .baselines import DEFAULT_ITERATIONS, UNTIL_STABLE
from .isolation import run_baseline
from .problem import Problem
from .timing import Timed, time_warm

Runner = Callable[[Problem, int], Timed]  # The second argument is the seed.

KUse = Literal["needed", "optional", "unused"]

_INFOMAP_SLOWNESS = 15  # Its time on a sparse graph, as a multiple of leidenalg's.


class ComparedMethod(NamedTuple):
    """One row's way to cluster. `source` is what the user gave: a name, a callable or labels."""

    run: Runner
    k_use: KUse
    description: str
    source: object = None


def default_methods(
    k_is_given: bool, is_multiplex: bool = False, has_features: bool = False
) -> list[str]:
    """Return the default rows. Where this library is told k, a Leiden is too."""
    ours = ["find-communities", *["edges-only"] * has_features, "spectral"]
    ours += ["spectral+refine", "spectral+refine-any-k"]
    leidenalg = ["leiden", *["leiden-equal"] * is_multiplex]
    return [*ours, *leidenalg, "igraph-leiden", *["igraph-leiden-k"] * k_is_given, "louvain"]


def is_multiplex(network: Network) -> bool:
    """Tell whether leidenalg needs several graphs for this one."""
    return network.is_signed or network.layers is not None


def takes_signs(method: ComparedMethod) -> bool:
    """Rule out igraph's methods. A user's function is trusted to know."""
    return not (isinstance(method.source, str) and method.source in _OF_IGRAPH)


def describe_method(method: ComparedMethod, problem: Problem) -> str:
    """Say what the method is, and what it makes of features, signs and layers."""
    network = problem.network
    if problem.features and isinstance(method.source, str) and method.source in _TAKING_FEATURES:
        return f"{method.description}; with the features"
    if isinstance(method.source, str) and method.source in _OF_LEIDENALG and is_multiplex(network):
        kinds = ["layer"] * (network.layers is not None) + ["sign"] * network.is_signed
        return f"{method.description}; multiplex, with a graph for each {' and '.join(kinds)}"
    is_summed = network.layers is not None and not takes_signs(method)
    return method.description + "; the layers are added up" * is_summed


def _refined(problem: Problem, seed: int, *, keep_k: bool) -> Timed:
    start = problem.spectral_start(seed)
    refined = time_warm(
        lambda: refine(
            problem.network,
            start.result,
            keep_k=keep_k,
            resolution=problem.resolution,
            seed=seed,
            threads=problem.threads,
            progress=False,
        )
    )
    return refined.plus(start.seconds)


def _find_communities(problem: Problem, seed: int, *, is_informed: bool = True) -> Timed:
    k = None if problem.setting.is_estimate else problem.setting.k
    features = problem.features if is_informed else None
    resolution = problem.given_resolution if k is None and features is None else None
    return time_warm(
        lambda: find_communities(
            problem.network,
            k,
            features=features,
            resolution=resolution,
            seed=seed,
            threads=problem.threads,
            progress=False,
        )
    ).plus(problem.export_seconds)


def _leiden(problem: Problem, seed: int, *, iterations: int, is_equal: bool = False) -> Timed:
    leiden: Callable[..., list[int]] = baselines.leiden
    if is_multiplex(problem.network):
        leiden = partial(baselines.leiden_multiplex, is_equal=is_equal)
    work = partial(leiden, resolution=problem.resolution, seed=seed, iterations=iterations)
    return run_baseline(problem.network, seed, work)


def _igraph_leiden(problem: Problem, seed: int, *, iterations: int) -> Timed:
    work = partial(baselines.igraph_leiden, resolution=problem.resolution, iterations=iterations)
    return run_baseline(problem.network, seed, work)


def _igraph_leiden_k(problem: Problem, seed: int) -> Timed:
    k, _, estimate_seconds, fragments = problem.setting
    assert k is not None
    work = partial(
        baselines.igraph_leiden_k, resolution=problem.resolution, k=k, fragments=fragments
    )
    return run_baseline(problem.network, seed, work).plus(estimate_seconds)


def _infomap(problem: Problem, seed: int) -> Timed:
    return run_baseline(problem.network, seed, baselines.infomap, _INFOMAP_SLOWNESS)


def _louvain(problem: Problem, seed: int) -> Timed:
    work = partial(baselines.louvain, resolution=problem.resolution)
    return run_baseline(problem.network, seed, work)


def _fastgreedy(problem: Problem, seed: int) -> Timed:
    return run_baseline(problem.network, seed, baselines.fastgreedy)


def _leading_eigenvector(problem: Problem, seed: int) -> Timed:
    return run_baseline(problem.network, seed, baselines.leading_eigenvector)


_NEEDING_K: dict[str, tuple[Runner, str]] = {
    "spectral": (Problem.spectral_start, "regularized spectral clustering"),
    "spectral+refine": (
        partial(_refined, keep_k=True),
        "the spectral partition, refined for modularity with k kept",
    ),
    "spectral+refine-any-k": (
        partial(_refined, keep_k=False),
        "the spectral partition, refined for modularity with splits and merges",
    ),
    "igraph-leiden-k": (
        _igraph_leiden_k,
        "igraph's Leiden, at the resolution that a search finds for k clusters",
    ),
    **{
        name: (partial(Problem.spectral, method=name), f"spectral clustering by method={name!r}")
        for name in SPECTRAL_METHODS
    },
}
_TAKING_K: dict[str, tuple[Runner, str]] = {
    "find-communities": (
        _find_communities,
        "this library's default method, told k or else the resolution, if one was given",
    ),
    "edges-only": (
        partial(_find_communities, is_informed=False),
        "find-communities without features",
    ),
}
_TAKING_FEATURES = ("find-communities", "spectral", "regularized")
_OF_LEIDENALG: dict[str, tuple[Runner, str]] = {
    "leiden": (
        partial(_leiden, iterations=DEFAULT_ITERATIONS),
        "leidenalg for modularity, two iterations",
    ),
    "leiden-stable": (
        partial(_leiden, iterations=UNTIL_STABLE),
        "leidenalg for modularity, until an iteration gains nothing",
    ),
    "leiden-equal": (
        partial(_leiden, iterations=DEFAULT_ITERATIONS, is_equal=True),
        "leidenalg for modularity, two iterations, with equal say for each layer or sign",
    ),
}
_CHOOSING_K: dict[str, tuple[Runner, str]] = {
    "igraph-leiden": (
        partial(_igraph_leiden, iterations=DEFAULT_ITERATIONS),
        "igraph's Leiden for modularity, two iterations",
    ),
    "igraph-leiden-stable": (
        partial(_igraph_leiden, iterations=UNTIL_STABLE),
        "igraph's Leiden for modularity, until an iteration gains nothing",
    ),
    "louvain": (_louvain, "igraph's Louvain, on the undirected graph"),
    "infomap": (
        _infomap,
        "igraph's two-level Infomap, the best of ten trials, on the undirected graph",
    ),
    "fastgreedy": (_fastgreedy, "igraph's greedy merging at resolution 1, on the undirected graph"),
    "leading-eigenvector": (
        _leading_eigenvector,
        "igraph's splits by the modularity matrix at resolution 1, on the undirected graph",
    ),
}
_OF_IGRAPH = {"igraph-leiden-k", *_CHOOSING_K}
_BY_K_USE: dict[KUse, dict[str, tuple[Runner, str]]] = {
    "optional": _TAKING_K,
    "needed": _NEEDING_K,
    "unused": _OF_LEIDENALG | _CHOOSING_K,
}
NAMED_METHODS = {
    name: ComparedMethod(run, k_use, description, name)
    for k_use, methods in _BY_K_USE.items()
    for name, (run, description) in methods.items()
}
