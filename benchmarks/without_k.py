"""`find_communities` without k, beside igraph's Leiden and Infomap.

    python -m benchmarks.without_k [real] [planted] [noise] [hierarchy] [time]

Scores are means over five seeds. Infomap makes one trial per seed.
"""

import random
import sys
from functools import partial
from statistics import geometric_mean

import igraph as ig
import numpy as np
import pandas as pd
from sklearn.datasets import load_digits
from sklearn.metrics import adjusted_rand_score

import igraph_spectral as igs
from igraph_spectral.comparison.resolution import search_resolution

from . import datasets, families, peers
from .timing import print_machine, print_table, timed

SEEDS = range(5)
SMALL = ["karate", "dolphins", "polbooks", "football", "ukfaculty"]
LARGE = ["polblogs", "email_eu_core", "cora", "citeseer", "pubmed", "facebook_pages", "cora_full"]
# Their classes are countries and states. No default was chosen by them.
GEOGRAPHIC = ["openflights", "us_airports"]
NOISY = [*datasets.LFR, "planted_k2", "planted_k10"]


def amis(graph, told_k=False):
    methods = {
        "ours": lambda graph, seed: igs.find_communities(graph, seed=seed),
        "Leiden": lambda graph, seed: peers.igraph_leiden(graph, seed),
        "Infomap": lambda graph, seed: peers.infomap(graph, seed),
    }
    if told_k:
        k = len(set(graph.vs["label"]))
        methods["ours, told k"] = lambda graph, seed: igs.find_communities(graph, k, seed=seed)
    runs = igs.compare(graph, methods=methods, truth="label", seeds=SEEDS, progress=False).runs
    means = runs.groupby("method", sort=False)[["ami", "clusters"]].mean()
    return means["ami"].to_dict() | {"our k": means["clusters"]["ours"]}


def real():
    for title, names in (("small", SMALL), ("large", LARGE), ("geographic", GEOGRAPHIC)):
        names = filter(datasets.is_available, names)
        if rows := {name: amis(datasets.simple_graph(name)) for name in names}:
            mean = pd.DataFrame(rows).mean(axis=1).drop("our k").to_dict()
            print_table(f"AMI on the {title} real graphs", rows | {"mean": mean})
    digits = families.neighbours(load_digits(return_X_y=True))
    print_table("AMI on a neighbour graph", {"digits": amis(digits)})


def planted():
    rows = {name: amis(datasets.simple_graph(name), told_k=True) for name in NOISY}
    print_table("AMI on planted graphs", rows)


def noise():
    random.seed(0)
    rng = np.random.default_rng(0)
    shapes = [(n, degree) for n in (30, 100, 300, 1000, 5000) for degree in (3, 4, 6, 10, 20)]
    models = {
        "Erdős–Rényi": lambda n, degree: ig.Graph.Erdos_Renyi(n, m=n * degree // 2),
        "Barabási–Albert": lambda n, degree: ig.Graph.Barabasi(n, degree // 2),
        "power-law degrees": lambda n, degree: igs.planted_partition(
            n, 1, mean_degree=degree, seed=random.randrange(10**6)
        ),
        "complete": lambda n, degree: ig.Graph.Full(min(n, 15 * degree)),
    }
    weightings = {
        "unweighted": lambda edges: None,
        "uniform": rng.random,
        "exponential": partial(rng.exponential, 1),
        "lognormal": partial(rng.lognormal, 0, 2),
    }

    def share_of_one(make, draw):
        graphs = [make(*shape) for shape in shapes for _ in range(2)]
        return np.mean([igs.estimate_k(g, weights=draw(g.ecount())) == 1 for g in graphs])

    rows = {
        model: {name: share_of_one(make, draw) for name, draw in weightings.items()}
        for model, make in models.items()
    }
    print_table("the share of 50 random graphs that get one cluster", rows)


def hierarchy():
    rows = {}
    for groups, blocks, size in ((4, 4, 200), (2, 3, 500), (10, 10, 100)):
        scores = []
        for seed in SEEDS:
            graph = datasets.groups_of_blocks(groups, blocks, size, seed)
            levels = igs.find_hierarchy(graph, seed=seed).levels
            coarse = adjusted_rand_score(graph.vs["group"], levels[0].labels)
            fine = adjusted_rand_score(graph.vs["label"], levels[-1].labels)
            scores.append({"levels": len(levels), "ARI, groups": coarse, "ARI, blocks": fine})
        rows[f"{groups} groups of {blocks} blocks"] = pd.DataFrame(scores).mean().to_dict()
    for name in ("planted_k10", "planted_k200", "lfr_small_0.5", "lfr_wide_0.5"):
        graph = datasets.simple_graph(name)
        counts = [len(igs.find_hierarchy(graph, seed=seed).levels) for seed in SEEDS]
        rows[name] = {"levels": np.mean(counts)}
    print_table("the hierarchy", rows)


def leiden_searched_for(graph, k):
    def cluster(resolution):
        found = graph.community_leiden("modularity", resolution=resolution)
        return len(found), found.membership

    random.seed(0)
    return search_resolution(cluster, k, 1.0)


def time():
    rows = {}
    for name, k in datasets.SPEED_SUITE.items():
        if datasets.is_available(name) and (graph := datasets.simple_graph(name)).ecount() > 1e5:
            calls = {
                "Leiden": partial(peers.igraph_leiden, graph, 0),
                "without k": partial(igs.find_communities, graph, progress=False),
                "with k": partial(igs.find_communities, graph, k, progress=False),
                "Leiden searched for k": partial(leiden_searched_for, graph, k),
                "hierarchy": partial(igs.find_hierarchy, graph, progress=False),
            }
            rows[name] = {label: timed(call, enough=3)[0] for label, call in calls.items()}
    seconds = print_table("seconds", rows)
    ratios = seconds.div(seconds.pop("Leiden"), axis=0)
    mean = {"geometric mean": ratios.apply(geometric_mean).to_dict()}
    print_table("the time over that of one Leiden run", ratios.T.to_dict() | mean)


def main():
    parts = {part.__name__: part for part in (real, planted, noise, hierarchy, time)}
    small = igs.planted_partition(2000, 4, mean_degree=6, mixing=0.5)
    igs.find_hierarchy(small)
    igs.find_communities(small, 6)
    igs.find_communities(small, 100)
    print_machine()
    for name in sys.argv[1:] or parts:
        parts[name]()


if __name__ == "__main__":
    main()
