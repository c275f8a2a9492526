"""Sweep graphs × k × methods × seeds, and print the medians.

    python -m benchmarks.sweep football polblogs planted_k10 -k 2 10 --output sweep.csv

Run the same command again to resume. With --scheduler, the runs go to that Dask cluster.
"""

import argparse
from contextlib import ExitStack

import joblib

import igraph_spectral as igs

from . import datasets

DEFAULT_GRAPHS = ["football", "polblogs", "email_eu_core", "cora", "planted_k2", "planted_k10"]
SHOWN = ["clusters", "modularity", "description_length", "ncut", "ami", "seconds"]


def k_or_none(text):
    return None if text == "auto" else int(text)


def parse_arguments(argv):
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("graphs", nargs="*", default=DEFAULT_GRAPHS)
    parser.add_argument(
        "-k", type=k_or_none, nargs="+", default=[2, 10, 20], dest="ks", help="numbers, or auto"
    )
    parser.add_argument("--methods", nargs="+", help="default: those of compare")
    parser.add_argument("--seeds", type=int, default=3)
    parser.add_argument("--output", help="CSV file that keeps the rows")
    parser.add_argument("--jobs", type=int, default=-1, help="1 gives the truest times")
    parser.add_argument("--scheduler", help="address of a Dask scheduler")
    return parser.parse_args(argv)


def load_graphs(names):
    for name in names:
        if not datasets.is_available(name):
            print(f"{name}: skipped, no data")
    return {name: datasets.simple_graph(name) for name in names if datasets.is_available(name)}


def main(argv=None):
    arguments = parse_arguments(argv)
    graphs = load_graphs(arguments.graphs)
    if not graphs:
        return
    truth = {name: "label" for name, graph in graphs.items() if "label" in graph.vs.attributes()}
    with ExitStack() as stack:
        if arguments.scheduler:
            from distributed import Client

            stack.enter_context(Client(arguments.scheduler))
            stack.enter_context(joblib.parallel_config(backend="dask"))
        runs = igs.sweep(
            graphs,
            arguments.ks,
            methods=arguments.methods,
            seeds=arguments.seeds,
            output=arguments.output,
            n_jobs=arguments.jobs,
            truth=truth,
        )
    medians = runs.groupby(["graph", "k", "method"], sort=False)[SHOWN].median()
    print(medians.round(4).to_string())
    for run in runs[runs["error"] != ""].itertuples():
        print(f"{run.graph}, k = {run.k}, {run.method}, seed {run.seed}: {run.error}")


if __name__ == "__main__":
    main()
