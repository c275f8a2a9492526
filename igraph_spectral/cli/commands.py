"""What each command does, in terms of the public functions."""

import io
import sys
from argparse import Namespace
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING

import igraph as ig

import igraph_spectral as igs

from ..runtime.arguments import check_choice
from ..runtime.extras import import_extra
from .messages import inform
from .outputs import WRITERS, check_output, write_csv, write_partition

if TYPE_CHECKING:
    from ..comparison.result import Comparison
    from ..partition import Partition

_READING_DEFAULTS = {
    "weights": "auto",
    **dict.fromkeys(
        ("format", "directed", "vertices", "source", "target", "header", "separator", "decimal")
    ),
}


def describe(options: Namespace) -> None:
    """Print the components, cores and degrees."""
    print(igs.describe(_load(options)))


def cluster(options: Namespace) -> None:
    """Write the clusters, and a summary on whichever stream they do not take."""
    if options.output is not None:
        check_output(options.output, WRITERS, (options.file, options.vertices))
    graph = _load(options)
    partition = _refined(graph, _clustered(graph, options), options)
    direction = "directed" if graph.is_directed() else "undirected"
    weighting = "weighted" if graph.is_weighted() else "unweighted"
    summary = f"{partition}; {graph.ecount():,} {direction} {weighting} edges"
    if options.truth is not None:
        scored = igs.compare(graph, methods=[partition], truth=options.truth, seeds=1).table.iloc[0]
        summary += f"; against {options.truth}: AMI {scored['ami']:.3f}, ARI {scored['ari']:.3f}"
    if options.output is None:
        inform(summary)
        if isinstance(sys.stdout, io.TextIOWrapper):
            sys.stdout.reconfigure(encoding="utf-8")
        write_csv(partition, sys.stdout)
    else:
        write_partition(partition, options.output)
        print(summary)


def compare(options: Namespace) -> None:
    """Print the comparison's table, and write its report if asked."""
    if options.file is None:
        _compare_examples(options)
        return
    if options.report is not None:
        check_output(options.report, (".html", ".htm"), (options.file, options.vertices))
        for module in ("matplotlib", "jinja2"):
            import_extra(module, "plot")
    comparison = _compared(_load(options), options.k, options.truth, options)
    try:
        print(comparison, flush=True)
    finally:  # A closed pipe, as after `| head`, must not cost the report.
        if options.report is not None:
            comparison.to_html(options.report, title=Path(options.file).name)


COMMANDS: dict[str, Callable[[Namespace], None]] = {
    "describe": describe,
    "cluster": cluster,
    "compare": compare,
}


def _load(options: Namespace) -> ig.Graph:
    """Read and filter the graph."""
    reading = {name: getattr(options, name) for name in _READING_DEFAULTS}
    graph = igs.read_graph(options.file, **reading)
    if "original_index" in graph.vertex_attributes():  # From the run that wrote this file.
        del graph.vs["original_index"]
    truth = getattr(options, "truth", None)
    if truth is not None and truth not in graph.vertex_attributes():
        raise ValueError(
            f"--truth {truth!r} is not a vertex attribute; the graph has "
            f"{graph.vertex_attributes()}, and --vertices adds a table of more"
        )
    return _filtered(graph, options)


def _filtered(graph: ig.Graph, options: Namespace) -> ig.Graph:
    if options.core is not None:
        try:
            graph = igs.k_core(graph, options.core)
        except ValueError as error:  # Its k is not the command's -k.
            raise ValueError(f"--core {options.core}: {error}") from None
    if options.min_component is not None:
        graph = igs.filter_components(graph, options.min_component)
    return igs.largest_component(graph) if options.largest_component else graph


def _clustered(graph: ig.Graph, options: Namespace) -> "Partition":
    from ..spectral.methods import METHODS

    run = {"seed": options.seed, "threads": options.threads}
    check_choice("--method", options.method, (*METHODS, "find-communities"))
    if options.method != "find-communities":
        return igs.spectral_clustering(
            graph, options.k, method=options.method, tau=options.tau, **run
        )
    if options.tau != "auto":
        raise ValueError("--method find-communities chooses its own --tau; leave that out")
    return igs.find_communities(graph, options.k, **run)


def _refined(graph: ig.Graph, start: "Partition", options: Namespace) -> "Partition":
    names = ("objective", "effort", "resolution")
    given = {name: value for name in names if (value := getattr(options, name)) is not None}
    if not (options.refine or options.any_k or given):
        return start
    return igs.refine(
        graph, start, keep_k=not options.any_k, seed=options.seed, threads=options.threads, **given
    )


def _compared(
    graph: ig.Graph, k: int | None, truth: str | None, options: Namespace
) -> "Comparison":
    names = ("methods", "seeds", "resolution", "seed", "threads")
    return igs.compare(graph, k, truth=truth, **{name: getattr(options, name) for name in names})


def _compare_examples(options: Namespace) -> None:
    for name, default in {**_READING_DEFAULTS, "truth": None, "report": None}.items():
        if getattr(options, name) != default:
            raise ValueError(f"--{name} needs a FILE")
    planted = igs.planted_partition(5000, 10, mean_degree=10, mixing=0.55, seed=options.seed)
    for title, graph, k, truth in (
        ("Zachary's karate club", ig.Graph.Famous("Zachary"), 2, None),
        ("\nA noisy planted graph of 10 blocks", planted, 10, "block"),
    ):
        k = k if options.k is None else options.k
        comparison = _compared(_filtered(graph, options), k, truth, options)
        print(title, comparison, sep="\n", flush=True)
