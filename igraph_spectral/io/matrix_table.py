"""Tell a table that holds a matrix from one that lists edges."""

import re

import pandas as pd
import scipy.sparse as sp

from ..runtime.arguments import spelled
from .matrices import Matrix, are_respelt
from .options import Options
from .tables.cells import as_name, is_number
from .tables.headings import UNNAMED, name_one_kind, named_ends
from .tables.table import Table


def matrix_in_frame(frame: pd.DataFrame, options: Options) -> Matrix | None:
    """Return the matrix of a frame whose index labels its rows, such as a `crosstab`."""
    if (
        frame.empty
        or options.source is not None
        or any(kind.kind not in "biuf" for kind in frame.dtypes)
    ):
        return None
    index, headings = frame.index, list(map(as_name, frame.columns))
    is_labelled = (
        frame.columns.name is not None
        or (index.equals(frame.columns) and headings not in UNNAMED)
        or (index.inferred_type == "string" and len(headings) > 1 and not named_ends(headings))
    )
    if not is_labelled and options.format != "matrix":
        return None
    rows, columns = (
        None if isinstance(axis, pd.RangeIndex) and not (axis.start or axis.name) else axis.tolist()
        for axis in frame.axes
    )
    return Matrix(frame.to_numpy(float, na_value=0), rows, columns, first=0)


def matrix_in_table(table: Table, options: Options) -> Matrix | None:
    """Return the matrix of a table, with names from its first row and column if it has them."""
    (corner, *headings), width = table.rows[0] or [""], max(map(len, table.rows))
    labels = table.sample(0)
    has_names = not corner or not all(map(is_number, labels))
    has_names |= (is_indexed := not is_number(corner) and labels == headings[: len(labels)])
    has_header = table.header
    if has_header is None:  # Numbers may be headings too, but only with a whole square below them.
        is_worded = is_indexed or not corner or not all(map(is_number, table.rows[0][has_names:]))
        has_header = is_worded or 3 < width == table.height(width + 2) - 1
    if options.format != "matrix" and (
        options.source is not None or not _is_matrix(table, has_header, has_names, width)
    ):
        return None
    table.load(has_header, width, range(has_names, width))
    entries = [sp.csr_array(table.weights(column, 0)[None]) for column in range(has_names, width)]
    rows = table.values(0, as_typed=True) if has_names else None
    columns = table.rows[0][has_names:] if has_header else None
    if not entries or None in (rows or ()) or len(columns or entries) != len(entries):
        raise ValueError("the matrix has no entries, or a row or a column without a name")
    return Matrix(sp.vstack(entries).T, rows, columns)


def _is_matrix(table: Table, has_header: bool, has_names: bool, width: int) -> bool:
    """Judge a table of numbers by its labels, or else by its shape. Refuse a doubtful one."""
    first, size = table.rows[0], width - has_names
    rows = [(row + [""] * width)[has_names:width] for row in table.rows[has_header:]]
    if size < 2 or not rows or (has_header and named_ends(first)):
        return False
    labels, headings = table.sample(0), first[1:]
    is_named_twice = has_names and are_respelt(labels, headings[: len(labels)])
    if not all(is_number(cell) or not cell for row in rows for cell in row):
        return is_named_twice and len(labels) > 3  # Then the stray cell gets the blame.
    is_square = table.height(size + 2) == size + has_header
    block = [row[: len(rows)] for row in rows]
    is_symmetric = is_square and block == list(map(list, zip(*block, strict=True)))
    is_loopless = is_square and not any(row[at].strip("0.") for at, row in enumerate(block))
    if has_names:
        is_listed = len(set(labels)) == len(labels) and not any(map(is_number, labels))
        is_named_twice &= is_square
        is_sure = (is_named_twice and first not in UNNAMED) or (is_listed and not first[0])
        is_series = size > 2 and is_listed and name_one_kind(first[1], first[-1])
        is_doubtful = is_series or (is_named_twice and (is_symmetric or is_loopless))
    else:  # Three columns may be two ends and a weight, and two columns nearly always are ends.
        has_fractions = any(re.search(r"[.,]0*[1-9]", " ".join(row[:2])) for row in rows)
        is_like = is_symmetric or is_loopless
        is_sure = is_like and size > 3
        is_doubtful = is_square and is_like + has_fractions >= (1 if size > 2 else 2)
    if is_doubtful and not is_sure:
        raise ValueError(
            f"the table could be a matrix or a list of edges; pass {spelled('format', 'matrix')}, "
            f"or name the ends with {spelled('source')} and {spelled('target')}"
        )
    return is_sure
