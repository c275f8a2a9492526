"""A graph's communities as one HTML page that needs no other file."""

import os
from collections.abc import Iterable
from itertools import islice
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from .. import __version__
from ..communities.hierarchy import Hierarchy
from ..communities.understanding.attributes import Profile
from ..communities.understanding.probabilities import Confidence, vertex_confidence
from ..graphs.labels import Clusters, Membership, as_clusters
from ..graphs.network import GraphLike, Network, as_network
from ..graphs.weights import Weights
from ..partition import Partition, chosen_k_note
from ..plot.dots import cluster_colours
from ..plot.geometry import Coordinates, usual_attributes
from ..quality.scores import description_length
from ..quality.totals import cluster_totals
from ..runtime.extras import import_extra
from ..runtime.files import check_destination
from ..runtime.run import start_run
from .finding import is_weighted, state_finding
from .overview import Overview, as_number, as_percent, as_words, overview
from .page import write_page
from .pictures import draw_pictures

_OPEN_ROWS = 20  # The rest is folded, so that the pictures are a short scroll away.
_MOST_ROWS = 1000  # A page of about a megabyte, which a browser still opens at once.
_TOP = 5
_SURE = 0.9
_DOUBTFUL = 0.7
_MOST_DOUBTS = 8
_LEAST_PULL = 0.05  # Of a vertex's strength. Less lists choices that its edges hardly touch.


class _Chip(NamedTuple):
    label: str
    colour: str


def write_report(
    graph: GraphLike,
    membership: Membership | Hierarchy,
    path: str | os.PathLike[str],
    *,
    title: str = "Communities",
    attributes: str | Iterable[str] | None = None,
    coordinates: Coordinates = None,
    stability: pd.DataFrame | None = None,
    weights: Weights = "auto",
    threads: int | None = None,
) -> None:
    """Write one self-contained page on the communities. It needs the ``plot`` extra.

    The page opens with how many there are, and whether they are more than chance. Then come the
    clusters, how they link and nest, a map where there are coordinates, the doubtful members
    and the settings. It holds no script, and the file is replaced in one step.

    Parameters
    ----------
    graph : igraph.Graph or sparse matrix
    membership : VertexClustering, sequence, dict, Series or str
        From any method. A `Hierarchy` stands for its best level, and the page names the others.
    path : str or path
    title : str
    attributes : names of vertex attributes, optional
        By default, three that differ between the clusters, categories first. ``[]`` shows none.
    coordinates : two names, or array of shape (n, 2), optional
        As in `plot.cluster_map`.
    stability : DataFrame, optional
        The result of `stability` for this membership, to show beside each cluster.
    weights, threads
        As in `spectral_clustering`.

    Examples
    --------
    >>> from pathlib import Path
    >>> from tempfile import TemporaryDirectory
    >>> import igraph as ig
    >>> with TemporaryDirectory() as folder:
    ...     page = Path(folder, "report.html")
    ...     write_report(ig.Graph.Full(10) * 2 + [(0, 10)], [0] * 10 + [1] * 10, page)
    ...     "2 communities" in page.read_text("utf-8")
    True
    """
    check_destination(path)
    network = as_network(graph, weights)
    levels = []
    if isinstance(membership, Hierarchy):
        levels, membership = [f"{level.k:,}" for level in membership.levels], membership.best
    clusters = as_clusters(network, membership)
    besides = [*usual_attributes(network), *([membership] if isinstance(membership, str) else [])]
    largest = overview(
        network, clusters, rows=_MOST_ROWS, top=_TOP, attributes=attributes, besides=besides
    )
    jaccard = None if stability is None else _jaccard(stability, clusters)
    with start_run(threads=threads) as run:
        confidence = vertex_confidence(network, clusters, run)
        nats = description_length(network, clusters.labels)
        k_was_chosen = chosen_k_note(clusters.k) in getattr(membership, "notes", ())
        finding = state_finding(network, clusters, nats, k_was_chosen=k_was_chosen, run=run)
    chips = _Chips(clusters)
    write_page(
        path,
        "communities.html.jinja",
        title=title,
        finding=finding,
        scope=_scope(network, clusters),
        rows=_rows(largest, _figures(network, clusters, largest, confidence, jaccard), chips),
        open_rows=_OPEN_ROWS if clusters.k > _OPEN_ROWS + 5 else clusters.k,
        unlisted=clusters.k - largest.shown.size,
        attributes=list(map(as_words, largest.profiles)),
        has_categories=any(profile.shares is not None for profile in largest.profiles.values()),
        named=network.names is not None,
        weighted=is_weighted(network),
        sure=_SURE,
        levels=levels,
        doubts=_doubts(network, clusters, confidence, chips),
        settings=_settings(network, clusters, membership, nats),
        **draw_pictures(network, clusters, largest, coordinates),
    )


class _Chips:
    """Each cluster's label, with the colour that it has in the pictures."""

    def __init__(self, clusters: Clusters) -> None:
        self._names, self._colours = clusters.names, cluster_colours(clusters.k)

    def __getitem__(self, cluster: int) -> _Chip:
        to_hex = import_extra("matplotlib.colors", "plot").to_hex
        return _Chip(as_words(self._names[cluster]), to_hex(self._colours[cluster]))


def _jaccard(stability: pd.DataFrame, clusters: Clusters) -> np.ndarray:
    if not (isinstance(stability, pd.DataFrame) and {"size", "jaccard"} <= set(stability)):
        raise TypeError("stability must be the table that igraph_spectral.stability returns")
    if stability["size"].to_dict() != dict(zip(clusters.names, clusters.sizes, strict=True)):
        raise ValueError("stability is the table of other clusters; compute it for this membership")
    jaccard = stability["jaccard"].to_dict()
    return np.array([jaccard[name] for name in clusters.names])


def _scope(network: Network, clusters: Clusters) -> str:
    kinds = ["directed"] * network.directed + ["weighted"] * is_weighted(network)
    edges = " ".join([f"{network.edges.sources.size:,}", *kinds, "edges"])
    unassigned = network.n - clusters.sizes.sum()
    left_out = f" The clusters leave out {unassigned:,} of the vertices." if unassigned else ""
    return f"{network.n:,} vertices and {edges}.{left_out}"


def _figures(
    network: Network,
    clusters: Clusters,
    largest: Overview,
    confidence: Confidence,
    jaccard: np.ndarray | None,
) -> dict[str, list[str]]:
    """Return the columns of numbers. One cluster has only a size to tell."""
    shown, table = largest.shown, largest.table
    figures = {"size": [f"{size:,}" for size in table["size"]]}
    if clusters.k > 1:
        inside = 2 * cluster_totals(network, clusters).inside[shown] / table["volume"]
        sure = np.bincount(clusters.labels, confidence.probability >= _SURE)[shown] / table["size"]
        figures |= {"inside": list(map(as_percent, inside)), "sure": list(map(as_percent, sure))}
        if jaccard is not None:
            figures["stability"] = [f"{overlap:.2f}" for overlap in jaccard[shown]]
        figures["nearest"] = [label or "none" for label in table["nearest"]]
    return figures


def _rows(largest: Overview, figures: dict[str, list[str]], chips: _Chips) -> list[dict[str, Any]]:
    columns = zip(largest.shown, largest.table["top"], largest.table["pieces"], strict=True)
    return [
        chips[cluster]._asdict()
        | {
            "top": top,
            "pieces": pieces,
            "traits": [_trait(profile, cluster) for profile in largest.profiles.values()],
            "figures": {heading: column[row] for heading, column in figures.items()},
        }
        for row, (cluster, top, pieces) in enumerate(columns)
    ]


def _trait(profile: Profile, cluster: int) -> tuple[str, str]:
    """Return an attribute's value in a cluster, and what to make of it."""
    value = profile.values.iloc[cluster]
    if pd.isna(value) is True:
        return "", ""
    if profile.shares is None or profile.overall is None:
        return as_number(value), "median"
    share, overall = as_percent(profile.shares[cluster]), as_percent(profile.overall[cluster])
    return as_words(value), f"{share} here, {overall} overall"


def _doubts(
    network: Network, clusters: Clusters, confidence: Confidence, chips: _Chips
) -> list[dict[str, Any]]:
    """List the strongest doubtful vertices: the least sure have one edge, and matter least."""
    probability, second, second_probability = confidence
    doubtful = np.flatnonzero((probability < _DOUBTFUL) & (second >= 0))
    strongest = doubtful[np.argsort(-network.strength[doubtful], kind="stable")]
    torn = (v for v in strongest if _is_drawn_to(network, clusters, v, second[v]))
    names = network.names or range(network.n)
    return [
        {
            "name": as_words(names[vertex]),
            "choices": [
                (chips[clusters.labels[vertex]], as_percent(probability[vertex])),
                (chips[second[vertex]], as_percent(second_probability[vertex])),
            ],
        }
        for vertex in islice(torn, _MOST_DOUBTS)
    ]


def _is_drawn_to(network: Network, clusters: Clusters, vertex: int, cluster: int) -> bool:
    """Rule out a hub that links everywhere alike, for which the model prefers any loose cluster."""
    indptr, indices, weights = network.symmetric
    row = slice(indptr[vertex], indptr[vertex + 1])
    pull = weights[row] @ (clusters.labels[indices[row]] == cluster)
    return bool(pull >= _LEAST_PULL * network.strength[vertex])


def _settings(
    network: Network, clusters: Clusters, membership: Membership, nats: float
) -> dict[str, object]:
    settings: dict[str, object] = {"method": "labels given by the caller"}
    if isinstance(membership, str):
        settings["method"] = f"the vertex attribute {as_words(membership)}"
    elif isinstance(membership, Partition):
        settings["method"] = membership.method
        if membership.notes:
            settings["notes"] = "; ".join(membership.notes)
        if membership.embedding is not None:
            settings["regularization τ"] = as_number(membership.embedding.tau)
        if membership.resolution != 1:
            settings["resolution"] = as_number(membership.resolution)
    return settings | {
        "clusters": f"{clusters.k:,}",
        "modularity": f"{cluster_totals(network, clusters).modularity(1):.3f}",
        "description length": f"{nats:,.0f} nats, relative to one cluster",
        "weighted": is_weighted(network),
        "direction": "used only by modularity" if network.directed else "none",
        "made with": f"igraph_spectral {__version__}",
    }
