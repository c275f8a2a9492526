"""Graphs of every family that users bring, each with several values of k.

Known classes, where there are any, are in vs["label"].
"""

from functools import partial

import igraph as ig
import numpy as np
from scipy.spatial import Delaunay
from sklearn.datasets import load_digits, make_blobs, make_circles, make_moons
from sklearn.metrics.pairwise import rbf_kernel

import igraph_spectral as igs

from . import datasets


def mesh(n, kept, seed=0):
    """A Delaunay triangulation with only a share of its edges: like a road network."""
    rng = np.random.default_rng(seed)
    points = rng.random((n, 2))
    triangles = Delaunay(points).simplices
    edges = np.unique(np.sort(triangles[:, [0, 1, 1, 2, 2, 0]].reshape(-1, 2)), axis=0)
    graph = ig.Graph(n, edges[rng.random(len(edges)) < kept].tolist())
    graph.vs["x"], graph.vs["y"] = points.T.tolist()
    return graph.connected_components().giant()


def unequal_blocks(sizes, seed=0):
    """Each vertex has 12 neighbours in its block, and about one outside."""
    sizes = np.array(sizes)
    probabilities = np.full((sizes.size, sizes.size), 1 / sizes.sum())
    np.fill_diagonal(probabilities, 12 / (sizes - 1))
    return datasets.block_graph(sizes, probabilities, seed)


def blobs(sizes, apart, seed=0):
    """Points around the corners of a triangle whose sides are `apart` standard deviations."""
    corners = apart * np.array([[0, 0], [1, 0], [0.5, 0.75**0.5]])
    return make_blobs(sizes, centers=corners, random_state=seed)


def neighbours(sample, count=10):
    graph = igs.knn_graph(sample[0], count)
    graph.vs["label"] = sample[1].tolist()
    return graph


def weighted(matrix, labels):
    graph = ig.Graph.Weighted_Adjacency(np.triu(matrix), mode="upper", loops="twice")
    graph.vs["label"] = labels.tolist()
    return graph


def kernel(sample, gamma):
    return weighted(rbf_kernel(sample[0], gamma=gamma), sample[1])


def flow_table(places=300, regions=6, seed=0):
    """Trips fall with distance and rise with population, and most stay where they start."""
    rng = np.random.default_rng(seed)
    region = np.arange(places) % regions
    spots = 10 * rng.random((regions, 2))[region] + rng.normal(0, 0.6, (places, 2))
    people = rng.lognormal(0, 1, places)
    distances = np.linalg.norm(spots[:, None] - spots, axis=2)
    trips = rng.poisson(20 * np.outer(people, people) / (0.3 + distances) ** 2).astype(float)
    np.fill_diagonal(trips, 4 * trips.sum(axis=1))
    return weighted(trips, region)


def planted(*shape, sigma=0.0, seed=0, **options):
    graph = igs.largest_component(igs.planted_partition(*shape, seed=seed, **options))
    graph.vs["label"] = graph.vs["block"]
    if sigma:
        graph.es["weight"] = (
            np.random.default_rng(seed).lognormal(0, sigma, graph.ecount()).tolist()
        )
    return graph


def as_read(name):
    """With its weights, loops and parallel edges, undirected; the largest component."""
    return datasets.raw_graph(name, directed=False).connected_components().giant()


def stray_share(graph, labels):
    """The share of the vertices outside the largest connected piece of their cluster."""
    ends = np.array(graph.get_edgelist())
    inside = ig.Graph(graph.vcount(), ends[labels[ends[:, 0]] == labels[ends[:, 1]]].tolist())
    pieces = np.array(inside.connected_components().membership)
    largest = np.zeros(labels.max() + 1)
    np.maximum.at(largest, labels, np.bincount(pieces)[pieces])
    return 1 - largest.sum() / graph.vcount()


def _simple(name, *ks):
    return name, (partial(datasets.simple_graph, name), ks)


FAMILIES = {
    "social": dict(
        [
            _simple("football", 4, 12),
            _simple("polblogs", 2, 6),
            _simple("email_eu_core", 8, 42),
            _simple("wiki_vote", 4, 20),
            _simple("facebook_pages", 4, 20, 60),
            _simple("astro_ph", 5, 30),
            ("planted", (partial(planted, 10_000, 8, mean_degree=6, mixing=0.4), (4, 8))),
            ("unequal blocks", (partial(unequal_blocks, [2000, 100, 100, 100]), (4,))),
        ]
    ),
    "citation": dict(
        [
            _simple("cora", 7, 30),
            _simple("citeseer", 6, 30),
            _simple("pubmed", 3, 20),
            _simple("cora_full", 10, 70),
            _simple("journal_citations", 10, 50),
        ]
    ),
    "infrastructure": dict(
        [
            _simple("power_grid", 2, 10, 50),
            _simple("europe_grid", 2, 10, 50, 250),
            _simple("as_22july06", 5, 30),
            _simple("openflights", 10, 50),
        ]
    ),
    "mesh": {
        "thinned mesh": (partial(mesh, 20_000, 0.45), (2, 8, 40)),
        "full mesh": (partial(mesh, 10_000, 1.0), (3, 20)),
        "lattice": (partial(ig.Graph.Lattice, [120, 50], circular=False), (2, 12)),
    },
    "neighbour graph": {
        "digits": (lambda: neighbours(load_digits(return_X_y=True)), (4, 10, 25)),
        "moons": (lambda: neighbours(make_moons(2000, noise=0.1, random_state=0)), (2, 6)),
        "unequal blobs": (lambda: neighbours(blobs([1000, 50, 50], 6)), (3,)),
    },
    "kernel matrix": {
        "circles": (
            lambda: kernel(make_circles(600, noise=0.04, factor=0.4, random_state=0), 40),
            (2,),
        ),
        "digit kernel": (
            lambda: kernel([x[::3] for x in load_digits(return_X_y=True)], 0.004),
            (5, 10),
        ),
    },
    "flow table": {
        "trips": (flow_table, (3, 6)),
        "lognormal": (partial(planted, 4000, 4, mean_degree=8, mixing=0.1, sigma=2), (4,)),
        "us_airports": (partial(as_read, "us_airports"), (4, 15)),
        "enron_weighted": (partial(as_read, "enron_weighted"), (5, 30)),
    },
}
