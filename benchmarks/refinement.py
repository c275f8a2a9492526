"""Time and score `refine` beside Leiden, PLM and scikit-learn.

    python -m benchmarks.refinement [any-k] [thorough] [ncut] [pipeline] [--graphs NAME ...]

any-k     refine(keep_k=False) from the spectral partition, beside the modularity peers
thorough  effort="thorough" beside the best modularity known
ncut      objective="ncut" beside scikit-learn's spectral clustering
pipeline  spectral_clustering plus refine beside igraph's Leiden, on planted graphs

Times run from the igraph graph to the labels, warm. Figures are medians over seeds.
"""

import argparse
import time
import warnings
from functools import partial

import igraph as ig
import leidenalg
import numpy as np
import pandas as pd
from sklearn.metrics import adjusted_rand_score

import igraph_spectral as igs

from . import datasets, peers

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
DEFAULT_K = 20
TIMED_FROM_EDGES = 100_000
SLOW_PEERS_UP_TO_EDGES = 2_000_000  # leidenalg and scikit-learn take minutes beyond this.
SECONDS_PER_METHOD = 10  # No further seed is started after this long.


def leidenalg_leiden(graph, seed):
    partition = leidenalg.ModularityVertexPartition
    return leidenalg.find_partition(graph, partition, seed=seed).membership


def networkit_plm(graph, seed):
    import networkit

    networkit.setSeed(seed, False)
    ends = np.ascontiguousarray(np.array(graph.get_edgelist(), np.uint64).T)
    converted = networkit.Graph(graph.vcount())
    converted.addEdges(tuple(ends))
    return networkit.community.PLM(converted, refine=True).run().getPartition().getVector()


def refined(graph, seed, start, **options):
    return igs.refine(graph, start, seed=seed, progress=False, **options).labels


def spectral_refined(graph, seed, k):
    return refined(graph, seed, igs.spectral_clustering(graph, k, seed=seed, progress=False))


def measure(name, method, graph, seeds, **scores):
    """Return the median time and scores of `method(graph, seed)`, as columns that bear its name."""
    runs = []
    while len(runs) < seeds and sum(run["s"] for run in runs) < SECONDS_PER_METHOD:
        began = time.perf_counter()
        labels = method(graph, len(runs))
        seconds = time.perf_counter() - began
        runs.append({**{key: score(labels) for key, score in scores.items()}, "s": seconds})
    return pd.DataFrame(runs).median().add_prefix(f"{name} ").to_dict()


def any_k_row(name, graph, k, seeds):
    start = igs.spectral_clustering(graph, k)
    methods = {
        "refine": partial(refined, start=start, keep_k=False),
        "Leiden": peers.igraph_leiden,
        "PLM": networkit_plm,
    }
    if graph.ecount() <= SLOW_PEERS_UP_TO_EDGES:
        methods["leidenalg"] = leidenalg_leiden
    row = {"edges": graph.ecount()}
    for label, method in methods.items():
        row |= measure(label, method, graph, seeds, Q=partial(igs.modularity, graph))
    lead = row["refine Q"] - row["Leiden Q"]
    return row | {"Q - Leiden": lead, "s / Leiden": row["refine s"] / row["Leiden s"]}


def thorough_row(name, graph, k, seeds):
    start = igs.spectral_clustering(graph, k)
    method = partial(refined, start=start, keep_k=False, effort="thorough")
    row = measure("thorough", method, graph, seeds, Q=partial(igs.modularity, graph))
    best = (BEST_KNOWN | BEST_OF_PEERS).get(name, np.nan)
    return row | {"best Q": best, "Q - best": row["thorough Q"] - best}


def ncut_row(name, graph, k, seeds):
    scores = {
        "ncut": partial(igs.normalized_cut, graph),
        "balance": partial(igs.balance, graph),
    }
    method = partial(refined, start=igs.spectral_clustering(graph, k), objective="ncut")
    row = measure("refine", method, graph, seeds, **scores)
    if graph.ecount() <= SLOW_PEERS_UP_TO_EDGES:
        with warnings.catch_warnings(action="ignore"):  # Its solver warns of its tolerance.
            row |= measure("sklearn", lambda g, s: peers.scikit_learn(g, k, s), graph, 1, **scores)
    return row


def pipeline_row(name, graph, k, seeds):
    scores = {"Q": partial(igs.modularity, graph)}
    if name in datasets.PLANTED:
        scores["ARI"] = partial(adjusted_rand_score, graph.vs["label"])
    row = measure("ours", partial(spectral_refined, k=k), graph, seeds, **scores)
    row |= measure("Leiden", peers.igraph_leiden, graph, seeds, **scores)
    return row | {"s / Leiden": row["ours s"] / row["Leiden s"]}


TABLES = {
    "any-k": (any_k_row, ALL_GRAPHS),
    "thorough": (thorough_row, [*BEST_KNOWN, *BEST_OF_PEERS]),
    "ncut": (ncut_row, [*BEST_KNOWN, *(name for name in ALL_GRAPHS if name != "planted_1m")]),
    "pipeline": (pipeline_row, ["planted_100k", "planted_1m"]),
}


def print_table(title, names, seeds):
    make_row, default_names = TABLES[title]
    make_row("warm-up", ig.Graph.Lattice([40, 40], circular=False), 4, 1)
    rows = {}
    for name in names or default_names:
        if datasets.is_available(name):
            k = datasets.SPEED_SUITE.get(name, DEFAULT_K)
            rows[name] = make_row(name, datasets.simple_graph(name), k, seeds)
        else:
            print(f"{name}: skipped, no data")
    table = pd.DataFrame.from_dict(rows, orient="index")
    formats = {column: "{:.3f}".format for column in table if "s" in column.split()}
    print(f"\n{title}\n{table.to_string(float_format='{:.6f}'.format, formatters=formats)}")
    if "edges" in table and (large := table["edges"] >= TIMED_FROM_EDGES).any():
        mean = np.exp(np.log(table.loc[large, "s / Leiden"]).mean())
        print(f"time over Leiden's from {TIMED_FROM_EDGES:,} edges, geometric mean: {mean:.2f}")


def main(argv=None):
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("tables", nargs="*", help="default: all four")
    parser.add_argument("--graphs", nargs="+", help="default: each table's own")
    parser.add_argument("--seeds", type=int, default=5)
    arguments = parser.parse_args(argv)
    if unknown := set(arguments.tables) - set(TABLES):
        parser.error(f"no table {', '.join(sorted(unknown))}; choose from {', '.join(TABLES)}")
    for title in arguments.tables or TABLES:
        print_table(title, arguments.graphs, arguments.seeds)


if __name__ == "__main__":
    main()
