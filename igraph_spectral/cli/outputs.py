"""Write a partition as CSV, JSON or GraphML."""

import csv
import json
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING, TextIO

import igraph as ig

from ..runtime.files import check_destination, replacing
from ..runtime.interrupts import interrupts_held
from ..runtime.spreadsheets import inert

if TYPE_CHECKING:
    from ..partition import Partition

_COLUMNS = ("index", "name", "cluster")


def check_output(path: str, suffixes: Iterable[str], inputs: Iterable[str | None]) -> None:
    """Refuse, before any work, an output that cannot be written or is one of the inputs."""
    target = check_destination(path)
    for given in filter(None, inputs):
        source = Path(given).expanduser()
        if target.exists() and source.exists() and target.samefile(source):
            raise ValueError(
                f"writing {path} would overwrite the input {given}; choose another name"
            )
    if Path(path).suffix.lower() not in suffixes:
        raise ValueError(f"cannot write {path}: the name must end in {' or '.join(suffixes)}")


def write_partition(partition: "Partition", path: str) -> None:
    """Replace the file with the partition, in the format of its suffix."""
    with replacing(path) as draft, draft.open("w", encoding="utf-8", newline="") as stream:
        WRITERS[Path(path).suffix.lower()](partition, stream)


def write_csv(partition: "Partition", stream: TextIO) -> None:
    """Write one row per vertex; the cluster of an unassigned one is empty."""
    writer = csv.writer(stream, lineterminator="\n")
    writer.writerow(_COLUMNS)
    writer.writerows((index, inert(name), cluster) for index, name, cluster in _rows(partition))


def _write_json(partition: "Partition", stream: TextIO) -> None:
    records = (dict(zip(_COLUMNS, row, strict=True)) for row in _rows(partition))
    lines = ",\n".join(json.dumps(record, ensure_ascii=False) for record in records)
    stream.write(f"[\n{lines}\n]\n")


def _write_graphml(partition: "Partition", stream: TextIO) -> None:
    graph = partition.graph.copy()
    graph.vs["cluster"] = _clusters(partition)
    for sequence in (graph.vs, graph.es):
        for name in sequence.attributes():
            if any(isinstance(value, str) for value in sequence[name]):  # Or igraph writes "None".
                sequence[name] = ["" if value is None else value for value in sequence[name]]
    try:
        with interrupts_held():
            graph.write_graphml(stream)
    except ig.InternalError as error:
        raise ValueError(f"cannot write GraphML ({error}); write .csv or .json") from None


WRITERS: dict[str, Callable[["Partition", TextIO], None]] = {
    ".csv": write_csv,
    ".json": _write_json,
    ".graphml": _write_graphml,
}


def _clusters(partition: "Partition") -> list[int | None]:
    return [label if label < partition.k else None for label in partition.membership]


def _rows(partition: "Partition") -> Iterator[tuple[int, str, int | None]]:
    """Yield each vertex's index in the graph as it was read, its name and its cluster."""
    vertices = partition.graph.vs
    filtered = "original_index" in vertices.attributes()
    indices = vertices["original_index"] if filtered else range(len(vertices))
    return zip(indices, vertices["name"], _clusters(partition), strict=True)
