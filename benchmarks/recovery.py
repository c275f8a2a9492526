"""How well `find_communities` recovers known classes, and what it costs.

Run as ``python -m benchmarks.recovery``. Real graphs are scored by AMI over their labelled
vertices, planted ones by ARI; k is the number of classes, and Leiden chooses its own.
"""

import random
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
NOISY = ["planted_k2", "planted_k10", "planted_k200"]


def measure(name, score):
    graph = datasets.simple_graph(name)
    truth, classes = pd.factorize(pd.Series(graph.vs["label"]))
    k, known = len(classes), truth >= 0
    found_seconds, found = timed(partial(igs.find_communities, graph, k), enough=3)
    spectral_seconds, spectral = timed(partial(igs.spectral_clustering, graph, k), enough=3)
    random.seed(0)
    labels = {
        "find_communities": found.labels,
        "spectral": spectral.labels,
        "recipe": peers.recipe(graph, k),
        "Leiden": np.array(graph.community_leiden("modularity").membership),
    }
    row = {method: score(truth[known], given[known]) for method, given in labels.items()}
    return row | {"cost / spectral": found_seconds / spectral_seconds}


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


if __name__ == "__main__":
    main()
