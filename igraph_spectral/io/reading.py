"""Choose the reader for a file, and make a graph of what it finds."""

import os
import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import igraph as ig
import numpy as np
import pandas as pd

from ..runtime.arguments import check_choice, check_flag, spelled
from ..runtime.memory import TooLargeError
from .columns import TableOptions
from .contents import Contents, as_name
from .edge_list import read_edge_list
from .headings import Column, weight_heading
from .igraph_formats import read_gml, read_graphml, read_lgl, read_pajek
from .numbers import to_floats
from .text import content_suffix, read_r_bytes, read_text
from .vertex_table import join_vertices, read_vertex_table

FilePath = str | os.PathLike[str]

# The name of a format, or any of its suffixes, selects it.
_FORMATS = {
    "edgelist": ("csv", "tsv", "edges"),
    "ncol": (),
    "gml": (),
    "graphml": (),
    "lgl": (),
    "pajek": ("net",),
    "mtx": ("mm",),
    "rdata": ("rda", "rds"),
}
_FORMAT_OF = {alias: name for name, aliases in _FORMATS.items() for alias in (name, *aliases)}
_IGRAPH_READERS = {"gml": read_gml, "graphml": read_graphml, "lgl": read_lgl, "pajek": read_pajek}
_SIGNATURES = {
    "mtx": r"(?i)\A\s*%+MatrixMarket",
    "graphml": r"\A\s*<(?:\?xml|graphml)",
    "pajek": r"(?im)^\s*\*vertices\s+\d",
    "gml": r"(?m)^\s*graph\s*\[",
}


def read_graph(
    path: FilePath,
    *,
    format: str | None = None,
    directed: bool | None = None,
    vertices: FilePath | pd.DataFrame | None = None,
    weights: Column | None = "auto",
    source: Column | None = None,
    target: Column | None = None,
    header: bool | None = None,
    separator: str | None = None,
    decimal: str | None = None,
) -> ig.Graph:
    """Read a graph from a local file, keeping its ids as typed, its loops and repeated edges.

    A file that could be read in two ways is refused, with the option that settles it.

    Parameters
    ----------
    path : str or path
        A UTF-8 file, which may be compressed (.gz, .bz2, .xz), or an R data file.
    format : {"edgelist", "ncol", "gml", "graphml", "lgl", "pajek", "mtx", "rdata"}, optional
        By default the suffix decides, or else the first lines do.
    directed : bool, optional
        By default as the file says, and undirected where it says nothing. A matrix is directed
        when asymmetric.
    vertices : str, path or DataFrame, optional
        Vertex attributes, with the ids in a column headed `name` or `id`, or in the first. It
        sets the order of the vertices, and may add isolated ones.
    weights : str, int or None, default "auto"
        The column or edge attribute that becomes ``es["weight"]``. "auto" takes one with a
        usual name, such as `Weight` or `value`, or the third of three unnamed columns.
    source, target : str or int, optional
        The columns of an edge's ends, by heading or by position from 0.
    header : bool, optional
        Whether an edge list's first row holds headings.
    separator : str, optional
        The character between an edge list's cells; " " stands for any run of spaces and tabs.
    decimal : {".", ","}, optional
        The decimal mark in tables.

    Returns
    -------
    igraph.Graph
        With text in ``vs["name"]``, and the file's other columns or attributes.

    Examples
    --------
    >>> from tempfile import TemporaryDirectory
    >>> with TemporaryDirectory() as folder:
    ...     path = Path(folder, "calls.csv")
    ...     _ = path.write_text('''From;To;Weight
    ...                            007;7;1,5
    ...                            7;NA;2''')
    ...     graph = read_graph(path)
    >>> graph.vs["name"], graph.es["weight"]
    (['007', '7', 'NA'], [1.5, 2.0])
    """
    file = _local_file("path", path)
    directed = None if directed is None else check_flag("directed", directed)
    options = _checked(TableOptions(source, target, header, separator, decimal))
    if format is not None:
        format = check_choice("format", str(format).lower(), _FORMAT_OF)
    with _naming(file):
        format = _FORMAT_OF.get(format or content_suffix(file).lstrip("."))
        contents = _read(file, format, directed, weights, options)
    if vertices is not None:
        if not isinstance(vertices, pd.DataFrame):
            table_file = _local_file("vertices", vertices)
            with _naming(table_file):
                vertices = read_vertex_table(read_text(table_file), contents, decimal)
        contents = join_vertices(contents, vertices)
    return contents.to_graph(directed)


def _local_file(argument: str, path: object) -> Path:
    if not isinstance(path, str | os.PathLike):
        raise TypeError(f"{argument} must be the path of a file, got {type(path).__name__}")
    if re.match(r"\w\w+://", str(path)):
        raise ValueError(f"{argument} must be a local file, got {path}; download it first")
    return Path(path).expanduser()


def _checked(options: TableOptions) -> TableOptions:
    if (options.source is None) != (options.target is None):
        raise ValueError("source and target go together; name both columns or neither")
    if options.header is not None:
        check_flag("header", options.header)
    if options.separator is not None:
        check_choice("separator", options.separator, (",", ";", "\t", " ", "|"))
    if options.decimal is not None:
        check_choice("decimal", options.decimal, (".", ","))
    return options


@contextmanager
def _naming(file: Path) -> Iterator[None]:
    """Put the file's name before a complaint about its content."""
    try:
        yield
    except ValueError as error:
        kind = TooLargeError if isinstance(error, TooLargeError) else ValueError
        raise kind(f"{file}: {error}") from None


def _read(
    file: Path,
    format: str | None,
    directed: bool | None,
    weights: Column | None,
    options: TableOptions,
) -> Contents:
    text = "" if format == "rdata" else read_text(file)
    if format is None:
        matches = (name for name, start in _SIGNATURES.items() if re.search(start, text[:4096]))
        format = next(matches, "edgelist")
    if format in ("edgelist", "ncol"):
        return read_edge_list(text, options, weights, ncol=format == "ncol")
    if options != TableOptions(decimal=options.decimal):
        raise ValueError(f"source, target, header and separator are for edge lists, not {format}")
    if format in ("mtx", "rdata"):
        from .matrix_formats import read_matrix_market, read_r_matrix  # These need SciPy.

        is_r = format == "rdata"
        contents = (
            read_r_matrix(read_r_bytes(file), directed)
            if is_r
            else read_matrix_market(text, directed)
        )
    else:
        contents = _IGRAPH_READERS[format](text)
    _choose_weights(contents.edge_attributes, weights)
    return contents


def _choose_weights(attributes: dict[str, list | np.ndarray], weights: Column | None) -> None:
    """Rename the chosen edge attribute to `weight`, as numbers if it spells numbers."""
    name = weight_heading(list(attributes)) if weights == "auto" else weights
    if name is None:
        attributes.pop("weight", None)
        return
    if name not in attributes:
        raise ValueError(
            f"{spelled('weights', name)} is not an edge attribute; the file has {list(attributes)}"
        )
    values = attributes[str(name)]
    if len(values) and isinstance(values[0], str):
        numbers = to_floats([as_name(value).strip() for value in values], ".")
        if weights == "auto" and name == "value" and np.isnan(numbers).all():
            return  # A label, not a weight.
        values = values if np.isnan(numbers).any() else numbers
    del attributes[str(name)]
    attributes["weight"] = values
