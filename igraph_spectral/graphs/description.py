"""What to know about a graph before clustering it."""

import textwrap
from collections.abc import Callable, Hashable
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from ..runtime.arrays import Offsets
from .capsule import endpoints
from .filters import core_numbers, weak_components
from .inputs import are_layers, check_graph
from .joining import joined_graph
from .layers import joined_layers
from .network import as_network
from .weights import weight_attribute

_COMPONENTS_SHOWN = 10
_CORES_SHOWN = 16
_LAYERS_SHOWN = 10


@dataclass(frozen=True, repr=False, eq=False)
class Description:
    """The shape of a graph. Make one with `describe`.

    Attributes
    ----------
    vertices, edges : int
    directed, weighted : bool
    component_sizes : ndarray
        The sizes of the weak components, largest first.
    core_sizes : dict
        For each k, the number of vertices whose coreness is exactly k.
    degree : dict
        The "min", "median", "mean" and "max" of in-degree plus out-degree.
    isolates, loops : int
    parallel_edges : int
        The edges that repeat an earlier one of their layer.
    negative_edges : int
        The foes. Degrees, components and cores count them like any edge.
    layers : dict
        The number of edges in each layer; empty without layers.
    """

    vertices: int
    edges: int
    directed: bool
    weighted: bool
    component_sizes: Offsets
    core_sizes: dict[int, int]
    degree: dict[str, float]
    isolates: int
    loops: int
    parallel_edges: int
    negative_edges: int = 0
    layers: dict[Hashable, int] = field(default_factory=dict)

    def __repr__(self) -> str:
        sizes = self.component_sizes
        largest = ", ".join(f"{size}" for size in sizes[:_COMPONENTS_SHOWN])
        more = ", ..." if sizes.size > _COMPONENTS_SHOWN else ""
        signs = f", signed: {self.negative_edges} negative" * bool(self.negative_edges)
        rows = {
            "vertices": f"{self.vertices} ({self.isolates} isolated)",
            "edges": f"{self.edges} ({'directed' if self.directed else 'undirected'}, "
            f"{'weighted' if self.weighted else 'unweighted'}{signs})",
            **({"layers": self._layers()} if self.layers else {}),
            "loops": f"{self.loops}",
            "parallel edges": f"{self.parallel_edges}",
            "degree": ", ".join(f"{name} {value:g}" for name, value in self.degree.items()),
            "weak components": f"{sizes.size} (sizes {largest}{more})" if sizes.size else "0",
            "vertices in k-core": self._cores(),
        }
        return "\n".join(
            textwrap.fill(f"{name:<20}{text}", 88, subsequent_indent=" " * 20)
            for name, text in rows.items()
        )

    def _layers(self) -> str:
        counts = [f"{name!r}: {edges}" for name, edges in self.layers.items()]
        more = ", ..." if len(counts) > _LAYERS_SHOWN else ""
        return f"{len(counts)} (edges of {', '.join(counts[:_LAYERS_SHOWN])}{more})"

    def _cores(self) -> str:
        depths = list(self.core_sizes)
        within = np.cumsum(list(self.core_sizes.values())[::-1])[::-1]
        cores = [f"{depth}:{size}" for depth, size in zip(depths, within, strict=True)]
        if len(cores) > _CORES_SHOWN:
            cores[_CORES_SHOWN - 1 : -1] = ["..."]
        return "  ".join(cores)


def describe(graph: Any, *, layers: str | None = None) -> Description:
    """Count a graph's weak components, cores, degrees, loops, parallel edges, foes and layers.

    Parameters
    ----------
    graph : igraph.Graph, NetworkX graph, AnnData, or dict or list of graphs
    layers : str, optional
        The edge attribute that names each edge's layer.

    Examples
    --------
    >>> import igraph as ig
    >>> describe(ig.Graph.Famous("Zachary"))
    vertices            34 (0 isolated)
    edges               78 (undirected, unweighted)
    loops               0
    parallel edges      0
    degree              min 1, median 3, mean 4.58824, max 17
    weak components     1 (sizes 34)
    vertices in k-core  1:34  2:33  3:22  4:10
    """
    sizes: dict[Hashable, int] = {}
    if are_layers(graph):
        union = joined_layers(graph, "auto")
        graph, kinds = joined_graph(union), as_network(union, signed=True, layers=layers).layers
    else:
        graph = check_graph(graph)
        kinds = None if layers is None else as_network(graph, None, layers=layers).layers
    n = graph.vcount()
    sources, targets = endpoints(graph)
    degree = np.bincount(sources, minlength=n) + np.bincount(targets, minlength=n)
    summaries: dict[str, Callable[[Offsets], float]] = {
        "min": np.min,
        "median": np.median,
        "mean": np.mean,
        "max": np.max,
    }
    pairs = sources.astype(np.int64) * n + targets
    if kinds is not None:
        pairs = np.unique(pairs, return_inverse=True)[1] * len(kinds.names) + kinds.of_edges
        counts = np.bincount(kinds.of_edges, minlength=len(kinds.names))
        sizes = dict(zip(kinds.names, counts.tolist(), strict=True))
    pairs.sort()
    weights = weight_attribute(graph)
    shells = np.bincount(core_numbers(graph))
    return Description(
        vertices=n,
        edges=graph.ecount(),
        directed=graph.is_directed(),
        weighted=weights is not None,
        component_sizes=-np.sort(-np.bincount(weak_components(graph))),
        core_sizes={depth: size for depth, size in enumerate(shells.tolist()) if size},
        degree={name: float(summary(degree)) for name, summary in summaries.items() if n},
        isolates=int((degree == 0).sum()),
        loops=int((sources == targets).sum()),
        parallel_edges=int((pairs[1:] == pairs[:-1]).sum()),
        negative_edges=0 if weights is None else _count_negative(graph.es[weights]),
        layers=sizes,
    )


def _count_negative(weights: list[Any]) -> int:
    """Weights that are no numbers are for the clustering to refuse, not for a first look."""
    try:
        return int(np.count_nonzero(np.array(weights, np.float64) < 0))
    except (TypeError, ValueError, OverflowError):
        return 0
