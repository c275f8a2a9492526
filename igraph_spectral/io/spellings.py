"""Number the distinct spellings in a column of cells, in order of appearance."""

import numpy as np
import pandas as pd

WORD = 8
_MIXER = np.uint64(0x9E3779B97F4A7C15)  # Odd, so no two words merge. pandas hashes text poorly.


def number_spellings(cells: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Return each cell's number, or -1 if it is blank, and the spellings without their padding.

    The cells are objects, or bytes in a whole number of words.
    """
    numbers, spellings = _factorize_bytes(cells) if cells.dtype.kind == "S" else pd.factorize(cells)
    stripped = [cell.strip() or None for cell in spellings]
    if stripped == spellings.tolist():
        return numbers, spellings
    merged, spellings = pd.factorize(np.array([*stripped, None], dtype=object))
    return merged[numbers], spellings


def _factorize_bytes(cells: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Compare the cells a word at a time, so that only the distinct ones become Python strings."""
    first, *others = cells.view(np.uint64).reshape(-1, cells.itemsize // WORD).T
    numbers = pd.factorize(first * _MIXER)[0]
    for word in filter(np.any, others):
        endings, distinct = pd.factorize(word * _MIXER)
        numbers = pd.factorize(numbers * distinct.size + endings)[0]
    highest = np.maximum.accumulate(numbers)  # It rises where a spelling first appears.
    examples = cells[highest.searchsorted(np.arange(numbers.max(initial=-1) + 1))]
    return numbers, np.array([cell.decode() for cell in examples.tolist()], dtype=object)
