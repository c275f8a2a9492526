"""Read the formats with a record for each edge: GEXF, JSON, SIF and NetworkX's own."""

import ast
import io
import json
import re
from collections.abc import Callable
from functools import lru_cache
from typing import Any
from xml.etree.ElementTree import iterparse

import numpy as np
import pandas as pd

from ...graphs.building import make_way
from ...graphs.networkx_graphs import as_columns
from ..contents import Contents
from ..tables.cells import as_name
from .files import blaming_the_file

Record = dict[str, Any]

NETWORKX_EDGE = re.compile(r"(\(.*?\)|\S+) (\(.*?\)|\S+) (\{(?:'weight': ([\d.e+-]+)|.*)\}) *")
_GEXF_OWN: tuple[tuple[str, type], ...] = (("label", str), ("weight", float))
_GEXF_TYPES: dict[str, Callable[[str], Any]] = {
    **dict.fromkeys(("int", "integer", "long", "short"), int),
    **dict.fromkeys(("float", "double"), float),
    "boolean": lambda text: text.strip().lower() in ("true", "1"),
}


class _Records:
    """Nodes and edges as they are found. An edge may name a node that has no record."""

    def __init__(self) -> None:
        self.nodes: dict[str, Record] = {}
        self.ends: list[str] = []
        self.edges: list[Record] = []
        self.directions: list[bool | None] = []

    def add_node(self, id: str, record: Record) -> None:
        if self.nodes.setdefault(id, record) is not record:
            raise ValueError(f"two nodes have the id {id!r}")

    def add_edge(self, source: str, target: str, record: Record, directed: Any = None) -> None:
        self.ends += source, target
        self.edges.append(record)
        self.directions.append(directed)

    def contents(self, directed: bool, *names: str, defaults: Record | None = None) -> Contents:
        numbers, ids = pd.factorize(np.array([*self.nodes, *self.ends], dtype=object))
        vertices = as_columns([self.nodes.get(id, {}) for id in ids])
        make_way(vertices, "id", ids.tolist())
        ends = numbers[len(self.nodes) :]
        own = np.array([directed if said is None else said for said in self.directions] or directed)
        edges = as_columns(self.edges, defaults)
        return Contents(ends[0::2], ends[1::2], vertices, edges, own).name_vertices(*names)


def read_gexf(text: str) -> Contents:
    """Read GEXF of any version: NetworkX's reader refuses Gephi's. A missing weight is 1."""
    records, directed = _Records(), False
    declared: dict[tuple[str, str], tuple[str, Callable[[str], Any]]] = {}
    defaults: dict[str, Record] = {"node": {}, "edge": {}}
    with blaming_the_file("GEXF"):
        for _, element in iterparse(io.StringIO(text.lstrip())):
            tag, own = element.tag.rpartition("}")[2], element.attrib
            if tag == "attributes":
                for key in element:
                    name = key.get("title", key.attrib["id"])
                    convert = _GEXF_TYPES.get(key.get("type", ""), str)
                    declared[own["class"], key.attrib["id"]] = name, convert
                    if default := key.findtext("{*}default"):
                        defaults[own["class"]][name] = convert(default)
            elif tag in defaults:
                given = [
                    v.attrib for child in element if child.tag.endswith("attvalues") for v in child
                ]
                record = defaults[tag] | {k: read(own[k]) for k, read in _GEXF_OWN if k in own}
                for value in given:
                    name, convert = declared.get((tag, value["for"]), (value["for"], str))
                    record[name] = convert(value["value"]) if value["value"] else None
                if len({value["for"] for value in given}) < len(given):
                    raise ValueError(f"a {tag}'s attribute changes over time; keep one value")
                if tag == "node":
                    records.add_node(own["id"], record)
                else:
                    said = own["type"] == "directed" if "type" in own else None
                    records.add_edge(own["source"], own["target"], record, said)
                element.clear()
            elif tag == "graph":
                directed = own.get("defaultedgetype") == "directed"
        if not records.nodes and not records.ends:
            raise ValueError("it has no nodes")
    return records.contents(directed, "name", "label", "id", defaults={"weight": 1})


def read_json(text: str) -> Contents | pd.DataFrame:
    """Read node-link data from NetworkX or D3, or an edge table from pandas."""
    with blaming_the_file("JSON with lists of 'nodes' and of 'links' or 'edges'"):
        data, records = json.loads(text), _Records()
        if "nodes" not in data:
            return pd.DataFrame(data).reset_index(drop=True)
        links = data["links" if "links" in data else "edges"]
        for position, node in enumerate(data["nodes"]):
            records.add_node(_json_id(node.pop("id", position)), node)
        # D3's links may give a node's id, its position or, where it has no id, its name.
        given = {_json_id(link[end]) for link in links for end in ("source", "target")}
        ids = list(records.nodes)
        spellings = ids, map(str, range(len(ids))), (n.get("name") for n in records.nodes.values())
        aliases = (dict(zip(names, ids, strict=True)) for names in spellings)
        if (alias := next((alias for alias in aliases if given <= alias.keys()), None)) is None:
            raise ValueError(f"a link ends at {min(given - set(ids))!r}, which is not a node")
        for link in links:
            source, target = (_json_id(link.pop(end)) for end in ("source", "target"))
            records.add_edge(alias[source], alias[target], link)
    is_numbered = ids == list(map(str, range(len(ids))))
    return records.contents(bool(data.get("directed")), "name" if is_numbered else "id", "id")


def _json_id(id: Any) -> str:
    return str(tuple(id)) if isinstance(id, list) else as_name(id)


def read_sif(text: str) -> Contents:
    """Read Cytoscape's SIF: on each line a node, and then an interaction and its targets."""
    records, separator = _Records(), "\t" if "\t" in text else None
    for number, line in enumerate(text.split("\n"), 1):
        if cells := [cell.strip() for cell in line.split(separator) if cell.strip()]:
            if len(cells) == 2:
                raise ValueError(f"line {number} ({line[:80]!r}) lacks an interaction or a target")
            records.nodes.setdefault(cells[0], {})
            for target in cells[2:]:
                records.nodes.setdefault(target, {})
                records.add_edge(cells[0], target, {"interaction": cells[1]})
    return records.contents(False, "id")


def read_networkx_edges(text: str) -> Contents:
    """Read the lines ``a b {'weight': 2}`` of NetworkX's `write_edgelist`."""
    records = _Records()
    for number, line in enumerate(text.split("\n"), 1):
        if found := NETWORKX_EDGE.fullmatch(line):
            try:
                record = {"weight": float(found[4])} if found[4] else dict(_evaluate(found[3]))
            except (ValueError, SyntaxError, TypeError):
                raise ValueError(f"there is more than plain data on line {number}") from None
            records.add_edge(found[1], found[2], record)
        elif line.strip() and not line.startswith("#"):
            raise ValueError(f"line {number} ({line[:80]!r}) is not two ids and a dictionary")
    return records.contents(False, "id", defaults={"weight": 1})


@lru_cache
def _evaluate(dictionary: str) -> Record:
    return ast.literal_eval(re.sub(r"\bnp\.\w+\(", "(", dictionary))  # Also np.float64(2.0).
