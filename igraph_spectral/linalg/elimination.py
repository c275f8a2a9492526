"""An order of elimination for a sparse symmetric matrix, and its cost before any is paid.

Trees, roads and meshes fill in little. An expander fills in completely, and even ordering it takes
quadratic time, so a cheap bound comes first, then the order, and then an exact count.
"""

from functools import cached_property
from typing import Any

import numpy as np
import scipy.sparse as sp

from ..runtime.arrays import Indices, Offsets
from ..runtime.compilation import uncounted_kernel
from .ldl import EliminationTree, elimination_tree
from .operator import Operator, Pattern

WITHOUT_PIVOTING: dict[str, Any] = {
    "diag_pivot_thresh": 0,
    "options": {"SymmetricMode": True, "Equil": False},
    "panel_size": 1,  # Wider panels suit dense factors, and slow sparse ones.
    "relax": 1,  # No padding with zeros.
}

# Entries of the factor per entry of the matrix. A plane mesh needs under 10; more admits larger
# solids, for more memory.
_MOST_FILL = 100
# A hub has this many times √n neighbours. Hubs go last, since minimum degree takes time in the
# square of a degree. A lower bar makes the dense corner of the factor larger.
_HUB = 3
_UNSEEN, _SKIPPED = -1, -2
_SEPARATOR_SHARE = 0.4  # Of the widest level of a search. Roads need less, and solids more.


class Elimination:
    """Orders the rows of an operator so that its factor stays sparse."""

    def __init__(self, operator: Operator, pattern: Pattern) -> None:
        self.operator, self._pattern = operator, pattern
        # SuperLU counts in 32 bits.
        self._most_entries = min(_MOST_FILL * (operator.entries + operator.n), 2**30)
        self._is_hub = np.diff(pattern[0]) > _HUB * np.sqrt(operator.n)

    @cached_property
    def likely_work(self) -> float:
        """Multiplications to factorize the dense corner; infinite if that would be too large."""
        largest, hubs = np.sqrt(self._most_entries) / 3, np.count_nonzero(self._is_hub)
        if hubs == self.operator.n or self.operator.entries > self._most_entries:
            return np.inf
        limit = int((largest - hubs) / _SEPARATOR_SHARE)
        places = np.where(self._is_hub, _SKIPPED, _UNSEEN).astype(np.int32)
        separator = _separator_size(*self._pattern, limit, places, np.empty_like(places))
        return (hubs + _SEPARATOR_SHARE * separator) ** 3 / 3 if separator <= limit else np.inf

    @cached_property
    def order(self) -> Indices:
        """The rows by minimum degree, and then the hubs."""
        from scipy.sparse.linalg import spilu

        # SciPy gives SuperLU's order only with a factorization, so ask for one that drops it all.
        others, hubs = np.flatnonzero(~self._is_hub), np.flatnonzero(self._is_hub)
        rest = self._matrix[others][:, others] if hubs.size else self._matrix
        dominant = sp.csc_array((np.ones(rest.nnz), rest.indices, rest.indptr), shape=rest.shape)
        dominant += sp.diags_array(np.diff(rest.indptr) + 1.0)
        places = spilu(dominant, np.inf, 1, permc_spec="MMD_AT_PLUS_A", **WITHOUT_PIVOTING).perm_c
        return np.r_[others[np.argsort(places)], hubs].astype(np.int32)

    @cached_property
    def ordered(self) -> sp.csc_array:
        """The matrix with its rows and columns in that order."""
        return self._matrix[self.order][:, self.order].tocsc()

    @cached_property
    def tree(self) -> EliminationTree | None:
        """The shape of the factor; None if it has too many entries."""
        return elimination_tree(self.ordered, self._most_entries)

    @property
    def size(self) -> tuple[float, float]:
        """The factor's entries and the multiplications that make it; infinite if too many."""
        if self.tree is None:
            return np.inf, np.inf
        return float(self.tree.counts.sum()), float(np.square(self.tree.counts, dtype=float).sum())

    @cached_property
    def _matrix(self) -> sp.csr_array:
        matrix = self.operator.sparse()
        matrix.indptr, matrix.indices = (
            part.astype(np.int32, copy=False) for part in (matrix.indptr, matrix.indices)
        )
        return matrix


@uncounted_kernel
def _separator_size(
    indptr: Offsets, indices: Indices, limit: int, places: Indices, queue: Indices
) -> int:
    """Bound the rows that cut the graph into small pieces, and stop once that exceeds `limit`.

    The queue of a breadth-first search always cuts it, and one vertex per cycle leaves only trees.
    """
    head = tail = widest = cycles = 0
    for root in range(places.size):
        if places[root] == _UNSEEN:
            places[root], queue[tail] = tail, root
            tail += 1
        while head < tail and min(widest, cycles) <= limit:
            vertex = queue[head]
            head += 1
            for entry in range(indptr[vertex], indptr[vertex + 1]):
                neighbour = indices[entry]
                cycles += places[neighbour] >= head
                if places[neighbour] == _UNSEEN:
                    places[neighbour], queue[tail] = tail, neighbour
                    tail += 1
            widest = max(widest, tail - head)
    return min(widest, cycles)
