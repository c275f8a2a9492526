"""A timeline as one HTML page."""

import os
from collections.abc import Iterable, Mapping
from functools import partial
from typing import Any

import igraph as ig
import numpy as np
import pandas as pd

from .. import __version__
from ..communities.time.timeline import Timeline
from ..communities.understanding.attributes import profile_attributes
from ..communities.understanding.members import Names, Roster
from ..graphs.igraph_graphs import vertex_identities
from ..graphs.inputs import check_graph, is_graph
from ..graphs.labels import UNASSIGNED, Clusters
from ..graphs.network import as_network
from ..plot.geometry import usual_attributes
from ..plot.timelines import MOST_BANDS, alluvial, alluvial_size, by_size, time_texts
from ..runtime.arrays import Labels, Offsets
from .overview import Overview, as_percent, as_words, overview
from .page import picture_url, write_page
from .pictures import drawable
from .tables import MOST_ROWS, TOP, Chips, cluster_table


def write_timeline(
    graphs: Any,
    timeline: Timeline,
    path: str | os.PathLike[str],
    title: str,
    names: Names,
    attributes: str | Iterable[str] | None,
) -> None:
    """Write the page. The edges are the timeline's own, and `graphs` lend their attributes."""
    order, sizes = by_size(timeline), timeline.sizes.to_numpy()
    ranks, times = np.argsort(order), list(map(as_words, time_texts(timeline.times)))
    track = np.append(ranks, UNASSIGNED)[timeline.track]
    clusters, largest = _overview(graphs, timeline, track, order, names, attributes)
    tags, chips = _tags(largest, clusters.k), Chips(clusters)
    labels = {label: f"{label} {drawable(tags[rank])}".strip() for label, rank in enumerate(ranks)}
    events = timeline.events.head(MOST_ROWS)
    events = events.assign(time=np.take(times, timeline.times.get_indexer(events["time"])))
    counts = np.count_nonzero(sizes, axis=1)
    is_lasting = (sizes[counts > 0][[0, -1]] > 0).all(axis=0)
    write_page(
        path,
        "timeline.html.jinja",
        title=title,
        k=timeline.k,
        times=times,
        counts=(counts[counts > 0].min(), counts.max()),
        empty=np.count_nonzero(counts == 0),
        vertices=np.unique(np.concatenate(timeline.snapshots.vertices)).size,
        lasting=np.count_nonzero(is_lasting),
        held=as_percent(sizes[:, is_lasting].sum() / sizes.sum()),
        persistence=as_percent(timeline.persistence),
        picture=picture_url(partial(_draw, timeline, labels), alluvial_size(timeline.k)),
        most_bands=MOST_BANDS,
        kinds=timeline.events["event"].value_counts(sort=False).to_dict(),
        events=events.to_dict("records"),
        unlisted=len(timeline.events) - len(events),
        communities=[(chips[rank], tags[rank]) for rank in ranks],
        table=cluster_table(
            clusters, largest, _figures(sizes.T[order[largest.shown]], times, largest)
        ),
        settings={"method": "track_communities", "made with": f"igraph_spectral {__version__}"},
    )


def _draw(timeline: Timeline, labels: dict[int, str], ax: Any) -> None:
    (panel,) = alluvial(timeline, labels=labels, ax=ax).axes
    panel.set_xticklabels([str(drawable(tick.get_text())) for tick in panel.get_xticklabels()])


def _overview(
    graphs: Any,
    timeline: Timeline,
    track: Labels,
    labels: Offsets,
    names: Names,
    attributes: str | Iterable[str] | None,
) -> tuple[Clusters, Overview]:
    """Summarize the sum of the steps, in which a vertex occurs once for each of its communities."""
    series, ids = timeline.series, timeline.snapshots.names
    pairs = series.vertices * (timeline.k + 1) + track + 1
    summed, rows = series.summed(slice(0, len(series.parts)), pairs)
    firsts, graph = np.unique(rows, return_index=True)[1], summed.friends.graph
    members = [ids[vertex] for vertex in series.vertices[firsts].tolist()]
    known = _vertex_table(graphs).reindex(pd.Index(members, dtype=object, tupleize_cols=False))
    for heading, column in known.items():
        graph.vs[heading] = column.to_numpy(na_value=None).tolist()
    graph.vs["name"] = members
    network, clusters = as_network(graph), Clusters.from_labels(track[firsts], labels.tolist())
    roster, besides = Roster.of(network, names), usual_attributes(network)
    largest = overview(
        network, clusters, roster, rows=MOST_ROWS, top=TOP, attributes=attributes, besides=besides
    )
    # Repeats are no evidence for an attribute, but a visitor must not count as much as a member.
    values = {heading: graph.vs[rows.tolist()][heading] for heading in largest.profiles}
    appearances = as_network(ig.Graph(rows.size, vertex_attrs=values))
    profiles = profile_attributes(appearances, Clusters.from_labels(track), list(values), roster)
    return clusters, largest._replace(profiles=profiles)


def _vertex_table(graphs: Any) -> pd.DataFrame:
    """Return the last value that each vertex has of each attribute, by its name or position."""
    if isinstance(graphs, Mapping):
        graphs = list(graphs.values())
    columns: dict[str, dict[Any, Any]] = {}
    for given in filter(is_graph, graphs if isinstance(graphs, list | tuple) else [graphs]):
        graph: ig.Graph = check_graph(given)
        names = vertex_identities(graph).get("name", range(graph.vcount()))
        for heading in graph.vertex_attributes():
            columns.setdefault(heading, {}).update(zip(names, graph.vs[heading], strict=True))
    return pd.DataFrame(columns, dtype=object)


def _tags(largest: Overview, k: int) -> list[str]:
    """Name each community after the most telling category, where most of its members share it."""
    for profile in largest.profiles.values():
        if profile.shares is not None:
            pairs = zip(profile.values, profile.shares, strict=True)
            return [f"({as_words(value)})" if share > 0.5 else "" for value, share in pairs]
    return [""] * k


def _figures(sizes: np.ndarray, times: list[str], largest: Overview) -> dict[str, list[str]]:
    lives = list(map(np.flatnonzero, sizes))
    extents = [(members[members > 0].min(), members.max()) for members in sizes]
    return {
        "first": [times[life[0]] for life in lives],
        "last": [times[life[-1]] for life in lives],
        "size": [f"{low:,}" + f" to {high:,}" * int(high > low) for low, high in extents],
        "ever": [f"{size:,}" for size in largest.table["size"]],
    }
