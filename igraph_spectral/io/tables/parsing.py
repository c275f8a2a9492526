"""Parse delimited text with pandas, into columns that keep each cell as it was typed."""

import io
import re
from collections.abc import Collection, Sequence
from typing import Any

import numpy as np
import pandas as pd

from .spellings import WORD

# Cells parse ten times faster as fixed-width bytes than as strings. That repays loading a kernel
# only in a long text, and wastes memory on long cells.
_SHORTEST_TEXT_FOR_BYTES, _WIDEST_BYTES = 2**18, 64
# Before 3.1, pandas gets the last digit of a float right only on request.
_PANDAS_VERSION = tuple(map(int, pd.__version__.split(".")[:2]))
_EXACT_FLOATS = {"float_precision": "round_trip"} if _PANDAS_VERSION < (3, 1) else {}


def parse(
    data: bytes, start: int, separator: str, lengths: Sequence[int], numeric: Collection[int]
) -> list[np.ndarray]:
    """Return the columns from `start` on. Those called `numeric` are floats, if they all can be.

    `lengths` holds each column's longest cell so far. A longer one costs another pass.
    """
    is_long = len(data) >= _SHORTEST_TEXT_FOR_BYTES
    types = [
        float if column in numeric else _bytes_for(length) if is_long else object
        for column, length in enumerate(lengths)
    ]
    while True:
        try:
            columns = _read_csv(data, start, separator, types)
        except pd.errors.ParserError as error:
            cause = str(error).rpartition("C error: ")[2].strip()
            if line := re.search(r"line (\d+)", cause):  # pandas counts from where it starts.
                number = int(line[1]) + data.count(b"\n", 0, start)
                cause = cause.replace(line[0], f"line {number}")
            raise ValueError(
                f"the rows do not form a table ({cause}); give every row the same columns, and "
                "put cells that hold the separator or a quote in double quotes"
            ) from None
        except ValueError:
            if not numeric:
                raise
            return parse(data, start, separator, lengths, ())
        cut = [column for column, cells in enumerate(columns) if _may_be_cut(cells)]
        if not cut:
            return columns
        for column in cut:
            types[column] = _bytes_for(3 * columns[column].itemsize)


def is_blank(cells: np.ndarray) -> np.ndarray:
    """Mark the empty cells of a parsed column."""
    if cells.dtype.kind == "S":
        return cells.view(np.uint8)[:: cells.itemsize] == 0
    return np.isnan(cells) if cells.dtype.kind == "f" else cells == ""


def _read_csv(data: bytes, start: int, separator: str, types: list[Any]) -> list[np.ndarray]:
    stream = io.BytesIO(data)
    stream.seek(start)
    frame = pd.read_csv(
        stream,
        sep=r"\s+" if separator == " " else separator,
        header=None,
        index_col=False,
        names=range(len(types)),
        dtype=dict(enumerate(types)),  # Not "category", under which 007 can turn into 7.
        keep_default_na=False,
        na_values={column: [""] for column, kind in enumerate(types) if kind is float},
        skipinitialspace=True,
        **_EXACT_FLOATS,
    )
    return [np.ascontiguousarray(frame[column], kind) for column, kind in enumerate(types)]


def _bytes_for(length: int) -> Any:
    """Return a type with at least one byte to spare, which shows that no cell was cut."""
    return f"S{WORD * (length // WORD + 1)}" if length < _WIDEST_BYTES else object


def _may_be_cut(cells: np.ndarray) -> bool:
    size = cells.itemsize
    return cells.dtype.kind == "S" and bool(cells.view(np.uint8)[size - 1 :: size].any())
