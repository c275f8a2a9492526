"""The door for time: snapshots, or one graph of dated edges, become a network for each step."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import igraph as ig
import numpy as np
import pandas as pd
import scipy.sparse as sp

from ...graphs.edges import Edges
from ...graphs.network import EdgeNetwork, Network, as_network
from ...graphs.networkx_graphs import is_networkx
from ...graphs.weights import Weights
from ...runtime.arguments import spelled
from ...runtime.arrays import Offsets
from ...runtime.memory import require_memory
from ...runtime.warning import warn
from .windows import cut_windows

# At the peak of a search. A step with edges has a model and messages of its own.
_BYTES_PER_STEP, _BYTES_PER_BUSY_STEP, _BYTES_PER_VERTEX, _BYTES_PER_EDGE = 2000, 20_000, 500, 350
_FEW_EDGES = 50  # A step with fewer cannot fit its own rates well.


class Snapshots(NamedTuple):
    """The time and the network of each step, and the place of its vertices in `names`."""

    times: pd.Index
    networks: list[Network]
    vertices: list[Offsets]
    names: Sequence[Any]


def from_graphs(graphs: Mapping[Any, Any] | Sequence[Any], weights: Weights) -> Snapshots:
    """Match the vertices of these graphs by name or, if none has names, by position."""
    steps = graphs if isinstance(graphs, Mapping) else dict(enumerate(graphs))
    appearances, edges = np.sum([(0, 0), *map(_size, steps.values())], axis=0)
    _require_room(len(steps), len(steps), appearances, edges, "sum them into fewer")
    networks = {}
    for time, graph in steps.items():
        try:
            networks[time] = as_network(graph, _weights_of(graph, weights), signed=True)
        except (TypeError, ValueError) as error:
            raise type(error)(f"snapshot {time!r}: {error}") from None
    named = [time for time, network in networks.items() if network.names]
    numbers: dict[Any, int] = {}
    vertices = []
    for time, network in networks.items():
        if named and network.n and not network.names:
            raise ValueError(
                f"the vertices of snapshot {named[0]!r} have names and those of {time!r} have "
                "none, so they cannot be matched; name them in all snapshots or in none"
            )
        names = network.names or range(network.n)
        vertices.append(np.array([numbers.setdefault(n, len(numbers)) for n in names], np.int64))
        if (repeats := pd.Index(vertices[-1]).duplicated()).any():
            raise ValueError(
                f"snapshot {time!r} has several vertices named {names[repeats.argmax()]!r}, so "
                "they cannot be matched with those of other steps; give each its own name"
            )
    times = pd.Index(list(steps), tupleize_cols=False)
    return Snapshots(times, list(networks.values()), vertices, list(numbers))


def from_dated_edges(graph: ig.Graph, times: pd.Series, window: Any, weights: Weights) -> Snapshots:
    """Cut the edges into windows. A vertex is present in those where it has an edge."""
    network = as_network(graph, weights, signed=True)
    network.require_edges()
    if network.graph_weights is not None:
        times = times[network.graph_weights != 0]
    times, (sources, targets, _) = times.reset_index(drop=True), network.edges
    sizes = network.signed_weights

    def check_count(count: float) -> None:
        busy, appearances = min(count, times.size), min(count * network.n, 2 * times.size)
        _require_room(count, busy, appearances, times.size, f"choose a wider {spelled('window')}")

    windows, networks, vertices = cut_windows(times, window, check_count), [], []
    counts = np.diff(windows.cuts)
    if (usual := np.median(counts[counts > 0])) < min(np.count_nonzero(counts), _FEW_EDGES):
        warn(
            f"the {np.count_nonzero(counts):,} steps have too few edges (a median of {usual:.0f}), "
            f"which is slow and may hide the communities; choose a wider {spelled('window')}"
        )
    attributes = {name: graph.vs[name] for name in graph.vertex_attributes()}
    attributes = {"name": range(network.n)} | attributes | dict(network.identities)

    def cut_out(rows: Offsets) -> _Window:
        present, ends = np.unique(np.r_[sources[rows], targets[rows]], return_inverse=True)
        first, second = ends.astype(np.int32).reshape(2, -1)
        edges = Edges(first, second, sizes[rows])
        return _Window(edges, present, attributes, directed=network.directed)

    empty = cut_out(windows.order[:0])
    for rows in np.split(windows.order, windows.cuts[1:-1]):
        networks.append(step := cut_out(rows) if rows.size else empty)
        vertices.append(step.vertices)
    return Snapshots(windows.times, list(networks), vertices, attributes["name"])


class _Window(EdgeNetwork):
    """The edges of one window, between the vertices that have any."""

    def __init__(
        self, edges: Edges, vertices: Offsets, attributes: dict[str, Any], *, directed: bool
    ) -> None:
        super().__init__(vertices.size, edges, directed)
        self.vertices, self._attributes = vertices, attributes
        self.identities = {"name": self.vertex_values("name")}

    def vertex_attributes(self) -> list[str]:
        return list(self._attributes)

    def vertex_values(self, name: str) -> list[Any]:
        return list(map(self._attributes[name].__getitem__, self.vertices.tolist()))


def _weights_of(graph: Any, weights: Weights) -> Weights:
    """An empty snapshot need not declare the attribute."""
    has_attributes = isinstance(graph, ig.Graph) or is_networkx(graph)
    return None if has_attributes and not _size(graph)[1] else weights


def _size(graph: Any) -> tuple[int, int]:
    """Count the vertices and edges, where that takes no export."""
    if isinstance(graph, ig.Graph):
        return graph.vcount(), graph.ecount()
    if is_networkx(graph):
        return graph.number_of_nodes(), graph.number_of_edges()
    return (graph.shape[0], graph.nnz // 2) if sp.issparse(graph) else (0, 0)


def _require_room(steps: float, busy: float, vertices: float, edges: float, remedy: str) -> None:
    needed = _BYTES_PER_STEP * steps + _BYTES_PER_BUSY_STEP * busy
    needed += _BYTES_PER_VERTEX * vertices + _BYTES_PER_EDGE * edges
    require_memory(needed, f"a timeline of {steps:,.0f} steps", remedy)
