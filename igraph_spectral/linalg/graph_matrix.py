"""The matrices of the spectral methods, and their products with blocks."""

import math
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from scipy.sparse import csr_array, diags_array

from ..runtime.arrays import Floats, Indices, Offsets, Reals
from ..runtime.branchless import as_index
from ..runtime.compilation import uncounted_kernel
from ..runtime.devices import beside
from ..runtime.run import Run, spans
from ..runtime.simd import as_stored, converts_half_precision, store_item
from . import cuda_product, product
from .csr import Csr, entry_rows, prefetch_row, row_spans, sort_by_key
from .dense import inner_products
from .operator import Bulk, Pattern, Recurrence, in_turn
from .passes import gather, number
from .product import SparseRows
from .sketch import Sketcher

_VERTICES_PER_TASK = 2**15  # Enough to outweigh a handover.
_STRETCH = 512  # Longer ones would part neighbours that were close in memory.
_LONG_ROW = 63  # Its end is rare enough to be mistaken.
_ROWS_PER_SUM = 4096  # Longer sums lose too much in single precision.
# A block of more numbers outgrows the nearer caches, so that products gain by half precision.
_HALVED_BLOCK = 2**19
_HALVED_NORMS = 0.25, 2.0  # Outside them, products would leave the narrow range of float16.
# The residual that rounding leaves, in machine epsilons of each precision.
_EPSILONS: dict[Any, int] = {np.float16: 2, np.float32: 100, np.float64: 2000}
_PRODUCTS: dict[str, Any] = {"cpu": product, "cuda": cuda_product}


@dataclass(frozen=True)
class GraphMatrix:
    """The matrix `unit` · (c S A S + diag(`diagonal`) + u uᵀ).

    Attributes
    ----------
    factor, scale
        The number c, and the diagonal of S.
    guess : ndarray or None
        A positive vector x that resembles the leading eigenvector. None stands for S⁻¹ 1.
    radius : ndarray
        ((c S A S + u uᵀ) x)ᵢ / xᵢ. By Gershgorin, each eigenvalue is this near some diagonal[i].
    rank_one : ndarray or None
        The vector u.
    unit : float
        Keeps the entries within the range of single precision.
    is_two_ended : bool
        Whether many eigenvalues are known to lie far below the bulk.
    """

    adjacency: Csr
    factor: float
    scale: Floats
    diagonal: Floats
    guess: Floats | None
    radius: Floats
    rank_one: Floats | None = None
    unit: float = 1.0
    is_two_ended: bool = False

    @cached_property
    def has_diagonal(self) -> bool:
        """Whether `diagonal` adds anything."""
        return bool(self.diagonal.any())


def in_quick_order(matrix: Csr, vertices: Indices) -> Indices:
    """Sort each stretch of the vertices by degree, so that the ends of rows are predictable."""
    if vertices.size <= _STRETCH:
        return vertices
    keys = np.minimum(matrix.indptr[1:].take(vertices) - matrix.indptr.take(vertices), _LONG_ROW)
    keys += np.arange(vertices.size) // _STRETCH * (_LONG_ROW + 1)
    count = (vertices.size // _STRETCH + 1) * (_LONG_ROW + 1)
    return sort_by_key(count, keys.astype(np.int32), vertices, np.empty(0), False).indices


class SparseOperator:
    """The `Operator` of a `GraphMatrix` on whole components, with their vertices in a given order.

    It leaves out the matrix's `unit`. Its blocks are on the run's device.
    """

    def __init__(self, matrix: GraphMatrix, vertices: Indices, run: Run) -> None:
        self.n = vertices.size
        self.rank_one = None if matrix.rank_one is None else matrix.rank_one[vertices]
        self._matrix, self._vertices, self._run = matrix, vertices, run
        self._indptr = np.zeros(self.n + 1, np.int64)
        lower, upper, longest = zip(*run.map(self._survey, self._spans), strict=True)
        self.lower, self.upper, self._longest_row = min(lower), max(upper), max(longest)
        self._norm = max(-self.lower, self.upper)
        self.entries = int(np.cumsum(self._indptr, out=self._indptr)[-1])
        self._product = _PRODUCTS[run.device]
        self._rows: SparseRows | None = None
        self._bulk: Bulk | None = None
        self._resident: Any = None  # The same rows, on the device.

    @property
    def guess(self) -> Floats:
        """A vector that resembles the leading eigenvector."""
        if self._matrix.guess is not None:
            return gather(self._matrix.guess, self._vertices)
        scale = gather(self._matrix.scale, self._vertices)
        return np.reciprocal(scale, out=scale)

    def first_precision(self, width: int) -> Any:
        """Return float16 where that is faster and safe, and float32 elsewhere."""
        may_halve = (
            self._product is product
            and self.n * width >= _HALVED_BLOCK
            and self.rank_one is None
            and _HALVED_NORMS[0] <= self._norm <= _HALVED_NORMS[1]
        )
        return np.float16 if may_halve and converts_half_precision() else np.float32

    def sketcher(self, width: int) -> Sketcher | None:
        """Return what shortens blocks of this width. A GPU is quick enough without."""
        on_cpu = self._product is product
        return Sketcher.if_worthwhile(self.n, width, self._run) if on_cpu else None

    def bulk(self, dtype: Any) -> Bulk | None:
        """Measure the rows while preparing products in this precision, if they tell anything."""
        self.rows(dtype)
        return None if self._matrix.is_two_ended else self._bulk

    def rounding(self, dtype: Any) -> float:
        """Return the residual below which rounding in sums, long rows above all, stops progress."""
        stored, summed = np.finfo(dtype), np.finfo(np.promote_types(dtype, np.float32))
        error = _EPSILONS[stored.dtype.type] * float(stored.eps)
        return (error + self._longest_row / 2 * float(summed.eps)) * self._norm

    def rows(self, dtype: Any) -> SparseRows:
        """Return the sparse part, renumbered, in the given precision."""
        if self._rows is None or self._rows.values.dtype != dtype:
            self.release()  # Free the other precision first.
            self._rows = self._build_rows(dtype)
        return self._rows

    def require_room(self, block_bytes: float, what: str, remedy: str) -> None:
        """Raise `TooLargeError` unless blocks of so many bytes in all fit beside the matrix."""
        unbuilt = self.entries * (self._rows is None)
        self._product.require_room(block_bytes, self.n, unbuilt, what, remedy)

    def new_block(self, width: int, dtype: Any) -> Reals:
        """Return zeros whose rows fill whole cache lines."""
        self.require_room(
            self.n * width * np.dtype(dtype).itemsize,
            f"a block of {self.n:,} by {width:,} in {np.dtype(dtype)}",
            "lower k or raise tol",
        )
        return self._product.zeros(self.n, width, dtype)

    def multiply(self, block: Reals, out: Reals, *steps: Recurrence) -> None:
        """Apply the steps to `out` and `block` in turn, in place."""
        rows = self.rows(block.dtype)
        if self._resident is None:
            self._resident = self._product.resident(rows)
        if self.rank_one is None:
            self._product.multiply(self._resident, block, out, *steps)
            return
        vector = beside(block, self.rank_one[:, None], block.dtype)
        for source, target, step in in_turn(block, out, steps):
            self._product.multiply(self._resident, source, target, step)
            self._add_rank_one(vector, source, target, step.alpha)

    def release(self) -> None:
        """Free what products keep, until the next one."""
        self._rows = self._resident = None

    def pattern(self) -> Pattern:
        """Return where the sparse part's entries are."""
        return (self._rows or self.rows(np.float32))[:2]

    def sparse(self) -> csr_array:
        """Return the sparse part in double precision."""
        indptr, indices, values, diagonal = self._build_rows(np.float64)
        return csr_array((values, indices, indptr), shape=(self.n, self.n)) + diags_array(diagonal)

    def dense(self) -> Floats:
        """Return the whole matrix."""
        indptr, indices, values, diagonal = self.rows(np.float64)
        dense = np.diag(diagonal.astype(np.float64))
        dense[entry_rows(indptr), indices] += values
        return dense if self.rank_one is None else dense + np.outer(self.rank_one, self.rank_one)

    @property
    def _spans(self) -> list[slice]:
        return spans(self.n, _VERTICES_PER_TASK)

    def _survey(self, span: slice) -> tuple[float, float, int]:
        """Note the lengths of some rows, and return their Gershgorin bounds and longest length."""
        matrix, vertices = self._matrix, self._vertices[span].astype(np.intp)
        indptr, lengths = matrix.adjacency.indptr, self._indptr[1:][span]
        np.subtract(indptr[1:][vertices], indptr[vertices], out=lengths)
        # Where all vertices take part, the bounds can be sought in the order of memory.
        some = span if self.n == matrix.adjacency.n else vertices
        centres, radii = matrix.diagonal[some], matrix.radius[some]
        return float((centres - radii).min()), float((centres + radii).max()), int(lengths.max())

    def _add_rank_one(self, vector: Reals, block: Reals, out: Reals, alpha: float) -> None:
        projection = self._run.sum_rows(
            lambda span: inner_products(vector[span], block[span]), block, _ROWS_PER_SUM
        )
        scaled = beside(block, alpha * projection, block.dtype)

        def add(span: slice) -> None:
            out[span] += vector[span] * scaled

        self._run.map_rows(add, block, _ROWS_PER_SUM)

    def _build_rows(self, dtype: Any) -> SparseRows:
        source, vertices = self._matrix.adjacency, self._vertices
        position = np.empty(source.n, np.int32)  # A small component touches little of it.
        number(position, vertices)
        entries = [self._product.staging(self.entries, kind) for kind in (np.int32, dtype)]
        diagonal = np.zeros(self.n, np.promote_types(dtype, np.float32))
        if self._matrix.has_diagonal:
            diagonal[:] = gather(self._matrix.diagonal, vertices)
        rows = SparseRows(self._indptr, entries[0], entries[1], diagonal)
        stored = rows._replace(values=as_stored(rows.values))
        scaling = float(self._matrix.factor), self._matrix.scale
        squares = self._run.map(
            lambda span: _copy_scaled(
                *source, *scaling, vertices, position, stored, span.start, span.stop
            ),
            row_spans(self._indptr),
        )
        totals, greatest = zip(*squares, strict=True)
        self._bulk = Bulk(math.sqrt(sum(totals) / self.n), math.sqrt(max(greatest)))
        return rows


@uncounted_kernel
def _copy_scaled(
    indptr: Offsets,
    indices: Indices,
    data: Floats,
    factor: float,
    scale: Floats,
    vertices: Indices,
    position: Indices,
    rows: SparseRows,
    start: int,
    stop: int,
) -> tuple[float, float]:
    """Fill in some rows, and return the sum and the greatest of their squared lengths."""
    new_indptr, new_indices, values, _ = rows
    total = greatest = 0.0
    for row in range(start, stop):
        prefetch_row(indptr, indices, vertices, row, stop)
        prefetch_row(indptr, data, vertices, row, stop)
        vertex, slot, square = vertices[row], np.uint64(new_indptr[row]), 0.0
        own = scale[vertex]
        for entry in range(np.uint64(indptr[vertex]), np.uint64(indptr[vertex + 1])):
            neighbour = as_index(indices[entry])
            new_indices[slot] = position[neighbour]
            value = own * (factor * data[entry]) * scale[neighbour]
            store_item(values, slot, value)
            slot, square = slot + np.uint64(1), square + value * value
        total, greatest = total + square, max(greatest, square)
    return total, greatest
