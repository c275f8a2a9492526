"""Time the public functions: beside igraph or scikit-learn where they have a counterpart.

Run as ``python -m benchmarks.features``.
"""

import warnings
from functools import partial

import igraph as ig
import numpy as np
from sklearn.cluster import SpectralClustering
from sklearn.datasets import load_digits, make_moons
from sklearn.metrics import adjusted_rand_score

import igraph_spectral as igs

from .timing import print_machine, print_table, timed

K = 20
METHODS = [
    "regularized",
    "perturbed",
    "symmetric",
    "random_walk",
    "adjacency",
    "score",
    "score_plus",
    "bethe_hessian",
]


def seconds(call):
    call()
    return timed(call, enough=3)[0]


def beside_igraph(graph):
    blocks, vertices = graph.vs["block"], range(graph.vcount())

    def core():
        return graph.induced_subgraph([v for v, c in enumerate(graph.coreness()) if c >= 5])

    def components():
        found = graph.connected_components("weak")
        sizes, membership = found.sizes(), found.membership
        return graph.induced_subgraph([v for v in vertices if sizes[membership[v]] >= 10])

    pairs = {
        "adjacency": (partial(igs.adjacency, graph), graph.get_adjacency_sparse),
        "modularity": (partial(igs.modularity, graph, blocks), partial(graph.modularity, blocks)),
        "k_core": (partial(igs.k_core, graph, 5), core),
        "largest_component": (
            partial(igs.largest_component, graph),
            lambda: graph.connected_components("weak").giant(),
        ),
        "filter_components": (partial(igs.filter_components, graph, 10), components),
    }
    times = {name: tuple(map(seconds, pair)) for name, pair in pairs.items()}
    return {
        name: {"ours s": a, "igraph s": b, "ours / igraph": a / b} for name, (a, b) in times.items()
    }


def beside_scikit_learn(points, truth, k, neighbours):
    models = {
        "ours": igs.SpectralCommunities(k, n_neighbors=neighbours),
        "sklearn": SpectralClustering(
            k, affinity="nearest_neighbors", n_neighbors=neighbours, random_state=0
        ),
    }
    calls = {name: partial(model.fit_predict, points) for name, model in models.items()}
    calls["ours by graph"] = lambda: (
        igs.spectral_clustering(igs.knn_graph(points, neighbours), k).labels
    )
    return {
        name: {"seconds": seconds(call), "ARI": adjusted_rand_score(truth, call())}
        for name, call in calls.items()
    }


def other_calls(graph):
    weighted, matrix = graph.copy(), igs.adjacency(graph)
    weighted.es["weight"] = np.random.default_rng(0).lognormal(size=graph.ecount()).tolist()
    inputs = {
        "matrix": matrix,
        "weighted": weighted,
        "directed": graph.as_directed("random"),
        "path of 100,000": ig.Graph.Ring(100_000, circular=False),
        "star of 100,000": ig.Graph.Star(100_000),
        "grid 316 x 316": ig.Graph.Lattice([316, 316], circular=False),
        "3,000 components": ig.Graph.Famous("Zachary") * 3000,
    }
    calls = {name: partial(igs.spectral_clustering, graph, K, method=name) for name in METHODS}
    calls |= {name: partial(igs.spectral_clustering, given, K) for name, given in inputs.items()}
    calls |= {
        "k = 500, planted": partial(
            igs.spectral_clustering, igs.planted_partition(100_000, 500), 500
        ),
        "estimate_k": partial(igs.estimate_k, graph),
        "find_communities": partial(igs.find_communities, graph, K),
        "co_cluster": partial(igs.co_cluster, inputs["directed"], K),
        "bisect": partial(igs.bisect, graph),
        "bisect, minimize": partial(igs.bisect, graph, solver="minimize"),
        "eigenvector_cuts": partial(igs.eigenvector_cuts, graph, K),
        "scores": partial(igs.scores, graph, "block"),
        "describe": partial(igs.describe, graph),
    }
    return {name: {"seconds": seconds(call)} for name, call in calls.items()}


def main():
    warnings.simplefilter("ignore", UserWarning)  # Both libraries remark on disconnected graphs.
    graph = igs.planted_partition(100_000, K, mixing=0.4, seed=1)
    print_machine()
    print_table("a planted graph of 1M edges", beside_igraph(graph))
    print_table(
        "100,000 moon points",
        beside_scikit_learn(*make_moons(100_000, noise=0.05, random_state=0), 2, 15),
    )
    print_table("digits", beside_scikit_learn(*load_digits(return_X_y=True), 10, 10))
    print_table(f"k = {K}, on the planted graph unless named", other_calls(graph))


if __name__ == "__main__":
    main()
