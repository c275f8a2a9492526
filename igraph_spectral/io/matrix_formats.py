"""Read adjacency matrices: Matrix Market with SciPy, and R's sparse matrices with rdata."""

import io
import re
import warnings
from typing import Any

import numpy as np
import scipy.io
import scipy.sparse as sp

from ..runtime.extras import import_extra
from ..runtime.memory import TooLargeError
from .contents import Contents, check_declared_size, numbered_names

Names = list[str] | None

_R_SPARSE_CLASS = re.compile(r"[dln][gs]CMatrix")
_R_SEQUENCES = (b"compact_intseq", b"compact_realseq")


def read_matrix_market(text: str, directed: bool | None) -> Contents:
    """Read a Matrix Market file. Vertices are named by their row number, from 1."""
    banner, _, rest = text.lstrip().partition("\n")
    rest = re.sub(r"(?m)^[ \t]*%.*", "", rest)
    data = f"%%MatrixMarket {banner.lower().partition('matrixmarket')[2]}\n{rest}".encode()
    try:
        rows, columns, entries, layout, field, symmetry = scipy.io.mminfo(io.BytesIO(data))
    except (ValueError, OverflowError) as error:
        raise ValueError(f"the header is not that of a Matrix Market file: {error}") from None
    _check_shape(rows, columns)
    if (rows * columns if layout == "array" else entries) > 2 * len(data):
        raise ValueError("the header declares more entries than the file holds; correct it")
    if field == "complex" or (symmetry != "general" and rows != columns):
        raise ValueError(f"a {field} {symmetry} matrix of {rows} × {columns} is not a graph's")
    # SciPy would read 1,5 as 1, and so too 1.5 in a matrix of integers.
    if stray := re.search(r"[^\d\s.eE+-]" if field != "integer" else r"[^\d\s+-]", rest):
        line = rest.count("\n", 0, stray.start()) + 2
        raise ValueError(f"line {line} has {stray[0]!r}, which is no part of a {field} entry")
    try:
        matrix = scipy.io.mmread(io.BytesIO(data)) if rows and columns else np.empty((0, 0))
    except OverflowError as error:
        raise ValueError(str(error)) from None
    return _contents(sp.coo_array(matrix, dtype=float), field != "pattern", None, None, directed)


def read_r_matrix(data: bytes, directed: bool | None) -> Contents:
    """Read the one sparse matrix in an .RData or .rds file. Row names name the vertices."""
    stored = _only_matrix(_r_objects(data))
    kind = _r_class(stored)
    try:
        matrix, row_names, column_names = _from_slots(stored, kind)
    except TooLargeError:
        raise
    except (ValueError, TypeError, AttributeError, OverflowError) as error:
        raise ValueError(f"the {kind} is malformed: {error}") from None
    if kind[1] == "s":  # Only one triangle is stored.
        matrix = matrix + matrix.T - sp.diags_array(matrix.diagonal())
    if row_names and column_names and row_names != column_names:
        position = {name: column for column, name in enumerate(column_names)}
        if matrix.shape == (len(position), len(position)) and position.keys() == set(row_names):
            matrix = matrix[:, [position[name] for name in row_names]]
    return _contents(sp.coo_array(matrix), kind[0] == "d", row_names, column_names, directed)


def _from_slots(stored: Any, kind: str) -> tuple[sp.csc_array, Names, Names]:
    rows, columns = map(int, stored.Dim)
    _check_shape(rows, columns)
    is_pattern = kind[0] == "n"
    values = np.ones(len(stored.i)) if is_pattern else np.ma.filled(stored.x.astype(float), np.nan)
    matrix = sp.csc_array((values, stored.i, stored.p), shape=(rows, columns))
    matrix.check_format(full_check=True)  # SciPy's routines trust the indices.
    if (np.diff(stored.p) < 0).any():
        raise ValueError("its column pointers decrease")
    sides = stored.Dimnames.values() if isinstance(stored.Dimnames, dict) else stored.Dimnames
    row_names, column_names = (None if side is None else list(map(str, side)) for side in sides)
    for names, size in ((row_names, rows), (column_names, columns)):
        if names is not None and len(names) != size:
            raise ValueError(f"it has {len(names)} names for {size} rows or columns")
    return matrix, row_names, column_names


def _check_shape(rows: int, columns: int) -> None:
    check_declared_size(rows if rows == columns else rows + columns)


def _r_class(value: Any) -> str:
    return "".join(map(str, np.ravel(getattr(value, "class", ""))))


def _r_objects(data: bytes) -> Any:
    rdata = import_extra("rdata", "r")
    expanders = dict(rdata.parser.DEFAULT_ALTREP_MAP)

    def checked(expand: Any) -> Any:
        def expand_if_it_fits(state: Any) -> Any:
            check_declared_size(int(state.value[0]))  # R stores 1:n in a few bytes.
            return expand(state)

        return expand_if_it_fits

    expanders.update({name: checked(expanders[name]) for name in _R_SEQUENCES})
    try:
        with warnings.catch_warnings(action="ignore"):  # It warns of every class it does not know.
            parsed = rdata.parser.parse_data(data, altrep_constructor_dict=expanders)
            return rdata.conversion.convert(parsed, default_encoding="utf-8")
    except TooLargeError:
        raise
    except Exception as error:  # rdata has no error of its own; a damaged file raises anything.
        raise ValueError(f"the file is damaged, or not an R data file ({error!r})") from None


def _only_matrix(objects: Any) -> Any:
    named = objects if isinstance(objects, dict) else {"the object": objects}
    matrices = {
        str(name): value
        for name, value in named.items()
        if _R_SPARSE_CLASS.fullmatch(_r_class(value))
    }
    if len(matrices) != 1:
        raise ValueError(
            f"the file must hold one dgCMatrix, but holds {len(matrices)} among "
            f'{list(map(str, named))}; in R, use saveRDS(as(A, "CsparseMatrix"), "A.rds")'
        )
    return next(iter(matrices.values()))


def _contents(
    matrix: sp.coo_array,
    weighted: bool,
    row_names: Names,
    column_names: Names,
    directed: bool | None,
) -> Contents:
    """A square matrix is A, directed when asymmetric. Any other joins its rows to its columns."""
    matrix.sum_duplicates()
    matrix.eliminate_zeros()
    (rows, columns), (sources, targets), weights = matrix.shape, matrix.coords, matrix.data
    vertices: dict[str, Any]
    if rows != columns:
        names = (row_names or numbered_names(rows)) + (column_names or numbered_names(columns))
        vertices = {"name": names, "type": [False] * rows + [True] * columns}
        targets, is_directed = targets.astype(np.int64) + rows, False
    else:
        vertices = {"name": row_names or column_names or numbered_names(rows)}
        is_directed = bool(directed or (matrix != matrix.T).nnz)
        if not is_directed:
            upper = sources <= targets
            # A counts an undirected loop twice.
            weights = np.where(sources == targets, weights / 2, weights)[upper]
            sources, targets = sources[upper], targets[upper]
    return Contents(
        sources, targets, is_directed, vertices, {"weight": weights} if weighted else {}
    )
