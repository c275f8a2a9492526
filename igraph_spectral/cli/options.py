"""The command line's grammar. The library checks the values, so nothing heavy is imported."""

import argparse
from typing import NoReturn

from .. import __version__
from .messages import PROGRAM

_SEPARATOR_NAMES = {"tab": "\t", "\\t": "\t", "space": " "}


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        self.exit(2, f"{PROGRAM}: error: {message}; see '{self.prog} --help'\n")


def build_parser() -> argparse.ArgumentParser:
    """Return the parser of all three commands."""
    parser = _Parser(
        prog=PROGRAM,
        description="Spectral clustering, refined and compared with Leiden and Louvain.",
    )
    parser.add_argument("--version", action="version", version=f"{PROGRAM} {__version__}")
    commands = parser.add_subparsers(dest="command", required=True, metavar="COMMAND")
    for name, summary, add_options in (
        ("describe", "show a graph's components, cores and degrees", _add_file),
        ("cluster", "write the cluster of each vertex", _add_cluster_options),
        ("compare", "score spectral clustering beside Leiden and Louvain", _add_compare_options),
    ):
        command = commands.add_parser(name, help=summary, description=f"{summary}.")
        add_options(command)
        _add_reading_options(command)
        _add_filter_options(command)
    return parser


def _add_file(command: argparse.ArgumentParser) -> None:
    command.add_argument(
        "file", metavar="FILE", help="an edge list, or a GML, GraphML, Pajek, .mtx or R file"
    )


def _add_cluster_options(command: argparse.ArgumentParser) -> None:
    _add_file(command)
    _add_shared_options(command)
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


def _add_compare_options(command: argparse.ArgumentParser) -> None:
    add = command.add_argument
    add("file", metavar="FILE", nargs="?", help="default: the karate club and a planted graph")
    _add_shared_options(command)
    add(
        "--method",
        "--methods",
        dest="methods",
        action="extend",
        type=lambda names: [name.strip() for name in names.split(",")],
        metavar="NAMES",
        help="with commas between (default: spectral, spectral+refine, spectral+refine-any-k, "
        "leiden, igraph-leiden, louvain)",
    )
    add("--seeds", type=int, default=5, metavar="N", help="runs per method (default: 5)")
    add("--resolution", type=float, default=1.0, metavar="R", help="of modularity (default: 1)")
    add("--report", metavar="OUT.html", help="also write a page with the table and pictures")


def _add_shared_options(command: argparse.ArgumentParser) -> None:
    add = command.add_argument
    add("-k", type=int, help="the number of clusters (default: estimated)")
    add(
        "--truth", metavar="NAME", help="the vertex attribute or --vertices column to score against"
    )
    add("--seed", type=int, default=0, help="default: 0")
    add("--threads", type=int, metavar="N", help="default: all cores")


def _add_reading_options(command: argparse.ArgumentParser) -> None:
    group = command.add_argument_group("reading (default: as the file says)")
    direction = group.add_mutually_exclusive_group().add_argument
    direction("--directed", action="store_true", default=None, help="read each edge as an arc")
    direction("--undirected", action="store_false", dest="directed", help="ignore direction")
    add = group.add_argument
    add("--vertices", metavar="TABLE", help="a table of vertex attributes")
    add(
        "--weights",
        type=lambda name: None if name.lower() == "none" else name,
        default="auto",
        metavar="COLUMN",
        help="the column or edge attribute of the weights, or none",
    )
    add("--source", metavar="COLUMN", help="a heading, or a position from 0")
    add("--target", metavar="COLUMN", help="likewise")
    add("--header", action=argparse.BooleanOptionalAction, help="whether the first row is headings")
    add(
        "--separator",
        type=lambda name: _SEPARATOR_NAMES.get(name, name),
        metavar="MARK",
        help="a comma, a semicolon, a bar, or the word tab or space",
    )
    add("--decimal", metavar="MARK", help="a point or a comma")
    add("--format", help="edgelist, ncol, gml, graphml, lgl, pajek, mtx or rdata")


def _add_filter_options(command: argparse.ArgumentParser) -> None:
    add = command.add_argument_group("filters (applied in this order)").add_argument
    add("--core", type=int, metavar="K", help="keep the K-core")
    add("--min-component", type=int, metavar="SIZE", help="drop smaller weak components")
    add("--largest-component", action="store_true", help="keep only the largest weak component")


def _tau(text: str) -> float | str:
    try:
        return float(text)
    except ValueError:
        return text
