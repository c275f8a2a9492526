"""The formats. Each turns a file into text, a data frame, a matrix or a graph's contents."""

import csv
import io
import re
import zipfile
from collections.abc import Callable
from pathlib import Path
from typing import Any

import pandas as pd

from ..runtime.arguments import check_choice, spelled
from ..runtime.extras import import_extra
from .cells import as_name
from .files import blaming_the_file, check_archive, check_size, read_text
from .igraph_formats import read_gml, read_graphml, read_lgl, read_pajek
from .matrix_formats import read_matlab, read_matrix_market, read_npz, read_r_matrix
from .options import Options
from .record_formats import NETWORKX_EDGE, read_gexf, read_json, read_networkx_edges, read_sif

_BYTES_PER_CELL = 8  # What a cell counts as where the file stores it in less, or not at all.


def _read_excel(file: Path, options: Options) -> str:
    """Return a sheet as CSV, since it has the same titles, gaps and doubts."""
    calamine, text = import_extra("python_calamine", "excel"), io.StringIO()
    with file.open("rb") as stream, blaming_the_file("a workbook"):
        if zipfile.is_zipfile(file):
            check_archive(file)
            _check_sheet_sizes(file)
        book = calamine.load_workbook(stream)
        sheets = {
            name: sheet
            for name in book.sheet_names
            if (sheet := book.get_sheet_by_name(name)).height
        }
    tables = {name: sheet for name, sheet in sheets.items() if sheet.width > 1}  # Not mere notes.
    rows = options.choose_part(sheets if options.part else tables or sheets, "sheets").to_python(
        skip_empty_area=False
    )
    csv.writer(text, quoting=csv.QUOTE_ALL, lineterminator="\n").writerows(
        map(as_name, row) for row in rows
    )
    return text.getvalue()


def _check_sheet_sizes(file: Path) -> None:
    """A sheet is loaded as one rectangle, which a stray cell in a far corner can make vast."""
    with zipfile.ZipFile(file) as archive:
        for name in archive.namelist():
            with archive.open(name) as member:
                if corner := re.search(rb'<dimension ref="\w+:([A-Z]+)(\d+)', member.read(4096)):
                    columns = sum(26**place * (c - 64) for place, c in enumerate(corner[1][::-1]))
                    check_size(_BYTES_PER_CELL * columns * int(corner[2]))


def _read_parquet(file: Path, options: Options) -> pd.DataFrame:
    parquet = import_extra("pyarrow.parquet", "parquet")
    with file.open("rb") as stream, blaming_the_file("a Parquet file"):
        stored = parquet.ParquetFile(stream)
        check_size(_BYTES_PER_CELL * stored.metadata.num_rows * stored.metadata.num_columns)
        return stored.read().to_pandas(integer_object_nulls=True)


_BINARY_READERS: dict[str, Callable[[Path, Options], Any]] = {
    "excel": _read_excel,
    "parquet": _read_parquet,
    "npz": read_npz,
    "mat": read_matlab,
    "rdata": read_r_matrix,
}
_TEXT_READERS: dict[str, Callable[[str], Any]] = {
    "edgelist": lambda text: read_networkx_edges(text) if NETWORKX_EDGE.match(text) else text,
    "ncol": str,
    "matrix": str,
    "sif": read_sif,
    "gml": read_gml,
    "graphml": read_graphml,
    "gexf": read_gexf,
    "json": read_json,
    "lgl": read_lgl,
    "pajek": read_pajek,
    "mtx": read_matrix_market,
}
# A format's name is also a suffix, and each of its suffixes is also a name.
_FORMAT_OF = {name: name for name in (*_TEXT_READERS, *_BINARY_READERS)} | {
    **dict.fromkeys(("csv", "tsv", "edges"), "edgelist"),
    **dict.fromkeys(("xlsx", "xlsm", "xls", "ods"), "excel"),
    **{"adj": "matrix", "adjacency": "matrix", "graphmlz": "graphml", "net": "pajek"},
    **{"mm": "mtx", "rda": "rdata", "rds": "rdata"},
}
_SIGNATURES = {
    "mtx": r"(?i)\A\s*%+MatrixMarket",
    "gexf": r"(?s)\A\s*(?=<).*<gexf\b",
    "graphml": r"\A\s*<(?:\?xml|graphml)",
    "json": r'\A\s*(?:\[\s*)?\{\s*"',
    "pajek": r"(?im)^\s*\*vertices\s+\d",
    "gml": r"(?m)^\s*graph\s*\[",
}


def find_format(file: Path, given: str | None) -> str | None:
    """Return the format that the user or else the suffix names, looking past a compression's."""
    if given is not None:
        return _FORMAT_OF[check_choice("format", str(given).lower(), _FORMAT_OF)]
    return _FORMAT_OF.get(_suffix(file))


def load(file: Path, options: Options) -> Any:
    """Read a file in the format of `options`, or else in that of its first lines."""
    format = options.format
    if format == "matrix" and _FORMAT_OF.get(_suffix(file)) in ("excel", "parquet"):
        format = _FORMAT_OF[_suffix(file)]
    if options.part is not None and format not in _BINARY_READERS.keys() - {"parquet"}:
        raise ValueError(f"{spelled('part')} is for workbooks and files of several matrices")
    if format in _BINARY_READERS:
        return _BINARY_READERS[format](file, options)
    text = read_text(file, options.encoding)
    signed = (name for name, start in _SIGNATURES.items() if re.search(start, text[:4096]))
    return _TEXT_READERS[format or next(signed, "edgelist")](text)


def _suffix(file: Path) -> str:
    return Path(re.sub(r"\.(gz|bz2|xz)$", "", file.name.lower())).suffix.lstrip(".")
