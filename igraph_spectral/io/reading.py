"""The two ways in: from a file, and from an object in memory."""

import os
import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from itertools import count
from pathlib import Path
from typing import Any, TypeAlias

import igraph as ig
import numpy as np
import pandas as pd
import scipy.sparse as sp

from ..graphs.inputs import are_layers, check_graph, is_graph
from ..graphs.joining import joined_graph
from ..graphs.layers import joined_layers
from ..graphs.networkx_graphs import is_networkx, networkx_arrays
from ..runtime.arguments import check_choice, spelled
from ..runtime.extras import import_extra
from ..runtime.memory import TooLargeError
from .contents import Contents
from .doubts import check_not_metis
from .edge_table import read_edge_table
from .formats.choice import find_format, load, load_table
from .matrices import Matrix, read_matrix
from .matrix_table import matrix_in_frame, matrix_in_table, matrix_or_edges
from .options import Column, Options
from .tables.cells import as_name
from .tables.columns import is_usual_header
from .tables.table import FrameTable, Table
from .tables.text_table import TextTable
from .vertex_keys import SIDE_ARGUMENTS
from .vertex_table import join_vertices

FilePath = str | os.PathLike[str]
VertexTable: TypeAlias = FilePath | pd.DataFrame | None


def read_graph(
    path: FilePath,
    *,
    format: str | None = None,
    directed: bool | None = None,
    bipartite: bool | None = None,
    vertices: VertexTable = None,
    source_vertices: VertexTable = None,
    target_vertices: VertexTable = None,
    vertex_id: str | Iterable[str] | None = None,
    weights: Column | None = "auto",
    source: Column | None = None,
    target: Column | None = None,
    layers: Column | None = None,
    header: bool | None = None,
    separator: str | None = None,
    decimal: str | None = None,
    encoding: str = "utf-8",
    part: str | None = None,
) -> ig.Graph:
    """Read a graph from a local file, keeping its ids as typed, its loops and repeated edges.

    A file that could be read in two ways is refused, with the option that settles it.

    Parameters
    ----------
    path : str or path
        Text may be compressed with gzip, bzip2, xz or zip. Parquet may be a folder.
    format : str, optional
        "edgelist", "ncol", "matrix", "excel", "parquet", "sif", "gml", "graphml", "gexf", "json",
        "lgl", "pajek", "dl", "mtx", "npz", "mat" or "rdata". By default the suffix or the text
        decides.
    directed : bool, optional
        By default as the file says, or else undirected. A matrix is directed when asymmetric.
    bipartite : bool, optional
        Whether sources and targets, or rows and columns, are two sets of vertices even where
        their ids are equal. The sides are then in ``vs["type"]``.
    vertices : str, path or DataFrame, optional
        Vertex attributes, joined on the column that holds the graph's ids. It sets the order of
        the vertices, and may add isolated ones.
    source_vertices, target_vertices : str, path or DataFrame, optional
        The same for one side alone, such as the users or the films. Each implies `bipartite`.
    vertex_id : str or list of str, optional
        The heading of the ids in these tables, where several columns could be them.
    weights : str, int or None, default "auto"
        The column or edge attribute that becomes ``es["weight"]``. "auto" takes one with a
        usual name, such as `Weight` or `value`, or the third of three unnamed columns.
    source, target : str or int, optional
        The columns of an edge's ends, by heading or by position from 0.
    layers : str or int, optional
        The column or edge attribute of each edge's layer, which is then taken for nothing else.
        It keeps this name, or is ``es["layer"]`` if given by position. Pass that name as `layers`
        to `find_communities`.
    header : bool, optional
        Whether a table's first row holds headings.
    separator : str, optional
        The character between a table's cells; " " stands for any run of spaces and tabs.
    decimal : {".", ","}, optional
        The decimal mark in tables.
    encoding : str, default "utf-8"
        That of the text, and of a file of `vertices`. XML declares its own.
    part : str, optional
        The sheet of a workbook, or the variable of a file with several matrices or graphs.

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
    options = Options(directed, bipartite, weights, source, target, find_format(file, format))
    options = replace(
        options, header=header, separator=separator, decimal=decimal, encoding=encoding, part=part
    )
    options = replace(options, layers=layers)
    tables = _VertexTables(vertices, source_vertices, target_vertices, vertex_id)
    with _naming(file):
        data = load(file, options)
        contents = _contents(data, options := tables.settle(options, data))
        del data  # The text of a large file takes as much memory as its graph.
    contents = tables.join(contents, options)
    if set(map(type, contents.vertices["name"])) - {str}:
        contents.vertices["name"] = list(map(as_name, contents.vertices["name"]))
    return contents.to_graph(options.directed)


def to_graph(
    data: Any,
    *,
    format: str | None = None,
    directed: bool | None = None,
    bipartite: bool | None = None,
    vertices: VertexTable = None,
    source_vertices: VertexTable = None,
    target_vertices: VertexTable = None,
    vertex_id: str | Iterable[str] | None = None,
    weights: Column | None = "auto",
    source: Column | None = None,
    target: Column | None = None,
    layers: Column | None = None,
    decimal: str | None = None,
) -> ig.Graph:
    """Make a graph of a table, another library's graph or a matrix, by the rules of `read_graph`.

    Parameters
    ----------
    data : DataFrame, list of tuples, NetworkX or igraph graph, AnnData, ndarray or sparse matrix
        A pandas, polars or Arrow table lists edges, unless it is a labelled matrix. A dict or
        list of graphs becomes one graph, with the key of each edge's own in ``es["layer"]``.
    format : {"matrix"}, optional
        Says that a table or a narrow array is a matrix.
    directed, bipartite, weights, source, target, layers, decimal
        As in `read_graph`.
    vertices, source_vertices, target_vertices, vertex_id
        As in `read_graph`.

    Returns
    -------
    igraph.Graph
        With the ids as they are in ``vs["name"]``: a number stays a number. A matrix without
        labels gives no names.

    Examples
    --------
    >>> likes = pd.DataFrame({"user": [1, 1, 2], "film": [1, 2, 2], "stars": [5, 3, 4]})
    >>> graph = to_graph(likes, source="user", target="film", weights="stars", bipartite=True)
    >>> graph.vs["name"], graph.vs["type"], graph.es["weight"]
    ([1, 2, 1, 2], [False, False, True, True], [5.0, 3.0, 4.0])
    """
    format = format and check_choice("format", format, ("matrix",))
    options = Options(
        directed, bipartite, weights, source, target, format, decimal=decimal, layers=layers
    )
    if are_layers(data):
        data = joined_graph(joined_layers(data, weights))  # type: ignore[arg-type]
        options = replace(options, weights="auto")
    is_array = isinstance(data, np.ndarray) and data.dtype.kind not in "OSU"
    if is_networkx(data):
        data = Contents(*networkx_arrays(data), directed=data.is_directed())
    elif is_graph(data):
        data = Contents.of_graph(check_graph(data), count())
    elif sp.issparse(data) or is_array:
        data = Matrix(data, first=0)
    else:
        data = as_frame("data", data)
    tables = _VertexTables(vertices, source_vertices, target_vertices, vertex_id)
    options = tables.settle(options, data)
    graph = tables.join(_contents(data, options), options).to_graph(options.directed)
    if isinstance(data, Matrix) and source is None and not tables.given:
        del graph.vs["name"]
    return graph


def _contents(data: Any, options: Options) -> Contents:
    """Take whatever a format yields through the step for tables or the step for matrices."""
    if options.format == "ncol":  # The format fixes the layout.
        options = replace(options, header=bool(options.header), separator=options.separator or " ")
        options = replace(options, source=0, target=1) if options.source is None else options
    if not isinstance(data, str):
        options.refuse(("header", "separator"), "not text in rows")
    if isinstance(data, Contents):
        options.refuse(("source", "bipartite"), "a graph")
        return data.choose_weights(options)
    if isinstance(data, Matrix) and options.format in (None, "npz", "mat"):
        data = matrix_or_edges(data, options)
    if isinstance(data, pd.DataFrame):
        data = matrix_in_frame(data, options) or FrameTable(data, options.decimal)
    elif isinstance(data, str):
        if options.header is None:
            check_not_metis(data)
        data = TextTable(data, options, partial(is_usual_header, options))
    if isinstance(data, Table):
        data = matrix_in_table(data, options) or data
    return (read_matrix if isinstance(data, Matrix) else read_edge_table)(data, options)


def as_frame(argument: str, data: Any) -> pd.DataFrame:
    """Return a table of any library as pandas' own."""
    if hasattr(data, "to_pandas"):  # polars and Arrow.
        import_extra("pyarrow", "parquet")
        data = data.to_pandas(integer_object_nulls=True)
    if not isinstance(data, pd.DataFrame | pd.Series | np.ndarray | list | dict):
        raise TypeError(
            f"{argument} must be a table, got {type(data).__name__}; to_graph also takes a "
            "NetworkX graph or a matrix, and read_graph a file"
        )
    if isinstance(data, pd.Series) and data.index.nlevels > 1:  # As after `stack`.
        return data.reset_index()
    return pd.DataFrame(data)


class _VertexTables:
    """The tables of vertices that the user gave, by their side."""

    def __init__(self, both: Any, sources: Any, targets: Any, vertex_id: Any) -> None:
        # Each table moves its vertices to the front, so the sources' comes after the targets'.
        tables = {1: targets, 0: sources, None: both}
        self.given = {side: table for side, table in tables.items() if table is not None}
        is_list = isinstance(vertex_id, Iterable) and not isinstance(vertex_id, str)
        self._ids = (
            () if vertex_id is None else tuple(map(str, vertex_id if is_list else [vertex_id]))
        )
        if self._ids and not self.given:
            raise ValueError(
                f"{spelled('vertex_id')} is a column of {spelled('vertices')}; give that too"
            )

    def settle(self, options: Options, data: Any) -> Options:
        """Add what the tables say to the options. A graph's file says itself if it has sides."""
        has_sides = self.given.keys() - {None} and not isinstance(data, Contents)
        bipartite = True if has_sides and options.bipartite is None else options.bipartite
        return replace(options, bipartite=bipartite, vertex_id=self._ids)

    def join(self, contents: Contents, options: Options) -> Contents:
        """Join each table in turn."""
        for side, table in self.given.items():
            argument = "vertices" if side is None else SIDE_ARGUMENTS[side]
            if isinstance(table, str | os.PathLike):
                with _naming(file := _local_file(argument, table)):
                    table = load_table(file, Options(encoding=options.encoding))
                    contents = join_vertices(contents, table, side, options)
            else:
                contents = join_vertices(contents, as_frame(argument, table), side, options)
        return contents


def _local_file(argument: str, path: object) -> Path:
    if not isinstance(path, str | os.PathLike):
        raise TypeError(
            f"{argument} must be a file's path, got {type(path).__name__}; see to_graph"
        )
    if re.match(r"\w\w+://", str(path)):
        raise ValueError(f"{argument} must be a local file, got {path}; download it first")
    return Path(path).expanduser()


@contextmanager
def _naming(file: Path) -> Iterator[None]:
    """Put the file's name before a complaint about its content."""
    try:
        yield
    except ValueError as error:
        kind = TooLargeError if isinstance(error, TooLargeError) else ValueError
        raise kind(f"{file}: {error}") from None
