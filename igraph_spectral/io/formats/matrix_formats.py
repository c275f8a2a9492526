"""Read matrices: Matrix Market, NumPy's and MATLAB's with SciPy, and R's with rdata."""

import io
import re
import struct
import zlib
from pathlib import Path
from typing import Any

import numpy as np
import scipy.io
import scipy.sparse as sp

from ...graphs.matrices import checked_rows
from ...runtime.extras import import_extra
from ..contents import check_declared_size
from ..matrices import Matrix
from ..options import Options
from .files import blaming_the_file, check_archive, check_size, read_bytes

_MAT_HEADER, _MAT_COMPRESSED = 128, 15


def read_matrix_market(text: str) -> Matrix:
    """Read a Matrix Market file."""
    banner, _, rest = text.lstrip().partition("\n")
    rest = re.sub(r"(?m)^[ \t]*%.*", "", rest)
    data = f"%%MatrixMarket {banner.lower().partition('matrixmarket')[2]}\n{rest}".encode()
    with blaming_the_file("a Matrix Market file with a valid header"):
        rows, columns, entries, layout, field, symmetry = scipy.io.mminfo(io.BytesIO(data))
    check_declared_size(rows if rows == columns else rows + columns)
    if (rows * columns if layout == "array" else entries) > 2 * len(data):
        raise ValueError("the header declares more entries than the file holds; correct it")
    if field == "complex" or (symmetry != "general" and rows != columns):
        raise ValueError(f"a {field} {symmetry} matrix of {rows} × {columns} is not a graph's")
    # SciPy would read 1,5 as 1, and so too 1.5 in a matrix of integers.
    if stray := re.search(r"[^\d\s.eE+-]" if field != "integer" else r"[^\d\s+-]", rest):
        line = rest.count("\n", 0, stray.start()) + 2
        raise ValueError(f"line {line} has {stray[0]!r}, which is no part of a {field} entry")
    with blaming_the_file("a Matrix Market file"):
        matrix = scipy.io.mmread(io.BytesIO(data)) if rows and columns else np.empty((0, 0))
    return Matrix(matrix.astype(bool) if field == "pattern" else matrix)


def read_npz(file: Path, options: Options) -> Matrix:
    """Read what `scipy.sparse.save_npz` writes, or one matrix of `numpy.savez`."""
    with blaming_the_file("an .npz file"):
        check_archive(file)
        with np.load(file) as archive:
            arrays = {"matrix": sp.load_npz(file)} if "format" in archive else dict(archive)
    return Matrix(_choose_matrix(arrays, options), first=0)


def read_matlab(file: Path, options: Options) -> Matrix:
    """Read one matrix of a MAT-file, also from a struct, as in SuiteSparse's `Problem.A`."""
    data = read_bytes(file)
    with blaming_the_file("a MAT-file (of version 7.3? In MATLAB, save it with -v7)"):
        start, size = _MAT_HEADER, 0
        while data[126:128] == b"IM" and data[start : start + 1] == bytes([_MAT_COMPRESSED]):
            head = zlib.decompressobj().decompress(data[start + 8 : start + 1024], 8)
            size += struct.unpack("<2I", head)[1]  # A variable's tag declares its unpacked size.
            start += 8 + struct.unpack_from("<2I", data, start)[1]
        check_size(size)
        arrays = scipy.io.loadmat(io.BytesIO(data), simplify_cells=True)
    for name, fields in list(arrays.items()):
        arrays |= {f"{name}.{key}": fields[key] for key in fields} if type(fields) is dict else {}
    return Matrix(_choose_matrix(arrays, options))


def _choose_matrix(arrays: dict[str, Any], options: Options) -> Any:
    """Beside a sparse matrix, dense ones are taken for vertex attributes unless they are named."""
    matrices = {name: array for name, array in arrays.items() if getattr(array, "ndim", 0) == 2}
    sparse = {name: matrix for name, matrix in matrices.items() if sp.issparse(matrix)}
    return options.choose_part(matrices if options.part else sparse or matrices, "matrices")


def read_r_matrix(file: Path, options: Options) -> Matrix:
    """Read one sparse matrix of an .RData or .rds file, with its row and column names."""
    objects = _r_objects(file)
    named = objects.items() if isinstance(objects, dict) else [("the object", objects)]
    matrices = {str(k): v for k, v in named if re.fullmatch(r"[dln][gst]CMatrix", _r_class(v))}
    if not matrices:
        raise ValueError('the file holds 0 sparse matrices; in R, save as(A, "CsparseMatrix")')
    stored = options.choose_part(matrices, "sparse matrices")
    kind = _r_class(stored)
    with blaming_the_file(f"a well-formed {kind}"):
        shape = tuple(map(int, stored.Dim))
        check_declared_size(max(shape))
        values = np.ones(len(stored.i)) if kind[0] == "n" else np.ma.filled(stored.x * 1.0, np.nan)
        matrix = checked_rows(sp.csc_array((values, stored.i, stored.p), shape=shape), "it")
        if kind[1] == "s":  # Only one triangle is stored.
            matrix = matrix + matrix.T - sp.diags_array(matrix.diagonal())
        if kind[1] == "t" and "U" in stored.diag:  # Nor is a diagonal of ones.
            matrix = matrix + sp.eye_array(shape[0])
        sides = stored.Dimnames.values() if isinstance(stored.Dimnames, dict) else stored.Dimnames
        rows, columns = (None if side is None else list(map(str, side)) for side in sides)
        for names, size in zip((rows, columns), shape, strict=True):
            if names is not None and len(names) != size:
                raise ValueError(f"it has {len(names)} names for {size} rows or columns")
    return Matrix(matrix if kind[0] == "d" else matrix.astype(bool), rows, columns)


def _r_class(value: Any) -> str:
    return "".join(map(str, np.ravel(getattr(value, "class", ""))))


def _r_objects(file: Path) -> Any:
    rdata, data = import_extra("rdata", "r"), read_bytes(file)
    expanders = dict(rdata.parser.DEFAULT_ALTREP_MAP)
    for name in (b"compact_intseq", b"compact_realseq"):  # R stores 1:n in a few bytes.

        def expand_if_it_fits(state: Any, expand: Any = expanders[name]) -> Any:
            check_declared_size(int(state.value[0]))
            return expand(state)

        expanders[name] = expand_if_it_fits
    with blaming_the_file("an R data file"):
        parsed = rdata.parser.parse_data(data, altrep_constructor_dict=expanders)
        return rdata.conversion.convert(parsed, default_encoding="utf-8")
