"""Several kinds of tie among the same vertices, as one network."""

from collections.abc import Hashable, Mapping, Sequence
from functools import cached_property
from typing import Any

import igraph as ig
import numpy as np
import scipy.sparse as sp
from scipy.sparse.csgraph import connected_components

from ..runtime.arguments import spelled
from ..runtime.arrays import Indices
from .edges import Edges, Layers
from .labels import is_missing
from .network import EdgeNetwork, Network, as_network
from .weights import Weights


def network_for(graph: Any, membership: object, weights: Weights, layers: str | None) -> Network:
    """Export a graph with its signs, and in the layers that a `Partition` of it was found in."""
    network = as_network(graph, weights, signed=True, layers=layers)
    fitted = getattr(getattr(membership, "network", None), "layers", None)
    if network.layers is None and fitted and fitted.attribute in network.graph.edge_attributes():
        return split_by_attribute(network, fitted.attribute)
    return network


def joined_layers(graphs: Mapping[Any, Any] | Sequence[Any], weights: Weights) -> "UnionNetwork":
    """Check each graph, and match their vertices by name or else by position."""
    named = dict(graphs) if isinstance(graphs, Mapping) else dict(enumerate(graphs))
    if not (weights is None or isinstance(weights, str)):
        raise ValueError("weights must be 'auto', an edge attribute's name or None for layers")
    has_weights = {name: _has_attribute(graph, weights) for name, graph in named.items()}
    parts = {}
    for name, graph in named.items():
        own = weights if has_weights[name] or not any(has_weights.values()) else None
        try:
            parts[name] = as_network(graph, own, signed=True)
        except ValueError as error:
            raise ValueError(f"layer {name!r}: {error}") from None
    names, positions = _matched_vertices(parts)
    ends = [
        (at[part.edges.sources], at[part.edges.targets], part.signed_weights)
        for part, at in zip(parts.values(), positions, strict=True)
    ]
    index = np.repeat(np.arange(len(ends), dtype=np.int32), [part[0].size for part in ends])
    edges = Edges(*map(np.concatenate, zip(*ends, strict=True)))
    return UnionNetwork(list(parts.values()), positions, names, edges, Layers(tuple(parts), index))


def split_by_attribute(network: Network, attribute: str) -> Network:
    """Make a layer of each value of an edge attribute."""
    graph = network.graph
    if not isinstance(attribute, str) or attribute not in graph.edge_attributes():
        raise ValueError(
            f"{spelled('layers', attribute)} is not an edge attribute; "
            f"the graph has {graph.edge_attributes()}"
        )
    values = graph.es[attribute]
    numbers = {name: number for number, name in enumerate(dict.fromkeys(values))}
    for name in filter(is_missing, numbers):
        edge = next(edge for edge, value in enumerate(values) if value is name)
        raise ValueError(f"edge {edge} has no {attribute}, so it is in no layer; give it one")
    index = np.fromiter(map(numbers.__getitem__, values), np.int32, len(values))
    if network.graph_weights is not None:
        index = index[network.graph_weights != 0]
    edges = network.edges._replace(weights=network.signed_weights)
    return _Split(network, edges, Layers(tuple(numbers), index, attribute))


def _in_own_units(edges: Edges, layers: Layers) -> Edges:
    """Divide each layer by its mean weight. The rounding leaves no trace of the unit."""
    totals, counts = (
        np.bincount(layers.of_edges, np.abs(edges.weights)),
        np.bincount(layers.of_edges),
    )
    mantissas, exponents = np.frexp(
        edges.weights / (totals / np.maximum(counts, 1))[layers.of_edges]
    )
    return edges._replace(weights=np.ldexp(mantissas.astype(np.float32), exponents, dtype=float))


class _Split(EdgeNetwork):
    """One graph, whose edges name their layers."""

    def __init__(self, whole: Network, edges: Edges, layers: Layers) -> None:
        super().__init__(whole.n, _in_own_units(edges, layers), whole.directed, layers)
        self._whole, self.identities = whole, whole.identities

    @property
    def graph(self) -> ig.Graph:
        return self._whole.graph

    @cached_property
    def graph_weights(self) -> np.ndarray:
        given, weights = self._whole.graph_weights, np.zeros(self.graph.ecount())
        weights[slice(None) if given is None else given != 0] = self.signed_weights
        return weights

    def vertex_attributes(self) -> list[str]:
        return self._whole.vertex_attributes()

    def was_edited(self) -> bool:
        return self._whole.was_edited()


class UnionNetwork(EdgeNetwork):
    """Several graphs. A vertex takes each attribute from the first that has a value for it."""

    def __init__(
        self,
        parts: list[Network],
        positions: list[Indices],
        names: list[Any] | None,
        edges: Edges,
        layers: Layers,
    ) -> None:
        n = max(part.n for part in parts) if names is None else len(names)
        directed = all(part.directed for part in parts)
        super().__init__(n, _in_own_units(edges, layers), directed, layers)
        self.parts, self._positions = parts, positions
        self.identities = {} if names is None else {"name": names}

    def vertex_attributes(self) -> list[str]:
        """Return the names that any layer has."""
        own = (name for part in self.parts for name in part.vertex_attributes())
        return list(dict.fromkeys([*self.identities, *own]))

    def vertex_values(self, name: str) -> Sequence[Any]:
        """Return the values, or None where no layer has one."""
        values: list[Any] = list(self.identities.get(name, [None] * self.n))
        for part, positions in zip(self.parts, self._positions, strict=True):
            if name in part.vertex_attributes():
                for at, value in zip(positions.tolist(), part.vertex_values(name), strict=True):
                    values[at] = value if is_missing(values[at]) else values[at]
        return values

    def was_edited(self) -> bool:
        """Tell whether any layer was."""
        return any(part.was_edited() for part in self.parts)


def _has_attribute(graph: Any, name: object) -> bool:
    if isinstance(graph, ig.Graph):
        return name in graph.edge_attributes()
    return hasattr(graph, "edges") and any(name in data for *_, data in graph.edges(data=True))


def _matched_vertices(parts: dict[Hashable, Network]) -> tuple[list[Any] | None, list[Indices]]:
    """Return the names of the union's vertices, and where each layer's stand among them."""
    names = [part.names for part in parts.values() if part.names is not None]
    if len(names) < len(parts) or all(own == names[0] for own in names):
        sizes = {name: part.n for name, part in parts.items()}
        if names and (len(set(sizes.values())) > 1 or any(own != names[0] for own in names)):
            raise ValueError(
                f"only some layers name their vertices, and they differ (sizes {sizes}), so they "
                "cannot be matched; give the vertices of every layer the attribute 'name'"
            )
        return names[0] if names else None, [np.arange(n, dtype=np.int32) for n in sizes.values()]
    numbers: dict[Any, int] = {}
    positions = [
        np.array([numbers.setdefault(name, len(numbers)) for name in own], np.int32)
        for own in names
    ]
    for layer, own, at in zip(parts, names, positions, strict=True):
        if (uses := np.bincount(at, minlength=1)).max() > 1:
            repeated = own[int(np.argmax(uses[at]))]
            raise ValueError(f"layer {layer!r} has several vertices named {repeated!r}")
    _require_shared_vertices(list(parts), names, positions)
    return list(numbers), positions


def _require_shared_vertices(
    layers: list[Hashable], names: list[list[Any]], positions: list[Indices]
) -> None:
    rows = np.repeat(np.arange(len(layers)), list(map(len, positions)))
    members = sp.csr_array((np.ones(rows.size), (rows, np.concatenate(positions))))
    filled = np.unique(rows)
    groups = connected_components(members @ members.T)[1][filled]
    if (apart := filled[groups != groups[:1]]).size:
        one, other = filled[0], apart[0]
        raise ValueError(
            f"layers {layers[one]!r} and {layers[other]!r} share no vertex: one has names such as "
            f"{names[one][:3]}, and the other {names[other][:3]}. Name them alike, or cluster "
            "them apart"
        )
