"""Sums over tall blocks of vectors, on whichever device holds them."""

import numpy as np

from ..runtime.arrays import Floats, Reals
from ..runtime.devices import namespace, to_host
from ..runtime.run import NUMBERS_PER_TASK, Run

# Longer sums lose too much in single precision, and leave most of a GPU idle. They are cut into
# batches, which are added in double precision.
_LONGEST_SUM, _BATCH = 2**15, 2**12


def inner_products(left: Reals, right: Reals) -> Floats:
    """Return leftᵀ right, in main memory."""
    if len(left) <= _LONGEST_SUM:
        return to_host(left.T @ right).astype(np.float64)
    whole = len(left) - len(left) % _BATCH
    first, second = (part[:whole].reshape(-1, _BATCH, part.shape[1]) for part in (left, right))
    batches = to_host((first.transpose(0, 2, 1) @ second).sum(axis=0, dtype=np.float64))
    return batches + inner_products(left[whole:], right[whole:]) if whole < len(left) else batches


def column_sums(block: Reals) -> Floats:
    """Return the sum of each column, in main memory."""
    return inner_products(namespace(block).ones((len(block), 1), block.dtype), block)[0]


def row_squares(rows: Reals) -> Reals:
    """Return the squared length of each row, on the rows' device."""
    if namespace(rows) is np:
        return np.einsum("ij,ij->i", rows, rows)  # On a GPU, this would be slower than the product.
    return (rows * rows) @ namespace(rows).ones(rows.shape[1], rows.dtype)


def all_row_squares(block: Reals, run: Run) -> Reals:
    """Return `row_squares` of a block of any size, in main memory."""
    rows = NUMBERS_PER_TASK // block.shape[1]
    return np.concatenate(run.map_rows(lambda span: to_host(row_squares(block[span])), block, rows))
