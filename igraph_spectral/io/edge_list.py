"""Read edge lists: CSV, TSV and space-separated, as SNAP, KONECT, Gephi and ncol write them."""

import re
import unicodedata
import warnings
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from ..runtime.arguments import spelled
from .columns import TableOptions, find_ends, find_headings, starts_with_header
from .contents import Contents, check_declared_size
from .headings import Column, find_column, may_hold_weights, weight_heading
from .layout import SPACES, find_layout
from .table import Table

_KONECT = re.compile(r"%\s*(sym|asym|bip)\b")
_DIRECTION = re.compile(r"(?i)\b(un|non-?|not (?:an? )?)?directed\b(?! by)(\W+(?:false|no|0)\b)?")
_DECLARED_SIZES = (
    re.compile(r"(?i)nodes: *(?P<vertices>\d+)\s+edges: *(?P<edges>\d+)"),
    re.compile(r"(?m)^% *(?P<edges>\d+) +(?P<vertices>\d+) +\d+ *$"),
)
_ROUND_NUMBER_FROM_R = re.compile(r"\d(\.\d+)?e\+\d\d")
_SMALLEST_SIZE_LINE = 5  # With fewer vertices, an edge fits the counts by chance.
_UNIX_TIMES = ((5e8, 2.5e9), (5e11, 2.5e12))  # 1985 to 2049, in seconds and in milliseconds.


def read_edge_list(
    text: str, options: TableOptions, weights: Column | None, *, ncol: bool = False
) -> Contents:
    """Read an edge list. The ncol format has no header, and an edge may leave out its weight."""
    if ncol:
        options = replace(
            options, header=bool(options.header), separator=options.separator or SPACES
        )
    layout = find_layout(text, options.separator, options.recognizes_header)
    has_header = starts_with_header(layout, options)
    comments = "\n".join(layout.preamble)
    konect = _KONECT.match(comments)
    headings = find_headings(layout, has_header, bool(konect))
    ends = find_ends(layout, headings, options)
    table = Table(layout, has_header, len(headings), ends, options.decimal)
    _check_declared_sizes(comments, len(table))

    if konect and konect[1] == "bip":
        numbers, vertices = _two_sides(table, ends)
    else:
        numbers, names = table.ids(ends)
        vertices = {"name": names}
        _warn_of_lookalikes(names)
        if options.header is None and not has_header:
            _check_no_size_line(layout.rows[0], len(table), len(names))
        if has_header:
            _check_single_header(table, numbers, names, [headings[end] for end in ends])
    attributes = _edge_attributes(table, headings, ends, weights, 1.0 if ncol else None)
    directed = _gephi_directions(attributes)
    if directed is None:
        directed = konect[1] == "asym" if konect else _says_directed(comments)
    return Contents(numbers[:, 0], numbers[:, 1], directed, vertices, attributes)


def _edge_attributes(
    table: Table,
    headings: list[str],
    ends: tuple[int, int],
    weights: Column | None,
    default_weight: float | None,
) -> dict[str, Any]:
    """Return the weights as `weight`, and the other columns under their headings."""
    others = [column for column in range(len(headings)) if column not in ends]
    named = {headings[column]: column for column in others if headings[column]}
    usual = weight_heading(list(named))
    if usual and [headings[column] for column in others].count(usual) > 1 and weights == "auto":
        raise ValueError(
            f"two columns are headed {usual!r}; pass {spelled('weights')} as a position from 0"
        )
    is_third = ends == (0, 1) and headings == ["", "", ""]
    if weights is None:
        column = None
    elif weights != "auto":
        column = find_column("weights", weights, headings)
        if column in ends:
            raise ValueError(
                f"{spelled('weights', weights)} is one of an edge's ends; name another column"
            )
    else:
        column = 2 if is_third else named.get(usual or "")
    attributes = {
        heading: table.attribute(position)
        for heading, position in named.items()
        if position != column and heading != "weight"
    }
    if column is not None and not (weights == "auto" and table.is_empty(column)):
        attributes["weight"] = table.weights(column, default_weight)
        if weights == "auto" and is_third:
            _check_not_times(attributes["weight"])
    elif weights == "auto" and len(attributes) == 1:
        _warn_if_like_weights(*attributes.items())
    return attributes


def _warn_if_like_weights(column: tuple[str, np.ndarray]) -> None:
    heading, values = column
    if may_hold_weights(heading) and values.dtype.kind in "if" and (values >= 0).all():
        warnings.warn(
            f"the column {heading!r} is not read as weights; pass {spelled('weights', heading)} "
            f"to use it, or {spelled('weights', None)}",
            stacklevel=6,
        )


def _check_not_times(weights: np.ndarray) -> None:
    lowest, highest = weights.min(), weights.max()
    if any(start < lowest and highest < end for start, end in _UNIX_TIMES):
        raise ValueError(
            f"the third column ({weights[0]:.0f}, ...) could hold times or weights; pass "
            f"{spelled('weights', None)} to ignore it or {spelled('weights', 2)} to use it"
        )


def _two_sides(table: Table, ends: tuple[int, int]) -> tuple[np.ndarray, dict[str, Any]]:
    """Keep the two columns' vertices apart, since KONECT numbers each side from 1."""
    (left, left_names), (right, right_names) = (table.ids([end]) for end in ends)
    sides = [False] * len(left_names) + [True] * len(right_names)
    numbers = np.hstack([left, right + len(left_names)])
    return numbers, {"name": left_names + right_names, "type": sides}


def _check_single_header(
    table: Table, numbers: np.ndarray, names: list[str], headings: list[str]
) -> None:
    if all(heading in names and not heading.isdecimal() for heading in headings):
        repeats = (numbers == [names.index(heading) for heading in headings]).all(axis=1)
        if repeats.any():
            raise ValueError(f"{table.line(repeats.argmax())} repeats the header; delete it")


def _check_no_size_line(first: list[str], rows: int, vertices: int) -> None:
    """Refuse a first row "n m" or "n n m" that fits the rest of the file."""
    edges = str(rows - 1)
    counts_edges = first[1:] in ([edges], [first[0], edges]) and first[0].isdecimal()
    if counts_edges and _SMALLEST_SIZE_LINE <= vertices - 2 <= int(first[0]):
        raise ValueError(
            f"the first row {first} could count the vertices and edges, or be an edge; pass "
            f"{spelled('header', True)} to skip it or {spelled('header', False)} to keep it"
        )


def _warn_of_lookalikes(names: list[str]) -> None:
    """Point out an id that an export has spelt in two ways, as 7.0, 1e+05 or a loose accent."""
    unusual = [name for name in names if name.endswith(".0") or "e+" in name or not name.isascii()]
    known = set(names) if unusual else set()
    for name in unusual:
        plain = unicodedata.normalize("NFKC", name).removesuffix(".0")
        if _ROUND_NUMBER_FROM_R.fullmatch(name):
            plain = f"{float(name):.0f}"
        if plain != name and plain in known:
            message = f"the ids {name!a} and {plain!a} look alike, but are read as two vertices"
            warnings.warn(message, stacklevel=5)
            return


def _check_declared_sizes(comments: str, rows: int) -> None:
    for pattern in _DECLARED_SIZES:
        if declared := pattern.search(comments):
            check_declared_size(int(declared["vertices"]))
            if rows < int(declared["edges"]):
                warnings.warn(
                    f"the file declares {int(declared['edges']):,} edges but holds {rows:,}; "
                    "it may be cut short",
                    stacklevel=5,
                )


def _gephi_directions(attributes: dict[str, Any]) -> np.ndarray | bool | None:
    """Return which edges are directed, if a `Type` column says so."""
    for heading, values in attributes.items():
        if heading.lower() == "type":
            codes, kinds = pd.factorize(values)
            kinds = [str(kind).lower() for kind in kinds]
            if kinds and set(kinds) <= {"directed", "undirected"}:
                # An empty cell has code -1, and is directed unless an edge is said not to be.
                said = [kind == "directed" for kind in kinds]
                return np.array([*said, all(said)])[codes]
    return None


def _says_directed(comments: str) -> bool:
    found = _DIRECTION.search(comments)
    return found is not None and bool(found[1]) == bool(found[2])
