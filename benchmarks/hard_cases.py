"""Graphs whose right answer is known, and on which a model of sparse counts goes wrong.

Each generator takes a seed last, and puts the answer into vs["label"]: None where any will do.
"""

import random
from collections.abc import Callable
from functools import partial
from typing import NamedTuple

import igraph as ig
import numpy as np
from sklearn.datasets import load_digits, load_iris, make_blobs, make_moons
from sklearn.decomposition import PCA
from sklearn.metrics import adjusted_rand_score
from sklearn.metrics.pairwise import cosine_similarity

import igraph_spectral as igs

from . import corpus, datasets, families, rare_types


class Case(NamedTuple):
    make: Callable[[int], ig.Graph]
    least_ari: float = -1.0
    clusters: range | None = None
    k: int | None = None  # What the method is told.

    def holds(self, graph, labels):
        count = np.unique(labels).size
        return ari(graph, labels) >= self.least_ari and count in (self.clusters or [count])


def ari(graph, labels):
    truth = graph.vs["label"]
    known = [vertex for vertex, label in enumerate(truth) if label is not None]
    return adjusted_rand_score([truth[vertex] for vertex in known], np.asarray(labels)[known])


def exactly(count):
    return range(count, count + 1)


def labelled(graph, labels):
    graph.vs["label"] = list(labels)
    return graph


def without_loops(matrix, labels):
    return families.weighted(matrix - np.diag(np.diag(matrix)), labels)


def dense_weights(blocks, size, seed):
    """A complete graph, with weights of N(12, 1) inside and N(10, 1) between."""
    labels = np.arange(blocks * size) // size
    noise = np.random.default_rng(seed).normal(size=(labels.size, labels.size))
    return without_loops(10 + 2 * np.equal.outer(labels, labels) + noise, labels)


def dense_edges(blocks, size, seed):
    return datasets.block_graph([size] * blocks, 0.8 + 0.2 * np.eye(blocks), seed)


def correlations(series, sectors, seed, days=1000):
    """Sample correlations of about 0.6 inside a sector, and 0.5 between."""
    rng, labels = np.random.default_rng(seed), np.arange(series) % sectors
    market, of_sectors, own = (rng.normal(size=(count, days)) for count in (1, sectors, series))
    returns = 0.5**0.5 * market + 0.1**0.5 * of_sectors[labels] + 0.4**0.5 * own
    return without_loops(np.corrcoef(returns), labels)


def cosines(load, step, seed):
    points, labels = (values[seed % step :: step] for values in load(return_X_y=True))
    return without_loops(cosine_similarity(points), labels)


def five_blocks(size, seed):
    """Each vertex has about 8 neighbours inside, and 2 outside."""
    inside, between = 8 / size, 2 / (4 * size)
    return datasets.block_graph([size] * 5, between + (inside - between) * np.eye(5), seed)


def under_hubs(size, hubs, seed):
    graph, n = five_blocks(size, seed), 5 * size
    graph.add_vertices(hubs)
    graph.add_edges([(hub, vertex) for hub in range(n, n + hubs) for vertex in range(hub)])
    return graph


def beside_noise(n, bridges, seed):
    blocks = five_blocks(200, seed)
    noise = ig.Graph.Erdos_Renyi(n, m=5 * n).connected_components().giant()
    graph = blocks + labelled(noise, [5] * noise.vcount()) + [(0, 1000)] * bridges
    return graph.subgraph(graph.vs.select(_degree_gt=0))


def stars(count, leaves, extra_edges, seed):
    size = leaves + 1
    graph = ig.Graph.Star(size) * count + [
        (hub * size, (hub + 1) * size) for hub in range(count - 1)
    ]
    ends = np.random.default_rng(seed).choice(count * size, (extra_edges, 2), replace=False)
    graph.add_edges(ends.tolist())
    return labelled(graph, (np.arange(count * size) // size).tolist())


def far_blobs(n, dimensions, seed):
    centres = 30 * np.outer(range(5), np.eye(dimensions)[0])
    return families.neighbours(make_blobs(n, centers=centres, random_state=seed))


def cloud(n, dimensions, seed, neighbours=10, kernel=None):
    points = np.random.default_rng(seed).normal(size=(n, dimensions))
    return labelled(igs.knn_graph(points, neighbours, kernel=kernel), [0] * n)


def joined_cloud(join, n, dimensions, seed):
    points = np.random.default_rng(seed).normal(size=(n, dimensions))
    return igs.largest_component(labelled(join(points), [0] * n))


def as_scanpy(points):
    return igs.to_graph(rare_types.connectivities(points))


def rare_blob(seed):
    """One point in fifty lies apart from a large cloud, near enough to share edges with it."""
    points = np.random.default_rng(seed).normal(size=(1500, 20))
    points[:30, 0] += 6
    return labelled(as_scanpy(points), [1] * 30 + [0] * 1470)


def projected_digits(dimensions, seed):
    points, labels = load_digits(return_X_y=True)
    return labelled(as_scanpy(PCA(dimensions, random_state=0).fit_transform(points)), labels)


def moons(n, noise, seed):
    return families.neighbours(make_moons(n, noise=noise, random_state=seed))


def ring_of_cliques(count, size, seed):
    n = count * size
    graph = ig.Graph.Full(size) * count + [(v, (v + size + 1) % n) for v in range(0, n, size)]
    return labelled(graph, (np.arange(n) // size).tolist())


def noise(model, n, degree, weights, seed):
    random.seed(seed)
    graph, rng = NOISE_MODELS[model](n, degree), np.random.default_rng(seed)
    if weights != "unweighted":
        graph.es["weight"] = NOISE_WEIGHTS[weights](rng, graph.ecount()).tolist()
    return labelled(graph, [0] * graph.vcount())


NOISE_MODELS = {
    "Erdős–Rényi": lambda n, degree: ig.Graph.Erdos_Renyi(n, m=n * degree // 2),
    "Barabási–Albert": lambda n, degree: ig.Graph.Barabasi(n, degree // 2),
    "power-law degrees": lambda n, degree: igs.planted_partition(
        n, 1, mean_degree=degree, seed=random.randrange(10**6)
    ),
    "complete": lambda n, degree: ig.Graph.Full(min(n, 15 * degree)),
}
NOISE_WEIGHTS = {
    "unweighted": None,
    "uniform": lambda rng, edges: rng.random(edges),
    "exponential": lambda rng, edges: rng.exponential(1, edges),
    "lognormal": lambda rng, edges: rng.lognormal(0, 2, edges),
}

GENERATED = {
    "dense weights": Case(partial(dense_weights, 4, 50), 0.995),
    "dense weights, told k": Case(partial(dense_weights, 4, 50), 0.995, k=4),
    "dense weights, 7 × 90": Case(partial(dense_weights, 7, 90), 0.995),
    "dense edges": Case(partial(dense_edges, 4, 50), 0.995),
    "dense edges, told k": Case(partial(dense_edges, 4, 50), 0.995, k=4),
    "dense edges, 3 × 200": Case(partial(dense_edges, 3, 200), 0.995),
    "correlations": Case(partial(correlations, 100, 5), 0.995),
    "correlations, 400 in 10": Case(partial(correlations, 400, 10), 0.995),
    "cosines of iris": Case(partial(cosines, load_iris, 1), 0.5, range(2, 7)),
    "cosines of digits": Case(partial(cosines, load_digits, 3), 0.2, range(3, 30)),
    "10 hubs": Case(partial(under_hubs, 200, 10), 0.96),
    "15 hubs": Case(partial(under_hubs, 200, 15), 0.96),
    "15 hubs, told k": Case(partial(under_hubs, 200, 15), 0.96, k=5),
    "20 hubs, ten times the size": Case(partial(under_hubs, 2000, 20), 0.96),
    "beside noise": Case(partial(beside_noise, 5000, 0), 0.98, exactly(6)),
    "joined to noise": Case(partial(beside_noise, 5000, 1), 0.98, exactly(6)),
    "beside more noise": Case(partial(beside_noise, 20_000, 0), 0.98, exactly(6)),
    "joined to more noise": Case(partial(beside_noise, 20_000, 1), 0.98, exactly(6)),
    "ten stars": Case(partial(stars, 10, 20, 0), 0.995),
    "ten stars and an edge": Case(partial(stars, 10, 20, 1), 0.97, exactly(10)),
    "forty stars": Case(partial(stars, 40, 50, 0), 0.995),
    "blobs, 1000 × 5": Case(partial(far_blobs, 1000, 5), 0.995),
    "blobs, 1500 × 2": Case(partial(far_blobs, 1500, 2), 0.995),
    "blobs, 2000 × 10": Case(partial(far_blobs, 2000, 10), 0.995),
    "blobs, 3000 × 30": Case(partial(far_blobs, 3000, 30), 0.995),
    "blobs, 10000 × 5": Case(partial(far_blobs, 10_000, 5), 0.995),
    "cloud, 1000 × 50": Case(partial(cloud, 1000, 50), clusters=exactly(1)),
    "cloud, 3000 × 30": Case(partial(cloud, 3000, 30), clusters=exactly(1)),
    "cloud, 3000 × 10": Case(partial(cloud, 3000, 10), clusters=exactly(1)),
    "cloud, 2000 × 2": Case(partial(cloud, 2000, 2), clusters=exactly(1)),
    "cloud, 500 × 5": Case(partial(cloud, 500, 5), clusters=exactly(1)),
    "cloud, 10000 × 4": Case(partial(cloud, 10_000, 4), clusters=exactly(1)),
    "cloud, weighted": Case(
        partial(cloud, 2000, 20, neighbours=15, kernel="local"), clusters=exactly(1)
    ),
    "cloud, scanpy's graph": Case(partial(joined_cloud, as_scanpy, 600, 50), clusters=exactly(1)),
    "cloud, one radius": Case(
        partial(joined_cloud, igs.epsilon_graph, 600, 2), clusters=exactly(1)
    ),
    "cloud, 2000 × 100": Case(partial(joined_cloud, as_scanpy, 2000, 100), clusters=exactly(1)),
    "digits in 5 dimensions": Case(partial(projected_digits, 5), 0.5),
    "rare blob": Case(rare_blob, 0.8, exactly(2)),
    "moons": Case(partial(moons, 1500, 0.06), 0.3, range(2, 7)),
    "noisier moons": Case(partial(moons, 1000, 0.1), 0.3, range(2, 7)),
    "ring of cliques": Case(partial(ring_of_cliques, 1000, 10), 0.995),
    "ring of cliques, told k": Case(partial(ring_of_cliques, 1000, 10), 0.995, k=1000),
    "ring of small cliques": Case(partial(ring_of_cliques, 200, 5), 0.995),
}


def sample_file(name, seed):
    """One of the data folder's small inputs, in which a vertex gN_... belongs to group N."""
    graph = igs.read_graph(datasets.data_folder() / "inputs" / f"{name}.csv")
    groups = [vertex.split("_")[0] for vertex in graph.vs["name"]]
    return labelled(graph, [group if group[1:].isdigit() else None for group in groups])


def real(name, seed):
    return corpus.labelled_graph(name)


def united_nations(seed):
    """The General Assembly of 1975, with some members of the two blocs labelled."""
    graph = corpus.labelled_graph("un_1975")
    return labelled(graph, map(BLOCS.get, graph.vs["name"]))


BLOCS = dict.fromkeys(
    ["United States", "United Kingdom", "France", "Italy", "Canada", "Netherlands"], "West"
) | dict.fromkeys(["Russia", "Poland", "Hungary", "Bulgaria", "Czechoslovakia"], "Soviet")
FROM_DATA = {
    "cooccurrence": Case(partial(sample_file, "cooccurrence"), 0.9, exactly(4)),
    "two_hubs": Case(partial(sample_file, "two_hubs"), 0.75, exactly(6)),
    "letters": Case(partial(sample_file, "letters"), 0.8, exactly(4)),
    "star_chain": Case(partial(sample_file, "star_chain"), 0.995),
    "counts": Case(partial(sample_file, "counts"), 0.9, exactly(2)),
    "un_1975": Case(united_nations, 0.995),
    "cell_lines": Case(partial(real, "cell_lines"), 0.5, range(2, 5)),
    "satimage": Case(partial(real, "satimage"), 0.35, range(4, 20)),
    "baron_mouse, told k": Case(partial(real, "baron_mouse"), 0.75, k=13),
    "bladder, told k": Case(partial(real, "bladder"), 0.75, k=16),
    "coauthor_cs": Case(partial(real, "coauthor_cs"), 0.46),
}
