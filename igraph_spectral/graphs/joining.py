"""Several layers as one igraph graph, for the functions that work on a graph and not its arrays."""

import igraph as ig
import numpy as np

from .layers import UnionNetwork

LAYER = "layer"


def joined_graph(union: UnionNetwork) -> ig.Graph:
    """Return a new graph, with each edge's layer in ``es["layer"]`` and its weight as it was given.

    Edges of weight 0, and the edges' other attributes, are left out.
    """
    if all(part.graph_weights is None for part in union.parts):
        return union.graph_with(None)
    # The union's own weights are in units of each layer's mean.
    return union.graph_with(np.concatenate([part.signed_weights for part in union.parts]))
