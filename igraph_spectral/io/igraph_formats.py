"""Read GML, GraphML, LGL and Pajek with igraph.

igraph forgets which end of an undirected edge was written first, so each file is handed to it as
a directed one, and the direction that the file states is kept beside the edges.
"""

import re
import sys
import warnings
from collections.abc import Callable
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import igraph as ig
import numpy as np

from ..graphs.capsule import endpoints
from ..runtime.interrupts import interrupts_held
from .contents import Contents, as_name, check_declared_size, numbered_names

_GML_GRAPH = re.compile(r'(?m)"[^"]*"|^#.*|\bgraph\s*\[')
_GML_DIRECTION = re.compile(r'(?m)"[^"]*"|^#.*|\bdirected\s+(\d+)')
_GRAPHML_DEFAULT = re.compile(r"""\sedgedefault\s*=\s*["'](\w+)["']""")
_GRAPHML_EDGE = re.compile(r"""(?s)<!--.*?-->|<edge(\s(?:"[^"]*"|'[^']*'|[^>"'])*)>""")
_GRAPHML_DIRECTED = re.compile(r"""\sdirected\s*=\s*["'](\w+)""")
_HARMLESS = "Unterminated entity|Composite|Could not add (vertex|edge) ids"
_PAJEK_SECTION = re.compile(r"(?im)^(?=[ \t]*\*(?:arcs|edges|matrix))")
_PAJEK_STRAY_LINE = re.compile(r"(?m)^[ \t]*(?![*%]|[-+]?[0-9.][0-9.eE+-]*[ \t\n])[^ \t\n].*")


def read_gml(text: str) -> Contents:
    """Read GML. Vertices are named by their `name`, else by a distinct `label`, else by `id`."""
    text = re.sub(r"&#(\d{1,7});", _character, text)
    opening = next((found for found in _GML_GRAPH.finditer(text) if found[0][0] == "g"), None)
    if opening is None:
        raise ValueError("the file is not GML: it has no 'graph ['")
    head, rest = text[: opening.end()], text[opening.end() :]
    stated = next((found for found in _GML_DIRECTION.finditer(rest) if found[1]), None)
    if stated:
        rest = rest[: stated.start()] + rest[stated.end() :]
    graph = _parse(ig.Graph.Read_GML, f"{head} directed 1 {rest}")
    contents = _contents(graph, stated is not None and int(stated[1]) != 0)
    _name_vertices(contents.vertex_attributes, ("name", "label", "id"))
    return contents


def read_graphml(text: str) -> Contents:
    """Read GraphML. Vertices are named by a distinct `name` attribute, else by `id`."""
    if "graphml" not in text:
        raise ValueError("the file is not GraphML; export the graph as GraphML or as an edge list")
    stated = _GRAPHML_DEFAULT.search(text)
    default = stated is not None and stated[1] == "directed"
    as_directed = _GRAPHML_DEFAULT.sub(' edgedefault="directed"', text.lstrip(), count=1)
    contents = _contents(_parse(ig.Graph.Read_GraphML, as_directed), default)
    if _GRAPHML_DIRECTED.search(text):
        own = [_GRAPHML_DIRECTED.search(edge) for edge in _GRAPHML_EDGE.findall(text) if edge]
        if len(own) != contents.sources.size:
            raise ValueError("the file nests or repeats graphs; save the one to read by itself")
        contents.directed = np.array(
            [said[1] in ("true", "1") if said else default for said in own]
        )
    _name_vertices(contents.vertex_attributes, ("name", "id"))
    return contents


def read_lgl(text: str) -> Contents:
    """Read LGL, which has no direction. A missing weight is 1."""
    read = partial(ig.Graph.Read_Lgl, names=True, weights="if_present", directed=True)
    return _contents(_parse(read, text), False)


def read_pajek(text: str) -> Contents:
    """Read Pajek. Vertices are named by their label or number, and a missing weight is 1."""
    text = _only_pajek_network(text)
    if declared := re.search(r"(?im)^[ \t]*\*vertices\s+\+?(\d+)", text):
        check_declared_size(int(declared[1]))
    # igraph takes an empty line, or one that starts with a word, for the end of the file.
    if stray := _PAJEK_STRAY_LINE.search(text):
        number = text.count("\n", 0, stray.start()) + 1
        raise ValueError(
            f"line {number} ({stray[0][:80]!r}) does not start with a number; correct it, or "
            "put % before it"
        )
    text = re.sub(r"(?m)^[ \t]*\n", "%\n", text)
    head, *sections = _PAJEK_SECTION.split(text)
    is_undirected = [section.lstrip().lower().startswith("*edges") for section in sections]
    sections = [re.sub(r"(?i)\A\s*\*edges", "*Arcs", section) for section in sections]
    contents = _contents(_parse(ig.Graph.Read_Pajek, head + "".join(sections)), False)
    if all(is_undirected) or not any(is_undirected):
        contents.directed = not all(is_undirected)
    else:
        sizes = [_parse(ig.Graph.Read_Pajek, head + section).ecount() for section in sections]
        contents.directed = ~np.repeat(is_undirected, sizes)

    vertices, edges = contents.vertex_attributes, contents.edge_attributes
    labels = zip(vertices["name"], numbered_names(len(vertices["name"])), strict=True)
    vertices["name"] = [label or number for label, number in labels]
    if "weight" in edges:
        edges["weight"] = np.where(np.isnan(edges["weight"]), 1.0, edges["weight"])
    return contents


def _only_pajek_network(text: str) -> str:
    """Leave out the partitions and vectors of a project file, and refuse a second network."""
    _, *blocks = re.split(r"(?im)^(?=[ \t]*\*vertices)", text)
    if any(map(_PAJEK_SECTION.search, blocks[1:])):
        raise ValueError("the file holds several networks; save the one to read by itself")
    network = text.removesuffix("".join(blocks[1:]))
    return re.sub(r"(?im)^[ \t]*\*(?:partition|vector)\b.*", "", network)


def _parse(reader: Callable[[str], ig.Graph], text: str) -> ig.Graph:
    with TemporaryDirectory() as folder:  # igraph reads only from real files.
        path = Path(folder, "graph")
        path.write_text(text, encoding="utf-8")
        try:
            with warnings.catch_warnings(), interrupts_held():
                warnings.filterwarnings("ignore", _HARMLESS)
                return reader(str(path))
        except (ig.InternalError, NotImplementedError, OverflowError) as error:
            raise ValueError(re.sub(r"^Error at \S+ | -- .*$", "", str(error).strip())) from None


def _contents(graph: ig.Graph, directed: bool) -> Contents:
    vertices = {name: graph.vs[name] for name in graph.vertex_attributes()}
    vertices.setdefault("name", [""] * graph.vcount())
    edges = {name: graph.es[name] for name in graph.edge_attributes()}
    whole = {name: graph[name] for name in graph.attributes()}
    return Contents(*endpoints(graph), directed, vertices, edges, whole)


def _name_vertices(attributes: dict[str, Any], candidates: tuple[str, ...]) -> None:
    """Set `name` to the first of the attributes that tells all vertices apart."""
    original = attributes["name"]
    spelt = ([as_name(value) for value in attributes.get(name, [])] for name in candidates)
    names = next((names for names in spelt if len(set(names) - {""}) == len(original)), None)
    attributes["name"] = names or numbered_names(len(original))
    if any(original) and attributes["name"] != list(map(as_name, original)):
        attributes.setdefault("title", original)


def _character(reference: re.Match[str]) -> str:
    """Resolve the numbered character references that NetworkX writes and igraph leaves."""
    code = int(reference[1])
    if not 0 < code <= sys.maxunicode or 0xD800 <= code < 0xE000:
        return reference[0]
    return {'"': "&quot;", "&": "&amp;"}.get(chr(code), chr(code))
