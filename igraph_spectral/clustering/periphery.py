"""Label the vertices that were not clustered, from their neighbours."""

import numpy as np

from ..graphs.labels import UNASSIGNED
from ..linalg.csr import Csr
from ..runtime.arrays import Floats, Indices, Labels, Offsets
from ..runtime.compilation import kernel


def label_periphery(matrix: Csr, labels: Labels) -> None:
    """Spread labels outward in waves, in place; each vertex takes the one it has most weight to."""
    waiting = labels == UNASSIGNED
    if waiting.any():
        wave, queue = waiting * np.int32(matrix.n), np.empty(np.count_nonzero(waiting), np.int32)
        _spread(*matrix, labels, wave, queue, np.zeros(labels.max() + 1))


@kernel
def _spread(
    indptr: Offsets,
    indices: Indices,
    data: Floats,
    labels: Labels,
    wave: Indices,
    queue: Indices,
    votes: Floats,
) -> None:
    unreached, head, tail = wave.size, 0, 0
    for vertex in range(wave.size):
        for entry in range(indptr[vertex], indptr[vertex + 1] if wave[vertex] else 0):
            if wave[indices[entry]] == 0:
                wave[vertex], queue[tail] = 1, vertex
                tail += 1
                break
    while head < tail:
        vertex, best = queue[head], UNASSIGNED
        head += 1
        for entry in range(indptr[vertex], indptr[vertex + 1]):
            neighbour = indices[entry]
            if wave[neighbour] == unreached:
                wave[neighbour], queue[tail] = wave[vertex] + 1, neighbour
                tail += 1
            elif wave[neighbour] < wave[vertex]:
                votes[labels[neighbour]] += data[entry]
                if best == UNASSIGNED or votes[labels[neighbour]] > votes[best]:
                    best = labels[neighbour]
        labels[vertex] = best
        for entry in range(indptr[vertex], indptr[vertex + 1]):
            votes[labels[indices[entry]]] = 0
