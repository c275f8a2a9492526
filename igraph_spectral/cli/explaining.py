"""What `cluster` says about its result: a table on stderr, more columns, and a page."""

import argparse
from argparse import Namespace
from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

from .loading import graph_title, input_files
from .messages import inform

if TYPE_CHECKING:
    import igraph as ig
    import pandas as pd

    from ..communities.understanding.members import Names
    from ..partition import Partition
    from ..report.overview import Overview

_ROWS = 10
_WIDEST_CELL = 28
_LINE = 100  # Fixed, so that a log reads the same as a terminal.


def add_explaining_options(command: argparse.ArgumentParser) -> None:
    """Add the report, the names and the details."""
    add = command.add_argument_group("explaining").add_argument
    add("--report", metavar="PAGE", help="write an .html page on the clusters")
    add(
        "--names",
        action="append",
        metavar="NAME",
        help="the vertex attribute or --vertices column to show members by, or none (default: a "
        "title or label that tells them apart)",
    )
    add(
        "--details",
        action="store_true",
        help="add each vertex's probability, and its second choice, to the output",
    )


def check_report(options: Namespace) -> None:
    """Refuse, before any work, a report that could not be written."""
    from ..runtime.extras import import_extra
    from .outputs import check_output

    if options.report is not None:
        check_output(options.report, (".html", ".htm"), input_files(options))
        import_extra("jinja2", "plot")
        import_extra("matplotlib", "plot")


def check_names(graph: "ig.Graph", options: Namespace) -> None:
    """Refuse, before the clustering, names that the graph lacks."""
    from ..communities.understanding.members import check_attributes

    if isinstance(names := chosen_names(options), list):
        check_attributes(graph.vertex_attributes(), "names", names)


def chosen_names(options: Namespace) -> "Names":
    """Return `--names` as the library takes it."""
    given = options.names or ["auto"]
    return None if given == ["none"] else "auto" if given == ["auto"] else given


def detail_columns(partition: "Partition", options: Namespace) -> dict[str, Any]:
    """Return the columns that `--details` asks for."""
    from ..communities.understanding.probabilities import vertex_confidence
    from ..communities.understanding.summaries import as_names
    from ..runtime.run import start_run

    if not options.details:
        return {}
    with start_run(threads=options.threads, progress=None) as run:
        confidence = vertex_confidence(partition.network, partition, run)
    return {
        "probability": confidence.probability.round(4),
        "second_cluster": as_names(partition.clusters, confidence.second),
        "second_probability": confidence.second_probability.round(4),
    }


def write_requested_report(partition: "Partition", options: Namespace) -> None:
    """Write the page of `--report`. Call it before stdout is written, which a pipe may close."""
    if options.report is not None:
        from ..report.communities import write_report

        title = f"Communities of {graph_title(options)}"
        write_report(
            partition.network,
            partition,
            options.report,
            title=title,
            names=chosen_names(options),
            threads=options.threads,
        )


def print_largest(partition: "Partition", options: Namespace) -> None:
    """Print the largest clusters on stderr, with the most telling attribute."""
    from ..communities.understanding.members import Roster
    from ..report.overview import overview

    roster = Roster.of(partition.network, chosen_names(options))
    largest = overview(
        partition.network, partition.clusters, roster, rows=_ROWS, top=5, membership=partition
    )
    for line in _lines(largest):
        inform(_clipped(line.rstrip(), _LINE))
    if partition.k > _ROWS:
        inform(f"and {partition.k - _ROWS:,} smaller clusters")
    if partition.layers is not None:
        _print_layers(partition.layers)


def _print_layers(layers: "pd.DataFrame") -> None:
    shown = layers.iloc[:_ROWS].rename(index=lambda name: _clipped(str(name), _WIDEST_CELL))
    text = shown.rename_axis(index=None, columns="layer").to_string(
        float_format="{:z.2f}".format, na_rep=""
    )
    for line in text.split("\n"):
        inform(line)
    if len(layers) > _ROWS:
        inform(f"and {len(layers) - _ROWS:,} more layers")


def _lines(largest: "Overview") -> Iterator[str]:
    """Align the columns. The members take what room is left, or a line for each of two sides."""
    cells = largest.as_text()
    conductance = cells.filter(regex="^conductance").columns[-1]  # Without loops, if there are any.
    numbers = cells.filter(["size", conductance, "nearest", "opposed"]).reset_index()
    columns = [
        [cell.rjust(max(map(len, [name, *column]))) for cell in (name, *column)]
        for name, column in numbers.items()
    ]
    for name, column in largest.traits().iloc[:, :1].items():
        texts = [_clipped(cell, _WIDEST_CELL) for cell in (name, *column)]
        columns.append([text.ljust(max(map(len, texts))) for text in texts])
    if not largest.nouns:
        columns.append(["top", *cells["top"]])
    heading, *rows = map("  ".join, zip(*columns, strict=True))
    yield heading
    for row, (_, cluster) in zip(rows, cells.iterrows(), strict=True):
        yield row
        for noun in largest.nouns:
            yield f"{'':9}{noun} ({cluster[f'size_{noun}']}): {cluster[f'top_{noun}']}"


def _clipped(text: str, width: int) -> str:
    return text if len(text) <= width else f"{text[: width - 3]}..."
