"""The `cluster` command."""

import argparse
import io
import sys
from argparse import Namespace
from typing import TYPE_CHECKING

import igraph_spectral as igs

from .loading import add_file, load_graph
from .messages import inform
from .running import add_run_options

if TYPE_CHECKING:
    import igraph as ig


def add_options(command: argparse.ArgumentParser) -> None:
    """Add the options that are this command's own."""
    add_file(command)
    add_run_options(command)
    add = command.add_argument
    add("-o", "--output", metavar="OUT", help=".csv, .json or .graphml (default: CSV on stdout)")
    add(
        "--method",
        default="regularized",
        help="regularized (default), perturbed, symmetric, random_walk, adjacency, score, "
        "score_plus, bethe_hessian, or find-communities to try several and keep the best",
    )
    add("--tau", type=_tau, default="auto", help="regularization: auto (default), mean or a number")
    add = command.add_argument_group("refinement (each option implies --refine)").add_argument
    add("--refine", action="store_true", help="improve the clusters by greedy moves")
    add("--objective", help="modularity (default), ncut, sbm or dcsbm")
    add("--any-k", action="store_true", help="let clusters split and merge")
    add("--effort", help="default or thorough")
    add("--resolution", type=float, metavar="R", help="of modularity (default: 1)")


def run(options: Namespace) -> None:
    """Write the clusters, and a summary on whichever stream they do not take."""
    from .outputs import WRITERS, check_output, write_csv, write_partition

    if options.output is not None:
        check_output(options.output, WRITERS, (options.file, options.vertices))
    graph = load_graph(options)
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


def _clustered(graph: "ig.Graph", options: Namespace) -> "igs.Partition":
    from ..embedding.methods import METHODS
    from ..runtime.arguments import check_choice

    run = {"seed": options.seed, "threads": options.threads}
    check_choice("--method", options.method, (*METHODS, "find-communities"))
    if options.method != "find-communities":
        return igs.spectral_clustering(
            graph, options.k, method=options.method, tau=options.tau, **run
        )
    if options.tau != "auto":
        raise ValueError("--method find-communities chooses its own --tau; leave that out")
    return igs.find_communities(graph, options.k, **run)


def _refined(graph: "ig.Graph", start: "igs.Partition", options: Namespace) -> "igs.Partition":
    names = ("objective", "effort", "resolution")
    given = {name: value for name in names if (value := getattr(options, name)) is not None}
    if not (options.refine or options.any_k or given):
        return start
    return igs.refine(
        graph, start, keep_k=not options.any_k, seed=options.seed, threads=options.threads, **given
    )


def _tau(text: str) -> float | str:
    try:
        return float(text)
    except ValueError:
        return text
