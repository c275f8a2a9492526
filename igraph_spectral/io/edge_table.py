"""A table becomes a graph: each row is an edge."""

import re
import unicodedata
from typing import Any

import numpy as np
import pandas as pd

from ..runtime.arguments import spelled
from .contents import Contents, check_declared_size
from .options import Options, either, warn
from .tables.cells import as_name
from .tables.columns import find_ends, find_headings, find_weights, starts_with_header
from .tables.headings import name_one_kind, words
from .tables.spellings import number_cells
from .tables.table import Table

_KONECT = re.compile(r"\s*%\s*(sym|asym|bip)\b")
_SAYS_DIRECTED = re.compile(
    r"(?im)^[#% ]*(?:\w*weighted,? +)?directed(?: graph| network|,|\W*(true)?$)"
)
_DECLARED_SIZES = (
    re.compile(r"(?i)nodes: *(?P<vertices>\d+)\s+edges: *(?P<edges>\d+)"),
    re.compile(r"(?m)^% *(?P<edges>\d+) +(?P<vertices>\d+) +\d+ *$"),
)
_FOOTER = re.compile(r"(?i)(grand )?totals?:?|sum|\(\d+( rows?.*)?")
_UNIX_TIMES = ((5e8, 2.5e9), (5e11, 2.5e12))  # 1985 to 2049, in seconds and in milliseconds.


def read_edge_table(table: Table, options: Options, default_weight: float = np.nan) -> Contents:
    """Take the ends and the weights from their columns, and keep the others as attributes."""
    has_header, konect = starts_with_header(table, options), _KONECT.match(table.comments)
    headings = find_headings(table, has_header, bool(konect))
    ends = find_ends(table, headings, options)
    weights = find_weights(headings, ends, options)
    table.load(has_header, len(headings), () if weights is None else [weights])

    if options.bipartite or (options.bipartite is None and konect and konect[1] == "bip"):
        (sources, left), (targets, right) = (_number_ids(table, end) for end in ends)
        contents = Contents.of_two_sides(sources, targets, left, right)
    else:
        numbers, names = _number_ids(table, *ends)
        contents = Contents(numbers[0::2], numbers[1::2], {"name": names})
        _warn_of_lookalikes(names)
        if options.bipartite is None:
            _check_one_mode(contents, *(headings[end] for end in ends))
    if contents.sources.size:
        _check_rows_are_edges(table, contents, [headings[end] for end in ends], has_header)
    _check_declared_sizes(table.comments, contents.sources.size)

    for column in range(len(table.columns)):
        heading = "".join(headings[column : column + 1])
        is_index = column == 0 and has_header and not heading
        if column not in (*ends, weights) and not is_index:
            values = table.values(column)
            if heading or any(value is not None for value in values):
                is_free = heading and heading not in contents.edges
                contents.edges[heading if is_free else f"{heading or 'column'}_{column}"] = values
    if weights is not None and (options.weights != "auto" or _has_cells(table, weights)):
        contents.set_weights(table.weights(weights, default_weight))
        if options.weights == "auto" and options.format != "ncol" and not headings[weights]:
            _check_not_times(contents.edges["weight"])
    else:
        contents.leave_unweighted(options)
    declared = konect[1] == "asym" if konect else bool(_SAYS_DIRECTED.search(table.comments))
    contents.directed = _gephi_directions(contents.edges, declared)
    return contents


def _number_ids(table: Table, *columns: int) -> tuple[np.ndarray, list[Any]]:
    numbers, names = number_cells(*(table.columns[column] for column in columns))
    if numbers.min(initial=0) < 0:
        row = numbers.argmin() // len(columns)
        raise ValueError(f"{table.locate(row)} lacks a vertex; complete or delete it")
    if not isinstance(table.columns[columns[0]], pd.Series) and "\n" in "".join(names):
        for name in names:
            if "\n" in name and table.separator in name:
                raise ValueError(f"the id {name[:40]!r} runs over lines; close its double quote")
    return numbers, names


def _has_cells(table: Table, column: int) -> bool:
    sampled = table.sample(column)
    return bool(sampled) or number_cells(table.columns[column])[0].max(initial=-1) >= 0


def _check_one_mode(contents: Contents, first: str, second: str) -> None:
    """Do not let user 1 and item 1 become one vertex unnoticed."""
    if not (first and second) or name_one_kind(first, second):
        return
    names, sources, targets = contents.vertices["name"], contents.sources, contents.targets
    shared = np.flatnonzero(
        np.isin(np.arange(len(names)), sources) & np.isin(np.arange(len(names)), targets)
    )
    if shared.size and all(as_name(names[vertex]).isdecimal() for vertex in shared):
        message = (
            f"{first!r} and {second!r} both have the id {as_name(names[shared[0]])}, which could "
            f"be one vertex or two; pass {either('bipartite', False, True)}"
        )
        if (sources == targets).any() or words(first)[-1:] == words(second)[-1:] == ["id"]:
            raise ValueError(message)
        warn(f"{message} (it is read as one)")


def _check_rows_are_edges(
    table: Table, contents: Contents, headings: list[str], has_header: bool
) -> None:
    """Refuse a first row of counts, a repeated header, and a last row that sums up the table."""
    names, sources, targets = contents.vertices["name"], contents.sources, contents.targets

    def is_lone(vertex: int) -> bool:
        return np.count_nonzero(sources == vertex) + np.count_nonzero(targets == vertex) == 1

    first = table.rows[0]
    if table.header is None and not has_header and sources.size > 2 and first[0].isdecimal():
        others = len(names) - is_lone(sources[0]) - is_lone(targets[0])
        counts_edges = first[1:] in ([f"{sources.size - 1}"], [first[0], f"{sources.size - 1}"])
        if counts_edges and int(first[0]) >= others:
            raise ValueError(
                f"the first row {first} could count the vertices and edges, or be an edge; pass "
                f"{spelled('header', True)} to skip it or {spelled('header', False)} to keep it"
            )
    if has_header and all(not text.isdecimal() and text in names for text in headings):
        repeats = (sources == names.index(headings[0])) & (targets == names.index(headings[1]))
        if repeats.any():
            raise ValueError(f"{table.locate(repeats.argmax())} repeats the header; delete it")
    for end in (sources[-1], targets[-1]):
        if _FOOTER.fullmatch(str(names[end])) and is_lone(end):
            raise ValueError(
                f"{table.locate(sources.size - 1)} could be a footer; delete it, or move it up if "
                "it is an edge"
            )


def _check_not_times(weights: np.ndarray) -> None:
    lowest, highest = weights.min(), weights.max()
    if any(start < lowest and highest < end for start, end in _UNIX_TIMES):
        raise ValueError(
            f"the third column ({weights[0]:.0f}, ...) could hold times or weights; pass "
            f"{spelled('weights', None)} to ignore it or {spelled('weights', 2)} to use it"
        )


def _warn_of_lookalikes(ids: list[Any]) -> None:
    """Point out an id that an export has spelt in two ways, as 7.0, 1e+05 or a loose accent."""
    if len(kinds := set(map(type, ids))) == 1 and str not in kinds:
        return None
    names = ids if len(kinds) == 1 else list(map(as_name, ids))
    text = "\n".join([*names, ""])
    if len(kinds) > 1 or ".0\n" in text or "e+" in text or not text.isascii():
        known: dict[str, Any] = {}
        for id, name in zip(ids, names, strict=True):
            plain = unicodedata.normalize("NFKC", name).removesuffix(".0")
            plain = f"{float(name):.0f}" if re.fullmatch(r"\d(\.\d+)?e\+\d\d", name) else plain
            if (twin := known.setdefault(plain, id)) is not id:
                return warn(f"the ids {twin!a} and {id!a} look alike, but are read as two vertices")
    return None


def _check_declared_sizes(comments: str, rows: int) -> None:
    for declared in filter(None, (pattern.search(comments) for pattern in _DECLARED_SIZES)):
        check_declared_size(int(declared["vertices"]))
        if rows < (edges := int(declared["edges"])):
            warn(f"the file declares {edges:,} edges but holds {rows:,}; it may be cut short")


def _gephi_directions(attributes: dict[str, Any], otherwise: bool) -> np.ndarray | bool:
    """Return which edges are directed, if a `Type` column says so."""
    for values in (attributes[heading] for heading in attributes if heading.lower() == "type"):
        numbers, kinds = pd.factorize(pd.Series(values, dtype=object))
        kinds = [str(kind).lower() for kind in kinds]
        if kinds and set(kinds) <= {"directed", "undirected"}:
            said = [kind == "directed" for kind in kinds]
            return np.array([*said, all(said)])[numbers]  # An empty cell has the number -1.
    return otherwise
