"""Number the distinct spellings in columns of cells, so that each is handled only once."""

from collections.abc import Sequence
from typing import Any, TypeAlias

import numpy as np
import pandas as pd

from ..runtime.compilation import kernel

Cells: TypeAlias = np.ndarray | pd.Series
"""A column of a data frame, or of a text table: strings, or UTF-8 in a whole number of words."""

WORD = 8
_MIXER = np.uint64(0x9E3779B97F4A7C15)  # 2⁶⁴ over the golden ratio: Fibonacci hashing.


def number_cells(*columns: Cells) -> tuple[np.ndarray, list[Any]]:
    """Number the values in reading order. Return the numbers, -1 for a blank, and the values.

    Text from a file loses its padding; the values of a data frame stay as they are.
    """
    if isinstance(columns[0], pd.Series):
        return _number_series(columns)
    if len({column.dtype.kind for column in columns}) > 1:
        columns = tuple(
            np.char.decode(c).astype(object) if c.dtype.kind == "S" else c for c in columns
        )
    cells = np.column_stack(columns).ravel()
    if cells.dtype.kind == "S":
        numbers, distinct = _number_by_bits(cells)
        spellings = b"\0".join(distinct.tolist()).decode().split("\0")
    else:
        numbers, distinct = pd.factorize(cells)
        spellings = distinct.tolist()
    stripped = [cell.strip() or None for cell in spellings]
    if stripped == spellings:
        return numbers, spellings
    merged, distinct = pd.factorize(np.array(stripped, dtype=object))
    return merged[numbers], distinct.tolist()


def _number_series(columns: Sequence[pd.Series]) -> tuple[np.ndarray, list[Any]]:
    if all(column.dtype == np.int64 for column in columns):
        numbers, distinct = _number_by_bits(np.column_stack(columns).ravel())
        return numbers, distinct.tolist()
    if len({column.dtype for column in columns}) > 1:  # As floats, long integers would merge.
        columns = [column.astype(object) for column in columns]
    reading_order = np.arange(sum(map(len, columns))).reshape(len(columns), -1).T.ravel()
    numbers, distinct = pd.concat(columns, ignore_index=True).array[reading_order].factorize()
    return numbers, distinct.tolist()


def _number_by_bits(cells: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Do as `pandas.factorize` does, three times as fast and for fixed-width bytes too."""
    words = cells.view(np.uint64).reshape(-1, cells.itemsize // WORD)
    bits = (cells.size + cells.size // 4 + 1).bit_length()  # At most four slots in five fill.
    slots, numbers = np.zeros(2**bits, np.int32), np.empty(cells.size, np.int32)
    distinct = np.empty_like(words)
    count = _probe(words, np.uint64(64 - bits), slots, numbers, distinct)
    return numbers, distinct[:count].view(cells.dtype).ravel()


@kernel
def _probe(
    words: np.ndarray,
    shift: np.uint64,
    slots: np.ndarray,
    numbers: np.ndarray,
    distinct: np.ndarray,
) -> int:
    """Find or add each row of `words` in a hash table, whose `slots` hold its number plus 1."""
    count, width = 0, words.shape[1]
    for row in range(words.shape[0]):
        hashed = np.uint64(0)
        for word in range(width):
            hashed = (hashed ^ words[row, word]) * _MIXER
            hashed ^= hashed >> np.uint64(32)
        slot, same = np.int64(hashed * _MIXER >> shift) - 1, False
        while not same:
            slot = (slot + 1) & (slots.size - 1)
            if not slots[slot]:
                for word in range(width):
                    distinct[count, word] = words[row, word]
                slots[slot] = count = count + 1
            same = True
            for word in range(width):
                same &= distinct[slots[slot] - 1, word] == words[row, word]
        numbers[row] = slots[slot] - 1
    return count
