"""Connected components, each in breadth-first order."""

from typing import NamedTuple

import numpy as np

from ..runtime.arrays import Indices, Offsets
from ..runtime.compilation import uncounted_kernel
from .csr import Csr, prefetch_row


class Components(NamedTuple):
    """Component c is `order[bounds[c]:bounds[c + 1]]`.

    Breadth-first order keeps neighbours close in memory.
    """

    order: Indices
    bounds: Offsets

    @property
    def sizes(self) -> Offsets:
        """The number of vertices in each component."""
        return np.diff(self.bounds)

    def vertices(self, component: int) -> Indices:
        """Return the vertices of one component."""
        return self.order[self.bounds[component] : self.bounds[component + 1]]

    def reduce(self, operation: np.ufunc, values: np.ndarray) -> np.ndarray:
        """Reduce one value per vertex to one per component."""
        return operation.reduceat(values[self.order], self.bounds[:-1])

    def spread(self, values: np.ndarray) -> np.ndarray:
        """Give each vertex its component's value."""
        per_vertex = np.empty(self.order.size, values.dtype)
        per_vertex[self.order] = np.repeat(values, self.sizes)
        return per_vertex


def find_components(matrix: Csr) -> Components:
    """Find the components of a symmetric matrix, in the order of their first vertices."""
    order, bounds = np.empty(matrix.n + 1, np.int32), np.zeros(matrix.n + 1, np.int64)
    count = _search(matrix.indptr, matrix.indices, np.ones(matrix.n, np.uint8), order, bounds)
    return Components(order[:-1], bounds[: count + 1].copy())


@uncounted_kernel
def _search(
    indptr: Offsets, indices: Indices, unseen: np.ndarray, order: Indices, bounds: Offsets
) -> int:
    n, count, tail = unseen.size, 0, 0
    for root in range(n):
        if not unseen[root]:
            continue
        head, unseen[root], order[tail] = tail, 0, root
        tail += 1
        while head < tail < n:
            prefetch_row(indptr, indices, order, head, tail)
            vertex = order[head]
            head += 1
            for entry in range(np.uint64(indptr[vertex]), np.uint64(indptr[vertex + 1])):
                # Always write, and advance only for a new vertex: a branch would mispredict.
                neighbour = np.uint32(indices[entry])
                order[tail] = neighbour
                tail += int(unseen[neighbour])
                unseen[neighbour] = 0
        count += 1
        bounds[count] = tail
    return count
