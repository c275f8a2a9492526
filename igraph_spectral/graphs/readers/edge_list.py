"""Read edge lists: CSV, TSV and space-separated, as SNAP, KONECT, Gephi and ncol write them."""

import re
import warnings
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from .contents import Contents, check_declared_size
from .headings import Column, find_column, likely_ends, named_ends, weight_heading
from .layout import SPACES, Layout, find_layout, split
from .numbers import is_number
from .table import Table

_KONECT = re.compile(r"%\s*(sym|asym|bip)\b")
_DIRECTION = re.compile(r"(?i)\b(un|non-?|not )?directed\b(?! by)(\W+(?:false|no|0)\b)?")
_DECLARED_SIZES = (
    re.compile(r"(?i)nodes: *(?P<vertices>\d+)\s+edges: *(?P<edges>\d+)"),
    re.compile(r"(?m)^% *(?P<edges>\d+) +(?P<vertices>\d+) +\d+ *$"),
)
_UNIX_TIMES = ((5e8, 2.5e9), (5e11, 2.5e12))  # 1985 to 2049, in seconds and in milliseconds.


@dataclass(frozen=True)
class TableOptions:
    """What the user says about an edge list; see `read_graph`."""

    source: Column | None = None
    target: Column | None = None
    header: bool | None = None
    separator: str | None = None
    decimal: str | None = None


def read_edge_list(
    text: str, options: TableOptions, weights: Column | None, *, ncol: bool = False
) -> Contents:
    """Read an edge list. The ncol format has no header, and an edge may leave out its weight."""
    header = False if ncol and options.header is None else options.header

    def is_header(cells: Sequence[str]) -> bool:
        return header is not False and _has_usual_headings(cells, options)

    layout = find_layout(text, options.separator or (SPACES if ncol else None), is_header)
    has_header = is_header(layout.rows[0]) or (
        _starts_with_header(layout) if header is None else header
    )
    comments = "\n".join(layout.preamble)
    konect = _KONECT.match(comments)
    headings = _header(layout) if has_header else _headings_above(layout, bool(konect))
    ends = _find_ends(layout, headings, options)
    table = Table(layout, has_header, len(headings), ends, options.decimal)
    _check_declared_sizes(comments, len(table))

    if konect and konect[1] == "bip":
        numbers, vertices = _two_sides(table, ends)
    else:
        numbers, names = table.ids(ends)
        vertices = {"name": names}
        if has_header:
            _check_single_header(table, numbers, names, [headings[end] for end in ends])
    attributes = _edge_attributes(table, headings, ends, weights, 1.0 if ncol else None)
    directed = _gephi_directions(attributes)
    if directed is None:
        directed = konect[1] == "asym" if konect else _says_directed(comments)
    return Contents(numbers[:, 0], numbers[:, 1], directed, vertices, attributes)


def _has_usual_headings(cells: Sequence[str], options: TableOptions) -> bool:
    given = {str(end).lower() for end in (options.source, options.target)}
    if not any(map(is_number, given)) and given <= {cell.lower() for cell in cells}:
        return True
    return named_ends(cells) is not None and not any(map(is_number, cells))


def _starts_with_header(layout: Layout) -> bool:
    """Tell a header with unusual names from a first edge, or refuse to guess."""
    first = layout.rows[0]
    if len(layout.rows) == 1 or len(first) < 2:
        return False
    if not first[0] and layout.column(0)[:1] in (["0"], ["1"]):  # Row numbers from pandas or R.
        return True
    above_numbers = [
        column
        for column, cell in enumerate(first)
        if cell and not is_number(cell) and layout.holds_numbers(column)
    ]
    counts_columns = first == [str(column) for column in range(len(first))]
    if counts_columns and not any(map(is_number, layout.column(0) + layout.column(1))):
        pass  # What pandas writes above unnamed columns.
    elif any(map(is_number, first)):
        return False
    elif not any(map(layout.recurs, first[:2])):
        if above_numbers:
            return True
    elif max(above_numbers, default=0) < 2:
        return False
    raise ValueError(
        f"the first row ({layout.lines[0].text[:80]!r}) could be a header or an edge; pass "
        "header=True or header=False, or head the columns source and target"
    )


def _header(layout: Layout) -> list[str]:
    headings = [layout.rows[0][0].lstrip("#% "), *layout.rows[0][1:]]
    below = layout.lines[1:]
    numbered = all(line.text.startswith(f'"{row}"') for row, line in enumerate(below, 1))
    if below and numbered and len(layout.rows[1]) == len(headings) + 1:
        return ["", *headings]  # R's write.table gives its row numbers no heading.
    return headings + [""] * (2 - len(headings))


def _headings_above(layout: Layout, is_konect: bool) -> list[str]:
    """Take the headings from a comment or from KONECT's rules; otherwise they are all empty."""
    width = max(2, *map(len, layout.rows))
    if is_konect and width <= 4:
        return ["source", "target", "weight", "timestamp"][:width]
    for comment in reversed(layout.preamble):
        for separator in (layout.separator, SPACES):
            cells = split(comment.lstrip("#% \t"), separator)
            if len(cells) == width and named_ends(cells):
                return cells
    return [""] * width


def _find_ends(layout: Layout, headings: list[str], options: TableOptions) -> tuple[int, int]:
    if options.source is not None and options.target is not None:
        source = find_column("source", options.source, headings)
        target = find_column("target", options.target, headings)
        if source == target:
            raise ValueError("source and target are the same column; name two different ones")
        return source, target
    if len(headings) == 2:
        return named_ends(headings) or (0, 1)
    if any(headings):
        holds_text = [not layout.holds_numbers(column) for column in range(len(headings))]
        ends = named_ends(headings) or likely_ends(headings, holds_text)
    else:
        ends = (0, 1) if len(headings) == 3 and _fit_as_weights(layout) else None
    if ends is None:
        widest = max(layout.lines, key=lambda line: len(split(line.text, layout.separator)))
        shown = headings if any(headings) else repr(widest.text[:80])
        raise ValueError(
            f"cannot tell which columns of {shown} are an edge's ends; pass source= and target= "
            "(and weights=) as headings, or as positions from 0"
        )
    return ends


def _fit_as_weights(layout: Layout) -> bool:
    """Tell whether the third of three unnamed columns is the one that holds numbers."""
    return any(is_number(row[2]) for row in layout.rows if len(row) == 3)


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
        raise ValueError(f"two columns are headed {usual!r}; pass weights= as a position from 0")
    is_third = ends == (0, 1) and headings == ["", "", ""]
    if weights is None:
        column = None
    elif weights != "auto":
        column = find_column("weights", weights, headings)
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
    return attributes


def _check_not_times(weights: np.ndarray) -> None:
    lowest, highest = weights.min(), weights.max()
    if any(start < lowest and highest < end for start, end in _UNIX_TIMES):
        raise ValueError(
            f"the third column ({weights[0]:.0f}, ...) could hold times or weights; pass "
            "weights=None to ignore it or weights=2 to use it"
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
    if all(heading in names for heading in headings):
        repeats = (numbers == [names.index(heading) for heading in headings]).all(axis=1)
        if repeats.any():
            raise ValueError(f"{table.line(repeats.argmax())} repeats the header; delete it")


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
