"""Time and score `refine` beside Leiden, PLM and scikit-learn. About six minutes in all.

    python -m benchmarks.refinement [TABLE ...] [--graphs NAME ...]

singletons  refine(keep_k=False) from singletons, on all threads and on one, beside Leiden and PLM
any-k       spectral_clustering, then refine(keep_k=False), beside Leiden
with-k      spectral_clustering, then refine, beside a Leiden whose resolution is searched for k
thorough    spectral_clustering, then effort="thorough", beside the best modularity known
ncut        spectral_clustering, then objective="ncut", beside scikit-learn's spectral clustering

Times run from the igraph graph to the labels, warm, and include the spectral start. Figures are
medians over seeds. The serial share is the one that Amdahl's law infers from the speed-up, so it
also counts the time that threads lose to each other.
"""

import argparse
import random
import time
import warnings
from functools import cache, partial
from statistics import geometric_mean

import igraph as ig
import leidenalg
import numpy as np
import pandas as pd
import scipy.sparse as sp
from sklearn.metrics import adjusted_rand_score

import igraph_spectral as igs
from igraph_spectral.comparison.resolution import search_resolution
from igraph_spectral.runtime.run import thread_count

from . import datasets, peers
from .timing import print_machine

BEST_KNOWN = {"karate": 0.419790, "dolphins": 0.528519, "polbooks": 0.527237, "football": 0.604570}
# Recorded: the better of VieClus given 15 s, and ten runs of Leiden until stable.
BEST_OF_PEERS = {
    "email_eu_core": 0.41748,
    "power_grid": 0.94086,
    "as_22july06": 0.67822,
    "astro_ph": 0.74081,
    "wiki_vote": 0.43042,
    "pubmed": 0.78856,
    "journal_citations": 0.52542,
}
# Recorded: igraph's Leiden, median of five runs.
LEIDEN_MEDIAN = {
    "email_eu_core": 0.41548,
    "power_grid": 0.93841,
    "as_22july06": 0.67629,
    "astro_ph": 0.73500,
    "wiki_vote": 0.43005,
    "pubmed": 0.78284,
    "journal_citations": 0.52002,
}
ALL_GRAPHS = list(dict.fromkeys([*BEST_OF_PEERS, *datasets.SPEED_SUITE]))
LARGEST = ["caida_routers", "planted_100k", "com_dblp", "planted_1m"]  # Too slow for some peers.
DEFAULT_K = 20
MEANS_FROM_EDGES = 100_000
SECONDS_PER_METHOD = 3  # No further seed is started after this long.


def leidenalg_leiden(graph, seed):
    partition = leidenalg.ModularityVertexPartition
    return leidenalg.find_partition(graph, partition, seed=seed).membership


def leiden_for_k(graph, seed, k):
    def cluster(resolution):
        found = graph.community_leiden("modularity", resolution=resolution)
        return len(found), found.membership

    random.seed(seed)
    return search_resolution(cluster, k, 1.0)


def networkit_plm(graph, seed):
    """PLM, on edges from our own export, which is the fastest that we know."""
    import networkit

    networkit.setSeed(seed, False)
    networkit.setNumberOfThreads(thread_count(None))
    edges = sp.triu(igs.adjacency(graph))
    converted = networkit.Graph(graph.vcount())
    converted.addEdges((edges.row.astype(np.uint64), edges.col.astype(np.uint64)))
    return networkit.community.PLM(converted, refine=True).run().getPartition().getVector()


def from_singletons(graph, seed, threads=None):
    alone = np.arange(graph.vcount())
    return igs.refine(graph, alone, keep_k=False, seed=seed, threads=threads, progress=False).labels


def from_spectral(graph, seed, k, **options):
    start = igs.spectral_clustering(graph, k, seed=seed, progress=False)
    return igs.refine(graph, start, seed=seed, progress=False, **options).labels


def measure(methods, graph, seeds, **scores):
    """Return the median scores and time of each `method(graph, seed)`, in columns named after it.

    The methods take turns, so that a change in the machine's speed falls on all alike.
    """
    runs = {name: [] for name in methods}
    for seed in range(seeds):
        for name, method in methods.items():
            if sum(run["s"] for run in runs[name]) < SECONDS_PER_METHOD:
                began = time.perf_counter()
                labels = method(graph, seed)
                seconds = time.perf_counter() - began
                runs[name].append({key: f(labels) for key, f in scores.items()} | {"s": seconds})
    medians = {name: pd.DataFrame(runs[name]).median() for name in methods}
    return {f"{name} {key}": value for name in methods for key, value in medians[name].items()}


def beside_leiden(row):
    lead, ratio = row["ours Q"] - row["Leiden Q"], row["Leiden s"] / row["ours s"]
    return row | {"Q - Leiden": lead, "times Leiden": ratio}


def singletons_row(name, graph, k, seeds):
    methods = {
        "ours": from_singletons,
        "one thread": partial(from_singletons, threads=1),
        "Leiden": peers.igraph_leiden,
        "PLM": networkit_plm,
    }
    if name not in LARGEST:
        methods["leidenalg"] = leidenalg_leiden
    row = beside_leiden(measure(methods, graph, seeds, Q=partial(igs.modularity, graph)))
    del row["one thread Q"]  # The threads never change a result.
    speed_up, threads = row["one thread s"] / row["ours s"], thread_count(None)
    serial = (threads / speed_up - 1) / (threads - 1) if threads > 1 else np.nan
    return row | {
        "times PLM": row["PLM s"] / row["ours s"],
        "times one thread": speed_up,
        "serial share": serial,
    }


def any_k_row(name, graph, k, seeds):
    methods = {"ours": partial(from_spectral, k=k, keep_k=False), "Leiden": peers.igraph_leiden}
    return beside_leiden(measure(methods, graph, seeds, Q=partial(igs.modularity, graph)))


def with_k_row(name, graph, k, seeds):
    scores = {"Q": partial(igs.modularity, graph), "k": lambda labels: np.unique(labels).size}
    if name in datasets.PLANTED:
        scores["ARI"] = partial(adjusted_rand_score, graph.vs["label"])
    methods = {"ours": partial(from_spectral, k=k), "Leiden": partial(leiden_for_k, k=k)}
    return beside_leiden(measure(methods, graph, seeds, **scores))


def thorough_row(name, graph, k, seeds):
    methods = {"ours": partial(from_spectral, k=k, keep_k=False, effort="thorough")}
    row = measure(methods, graph, seeds, Q=partial(igs.modularity, graph))
    best = (BEST_KNOWN | BEST_OF_PEERS).get(name, np.nan)
    return row | {"best Q": best, "Q - best": row["ours Q"] - best}


def ncut_row(name, graph, k, seeds):
    scores = {"ncut": partial(igs.normalized_cut, graph), "balance": partial(igs.balance, graph)}
    row = measure({"ours": partial(from_spectral, k=k, objective="ncut")}, graph, seeds, **scores)
    peer = {"sklearn": lambda graph, seed: peers.scikit_learn(graph, k, seed)}
    with warnings.catch_warnings(action="ignore"):  # Its solver warns of its tolerance.
        return row | measure(peer, graph, 1, **scores)


TABLES = {
    "singletons": (singletons_row, ALL_GRAPHS),
    "any-k": (any_k_row, ALL_GRAPHS),
    "with-k": (with_k_row, list(datasets.SPEED_SUITE)),
    "thorough": (thorough_row, [*BEST_KNOWN, *BEST_OF_PEERS]),
    "ncut": (ncut_row, [*BEST_KNOWN, *(name for name in ALL_GRAPHS if name not in LARGEST)]),
}


def print_table(title, graphs, seeds):
    make_row = TABLES[title][0]
    make_row("warm-up", ig.Graph.Lattice([40, 40], circular=False), 4, 1)
    rows = {}
    for name, graph in graphs.items():
        k = datasets.SPEED_SUITE.get(name, DEFAULT_K)
        rows[name] = {"edges": graph.ecount()} | make_row(name, graph, k, seeds)
    table = pd.DataFrame.from_dict(rows, orient="index")
    formats = {column: "{:.3g}".format for column in table if "Q" not in column.split()}
    formats |= {column: "{:,.0f}".format for column in table if column[-2:] in ("es", " k")}
    print(f"\n{title}\n{table.to_string(float_format='{:.5f}'.format, formatters=formats)}")
    large = table[table.index.isin(datasets.SPEED_SUITE) & (table["edges"] > MEANS_FROM_EDGES)]
    for column in large.filter(like="times") if len(large) else []:
        print(
            f"{column}: {geometric_mean(large[column]):.2f}, as the geometric mean of the speed "
            f"suite's {len(large)} graphs of over {MEANS_FROM_EDGES:,} edges",
            flush=True,
        )


def main(argv=None):
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("tables", nargs="*", help="default: all")
    parser.add_argument("--graphs", nargs="+", help="default: each table's own")
    parser.add_argument("--seeds", type=int, default=5)
    arguments = parser.parse_args(argv)
    if unknown := set(arguments.tables) - set(TABLES):
        parser.error(f"no table {', '.join(sorted(unknown))}; choose from {', '.join(TABLES)}")
    print_machine()
    load = cache(datasets.simple_graph)
    for title in arguments.tables or TABLES:
        names = arguments.graphs or TABLES[title][1]
        if missing := [name for name in names if not datasets.is_available(name)]:
            print(f"skipped, no data: {', '.join(missing)}")
        if graphs := {name: load(name) for name in names if name not in missing}:
            print_table(title, graphs, arguments.seeds)


if __name__ == "__main__":
    main()
