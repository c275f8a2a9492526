"""How well `find_communities` recovers known classes, and what it costs.

Run as ``python -m benchmarks.recovery``. Real graphs are scored by AMI over their labelled
vertices, planted ones by ARI; k is the number of classes, and Leiden chooses its own.
Scores are means over five seeds.
"""

from functools import partial
from statistics import geometric_mean

import numpy as np
import pandas as pd
from sklearn.metrics import adjusted_mutual_info_score, adjusted_rand_score

import igraph_spectral as igs

from . import datasets, peers
from .timing import print_machine, print_table, timed

LABELLED = [
    "karate",
    "dolphins",
    "polbooks",
    "football",
    "ukfaculty",
    "polblogs",
    "email_eu_core",
    "cora",
    "citeseer",
    "pubmed",
    "facebook_pages",
    "cora_full",
]
NOISY = ["planted_k2", "planted_k10", "planted_k200", "uneven"]
FAINT = [(2, 5, 0.3), (2, 4, 0.45), (4, 6, 0.5), (10, 10, 0.6), (10, 12, 0.68), (30, 12, 0.65)]
SEEDS = range(5)
METHODS = {
    "find_communities": lambda graph, k, seed: igs.find_communities(graph, k, seed=seed).labels,
    "spectral": lambda graph, k, seed: igs.spectral_clustering(graph, k, seed=seed).labels,
    "recipe": peers.recipe,
    "Leiden": lambda graph, k, seed: np.array(peers.igraph_leiden(graph, seed)),
}


def measure(name, score):
    graph = datasets.simple_graph(name)
    truth, classes = pd.factorize(pd.Series(graph.vs["label"]))
    k, known = len(classes), truth >= 0
    row = {
        label: np.mean([score(truth[known], method(graph, k, seed)[known]) for seed in SEEDS])
        for label, method in METHODS.items()
    }
    found_seconds, spectral_seconds = (
        timed(partial(call, graph, k), enough=3)[0]
        for call in (igs.find_communities, igs.spectral_clustering)
    )
    return row | {"cost / spectral": found_seconds / spectral_seconds}


def against_the_limit(k, mean_degree, mixing):
    scores = []
    for seed in SEEDS:
        graph = igs.planted_partition(20_000, k, mean_degree=mean_degree, mixing=mixing, seed=seed)
        graph = igs.largest_component(graph)
        truth = np.array(graph.vs["block"])
        found = (
            igs.find_communities(graph, k, seed=seed).labels,
            peers.belief_propagation(graph, truth),
        )
        scores.append([adjusted_rand_score(truth, labels) for labels in found])
    return dict(
        zip(("find_communities", "belief propagation"), np.mean(scores, axis=0), strict=True)
    )


def main():
    igs.find_communities(igs.planted_partition(2000, 4, mixing=0.6), 4)
    print_machine()
    for title, names, score in (
        ("AMI", LABELLED, adjusted_mutual_info_score),
        ("ARI", NOISY, adjusted_rand_score),
    ):
        for name in names:
            if not datasets.is_available(name):
                print(f"{name}: skipped, no data")
        rows = {name: measure(name, score) for name in names if datasets.is_available(name)}
        if rows:
            table = pd.DataFrame(rows).T
            cost = {"cost / spectral": geometric_mean(table["cost / spectral"])}
            print_table(title, rows | {"mean (geometric for cost)": table.mean().to_dict() | cost})
    rows = {str(shape): against_the_limit(*shape) for shape in FAINT}
    mean = {"mean": pd.DataFrame(rows).mean(axis=1).to_dict()}
    print_table("ARI by k, mean degree and mixing, beside the limit", rows | mean)


if __name__ == "__main__":
    main()
