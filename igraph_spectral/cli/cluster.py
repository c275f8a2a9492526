"""The `cluster` command."""

import argparse
import io
import sys
from argparse import Namespace
from typing import TYPE_CHECKING, Any

import igraph_spectral as igs

from .explaining import (
    add_explaining_options,
    check_names,
    check_report,
    detail_columns,
    print_largest,
    write_requested_report,
)
from .features import add_features_option, load_with_features
from .loading import add_file, input_files, layer_attribute
from .messages import inform
from .running import add_run_options
from .steering import add_steering_options, steering_arguments

if TYPE_CHECKING:
    from ..graphs.features import Features
    from ..graphs.network import Network

_FIND_COMMUNITIES = "find-communities"


def add_options(command: argparse.ArgumentParser) -> None:
    """Add the options that are this command's own."""
    add_file(command)
    add_run_options(command)
    add_features_option(command)
    add = command.add_argument
    add(
        "-o",
        "--output",
        metavar="OUT",
        help=".csv, .json, .parquet, .graphml or .gexf (default: CSV on stdout)",
    )
    add(
        "--resolution",
        type=float,
        metavar="R",
        help="higher gives more clusters, as in Leiden. With -k, --levels, a spectral method or "
        "another objective, it is that of --refine, and implies it",
    )
    add("--levels", action="store_true", help="also write every level of the hierarchy as a column")
    add(
        "--method",
        help="find-communities (default), or a spectral method: regularized, perturbed, symmetric, "
        "random_walk, adjacency, score, score_plus or bethe_hessian",
    )
    add("--tau", type=_tau, help="cluster spectrally, regularized by auto, mean or a number")
    add("--device", default="cpu", help="cpu (default), or cuda to find eigenvectors on a GPU")
    add = command.add_argument_group("refinement (each option implies --refine)").add_argument
    add("--refine", action="store_true", help="improve the clusters by greedy moves")
    add("--objective", help="modularity (default), cpm, frustration, ncut, sbm or dcsbm")
    add("--any-k", action="store_true", help="let clusters split and merge")
    add("--effort", help="default or thorough")
    add_explaining_options(command)
    add_steering_options(command)


def run(options: Namespace) -> None:
    """Write the clusters, and a summary on whichever stream they do not take."""
    from ..graphs.network import as_network
    from ..io.writing import WRITERS, write_csv, write_partition
    from ..runtime.devices import check_device
    from .outputs import check_output

    _check_method(options)
    check_device(options.device)
    if options.output is not None:
        check_output(options.output, WRITERS, input_files(options))
    check_report(options)
    graph, features = load_with_features(options)
    check_names(graph, options)
    network = as_network(graph, signed=True, layers=layer_attribute(options))
    start, columns = _clustered(network, features, options)
    partition = _refined(network, start, options)
    columns |= detail_columns(partition, options)
    write_requested_report(partition, options)
    direction = "directed" if graph.is_directed() else "undirected"
    weighting = "weighted" if graph.is_weighted() else "unweighted"
    summary = f"{partition}; {graph.ecount():,} {direction} {weighting} edges"
    if options.truth is not None:
        comparison = igs.compare(network, methods=[partition], truth=options.truth, seeds=1)
        scored = comparison.table.iloc[0]
        summary += f"; against {options.truth}: AMI {scored['ami']:.3f}, ARI {scored['ari']:.3f}"
    if options.output is None:
        inform(summary)
        print_largest(partition, options)
        if isinstance(sys.stdout, io.TextIOWrapper):
            sys.stdout.reconfigure(encoding="utf-8")
        write_csv(partition, sys.stdout, columns=columns)
    else:
        write_partition(partition, options.output, columns=columns)
        print(summary)
        print_largest(partition, options)


def _clustered(
    graph: "Network", features: "Features | None", options: Namespace
) -> tuple["igs.Partition", dict[str, Any]]:
    """Return the partition, and the further columns to write."""
    run = {"seed": options.seed, "threads": options.threads}
    if options.levels:
        hierarchy = igs.find_hierarchy(graph, **run)
        return hierarchy.best, dict(hierarchy.to_frame().filter(regex="^level_"))
    run |= {"device": options.device, "features": features}
    if (method := _method(options)) == _FIND_COMMUNITIES:
        run["resolution"] = options.resolution if _resolution_sets_k(options) else None
        return igs.find_communities(graph, options.k, **steering_arguments(options), **run), {}
    tau = "auto" if options.tau is None else options.tau
    return igs.spectral_clustering(graph, options.k, method=method, tau=tau, **run), {}


def _method(options: Namespace) -> str:
    return options.method or (_FIND_COMMUNITIES if options.tau is None else "regularized")


def _resolution_sets_k(options: Namespace) -> bool:
    """Tell whether `--resolution` goes to `find_communities`, and not to the refinement alone."""
    is_free = options.k is None and not options.levels and _method(options) == _FIND_COMMUNITIES
    return is_free and options.objective in (None, "modularity")


def _check_method(options: Namespace) -> None:
    from ..embedding.methods import METHODS
    from ..runtime.arguments import check_choice

    method = check_choice("--method", _method(options), (_FIND_COMMUNITIES, *METHODS))
    if method == _FIND_COMMUNITIES and options.tau not in (None, "auto"):
        raise ValueError("--method find-communities chooses its own --tau; leave that out")
    if options.levels and (options.k is not None or method != _FIND_COMMUNITIES):
        raise ValueError("--levels finds its own clusters; leave out -k, --method and --tau")
    refines = options.refine or options.any_k or options.objective or options.effort
    needs_repair = steering_arguments(options) and method != _FIND_COMMUNITIES
    is_by_edges = options.levels or refines or needs_repair or options.resolution is not None
    if options.features is not None and is_by_edges:
        raise ValueError(
            "--levels, --resolution and refinement know only edges, as do constraints on a "
            "spectral method; leave them out, or --features"
        )
    if options.levels and options.device != "cpu":
        raise ValueError("--levels works on the CPU alone; leave out --device")
    if options.levels and steering_arguments(options):
        raise ValueError("--levels takes none of --fixed, --min-size, --max-size and --connected")


def _refined(graph: "Network", start: "igs.Partition", options: Namespace) -> "igs.Partition":
    names = ("objective", "effort", "resolution")
    given = {name: value for name in names if (value := getattr(options, name)) is not None}
    constraints = steering_arguments(options)
    needs_repair = constraints and _method(options) != _FIND_COMMUNITIES
    asked = given.keys() - {"resolution"} if _resolution_sets_k(options) else given
    if not (options.refine or options.any_k or asked or needs_repair):
        return start
    given |= constraints
    refined = igs.refine(
        graph, start, keep_k=not options.any_k, seed=options.seed, threads=options.threads, **given
    )
    refined.notes = [*start.notes, *refined.notes] if refined.k == start.k else refined.notes
    return refined


def _tau(text: str) -> float | str:
    try:
        return float(text)
    except ValueError:
        return text
