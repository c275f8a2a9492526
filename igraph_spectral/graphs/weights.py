"""Turn the `weights` argument into checked numbers."""

import struct
from collections.abc import Callable, Iterable, Mapping, Sequence, Set
from contextlib import suppress
from functools import partial
from typing import Any, NamedTuple

import igraph as ig
import numpy as np

from ..runtime.arguments import spelled
from ..runtime.arrays import Floats, Mask
from ..runtime.warning import warn
from .attribute_names import weight_names, words

Weights = str | Sequence[float] | np.ndarray | None

_RULE = "weights must be finite numbers"


class EdgeTable(NamedTuple):
    """The number of edges, their attributes, and how to read one and to name an edge."""

    size: int
    attributes: list[str]
    values_of: Callable[[str], Any]
    naming: Callable[[int], str]

    @classmethod
    def of(cls, graph: ig.Graph) -> "EdgeTable":
        """Read from the graph as it is then."""
        values_of, naming = graph.es.get_attribute_values, partial(name_edge, graph)
        return cls(graph.ecount(), graph.edge_attributes(), values_of, naming)

    @property
    def weight_attribute(self) -> str | None:
        """The one that ``weights="auto"`` takes."""
        names = self.attributes
        return "weight" if "weight" in names else usual_weights(names, self.values_of)


def edge_weights(graph: ig.Graph | EdgeTable, weights: Weights) -> Floats | None:
    """Return one weight per edge, or `None` for an unweighted graph."""
    table = graph if isinstance(graph, EdgeTable) else EdgeTable.of(graph)
    values: Any = weights
    if isinstance(weights, str) and weights == "auto":
        name = table.weight_attribute
        values = None if name is None else table.values_of(name)
        if name not in (None, "weight"):
            values = as_weights(str(name), values)
    elif isinstance(weights, str):
        if weights not in table.attributes:
            raise ValueError(
                f"{spelled('weights', weights)} is not an edge attribute; "
                f"the graph has {table.attributes}"
            )
        values = table.values_of(weights)
    if values is None:
        return None
    if not isinstance(values, Iterable) or isinstance(values, Mapping | Set | bytes):
        raise TypeError(
            "weights must be 'auto', an edge attribute's name, one number per edge or None; "
            f"got {type(values).__name__}"
        )
    values = np.asarray(values) if hasattr(values, "__array__") else _as_list(values)
    if np.ndim(values[:0]) != 1 or len(values) != table.size:
        raise ValueError(
            f"weights has {len(values)} values, but the graph has {table.size} edges; "
            "give a flat sequence with one per edge"
        )
    numbers = _as_floats(values, table.naming)
    check_weights(numbers, table.naming, _remedy())
    return numbers


def weight_attribute(graph: ig.Graph) -> str | None:
    """Return the edge attribute that ``weights="auto"`` takes."""
    return EdgeTable.of(graph).weight_attribute


def usual_weights(names: Iterable[str], values_of: Callable[[str], Any]) -> str | None:
    """Choose the attribute with a usual name, unless it is only declared or holds labels."""
    for name in weight_names(names):
        numbers, gaps = _parsed(values_of(name))
        holds_labels = words(name) == ["value"] and (np.isnan(numbers) & ~gaps).any()
        if not (gaps.all() or holds_labels):
            return name
    return None


def as_weights(name: str, values: Any) -> Floats:
    """Read an attribute as a file means it: text may spell a number, and a gap is 1."""
    numbers, gaps = _parsed(values)
    if (wrong := np.flatnonzero(np.isnan(numbers) & ~gaps)).size:
        raise ValueError(
            f"edge {wrong[0]} has the {name} {values[wrong[0]]!r}, which is not a number; "
            f"correct it, or pass {spelled('weights', None)} to ignore the weights"
        )
    if gaps.any():
        warn(f"{gaps.sum():,} of the {gaps.size:,} edges have no {name}, and get 1")
    return np.where(gaps, 1.0, numbers)


def _parsed(values: Any) -> tuple[Floats, Mask]:
    """Return the values as numbers, NaN where they are none, and which of them are missing."""
    import pandas as pd

    column = pd.Series(values, copy=False)
    numbers = pd.to_numeric(column, errors="coerce").to_numpy(float, na_value=np.nan)
    return numbers, (column.isna() | (column == "")).to_numpy()


def check_weights(weights: Floats, naming: Callable[[int], str], remedy: str) -> None:
    """Refuse weights that are not finite, naming the first such edge."""
    with np.errstate(over="ignore", invalid="ignore"):
        if np.isfinite(4 * np.abs(weights).sum()):
            return
    bad = np.flatnonzero(~np.isfinite(weights))
    if bad.size:
        edge = int(bad[0])
        raise ValueError(f"{naming(edge)} has weight {weights[edge]}; {_RULE} ({remedy})")
    raise ValueError("the sum of the weights overflows; divide them all by a constant")


def _remedy() -> str:
    return f"pass {spelled('weights', None)} to ignore them"


def _as_list(values: Iterable[Any]) -> list[Any]:
    return values if isinstance(values, list) else list(values)


def _as_floats(values: list[Any] | np.ndarray, naming: Callable[[int], str]) -> Floats:
    if isinstance(values, np.ndarray) and values.dtype.kind in "biuf":
        return values.astype(np.float64)
    values = values.tolist() if isinstance(values, np.ndarray) else values
    try:
        return _packed(values)
    except (struct.error, OverflowError):
        edge = next(edge for edge, value in enumerate(values) if not _is_number(value))
        cause = f"{naming(edge)} has weight {values[edge]!r}"
        raise ValueError(f"{cause}; {_RULE} ({_remedy()})") from None


def _packed(values: list[Any]) -> Floats:
    """Convert numbers. Unlike NumPy, this takes neither text nor None."""
    if values and type(values[0]) is int:  # Python would make a float object of each.
        with suppress(struct.error):
            return np.frombuffer(struct.Struct(f"{len(values)}q").pack(*values), "q").astype(float)
    return np.frombuffer(struct.Struct(f"{len(values)}d").pack(*values)).copy()


def _is_number(value: Any) -> bool:
    try:
        _packed([value])
    except (struct.error, OverflowError):
        return False
    return True


def name_edge(graph: ig.Graph, edge: int) -> str:
    """Return the edge's number and ends, for an error."""
    ends = graph.es[edge].tuple
    if "name" in graph.vertex_attributes():
        ends = tuple(graph.vs[end]["name"] for end in ends)
    return f"edge {edge} {ends}"
