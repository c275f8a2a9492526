"""Each objective as a number to raise, computed from dense matrices and igraph alone."""

import numpy as np
from scipy.special import xlogy

from tests.answers import dense_adjacency
from tests.strategies import weights_of

OBJECTIVES = ["modularity", "ncut", "sbm", "dcsbm"]


def score(graph, labels, objective, resolution=1.0):
    labels = np.unique(labels, return_inverse=True)[1]
    if objective == "modularity":
        return graph.modularity(labels.tolist(), weights_of(graph), resolution)
    members, matrix = np.eye(labels.max() + 1)[labels], dense_adjacency(graph, symmetric=True)
    if objective == "sbm":
        pairs = np.outer(members.sum(axis=0), members.sum(axis=0))
        density = members.T @ (matrix > 0) @ members / pairs
        return (pairs * (xlogy(density, density) + xlogy(1 - density, 1 - density))).sum() / 2
    blocks = members.T @ matrix @ members
    volumes = blocks.sum(axis=1)
    if objective == "ncut":
        return (1 - blocks.diagonal()[volumes > 0] / volumes[volumes > 0]).sum()
    return xlogy(blocks, blocks).sum() / 2 - xlogy(volumes, volumes).sum()


def goodness(graph, labels, objective, resolution=1.0):
    return score(graph, labels, objective, resolution) * (-1 if objective == "ncut" else 1)
