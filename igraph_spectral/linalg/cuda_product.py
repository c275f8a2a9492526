"""The hot loop on an NVIDIA GPU, with the same functions as `product`. See product.cu."""

from functools import cache
from importlib.resources import files
from typing import Any, NamedTuple, cast

import numpy as np

from ..runtime.arrays import Reals
from ..runtime.devices import load_cupy, require_gpu_memory
from ..runtime.run import GPU_NUMBERS_PER_TASK
from ..runtime.simd import padded_width
from .operator import Recurrence, in_turn
from .product import SparseRows

# Entries of a long row that one thread sums. Fewer balance better, but write more partial sums.
_SEGMENT = 32
_STRIP_BYTES, _THREADS_PER_BLOCK = 16, 128
_TEMPORARIES = 6  # The most arrays that a task on a block holds at once.


class ResidentRows(NamedTuple):
    """`SparseRows` on the GPU, and the numbers of the segments that lie inside one row."""

    rows: SparseRows
    segments: Any


def require_room(block_bytes: float, n: int, entries: int, what: str, remedy: str) -> None:
    """Refuse blocks of so many bytes in all, unless they fit beside a matrix of `entries`."""
    temporaries = _TEMPORARIES * min(block_bytes / 3, 4 * GPU_NUMBERS_PER_TASK)
    partial_sums = entries / _SEGMENT * block_bytes / (3 * n)
    require_gpu_memory(block_bytes + 8 * entries + max(temporaries, partial_sums), what, remedy)


def zeros(rows: int, columns: int, dtype: Any) -> Reals:
    """Return a block that `multiply` accepts."""
    return load_cupy().zeros((rows, padded_width(columns, dtype)), dtype)


def staging(size: int, dtype: Any) -> np.ndarray:
    """Return an empty array in main memory, which is pinned so that `resident` is quick."""
    dtype = np.dtype(dtype)
    return np.frombuffer(load_cupy().cuda.alloc_pinned_memory(size * dtype.itemsize), dtype, size)


def resident(matrix: SparseRows) -> ResidentRows:
    """Copy the matrix to the GPU."""
    cupy = load_cupy()
    rows = SparseRows(*(cupy.empty(part.shape, part.dtype) for part in matrix))
    for target, part in zip(rows, matrix, strict=True):
        cast(Any, target).set(part)  # `asarray` would copy it in main memory first.
    starts = cupy.arange(matrix.indices.size // _SEGMENT, dtype=np.int64) * _SEGMENT
    row_ends = rows.indptr[cupy.searchsorted(rows.indptr, starts, side="right")]
    return ResidentRows(rows, cupy.flatnonzero(row_ends >= starts + _SEGMENT))


def multiply(matrix: ResidentRows, block: Reals, out: Reals, *steps: Recurrence) -> None:
    """Apply the steps to `out` and `block` in turn."""
    for source, target, step in in_turn(block, out, steps):
        _apply(matrix, source, target, step)


def _apply(matrix: ResidentRows, block: Reals, out: Reals, step: Recurrence) -> None:
    cupy, (indptr, indices, values, diagonal), segments = load_cupy(), *matrix
    strips = np.int32(block.strides[0] // _STRIP_BYTES)

    def launch(name: str, items: Any, count: int, *arguments: Any) -> None:
        grid = -(-count * int(strips) // _THREADS_PER_BLOCK)
        kernel = _kernels(block.dtype.name).get_function(name)
        kernel((grid,), (_THREADS_PER_BLOCK,), (items, np.int64(count), *arguments))

    count = indices.size // _SEGMENT if segments.size else 1
    sums = cupy.empty((count, block.shape[1]), block.dtype)
    if segments.size:
        launch("sum_segments", segments, segments.size, indices, values, block, sums, strips)
    terms = map(block.dtype.type, step)
    launch(
        "multiply", indptr, len(out), indices, values, diagonal, block, sums, out, strips, *terms
    )
    cupy.cuda.get_current_stream().synchronize()  # Ctrl-C would wait for a queue of products.


@cache
def _kernels(dtype: str) -> Any:
    """Compile on first use. CuPy keeps the machine code on disk."""
    real = {"float32": "float", "float64": "double"}[dtype]
    return load_cupy().RawModule(
        code=files(__package__).joinpath("product.cu").read_text("utf-8"),
        options=(f"-Dreal={real}", f"-DSEGMENT={_SEGMENT}"),
    )
