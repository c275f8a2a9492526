"""Cluster a core, and label the rest of the graph from it."""

import numpy as np

from ..graphs.matrices import canonical_copy, to_scipy
from ..graphs.network import MatrixNetwork, Network
from ..linalg.components import find_components
from ..partition import UNASSIGNED
from ..runtime.arrays import Floats, Indices, Offsets
from ..runtime.compilation import kernel
from .spectrum import major_components


def split_off_core(network: Network, min_core: int, k: int) -> tuple[Offsets, Network]:
    """Return the vertices of the core and their network.

    A major component that has no such core stays in whole, or it could get no label.
    """
    coreness = np.array(network.graph.coreness())
    if coreness.max() < min_core:
        raise ValueError(
            f"min_core={min_core} leaves no vertices: the deepest core is {coreness.max()}"
        )
    components = find_components(network.symmetric)
    coreless = np.zeros(components.sizes.size, bool)
    coreless[major_components(network, components, k)] = True
    coreless &= components.reduce(np.maximum, coreness) < min_core
    vertices = np.flatnonzero((coreness >= min_core) | components.spread(coreless))
    core = canonical_copy(to_scipy(network.symmetric)[vertices][:, vertices])
    if vertices.size < k or not core.data.size:
        raise ValueError(
            f"min_core={min_core} leaves {vertices.size} vertices and {core.data.size // 2} edges, "
            f"too few for k={k}; lower one of them"
        )
    return vertices, MatrixNetwork(core, directed=False)


def label_periphery(network: Network, core: Offsets, core_labels: Offsets) -> Offsets:
    """Spread labels outward in waves; each vertex takes the one it has most weight to."""
    labels = np.full(network.n, UNASSIGNED)
    labels[core] = core_labels
    wave = np.where(labels == UNASSIGNED, network.n, 0)
    queue = np.argsort(wave, kind="stable")
    votes = np.zeros(core_labels.max() + 1)
    _spread(*network.symmetric, labels, wave, queue, np.count_nonzero(wave == 0), votes)
    return labels


@kernel
def _spread(
    indptr: Offsets,
    indices: Indices,
    data: Floats,
    labels: Offsets,
    wave: Offsets,
    queue: Offsets,
    tail: int,
    votes: Floats,
) -> None:
    head = 0
    while head < tail:
        vertex = queue[head]
        head += 1
        best = UNASSIGNED
        for entry in range(indptr[vertex], indptr[vertex + 1]):
            neighbour = indices[entry]
            if wave[neighbour] == wave.size:
                wave[neighbour], queue[tail] = wave[vertex] + 1, neighbour
                tail += 1
            elif wave[neighbour] < wave[vertex]:
                votes[labels[neighbour]] += data[entry]
                if best == UNASSIGNED or votes[labels[neighbour]] > votes[best]:
                    best = labels[neighbour]
        if best != UNASSIGNED:
            labels[vertex] = best
            for entry in range(indptr[vertex], indptr[vertex + 1]):
                votes[labels[indices[entry]]] = 0
