"""Independent answers that several test modules compare with."""

import igraph as ig
import numpy as np
from sklearn.metrics import adjusted_rand_score

from .strategies import weights_of

DEFAULT_METHODS = [
    "find-communities",
    "spectral",
    "spectral+refine",
    "spectral+refine-any-k",
    "leiden",
    "igraph-leiden",
    "igraph-leiden-k",
    "louvain",
]


def dense_adjacency(graph, symmetric=False):
    matrix = np.zeros((graph.vcount(), graph.vcount()))
    weights = weights_of(graph) or [1] * graph.ecount()
    for (source, target), weight in zip(graph.get_edgelist(), weights, strict=True):
        matrix[source, target] += weight
    return matrix + matrix.T if symmetric or not graph.is_directed() else matrix


def ari(truth, found):
    return adjusted_rand_score(
        truth, found.membership if isinstance(found, ig.Clustering) else found
    )


def misclassified(truth, labels):
    """Count the errors of a two-way split. An unassigned vertex is always one."""
    side = np.unique(truth, return_inverse=True)[1]
    return min(np.sum(labels != side), np.sum(labels != 1 - side))


def groups(partition):
    return {frozenset(cluster) for cluster in partition}
