"""Read GML, GraphML, LGL and Pajek with igraph.

igraph forgets which end of an undirected edge was written first, so each file is handed to it as
a directed one, and the direction that the file states is kept beside the edges.
"""

import html
import re
import warnings
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from itertools import repeat
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any
from xml.etree import ElementTree

import igraph as ig
import numpy as np

from ...runtime.interrupts import interrupts_held
from ..contents import Contents, check_declared_size
from ..tables.cells import as_name
from .files import blaming_the_file

# Strings and comments come first, so that the other patterns never match inside them.
_GML_TOKEN = re.compile(r'"[^"]*"|#.*|graph\s*\[(?<!\wgraph \[)|directed\b(?<!\wdirected)|\.[eE]')
_HARMLESS = ".*(Unterminated entity|unknown entit|Composite|Could not add (vertex|edge) ids)"
_GRAPHML_GRAPH = re.compile(r"(?s)<!--.*?-->|<(graph|hyperedge)[\s/>]")
_GRAPHML_DEFAULT = re.compile(r"""edgedefault\s*=\s*["'](\w+)["']""")
_GRAPHML_KEY_NAME = re.compile(r'(?<= attr\.name=")[^"]*(?="[^<]*>)')
_KEY_MARK = "\ue000"  # From the private use area, so in no attribute's name.
_PAJEK_SECTION = re.compile(r"(?im)^(?=[ \t]*\*(?:arcs|edges|matrix))")
_PAJEK_STRAY_LINE = re.compile(r"(?m)^[ \t]*(?![*%]|[-+]?[0-9.][0-9.eE+-]*[ \t\n])[^ \t\n].*")


def read_gml(text: str) -> Contents:
    """Read GML. Gephi's says for each edge whether it is directed."""
    graphs = 0

    def adapt(token: re.Match[str]) -> str:
        nonlocal graphs
        if token[0][0] == '"':  # igraph leaves the numbered entities that NetworkX writes.
            return re.sub(r"&#\w+;", lambda code: _entity(html.unescape(code[0])), token[0])
        graphs += token[0][0] == "g"
        replacements = {"g": "graph [ directed 1 ", "d": "stateddirection", ".": ".0e"}
        return replacements.get(token[0][0], token[0])

    text = _GML_TOKEN.sub(adapt, text)
    if graphs != 1:
        raise ValueError(f"the file is not GML of one graph: it has 'graph [' {graphs} times")
    contents = _parse(ig.Graph.Read_GML, text)
    default = contents.whole.pop("stateddirection", 0)
    stated = np.array(contents.edges.pop("stateddirection", default), float)
    contents.directed = np.where(np.isnan(stated), default, stated) != 0
    return contents.name_vertices("name", "label", "id")


def read_graphml(text: str) -> Contents:
    """Read GraphML, also with the repeated keys of NetworkX and the labels of yEd."""
    found = list(filter(None, _GRAPHML_GRAPH.findall(text)))
    if "hyperedge" in found:
        raise ValueError("the file has hyperedges; make each a vertex that is joined to its ends")
    if len(found) != 1:
        raise ValueError(f"the file holds {len(found)} graphs, nested or side by side; save one")
    default = (stated := _GRAPHML_DEFAULT.search(text)) is not None and stated[1] == "directed"
    text = _GRAPHML_DEFAULT.sub('edgedefault="directed"', text.lstrip(), count=1)
    # NetworkX declares a name once for each type of its values, and igraph would keep only one.
    apart = _GRAPHML_KEY_NAME.sub(lambda name: f"{name[0]}{_KEY_MARK}{name.start()}", text)
    contents = _parse(ig.Graph.Read_GraphML, apart)
    contents.vertices, contents.edges = _merged(contents.vertices), _merged(contents.edges)
    contents.whole = {key.partition(_KEY_MARK)[0]: value for key, value in contents.whole.items()}
    contents.directed = default
    if "&" in text and "id" in contents.vertices:  # igraph leaves this entity in ids.
        contents.vertices["id"] = [
            as_name(id).replace("&#38;", "&") for id in contents.vertices["id"]
        ]
    if "NodeLabel" in text or re.search(r"directed\s*=", text):  # igraph passes over these.
        with blaming_the_file("GraphML"):
            tree = ElementTree.fromstring(text)
        said = (edge.get("directed") for edge in tree.iterfind("{*}graph/{*}edge"))
        contents.directed = np.array([own in ("true", "1") if own else default for own in said])
        labels = [node.findtext(".//{*}NodeLabel") for node in tree.iterfind("{*}graph/{*}node")]
        if any(labels) and len(labels) == len(names := contents.vertices["name"]):
            contents.vertices["label" if any(names) else "name"] = labels
    return contents.name_vertices("name", "id")


def _merged(attributes: dict[str, list[Any]]) -> dict[str, list[Any]]:
    """Take each value from the last of an attribute's keys that has one."""
    merged: dict[str, list[Any]] = {}
    for key, values in attributes.items():
        if (name := key.partition(_KEY_MARK)[0]) in merged:
            pairs = zip(merged[name], values, strict=True)
            values = [new if as_name(new) else old for old, new in pairs]
        merged[name] = values
    return merged


def read_lgl(text: str) -> Contents:
    """Read LGL, which has no direction. A missing weight is 1."""
    return _parse(partial(ig.Graph.Read_Lgl, names=True, weights="if_present", directed=True), text)


def read_pajek(text: str) -> Contents:
    """Read the network of a Pajek file or project. A missing weight is 1."""
    _, *blocks = re.split(r"(?im)^(?=[ \t]*\*vertices)", text)
    if any(map(_PAJEK_SECTION.search, blocks[1:])):
        raise ValueError("the file holds several networks; save the one to read by itself")
    text = re.sub(
        r"(?im)^[ \t]*\*(?:partition|vector)\b.*", "", text.removesuffix("".join(blocks[1:]))
    )
    if declared := re.search(r"(?im)^[ \t]*\*vertices\s+\+?(\d+)", text):
        check_declared_size(int(declared[1]))
    # igraph takes an empty line, or one that starts with a word, for the end of the file.
    if stray := _PAJEK_STRAY_LINE.search(text):
        number = text.count("\n", 0, stray.start()) + 1
        raise ValueError(
            f"line {number} ({stray[0][:80]!r}) does not start with a number; correct it, or "
            "put % before it"
        )
    head, *sections = _PAJEK_SECTION.split(re.sub(r"(?m)^[ \t]*\n", "%\n", text))
    directed = [not section.lstrip().lower().startswith("*edges") for section in sections]
    relations = [re.match(r'\s*\*\w+ *(?::(\d+ *"[^"\n]*"|\d+))?', text)[1] for text in sections]  # type: ignore[index]
    sections = [re.sub(r"(?i)\A\s*\*edges", "*Arcs", section) for section in sections]
    sections = [re.sub(r"\A(\s*\*\w+) *:.*", r"\1", section) for section in sections]
    contents = _parse(ig.Graph.Read_Pajek, head + "".join(sections))
    contents.directed = any(directed)
    if len(sections) > 1:
        sizes = [_parse(ig.Graph.Read_Pajek, head + section).sources.size for section in sections]
        contents.directed = np.repeat(directed, sizes)
        if any(relations):
            titles = [
                relation and re.sub(r'\d+ *"(.*)"', r"\1", relation) for relation in relations
            ]
            contents.edges["relation"] = np.repeat(np.array(titles, dtype=object), sizes)
    labels = contents.vertices["name"]
    contents.vertices["name"] = [
        label.replace("&#34;", '"') or f"{number}" for number, label in enumerate(labels, 1)
    ]
    if "weight" in contents.edges:
        contents.edges["weight"] = np.nan_to_num(contents.edges["weight"], nan=1, posinf=np.inf)
    return contents


def _entity(character: str) -> str:
    return character.replace("&", "&amp;").replace('"', "&quot;")


def _parse(reader: Callable[[str], ig.Graph], text: str) -> Contents:
    with TemporaryDirectory() as folder:  # igraph reads only from real files.
        path = Path(folder, "graph")
        path.write_text(text, encoding="utf-8")
        try:
            with warnings.catch_warnings(), interrupts_held():
                warnings.filterwarnings("ignore", _HARMLESS)
                graph = reader(str(path))
        except (ig.InternalError, NotImplementedError, OverflowError) as error:
            raise ValueError(re.sub(r"^Error at \S+ | -- .*$", "", str(error).strip())) from None
    return replace(Contents.of_graph(graph, repeat("")), directed=False)
