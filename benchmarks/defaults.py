"""The defaults of `spectral_clustering` on every family of graphs, beside the best fixed τ.

    python -m benchmarks.defaults [FAMILY ...]

The best τ is that of highest modularity among {0, 1/64, 1/8, 1/2, 1} × mean strength. A stray
vertex lies outside the largest connected piece of its cluster. `seeds` is the ARI of two seeds.
scikit-learn has no row where it takes over 15 seconds, and the means are over the other cases.
"""

import multiprocessing
import sys
import warnings
from contextlib import suppress
from functools import partial

import numpy as np
import pandas as pd
from sklearn.cluster import SpectralClustering
from sklearn.metrics import adjusted_mutual_info_score, adjusted_rand_score
from threadpoolctl import threadpool_limits

import igraph_spectral as igs

from . import datasets
from .families import FAMILIES, stray_share
from .timing import print_machine, print_table

TAU_SHARES = (0, 1 / 64, 1 / 8, 1 / 2, 1)
PEER_SECONDS = 15
MODULARITY_MARGIN, STRAY_MARGIN = 0.03, 0.05


def ours(graph, k, seed, tau="auto"):
    return igs.spectral_clustering(graph, k, tau=tau, seed=seed, progress=False).labels


def scikit_learn(matrix, k, seed):
    options = {"eigen_solver": "amg" if matrix.shape[0] > 2000 else "arpack", "random_state": seed}
    model = SpectralClustering(k, affinity="precomputed", assign_labels="cluster_qr", **options)
    with threadpool_limits(1):
        return model.fit_predict(matrix)


def score(graph, labels, other_seed):
    row = {
        "modularity": igs.modularity(graph, labels),
        "ncut": igs.normalized_cut(graph, labels),
        "stray": stray_share(graph, labels),
        "seeds": adjusted_rand_score(labels, other_seed),
    }
    if "label" in graph.vertex_attributes():
        truth, classes = pd.factorize(pd.Series(graph.vs["label"]))
        if 1 < len(classes) < graph.vcount() / 2:
            row["AMI"] = adjusted_mutual_info_score(truth[truth >= 0], labels[truth >= 0])
    return row


def measure(graph, k):
    mean = igs.volumes(graph, np.zeros(graph.vcount(), int))[0] / graph.vcount()
    fixed = {share: ours(graph, k, 0, share * mean) for share in TAU_SHARES}
    best = max(fixed, key=lambda share: igs.modularity(graph, fixed[share]))
    rows = {"best tau": score(graph, fixed[best], ours(graph, k, 1, best * mean)) | {"tau": best}}
    rows["default"] = score(graph, ours(graph, k, 0), ours(graph, k, 1))
    with (
        multiprocessing.get_context("fork").Pool(2) as pool,
        suppress(multiprocessing.TimeoutError),
    ):
        both = pool.map_async(partial(scikit_learn, igs.adjacency(graph), k), (0, 1))
        rows["sklearn"] = score(graph, *both.get(PEER_SECONDS))
    return rows


def main():
    warnings.simplefilter("ignore")  # scikit-learn's solvers warn of their tolerances.
    print_machine()
    results = {}
    for family in sys.argv[1:] or FAMILIES:
        rows = {}
        for name, (make, ks) in FAMILIES[family].items():
            is_real = getattr(make, "args", None) == (name,)
            if is_real and not datasets.is_available(name):
                print(f"{name}: skipped, no data")
                continue
            graph = make()
            rows |= {(name, k, way): row for k in ks for way, row in measure(graph, k).items()}
        if rows:
            results[family] = print_table(family, rows)
    table = pd.concat(results, names=["family", "graph", "k", "method"]).drop(columns="tau")
    shared = table.groupby(["family", "graph", "k"], sort=False).filter(lambda case: len(case) == 3)
    means = shared.groupby(["family", "method"], sort=False).mean()
    print_table(f"means over {len(shared) // 3} cases", means.T.to_dict())
    lag = table.xs("default", level="method") - table.xs("best tau", level="method")
    missed = lag[(lag["modularity"] < -MODULARITY_MARGIN) | (lag["stray"] > STRAY_MARGIN)]
    print_table(
        f"default less best tau, where past the margins: {len(missed)} of {len(lag)}",
        missed.T.to_dict(),
    )


if __name__ == "__main__":
    main()
