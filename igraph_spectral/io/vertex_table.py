"""Join a table of vertex attributes to what an edge file holds."""

import warnings
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from .contents import Contents, as_name
from .headings import words
from .layout import SPACES, find_layout
from .table import Table

_ID_HEADINGS = ("name", "id", "node", "vertex", "node id", "vertex id")


def read_vertex_table(text: str, contents: Contents, decimal: str | None) -> pd.DataFrame:
    """Read a table whose ids stay as typed. Without a header, its columns are name and label."""
    names = set(contents.vertex_attributes["name"])
    layout = find_layout(text, None, _has_id_heading)
    if layout.separator == SPACES and any(
        len(row) > 1 and line.text.strip() in names
        for line, row in zip(layout.lines, layout.rows, strict=True)
    ):
        layout = find_layout(text, "\t", _has_id_heading)  # One column, of names with spaces.
    headings = layout.rows[0] or [""]
    has_header = _has_id_heading(headings) or not (headings[0].isdecimal() or headings[0] in names)
    if not has_header:
        width = max(map(len, layout.rows))
        headings = ["name", "label", *(f"column_{column}" for column in range(2, width))][:width]
    is_numbered = not headings[0] and layout.holds_numbers(0)  # Then the ids may come second.
    keys = _id_columns(headings) or range(len(headings))[: 1 + is_numbered]
    table = Table(layout, has_header, len(headings), keys, decimal)
    columns = {
        heading: table.text(column) if column in keys else table.attribute(column)
        for column, heading in enumerate(headings)
        if heading or column in keys
    }
    return pd.DataFrame(columns, dtype=object)


def join_vertices(contents: Contents, table: pd.DataFrame) -> Contents:
    """Put the table's vertices first, in its order, with their attributes.

    A vertex that only the table has is isolated. One that it lacks gets `None`.
    """
    columns = {str(heading): _values(column) for heading, column in table.items()}
    key, ids, known = _match(columns, table.index, contents.vertex_attributes)
    if "" in ids:
        raise ValueError(f"row {ids.index('') + 1} of vertices has no id; complete or delete it")
    for names, place in ((ids, "vertices"), (known, "the graph")):
        if len(set(names)) < len(names):
            name = Counter(names).most_common(1)[0][0]
            raise ValueError(f"{place} has the id {name!r} twice; a join needs distinct ids")
    position = pd.Index(ids, dtype=object).get_indexer(pd.Index(known, dtype=object))
    absent = np.flatnonzero(position < 0)
    if absent.size == len(known) > 0:
        raise ValueError(
            f"vertices has none of the graph's ids, such as {known[0]!r}; "
            "put them in a column headed name"
        )
    if absent.size:
        warnings.warn(
            f"vertices lacks {absent.size:,} of the graph's vertices, such as "
            f"{known[absent[0]]!r}; their attributes are None",
            stacklevel=3,
        )
    position[absent] = len(ids) + np.arange(absent.size)

    attributes: dict[str, Any] = {}
    for name, values in contents.vertex_attributes.items():
        attributes[name] = np.full(len(ids) + absent.size, None)
        attributes[name][: len(ids)] = ids if name == "name" else None
        attributes[name][position] = values
    for heading, values in columns.items():
        if heading and heading != key:
            attributes["title" if heading == "name" else heading] = values + [None] * absent.size
    sources, targets = position[contents.sources], position[contents.targets]
    return replace(contents, sources=sources, targets=targets, vertex_attributes=attributes)


def _has_id_heading(cells: Sequence[str]) -> bool:
    return bool(_id_columns(cells))


def _id_columns(headings: Sequence[str]) -> list[int]:
    return [column for column, text in enumerate(headings) if " ".join(words(text)) in _ID_HEADINGS]


def _values(column: pd.Series) -> list[Any]:
    return column.astype(object).where(column.notna(), None).tolist()


def _match(
    columns: dict[str, list[Any]], index: pd.Index, vertices: dict[str, Any]
) -> tuple[str | None, list[str], list[str]]:
    """Return the key column, its ids and the graph's ids: the pairing that shares the most."""
    headings = list(columns)
    usual = [headings[column] for column in _id_columns(headings)]
    # A column without a heading holds row numbers or row names, so it comes last.
    others = [heading for heading in headings if heading][:1] + [""] * ("" in headings)
    keys: dict[str | None, list[Any]] = {key: columns[key] for key in usual or others}
    # An index that only numbers the rows must not pass for ids.
    if index.name is not None or not keys or (not usual and index.dtype.kind not in "iu"):
        keys = {None: index.tolist(), **keys}
    own = [list(map(as_name, vertices[name])) for name in ("name", "id") if name in vertices]
    pairings = [(key, list(map(as_name, ids)), known) for key, ids in keys.items() for known in own]
    return max(pairings, key=lambda pairing: len(set(pairing[1]).intersection(pairing[2])))
