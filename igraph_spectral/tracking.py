"""The way in for time, which takes tables as well as graphs."""

from collections.abc import Iterable, Mapping
from typing import Any

import igraph as ig
import pandas as pd

from .communities.time.snapshots import Snapshots, from_dated_edges, from_graphs
from .communities.time.timeline import Timeline, find_timeline
from .communities.time.windows import as_times
from .graphs.igraph_graphs import vertex_identities
from .graphs.inputs import check_graph, is_graph
from .graphs.weights import Weights
from .io.reading import as_frame, to_graph
from .runtime.arguments import check_integer, check_number, spelled
from .runtime.run import start_run


def track_communities(
    graphs: Any,
    k: int | None = None,
    *,
    time: str | None = None,
    window: Any = None,
    persistence: float | None = None,
    weights: Weights = "auto",
    seed: int | None = 0,
    threads: int | None = None,
    progress: bool | None = None,
) -> Timeline:
    """Follow communities through time, and tell when they are born, die, split and merge.

    Each step has the block model of `find_communities`. Between two of its appearances a vertex
    keeps its cluster with some chance, which is fitted, and otherwise draws one anew. So a step
    borrows from its neighbours as far as they resemble it. Vertices may come and go.

    Parameters
    ----------
    graphs : list or dict of graphs, or one graph or table of dated edges
        Snapshots count in the order given. Their vertices are matched by name or, if none has
        names, by position. A table is read as by `to_graph`.
    k : int or None, default None
        The number of communities in the whole series. None lets it change from step to step.
    time : str, optional
        The column or edge attribute that dates the edges; "time" by default. It holds numbers, ISO
        8601 text or timestamps.
    window : number, or pandas frequency such as "30D" or "MS", optional
        The width of a step. By default each distinct time is one. Windows may be empty.
    persistence : float or None, default None
        The chance of keeping one's cluster, if it is not to be fitted. 0 clusters each step alone,
        and 1 their sum.
    weights, seed, threads, progress
        As in `spectral_clustering`.

    Returns
    -------
    Timeline

    References
    ----------
    Ghasemian, Zhang, Clauset, Moore and Peel (2016), Detectability thresholds and optimal
    algorithms for community structure in dynamic networks.

    Examples
    --------
    >>> import igraph as ig
    >>> two, three = ig.Graph.Full(8) + ig.Graph.Full(16), ig.Graph.Full(8) * 3
    >>> timeline = track_communities({2021: two, 2022: two, 2023: three, 2024: three})
    >>> timeline.events
       time  event  cluster  other  size
    0  2023  split        2      0     8
    >>> timeline.sizes.loc[2024].tolist()
    [8, 8, 8]
    """
    k = None if k is None else check_integer("k", k, 1)
    if persistence is not None:
        persistence = check_number("persistence", persistence, maximum=1)
    with start_run(seed, threads, progress) as run:
        return find_timeline(_as_snapshots(graphs, time, window, weights), k, persistence, run)


def _as_snapshots(graphs: Any, time: str | None, window: Any, weights: Weights) -> Snapshots:
    column = "time" if time is None else time
    if isinstance(graphs, pd.DataFrame) or hasattr(graphs, "to_pandas"):
        return _from_table(as_frame("graphs", graphs), column, window, weights)
    if is_graph(graphs):
        return _from_graph(check_graph(graphs), column, window, weights)
    if not isinstance(graphs, Iterable) or isinstance(graphs, str) or hasattr(graphs, "nnz"):
        raise TypeError(
            "graphs must be a list or dict of snapshots, or one graph or table of dated edges; "
            f"got {type(graphs).__name__}"
        )
    if time is not None or window is not None:
        raise ValueError(
            f"{spelled('time')} and {spelled('window')} cut one graph of dated edges into steps, "
            "but snapshots are steps already; leave them out"
        )
    return from_graphs(graphs if isinstance(graphs, Mapping) else list(graphs), weights)


def _from_table(table: pd.DataFrame, time: str, window: Any, weights: Any) -> Snapshots:
    _require_column(time, table.columns.tolist())
    times = as_times(table[time], lambda row: f"row {table.index[row]}")
    # The graph gets the rows' numbers: timestamps as attributes would each become an object.
    graph = to_graph(table.drop(columns=time).assign(time=range(len(table))), weights=weights)
    weights = None if weights is None else "auto"
    return from_dated_edges(graph, times.iloc[graph.es["time"]], window, weights)


def _from_graph(graph: ig.Graph, time: str, window: Any, weights: Weights) -> Snapshots:
    def locate(row: int) -> str:
        names = vertex_identities(graph).get("name", range(graph.vcount()))
        source, target = (names[end] for end in graph.es[row].tuple)
        return f"row {row} of the edges (from 0), between {source!r} and {target!r},"

    _require_column(time, graph.edge_attributes())
    return from_dated_edges(graph, as_times(pd.Series(graph.es[time]), locate), window, weights)


def _require_column(time: str, present: list[str]) -> None:
    if present.count(time) != 1:
        raise ValueError(
            f"{spelled('time', time)} must name one column or attribute of the edges, which have "
            f"{present}; or give several snapshots"
        )
