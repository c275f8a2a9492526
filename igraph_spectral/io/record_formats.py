"""Read the formats that list a record for each node and edge: GraphML, GEXF, JSON and SIF."""

import ast
import json
import re
from collections.abc import Callable, Iterator
from functools import cache
from typing import Any
from xml.etree.ElementTree import Element, XMLPullParser

import numpy as np
import pandas as pd

from ..graphs.building import make_way
from ..graphs.networkx_graphs import as_columns
from .cells import as_name
from .contents import Contents
from .files import blaming_the_file

Record = dict[str, Any]

NETWORKX_EDGE = r"(\(.*?\)|\S+) (\(.*?\)|\S+) (\{.*\})\n"
_XML_PIECE = 2**16  # Parsed at once. In longer pieces, the elements outgrow the processor's cache.
_XML_TYPES: dict[str, Callable[[str], Any]] = {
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


def read_xml(text: str) -> Contents:
    """Read GraphML or GEXF. Both declare their attributes, and then give values by key."""
    records, graphs = _Records(), []
    keys: dict[tuple[str, str], tuple[str, Callable[[str], Any]]] = {}
    defaults: dict[str, Record] = {"node": {}, "edge": {}, "graph": {}}

    def declare(key: Element, kind: str) -> None:
        id, name = key.attrib["id"], key.get("attr.name") or key.get("title")
        convert = _XML_TYPES.get(key.get("attr.type") or key.get("type", ""), str)
        for owner in defaults.keys() & (defaults if kind == "all" else {kind}):
            keys[owner, id] = name or id, convert
            if default := key.findtext("{*}default"):
                defaults[owner][name or id] = convert(default)

    def record(element: Element, kind: str) -> Record:
        values: Record = {}
        for child in element:
            for datum in child if child.tag.endswith("attvalues") else [child]:
                if (key := datum.get("key") or datum.get("for")) is not None:
                    name, convert = keys.get((kind, key), (key, str))
                    if name in values:
                        raise ValueError(f"a {kind}'s {name!r} changes over time; keep one value")
                    if len(datum) and (label := datum.findtext(".//{*}NodeLabel")):  # From yEd.
                        values.setdefault("name", label)
                    elif value := datum.get("value", datum.text and not len(datum) and datum.text):
                        values[name] = convert(value)
        own = {k: element.attrib[k] for k in ("label", "weight") if k in element.attrib}
        return defaults[kind] | own | values

    with blaming_the_file("GraphML or GEXF"):
        for tag, element in _elements(text):
            if tag == "edge":
                said = element.get("directed") or element.get("type")
                ends = element.attrib["source"], element.attrib["target"]
                records.add_edge(
                    *ends, record(element, tag), said and said in ("true", "1", "directed")
                )
                element.clear()
            elif tag == "node":
                records.add_node(element.attrib["id"], record(element, tag))
                element.clear()
            elif tag in ("key", "attributes"):
                for key in [element] if tag == "key" else element:
                    declare(key, element.get("for") or element.get("class", "all"))
            elif tag == "graph":
                graphs.append(element)
    if len(graphs) != 1:
        raise ValueError(f"the file holds {len(graphs)} graphs, nested or side by side; save one")
    if graphs[0].find("{*}hyperedge") is not None:
        raise ValueError("the file has hyperedges; make each a vertex that is joined to its ends")
    directed = (graphs[0].get("edgedefault") or graphs[0].get("defaultedgetype")) == "directed"
    if tag == "gexf":  # Gephi numbers its nodes, and leaves out a weight of 1.
        return records.contents(directed, "name", "label", "id", defaults={"weight": 1})
    contents = records.contents(directed, "name", "id")
    contents.whole = record(graphs[0], "graph")
    return contents


def _elements(text: str) -> Iterator[tuple[str, Element]]:
    """Yield each element once it is complete, with its tag in no namespace."""
    parser: Any = XMLPullParser()
    text = text.lstrip()
    for start in range(0, len(text), _XML_PIECE):
        parser.feed(text[start : start + _XML_PIECE])
        for _, element in parser.read_events():
            yield element.tag.rpartition("}")[2], element
    parser.close()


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
        alias = next((alias for alias in aliases if given <= alias.keys()), {})
        for link in links:
            source, target = (_json_id(link.pop(end)) for end in ("source", "target"))
            records.add_edge(alias.get(source, source), alias.get(target, target), link)
    is_numbered = ids == list(map(str, range(len(ids))))
    return records.contents(
        bool(data.get("directed")), *(("name", "id") if is_numbered else ("id",))
    )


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
    evaluate = cache(lambda data: ast.literal_eval(re.sub(r"\bnp\.\w+\(", "(", data)))
    for number, line in enumerate(text.split("\n"), 1):
        if found := re.fullmatch(NETWORKX_EDGE, f"{line.strip()}\n"):
            with blaming_the_file(f"plain data on line {number}"):
                records.add_edge(found[1], found[2], dict(evaluate(found[3])))
        elif line.strip() and not line.startswith("#"):
            raise ValueError(f"line {number} ({line[:80]!r}) is not two ids and a dictionary")
    return records.contents(False, "id", defaults={"weight": 1})
