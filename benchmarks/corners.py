"""Time the inputs that are hardest for their size.

python -m benchmarks.corners [eigensolver] [epsilon] [neighbours] [k]
"""

import argparse
import random
from functools import partial

import igraph as ig
import numpy as np
from sklearn.datasets import make_blobs, make_circles, make_moons
from sklearn.metrics import adjusted_rand_score

import igraph_spectral as igs
from igraph_spectral.graphs.neighbours import PointCloud
from igraph_spectral.runtime.run import start_run

from .families import blobs, mesh
from .timing import print_machine, print_table, timed

ENOUGH_SECONDS = 1


def fan(n):
    """A path, and a hub that is joined to all of it."""
    graph = ig.Graph.Ring(n - 1, circular=False) + 1
    graph.add_edges((vertex, n - 1) for vertex in range(n - 1))
    return graph


def with_wide_weights(graph, decades, seed=0):
    exponents = np.random.default_rng(seed).uniform(-decades / 2, decades / 2, graph.ecount())
    graph.es["weight"] = (10**exponents).tolist()
    return graph


def tree(n, decades=8):
    """Each vertex hangs from a random earlier one."""
    parents = np.random.default_rng(0).integers(np.arange(1, n))
    return with_wide_weights(ig.Graph(n, list(enumerate(parents.tolist(), 1))), decades)


def lattice(n, decades=8):
    return with_wide_weights(ig.Graph.Lattice([round(n**0.5)] * 2, circular=False), decades)


def clustering(k):
    return partial(igs.spectral_clustering, k=k, progress=False)


BISECT = partial(igs.bisect, progress=False)
TIGHT_SPECTRA = {
    "fan, k = 4": (fan, clustering(4), 10_000),
    "fan, bisect": (fan, BISECT, 10_000),
    "tree, 8 decades, bisect": (tree, BISECT, 10_000),
    "lattice, 8 decades, bisect": (lattice, BISECT, 10_000),
    "roads, k = 20": (partial(mesh, kept=0.45), clustering(20), 100_000),
}


def eigensolver():
    rows = {}
    for name, (build, call, n) in TIGHT_SPECTRA.items():
        (small, first), (large, second) = (
            timed(partial(call, build(size)), ENOUGH_SECONDS) for size in (n, 10 * n)
        )
        rows[name] = {"n": n, "seconds": small, "at 10 n": large, "growth": large / small}
        rows[name]["converged"] = first.embedding.converged and second.embedding.converged
    print_table("Leading eigenvalues that all but tie", rows)


def epsilon():
    n, rows = 100_000, {}
    samples = {
        "moons": make_moons(n, noise=0.05, random_state=0),
        "rings": make_circles(n, noise=0.05, factor=0.5, random_state=0),
        "blobs": blobs([n // 2, n // 4, n // 4], 8),
        "dense and diffuse": make_blobs(
            n, centers=[[0, 0], [20, 0]], cluster_std=[0.5, 2.5], random_state=0
        ),
    }
    for name, (points, truth) in samples.items():
        seconds, graph = timed(partial(igs.epsilon_graph, points), ENOUGH_SECONDS)
        partition = clustering(truth.max() + 1)(graph)
        rows[name] = {"edges": graph.ecount(), "seconds": seconds}
        rows[name]["unassigned"] = partition.unassigned.size / n
        assigned = partition.labels < partition.k
        rows[name]["ari of the rest"] = adjusted_rand_score(
            truth[assigned], partition.labels[assigned]
        )
    print_table(f"Automatic epsilon on {n:,} points", rows)


def curved_clusters(n, dimensions=30, seed=0):
    """Ten curved sheets of six dimensions each, as measured data tends to be."""
    rng = np.random.default_rng(seed)
    sheets = np.tanh(rng.normal(size=(n, 6)) @ rng.normal(size=(6, dimensions)))
    return sheets + 3 * rng.normal(size=(10, dimensions))[rng.integers(10, size=n)]


def noise(n, dimensions=30, seed=0):
    """The worst case for any index."""
    return np.random.default_rng(seed).normal(size=(n, dimensions))


def recall(points, metric="euclidean", count=10, sample=1000):
    """The share of true neighbours found, for points that the search was not tuned on."""
    rows = np.random.default_rng(99).permutation(len(points))[:sample]
    with start_run() as run:
        cloud = PointCloud(points, metric, run)
        found, true = cloud.nearly_nearest(count)[0][rows], cloud.nearest(count, rows)[0]
    return (found[:, :, None] == true[:, None]).any(axis=1).mean()


def neighbours():
    rows = {}
    for name, build in {"curved clusters": curved_clusters, "noise": noise}.items():
        for n in (20_000, 100_000):
            points = build(n)
            rows[f"{name}, {n:,}"] = {
                "seconds": timed(partial(igs.knn_graph, points), ENOUGH_SECONDS)[0],
                "exact": timed(partial(igs.knn_graph, points, exact=True), ENOUGH_SECONDS)[0],
                "recall": recall(points),
            }
    print_table("Ten neighbours in 30 dimensions", rows)


def many_clusters():
    random.seed(0)
    graph = ig.Graph.Erdos_Renyi(20_000, m=200_000)
    few, many = (timed(partial(clustering(k), graph), ENOUGH_SECONDS)[0] for k in (50, 500))
    row = {"k = 50": few, "k = 500": many, "growth": many / few}
    print_table("Seconds on a random graph", {"20,000 vertices": row})


PARTS = {
    "eigensolver": eigensolver,
    "epsilon": epsilon,
    "neighbours": neighbours,
    "k": many_clusters,
}


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("parts", nargs="*", metavar="PART", help=f"any of {', '.join(PARTS)}")
    print_machine()
    igs.spectral_clustering(fan(5000), 4, progress=False)  # Load the kernels.
    for part in parser.parse_args().parts or PARTS:
        PARTS[part]()


if __name__ == "__main__":
    main()
